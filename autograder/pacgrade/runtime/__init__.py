"""Runs a submission and reads its answers. Copied into every kit, so it holds nothing that gives an answer."""
