-- Who works with whom on an assignment. An assignment with no rows has never been given teams.
CREATE TABLE teams (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL REFERENCES students,
    team TEXT NOT NULL,  -- its name; empty for a student who works alone
    PRIMARY KEY (assignment, student)
);
CREATE INDEX teams_by_name ON teams (assignment, team);
