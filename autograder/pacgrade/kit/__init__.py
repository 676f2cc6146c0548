"""What a student receives: stub, notebook, handout and public checks."""
