import pytest

from lms_helpers import JOSE, LMS, THAO, ZOE
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.outside import outside_scores


def imported(term, text, *options):
    term.cli("scores", "project", term.write("sheet.csv", text), *options)
    with term.book() as book:
        return {student: score.earned for student, score in outside_scores(book, "project").items()}


@pytest.mark.parametrize(
    "text",
    [
        f"id,score\n{JOSE},42.5\n{ZOE},EX\n{THAO},\n",
        f"Project marks\n\nName;Student ID;Project (50)\nJ;{JOSE};42,5\nZ;{ZOE};excused\n;Average;42,5\n",
        f"student,result\n{JOSE},85%\n{ZOE},ex\n{THAO},-\n",
        f"SID,Total Score,Max Points,Status\n{JOSE},42.5 / 50,50.0,Graded\n{ZOE},EX,50.0,Missing\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_is_saved(term, text):
    assert imported(term, text, "--out-of", 50) == {JOSE: 42.5, ZOE: None}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (f"{ZOE},51", "line 3: 51 is more than the maximum"),
        (f"{ZOE},-3", "not a score"),
        (f"{ZOE},nan", "not a score"),
        (f"{ZOE},9/10", "not out of 50"),
        (f'{ZOE},"1,250"', "read two ways"),
        (f"{JOSE},41", "another score"),
        ("nobody,41", "no student has the id"),
    ],
)
def test_an_unclear_row_stops_the_whole_import(term, rows, cause):
    with pytest.raises(PacgradeError, match=cause):
        imported(term, f"id,score\n{JOSE},40\n{rows}\n", "--out-of", 50)
    with term.book() as book:
        assert not outside_scores(book, "project")


def test_outside_scores_count_and_a_student_without_one_waits(term):
    term.write("course.yaml", "categories: {project: {weight: 1, assignments: [project]}}")
    imported(term, f"id,score\n{JOSE},40\n", "--out-of", 50)
    assert [(term.term()[s].status, term.term()[s].percent) for s in (JOSE, ZOE)] == [("final", 80), ("pending", None)]
    term.cli("scores", "project", "--student", ZOE, "--score", "10")
    assert term.term()[ZOE].percent == 20
    for arguments, cause in [
        (("project", "sheet.csv", "--out-of", 100), "Import everyone's at once"),
        (("hw1", "sheet.csv", "--out-of", 50), "graded by pacgrade"),
        (("talk", LMS / "canvas_gradebook.csv"), "Give --column"),
    ]:
        with pytest.raises(PacgradeError, match=cause):
            term.cli("scores", *arguments)
    term.cli("scores", "project", "--remove")
    assert term.term()[JOSE].assignments["project"].status == "not released"
