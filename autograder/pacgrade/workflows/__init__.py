"""What the commands do, free of any interface."""
