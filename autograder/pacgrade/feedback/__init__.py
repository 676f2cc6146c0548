"""What a student is told about their work."""
