-- A change to a released format needs a new version in store.py and a migration.
-- Times are ISO 8601 with an offset. JSON always names its fields.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE students (
    id TEXT PRIMARY KEY,  -- permanent: it seeds the student's variants
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    section TEXT NOT NULL DEFAULT '',
    seat TEXT NOT NULL DEFAULT '',
    position INTEGER NOT NULL,  -- roster order
    active INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE aliases (
    kind TEXT NOT NULL,
    value TEXT NOT NULL,  -- case-folded
    student TEXT NOT NULL REFERENCES students,
    PRIMARY KEY (value, kind)
) WITHOUT ROWID;
CREATE INDEX aliases_by_student ON aliases (student);

-- Each student's row of Canvas's gradebook (with no assignment) or of an assignment's Moodle worksheet.
CREATE TABLE sheet_rows (
    platform TEXT NOT NULL,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL REFERENCES students,
    number TEXT NOT NULL,  -- Canvas's user id, or Moodle's participant number
    cells TEXT NOT NULL,  -- JSON
    saved REAL NOT NULL,  -- when the file was read, in Unix time
    zones TEXT NOT NULL DEFAULT '',  -- that a Moodle row's times may be in, the likeliest first; `own` is the assignment's
    zone_basis TEXT NOT NULL DEFAULT '',  -- `named` by staff, or shown by Moodle's `deadline`, which is the assignment's
    UNIQUE (platform, assignment, student),
    UNIQUE (platform, assignment, number)
);

-- Every accepted state of an assignment; the highest id is in force.
CREATE TABLE releases (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    release TEXT NOT NULL,  -- JSON
    at TEXT NOT NULL
);

CREATE TABLE variants (
    assignment TEXT NOT NULL,
    code TEXT NOT NULL,
    student TEXT REFERENCES students,  -- null for a spare that nobody has used
    owner TEXT NOT NULL,  -- what seeded it: the student's id, or a spare's label
    generation INTEGER NOT NULL,  -- rises with each reissue
    draws TEXT NOT NULL,  -- JSON
    UNIQUE (assignment, code)
);
CREATE INDEX variants_by_student ON variants (assignment, student, owner, generation, code);

CREATE TABLE files (upload TEXT NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (upload, name));

CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL,
    student TEXT REFERENCES students,  -- null until it is matched
    team TEXT NOT NULL,  -- JSON list of the other submitters
    origin TEXT NOT NULL,  -- its folder or file name in the download
    platform TEXT NOT NULL,  -- folder, canvas, moodle, gradescope or paper
    upload TEXT NOT NULL,  -- digest of its files
    submitted_at TEXT,  -- the time that counts: the platform's, unless staff corrected it
    platform_at TEXT,
    serial INTEGER NOT NULL,  -- rises with each upload, on a platform that gives no time; otherwise 0
    marked_late INTEGER NOT NULL,  -- by a platform that gives no time
    platform_due TEXT,
    platform_score REAL,
    platform_note TEXT NOT NULL,  -- why that score may be out of date
    scored_before INTEGER NOT NULL,  -- an earlier upload, which the download lacks, scored on the platform
    imported_at TEXT NOT NULL,
    rank INTEGER NOT NULL,  -- of a student's attempts that are not held, the highest counts
    hold TEXT NOT NULL,  -- why it was held on import, until staff assign it
    dismissed INTEGER NOT NULL DEFAULT 0,
    chosen_file TEXT NOT NULL DEFAULT '',
    chosen_variant TEXT NOT NULL DEFAULT '',
    assigned INTEGER NOT NULL DEFAULT 0,  -- staff said whose it is and that it counts
    graded_with TEXT NOT NULL DEFAULT ''  -- digest of what the result depends on
);
CREATE INDEX attempts_by_student ON attempts (assignment, student, rank);
CREATE INDEX attempts_by_origin ON attempts (assignment, origin);

CREATE TABLE results (attempt INTEGER PRIMARY KEY REFERENCES attempts, result TEXT NOT NULL);  -- JSON

-- What a grade needs of a result; summary.py explains the columns. An attempt that has none awaits grading.
CREATE TABLE summaries (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    variant TEXT NOT NULL,
    scores TEXT NOT NULL,
    answers TEXT NOT NULL,
    remarks TEXT NOT NULL,
    held TEXT NOT NULL
);

CREATE TABLE marks (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL REFERENCES students,
    part TEXT NOT NULL,  -- empty for the whole assignment
    score REAL,  -- null for a comment alone
    out_of REAL NOT NULL DEFAULT 0,  -- what the part was worth when it was marked
    basis TEXT NOT NULL DEFAULT 'score',  -- score, ticks or lapsed
    terms TEXT NOT NULL DEFAULT '',  -- for a total, the parts that were dropped or given when it was set
    comment TEXT NOT NULL,
    rubric TEXT NOT NULL,  -- JSON list of the criteria that were ticked
    digest TEXT NOT NULL,  -- of the answer that was marked
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (assignment, student, part)
);

-- Criteria that staff add while marking, beside those of the solution file.
CREATE TABLE criteria (
    assignment TEXT NOT NULL,
    part TEXT NOT NULL,
    text TEXT NOT NULL,
    points REAL NOT NULL,
    out_of REAL NOT NULL DEFAULT 0,  -- what the part was worth when they were set
    UNIQUE (assignment, part, text)
);

-- Extensions and excusals (the target is a student), dropped and given parts (a part), publication (empty).
CREATE TABLE adjustments (
    assignment TEXT NOT NULL,
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (assignment, kind, target)
);

-- What staff decided, as data, so that `merge` can replay a packet's decisions. Merged ones are copied here too.
CREATE TABLE decisions (
    uid TEXT NOT NULL UNIQUE,
    assignment TEXT NOT NULL,
    topic TEXT NOT NULL,  -- mark, adjustment, ruling, time, criterion or alias
    subject TEXT NOT NULL,  -- JSON: which one
    before TEXT NOT NULL,  -- JSON
    after TEXT NOT NULL,  -- JSON
    who TEXT NOT NULL,
    reason TEXT NOT NULL
);

CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    part TEXT NOT NULL,
    change TEXT NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX log_by_student ON log (assignment, student);
