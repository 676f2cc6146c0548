-- The LMS that the course site is a tool of. No packet or autograder.zip holds any of these tables.

-- A course of the LMS from which a teacher has launched the tool. Only one that is connected lets anyone in.
CREATE TABLE lti_courses (
    code TEXT PRIMARY KEY,  -- stands for the registration, the deployment and the LMS's own id for the course
    title TEXT NOT NULL,
    members_url TEXT NOT NULL,
    columns_url TEXT NOT NULL,
    scopes TEXT NOT NULL,  -- what the LMS allows with its grades, separated by spaces
    connected INTEGER NOT NULL,
    read_at TEXT NOT NULL,  -- the last try at reading its people and columns
    trouble TEXT NOT NULL  -- why that failed
);

CREATE TABLE lti_members (
    course TEXT NOT NULL REFERENCES lti_courses ON DELETE CASCADE,
    account TEXT NOT NULL,  -- the LMS's own id for the person
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    number TEXT NOT NULL,
    email TEXT NOT NULL,
    PRIMARY KEY (course, account)
);

-- A match stands when an email or a number changes later.
CREATE TABLE lti_accounts (account TEXT PRIMARY KEY, student TEXT NOT NULL UNIQUE REFERENCES students);

-- A column of the LMS's gradebook, which LTI calls a line item.
CREATE TABLE lti_columns (
    url TEXT PRIMARY KEY,
    course TEXT NOT NULL REFERENCES lti_courses ON DELETE CASCADE,
    assignment TEXT NOT NULL
);

-- The last score that was sent to each cell. The queue is whatever differs between these and the grades.
CREATE TABLE lti_cells (
    url TEXT NOT NULL REFERENCES lti_columns ON DELETE CASCADE,
    account TEXT NOT NULL,
    score REAL,  -- NULL empties the cell
    out_of REAL,
    tries INTEGER NOT NULL,  -- 0 once the LMS has confirmed it
    retry_at TEXT NOT NULL,
    trouble TEXT NOT NULL,
    PRIMARY KEY (url, account)
);

-- Launches that have been used, for as long as they could be sent again.
CREATE TABLE lti_nonces (nonce TEXT PRIMARY KEY, expires REAL NOT NULL);
