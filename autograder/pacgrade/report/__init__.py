"""The class report: one HTML page for staff."""
