"""What the course site does, apart from its pages."""
