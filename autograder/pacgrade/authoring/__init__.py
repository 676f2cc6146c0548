"""Starting and checking problems."""
