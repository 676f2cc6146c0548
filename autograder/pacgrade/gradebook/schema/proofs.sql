-- How many refuting sets the last `pacgrade prove` offered, until staff accept them. It outlasts a regrade, which
-- forgets the outcomes that found them.
CREATE TABLE offered_sets (assignment TEXT PRIMARY KEY, count INTEGER NOT NULL);

CREATE VIEW waiting_offered_sets AS
SELECT assignment, count, CASE count WHEN 1 THEN 'refuting set' ELSE 'refuting sets' END || ' to accept' AS what,
    'pacgrade prove ' || assignment || ' --accept' AS command
FROM offered_sets;
