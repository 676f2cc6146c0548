-- The course site. No packet or autograder.zip holds any of these tables.

-- Whoever has a token can sign in. Replacing it ends their sessions too.
CREATE TABLE student_links (student TEXT PRIMARY KEY REFERENCES students, token TEXT NOT NULL UNIQUE);
CREATE TABLE staff (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    role TEXT NOT NULL,  -- ta or instructor
    token TEXT NOT NULL UNIQUE
);

-- What a student has typed in the page, whether or not they have handed it in.
CREATE TABLE drafts (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL REFERENCES students,
    part TEXT NOT NULL,
    text TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (student, assignment, part)
);

-- A student's one attempt at a timed exam.
CREATE TABLE sittings (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL REFERENCES students,
    started TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,  -- the student ended it, so extra time cannot reopen it
    collected INTEGER NOT NULL DEFAULT 0,  -- its draft, as it stands, has been handed in
    PRIMARY KEY (assignment, student)
);

-- The public checks of a hand-in on the site.
CREATE TABLE public_reports (attempt INTEGER PRIMARY KEY REFERENCES attempts, report TEXT NOT NULL);  -- JSON
