"""A made-up class that goes through the whole loop."""
