-- The PDFs that were printed. A scan is compared with its page, to tell ink from print.
CREATE TABLE printed_files (digest TEXT PRIMARY KEY, pdf BLOB NOT NULL);

CREATE TABLE printed_papers (
    assignment TEXT NOT NULL,
    printing TEXT NOT NULL,  -- in each page's code; it changes with the text or the layout
    code TEXT NOT NULL,  -- the variant's
    file TEXT NOT NULL,  -- a digest in printed_files
    first_page INTEGER NOT NULL,  -- in that file, from 0
    pages INTEGER NOT NULL,
    width REAL NOT NULL,  -- mm
    height REAL NOT NULL,
    boxes TEXT NOT NULL,  -- JSON
    UNIQUE (assignment, code, printing)
);

CREATE TABLE scans (
    assignment TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the picture as it came
    file TEXT NOT NULL,
    file_page INTEGER NOT NULL,
    printing TEXT NOT NULL,  -- empty unless its code was read
    code TEXT NOT NULL,  -- empty until it is placed
    page INTEGER NOT NULL,
    turns INTEGER NOT NULL,  -- quarter turns clockwise with which it is shown
    set_aside INTEGER NOT NULL,
    straight INTEGER NOT NULL,  -- the picture is the whole sheet, upright, so its boxes can be cut out
    tidy INTEGER NOT NULL DEFAULT 0,  -- there is surely no writing on it outside its boxes
    late INTEGER NOT NULL DEFAULT 0,  -- it came after people had begun to mark its paper
    read TEXT NOT NULL,  -- JSON: for each box that the machine is sure of, its text
    doubts TEXT NOT NULL,  -- JSON: for each that it is unsure of, why
    styles TEXT NOT NULL DEFAULT '{}',  -- JSON: for each choice that is plainly marked, how
    writing TEXT NOT NULL DEFAULT '[]',  -- JSON: the heights in mm between which there is ink outside the boxes
    width INTEGER NOT NULL,  -- pixels
    height INTEGER NOT NULL,
    UNIQUE (assignment, digest)
);
CREATE INDEX scans_by_code ON scans (assignment, code);

CREATE TABLE scan_pictures (digest TEXT PRIMARY KEY, jpeg BLOB NOT NULL);

-- What a person says that a box of a scanned paper holds. Two other rows may go with a part's, each with JSON as its
-- text: `PART seen` has the pictures that were read (sights.py), and `PART mark` a mark that is put by (papers.py).
CREATE TABLE readings (
    assignment TEXT NOT NULL,
    code TEXT NOT NULL,
    part TEXT NOT NULL,
    text TEXT NOT NULL,
    who TEXT NOT NULL,
    PRIMARY KEY (assignment, code, part)
);

CREATE VIEW waiting_scans AS
SELECT assignment, count(*) AS count, 'scanned pages could not be read' AS what, 'pacgrade review ' || assignment AS command
FROM scans WHERE code = '' AND NOT set_aside GROUP BY assignment;
