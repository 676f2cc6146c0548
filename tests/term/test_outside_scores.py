import openpyxl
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
        f"SID,Total Score,Max Points,Status\n{JOSE},42.5,50,Graded\n{ZOE},EX,50,Graded\n{THAO},9,50,Ungraded\n",
        f"id,Score (%),Notes\n{JOSE},85,\n{ZOE},EX,\n",
        f"id,Project (15%),Talk (5%)\n{JOSE},42.5,1\n{ZOE},EX,1\n",
        f"id,Marked 3/12\n{JOSE},42.5\n{ZOE},EX\n",
        f"ID number,Assignment: Project (Real),Course total (Real)\n{JOSE},42.50,90\n{ZOE},EX,1\n{THAO},-,1\n",
        f"id,Score\n{JOSE},42.5\n{ZOE},EX\nMax,42.5\n",
        f"id,Score\n{JOSE},42.5\n{ZOE},EX\nTotal points,42.5\n",
        f"CS/101 project, out of 50\nid,Name,Score,Regrade notes\n,Max points,50,\n{JOSE},Max,42.5,no\n{ZOE},Z,EX,\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_is_saved(term, text):
    assert imported(term, text, "--out-of", 50) == {JOSE: 42.5, ZOE: None}


def test_a_heading_says_what_its_scores_are_out_of(term):
    assert imported(term, f"id,Score /40,Notes\n{JOSE},30,\n") == {JOSE: 30}
    for title in ("Score (out of 50)", "Project [50 pts]", "Mark (max. 50)", "Project [Total Pts: 50 Score]"):
        with pytest.raises(PacgradeError, match="out of 40 and others out of 50"):
            imported(term, f"id,{title}\n{ZOE},30\n")


@pytest.mark.parametrize(
    "top",
    [
        *(f"id,Score\n{row}" for row in ("Max points,100", "Out of:,100 pts", "Max,100", "Total marks,100")),
        "id,Name,Score\n,Points possible,100",
        "Project (out of 100)\nid,Score",
        "Max points,100\nid,Score",
        "id,Project [100]",
    ],
)
def test_another_maximum_is_refused_wherever_the_sheet_gives_it(term, top):
    with pytest.raises(PacgradeError, match="out of 50 or of 100"):
        imported(term, f"{top}\n{JOSE},{'J,' * ('Name' in top)}40\n", "--out-of", 50)


@pytest.mark.parametrize("titles", ["Score,Regraded score", "Grade,Adjusted", "Project,Project after appeal"])
def test_staff_choose_between_two_versions_of_the_scores(term, titles):
    text = f"id,{titles}\n{JOSE},10,30\n"
    with pytest.raises(PacgradeError, match=f"Give --column one of: {titles.replace(',', ', ')}"):
        imported(term, text, "--out-of", 50)
    assert imported(term, text, "--out-of", 50, "--column", titles.split(",")[1]) == {JOSE: 30}


def test_a_workbooks_percent_among_points_is_a_percent(term):
    workbook = openpyxl.Workbook()
    for row in [("id", "score"), (JOSE, 0.85), (ZOE, 0.5), (THAO, 1)]:
        workbook.active.append(row)
    workbook.active["B2"].number_format = workbook.active["B4"].number_format = "0%"
    workbook.save(term.root / "marks.xlsx")
    term.write("course.yaml", "categories: {p: {weight: 100%, assignments: [project]}}\nletters: {A: 85 %}")
    term.cli("scores", "project", "marks.xlsx", "--out-of", 50)
    grades = term.term()
    assert [(grades[s].percent, grades[s].letter) for s in (JOSE, ZOE, THAO)] == [(85, "A"), (1, "F"), (100, "A")]
    assert "none -> 42.5 of 50" in term.cli("log", "project").stdout
    with pytest.raises(PacgradeError, match="pacgrade scores project --student"):
        term.cli("excuse", "project", JOSE)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (f"{ZOE},51", "line 3: 51 is more than the maximum"),
        (f"{ZOE},-3", "not a score"),
        (f"{ZOE},nan", "not a score"),
        (f"{ZOE},9/10", "not out of 50"),
        (f'{ZOE},"1,250"', "read two ways"),
        (f"{JOSE},41", "another score"),
        (",41", "line 3: it has no id"),
        ("nobody,41", "no student has the id"),
    ],
)
def test_an_unclear_row_stops_the_whole_import(term, rows, cause):
    with pytest.raises(PacgradeError, match=cause):
        imported(term, f"id,score\n{JOSE},40\n{rows}\n", "--out-of", 50)
    with term.book() as book:
        assert not outside_scores(book, "project")


@pytest.mark.parametrize("heading, rest", [("comment", ""), ("comment", ","), ("late", ",")])
def test_a_score_that_its_decimal_comma_split_is_not_cut_short(term, heading, rest):
    with pytest.raises(PacgradeError, match="line 3: is its score 32.5"):
        imported(term, f"id,score,{heading}\n{JOSE},40,\n{ZOE},32,5{rest}\n", "--out-of", 50)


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
