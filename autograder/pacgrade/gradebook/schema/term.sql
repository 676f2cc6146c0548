-- Scores from outside pacgrade, such as a project's.
CREATE TABLE outside_scores (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL REFERENCES students,
    score REAL,  -- null for a student who is excused
    out_of REAL NOT NULL,
    PRIMARY KEY (assignment, student)
);

CREATE INDEX attempts_by_platform_due ON attempts (assignment, platform_due) WHERE platform_due IS NOT NULL;

-- A line for `pacgrade status`; see status.py.
CREATE VIEW waiting_unmatched AS
SELECT assignment, count(*), 'uploaded by nobody known', 'pacgrade held ' || assignment
FROM attempts WHERE assignment IN (SELECT assignment FROM releases) AND student IS NULL AND NOT dismissed
GROUP BY assignment;

-- What a term needs of each grade, kept so that it is quick to read; totals.py explains the columns. The triggers
-- of store.py delete a row in the statement that changes anything it came from, so a row that exists is right.
CREATE TABLE totals (
    assignment TEXT NOT NULL,
    who TEXT NOT NULL,  -- not `student`, or linking two records would carry one's row over to the other
    status TEXT NOT NULL,
    raw_score REAL NOT NULL,
    max_score REAL NOT NULL,
    days_late INTEGER NOT NULL,
    total_set INTEGER NOT NULL,
    doubt TEXT NOT NULL,
    PRIMARY KEY (assignment, who)
) WITHOUT ROWID;

CREATE TRIGGER totals_students_delete AFTER DELETE ON students BEGIN
    DELETE FROM totals WHERE who = old.id;
END;
