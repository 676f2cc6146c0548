"""Formulas as people write them: read into a tree, checked and printed back. Nothing here evaluates one."""
