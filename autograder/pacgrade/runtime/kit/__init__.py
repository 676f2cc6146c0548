"""What runs a kit's public checks: `python check.py`, pytest, Otter and the notebook."""
