"""The practice pages, on a student's own machine (local.py) and on the course site (hosted.py)."""
