-- Practice on the course site. No grade reads it, and no packet or autograder.zip holds it.
CREATE TABLE practice (
    student TEXT NOT NULL REFERENCES students,
    problem TEXT NOT NULL,
    record TEXT NOT NULL,  -- JSON, as practice/progress.py defines it
    PRIMARY KEY (student, problem)
);
