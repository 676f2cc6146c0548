"""Exams on paper: printing them, and reading their answers."""
