"""Formulas compared by their values."""
