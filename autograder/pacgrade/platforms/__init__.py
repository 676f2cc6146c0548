"""Otter, Gradescope, Canvas and Moodle."""
