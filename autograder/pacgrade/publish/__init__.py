"""Kits, handouts, exams and feedback pages."""
