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
-- delete a row in the statement that changes anything it came from, so a row that exists is right.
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

CREATE TRIGGER totals_attempts_insert AFTER INSERT ON attempts BEGIN
    DELETE FROM totals WHERE assignment = new.assignment AND who = new.student;
END;
CREATE TRIGGER totals_attempts_update AFTER UPDATE ON attempts BEGIN
    DELETE FROM totals WHERE assignment = old.assignment AND who = old.student;
    DELETE FROM totals WHERE assignment = new.assignment AND who = new.student;
END;
CREATE TRIGGER totals_attempts_delete AFTER DELETE ON attempts BEGIN
    DELETE FROM totals WHERE assignment = old.assignment AND who = old.student;
END;

CREATE TRIGGER totals_summaries_insert AFTER INSERT ON summaries BEGIN
    DELETE FROM totals WHERE (assignment, who) = (SELECT assignment, student FROM attempts WHERE id = new.attempt);
END;
CREATE TRIGGER totals_summaries_update AFTER UPDATE ON summaries BEGIN
    DELETE FROM totals WHERE (assignment, who) = (SELECT assignment, student FROM attempts WHERE id = old.attempt);
    DELETE FROM totals WHERE (assignment, who) = (SELECT assignment, student FROM attempts WHERE id = new.attempt);
END;
CREATE TRIGGER totals_summaries_delete AFTER DELETE ON summaries BEGIN
    DELETE FROM totals WHERE (assignment, who) = (SELECT assignment, student FROM attempts WHERE id = old.attempt);
END;

CREATE TRIGGER totals_marks_insert AFTER INSERT ON marks BEGIN
    DELETE FROM totals WHERE assignment = new.assignment AND who = new.student;
END;
CREATE TRIGGER totals_marks_update AFTER UPDATE ON marks BEGIN
    DELETE FROM totals WHERE assignment = old.assignment AND who = old.student;
    DELETE FROM totals WHERE assignment = new.assignment AND who = new.student;
END;
CREATE TRIGGER totals_marks_delete AFTER DELETE ON marks BEGIN
    DELETE FROM totals WHERE assignment = old.assignment AND who = old.student;
END;

CREATE TRIGGER totals_variants_insert AFTER INSERT ON variants BEGIN
    DELETE FROM totals WHERE assignment = new.assignment AND who = new.student;
END;
CREATE TRIGGER totals_variants_update AFTER UPDATE ON variants BEGIN
    DELETE FROM totals WHERE assignment = old.assignment AND who = old.student;
    DELETE FROM totals WHERE assignment = new.assignment AND who = new.student;
END;
CREATE TRIGGER totals_variants_delete AFTER DELETE ON variants BEGIN
    DELETE FROM totals WHERE assignment = old.assignment AND who = old.student;
END;

CREATE TRIGGER totals_adjustments_insert AFTER INSERT ON adjustments BEGIN
    DELETE FROM totals WHERE assignment = new.assignment;
END;
CREATE TRIGGER totals_adjustments_update AFTER UPDATE ON adjustments BEGIN
    DELETE FROM totals WHERE assignment = old.assignment;
    DELETE FROM totals WHERE assignment = new.assignment;
END;
CREATE TRIGGER totals_adjustments_delete AFTER DELETE ON adjustments BEGIN
    DELETE FROM totals WHERE assignment = old.assignment;
END;

CREATE TRIGGER totals_releases_insert AFTER INSERT ON releases BEGIN
    DELETE FROM totals WHERE assignment = new.assignment;
END;
CREATE TRIGGER totals_releases_update AFTER UPDATE ON releases BEGIN
    DELETE FROM totals WHERE assignment = old.assignment;
    DELETE FROM totals WHERE assignment = new.assignment;
END;
CREATE TRIGGER totals_releases_delete AFTER DELETE ON releases BEGIN
    DELETE FROM totals WHERE assignment = old.assignment;
END;

CREATE TRIGGER totals_sheet_rows_insert AFTER INSERT ON sheet_rows BEGIN
    DELETE FROM totals WHERE assignment = new.assignment;
END;
CREATE TRIGGER totals_sheet_rows_update AFTER UPDATE ON sheet_rows BEGIN
    DELETE FROM totals WHERE assignment = old.assignment;
    DELETE FROM totals WHERE assignment = new.assignment;
END;
CREATE TRIGGER totals_sheet_rows_delete AFTER DELETE ON sheet_rows BEGIN
    DELETE FROM totals WHERE assignment = old.assignment;
END;

CREATE TRIGGER totals_students_delete AFTER DELETE ON students BEGIN
    DELETE FROM totals WHERE who = old.id;
END;
