"""Takes in students' work, and the decisions that staff make about it."""
