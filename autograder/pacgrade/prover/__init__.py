"""Proves a student's upper bound for all real coordinates, or finds points on which it fails."""
