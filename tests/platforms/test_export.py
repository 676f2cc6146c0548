import io
import json
import zipfile

import pytest

from lms_helpers import CLASS, JOSE, LMS, SIOBHAN, THAO, WEI4, WEI17, ZOE, released_room
from pacgrade.errors import PacgradeError

CANVAS = (LMS / "canvas_gradebook.csv").read_text(encoding="utf-8")
WORKSHEET = (LMS / "moodle_worksheet.csv").read_text(encoding="utf-8")


@pytest.fixture
def room(tmp_path):
    """A student of each status, and one whose later upload is held."""
    room = released_room(tmp_path)
    room.plant(JOSE, (10, 0, 6))
    room.plant(WEI4, (10, None, 6))
    room.plant(WEI17, held="It is for hw2.")
    room.plant(ZOE)
    room.plant(ZOE, text="later", held="It is for hw2.")
    room.cli("excuse", "hw", SIOBHAN)
    return room


def test_json_follows_the_contract(room):
    done = room.run("export", "hw", "--to", "json")
    records = json.loads(done.stdout)
    assert [record["student"] for record in records] == list(CLASS)
    assert [record["status"] for record in records] == ["graded", "pending", "held", "graded", "missing", "excused"]
    assert [record["score"] for record in records] == [16, None, None, 20, None, None]
    assert list(records[0]) == ["student", "status", "score", "raw_score", "penalty", "max_score", "flags", "parts"]
    share = {"score": 0, "max_score": 4, "verdict": "wrong", "message": "About q1_share."}
    assert records[0]["parts"]["q1_share"] == share
    assert f"pending (1): {WEI4}" in done.stderr and "2 uploads are held" in done.stderr


def test_no_format_has_a_score_that_is_not_final(room):
    assert [row[5:7] for row in room.table("csv")[1:]] == [
        ["16", "16"],
        ["", ""],
        ["", ""],
        ["20", "20"],
        ["", ""],
        ["", ""],
    ]
    otter = json.loads(room.cli("export", "hw", "--to", "otter").stdout)
    assert [otter[student].get("score") for student in CLASS] == [16, None, None, 20, None, None]
    room.enrol(CANVAS)
    room.enrol(WORKSHEET)
    assert [(row[2], row[5]) for row in room.table("canvas")[2:]] == [(JOSE, "16"), (SIOBHAN, "EX")]
    assert [(row[2], row[5]) for row in room.table("moodle")[1:]] == [(JOSE, "16")]
    assert [(row[2], row[5]) for row in room.table("moodle", "--missing-zero")[1:]] == [(JOSE, "16"), (THAO, "0")]


def test_zeros_wait_for_extensions_and_unmatched_uploads(room):
    room.enrol(WORKSHEET)
    room.cli("extend", "hw", THAO, "2999-01-01")
    assert THAO not in [row[2] for row in room.table("moodle", "--missing-zero")]
    room.write("in/stranger/hw.py", "")
    room.grade("hw", "in")
    with pytest.raises(PacgradeError, match="match nobody"):
        room.table("moodle", "--missing-zero")


def test_scores_are_scaled_to_the_platforms_maximum(room):
    room.enrol(WORKSHEET.replace(",20.00,", ',"100,00",'))
    room.enrol(CANVAS.replace("Points Possible,,,,,20.00,20.00", 'Points Possible,,,,,"1.000,00",20.00'))
    room.cli("drop", "hw", "q1_line")
    assert room.table("moodle")[1][5] == "71,43"
    assert [row[5] for row in room.table("canvas")[:3]] == ["Homework 3 (88121)", "20", "14.29"]
    assert [row[5] for row in room.table("canvas", "--column", "88120")[:3]] == ["Homework 2 (88120)", "1000", "714.29"]


def test_moodle_comments_go_only_when_asked_and_keep_what_was_there(room):
    room.enrol(WORKSHEET.replace('2:14 PM",-,', '2:14 PM",-,"- see me,\nplease"'))
    assert room.table("moodle", "--comments")[1][-1] == "- see me,\nplease"
    room.cli("mark", "hw", JOSE, "--comment", "Good.")
    done = room.cli("export", "hw", "--to", "moodle")
    assert "Feedback comments" not in done.stdout and f"add --comments (1): {JOSE}" in done.stderr
    assert room.table("moodle", "--comments")[1][-1] == "- see me,\nplease\nGood."
    room.enrol(WORKSHEET.replace('2:14 PM",-,', '2:14 PM",-,"Seen. Good."'))
    assert room.table("moodle", "--comments")[1][-1] == "Seen. Good."


