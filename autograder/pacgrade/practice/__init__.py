"""Practice: which problems are on offer, and what a student has mastered. It never touches a grade."""
