-- The first time that each level of feedback left the gradebook for each student.
CREATE TABLE shown (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    level TEXT NOT NULL,  -- public, hints, verdicts or solutions
    at TEXT NOT NULL,
    UNIQUE (assignment, student, level, at)
);