@pytest.mark.parametrize(
    "status, grade",
    [
        ("No submission - Extension granted until: Monday, October 12, 2999, 11:59 PM", ""),
        ("Submitted for grading", ""),
        ("No submission - Graded", "17.00"),
    ],
)
def test_no_zero_for_what_moodle_knows_better(room, status, grade):
    room.enrol(
        WORKSHEET.replace('No submission - Assignment is overdue by: 3 days 10 hours -  - ",', f'{status}",{grade}')
    )
    done = room.cli("export", "hw", "--to", "moodle", "--missing-zero")
    assert THAO not in done.stdout and THAO in done.stderr


@pytest.mark.parametrize("cell, zeroed", [("", True), ("0.00", True), ("10.00", False), ("EX", False), ("N/A", False)])
def test_no_zero_over_a_cell_that_canvas_has_filled(room, cell, zeroed):
    room.enrol(CANVAS.replace("tnguyen,STAT 101-001,,", f"tnguyen,STAT 101-001,,{cell}"))
    assert (THAO in [row[2] for row in room.table("canvas", "--missing-zero")]) == zeroed


def test_an_excusal_in_canvas_is_not_overwritten(room):
    room.enrol(CANVAS.replace("jalvarez,STAT 101-001,18.50,", "jalvarez,STAT 101-001,18.50,EX"))
    done = room.cli("export", "hw", "--to", "canvas")
    assert JOSE not in done.stdout and f"Canvas has them excused (1): {JOSE}" in done.stderr


def test_grades_that_wait_for_a_regrade_or_a_second_look_are_named(room):
    room.cli("mark", "hw", WEI4, "q1_share", "--score", 1)
    room.plant(WEI4, (10, None, 6), text="a better proof")
    room.edit("solutions/sums.py", "return a * x + b", "return a * x + b + 5000")
    room.release("hw", accept=True)
    notices = room.cli("export", "hw", "--to", "csv").stderr
    assert f"run `pacgrade grade hw` (3): {JOSE}" in notices and f"after it was marked (1): {WEI4}" in notices
    assert "before the last accepted edit" in room.records()[JOSE]["flags"][0]


@pytest.mark.parametrize(
    "options, cause",
    [(["canvas"], "Grades > Export"), (["moodle"], "--for hw"), (["jsn"], "Did you mean 'json'")],
)
def test_an_export_that_cannot_be_right_is_refused(room, options, cause):
    with pytest.raises(PacgradeError, match=cause):
        room.table(*options)


def test_canvas_columns(room):
    room.enrol(CANVAS.replace("Homework 3", "Final Grade Project"))
    assert room.table("canvas")[0][-1] == "Homework 3"
    for column, cause in [("Quiz", "None of Canvas's assignments"), ("88121", "ignores a column")]:
        with pytest.raises(PacgradeError, match=cause):
            room.table("canvas", "--column", column)


def test_names_stay_text(room):
    room.enrol(f'id,name,email\n{JOSE},=1+1,\n{ZOE},<b>x,\n../x,"""""""",\n')
    room.cli("mark", "hw", JOSE, "--comment", "@SUM(1)")
    room.cli("mark", "hw", "../x", "--score", 1)
    rows = {row[0]: row for row in room.table("csv")}
    assert (rows[JOSE][1], rows[JOSE][-1], rows["../x"][1]) == ("'=1+1", "'@SUM(1)", '"""')
    archive = zipfile.ZipFile(io.BytesIO(room.cli("export", "hw", "--to", "feedback").stdout_bytes))
    assert b"&lt;b&gt;x" in archive.read(f"{ZOE}.html") and b"<b>x" not in archive.read(f"{ZOE}.html")
    room.enrol(CANVAS.replace('"Álvarez, José"', "=1+1"))
    room.enrol(WORKSHEET.replace("José Álvarez", "=1+1"))
    assert room.table("canvas")[2][0] == room.table("moodle")[1][1] == "'=1+1"


def test_the_work_of_a_dropped_student_is_mentioned(room):
    room.enrol(f"id\n{WEI4}\n", drop=True)
    done = room.cli("export", "hw", "--to", "csv", "-o", "grades.csv")
    assert f"off the roster (3): {JOSE}" in done.stderr and not done.stdout
    assert len((room.root / "grades.csv").read_text(encoding="utf-8").splitlines()) == 2
