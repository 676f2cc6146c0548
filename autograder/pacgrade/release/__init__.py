"""Freezes an assignment, issues its variants and gets them to students."""
