import csv
import io
import json
import random
import sqlite3
from fractions import Fraction
from itertools import combinations

import jsonschema
import openpyxl
import pytest
import yaml

from importers import Canvas
from lms_helpers import CLASS, JOSE, THAO, ZOE
from pacgrade.authoring.json_schema import json_schema
from pacgrade.course.weighting import best_to_drop
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.grades import grades_of
from pacgrade.gradebook.late_days import no_free_days
from pacgrade.gradebook.releases import load_release
from pacgrade.gradebook.sheets import canvas_points, sheet_rows
from pacgrade.gradebook.shown import showings
from pacgrade.gradebook.totals import totals_of
from pacgrade.web.review import review_app
from pacgrade.web.review.state import ReviewState
from web_helpers import Visitor


@pytest.fixture
def done(term):
    """Jose has 54 of 60, which is exactly an A, and Zoe 53.999."""
    for name in term.due:
        term.hand_in(name, JOSE, 18)
        term.hand_in(name, ZOE, 17.999 if name == "hw1" else 18)
    return term


def test_the_dropped_scores_are_the_best_of_every_choice():
    assert best_to_drop({"small": (0, 2), "large": (30, 100), "good": (20, 20)}, 1) == ["large"]
    rng = random.Random(1)
    for _ in range(300):
        scores = {f"a{n}": (rng.randint(0, most), most) for n, most in enumerate(rng.choices([1, 5, 20, 100], k=6))}
        count = rng.randint(1, 7)

        def share(dropped, scores=scores):
            return Fraction(*map(sum, zip(*(points for name, points in scores.items() if name not in dropped))))

        assert share(best_to_drop(scores, count)) == max(map(share, combinations(scores, min(count, 5))))


def test_letters_follow_the_unrounded_percent_in_every_format(done):
    records = {row["student"]: row for row in json.loads(done.cli("grades", "--to", "json").stdout)}
    assert [(records[s]["percent"], records[s]["letter"]) for s in (JOSE, ZOE, THAO)] == [
        (90, "A"),
        (89.998333, "B"),
        (0, "F"),
    ]
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(done.cli("grades", "--to", "csv").stdout))}
    assert (rows[ZOE]["percent"], rows[ZOE]["letter"], rows[ZOE]["hw1"]) == ("89.99", "B", "17.999")
    done.cli("grades", "-o", "term.xlsx")
    header, *cells = openpyxl.load_workbook(done.root / "term.xlsx").active.values
    assert {row[0]: row[header.index("percent")] for row in cells}[JOSE] == 90
    assert "54 ÷ 60 = 90.00%" in done.cli("grades", JOSE).stdout


@pytest.mark.parametrize(
    ("change", "status"),
    [({"score": None}, "pending"), ({"held": "Empty.", "score": 1}, "held"), ({"marked_late": True}, "held")],
)
def test_a_grade_is_never_final_while_a_part_waits_even_one_that_could_be_dropped(done, change, status):
    done.edit("course.yaml", "hw3]", "hw3], drop_lowest: 1")
    assert done.term()[JOSE].status == "final"
    done.hand_in("hw2", JOSE, submitted_at=None, **change)
    grade = done.term()[JOSE]
    assert (grade.status, grade.percent, grade.letter, grade.so_far) == (status, None, None, 90)
    assert "Next: pacgrade " + {"pending": "review hw2", "held": "held hw2"}[status] in done.cli("status").stdout


def test_nobody_gets_a_zero_for_work_that_may_yet_count(term, monkeypatch):
    term.hand_in("hw1", JOSE, 10)
    term.edit("course.yaml", "hw3]", "hw3, final]")
    monkeypatch.setenv("PACGRADE_NOW", "2026-10-13T00:00-04:00")
    grade = term.term()[JOSE]
    assert [item.status for item in grade.assignments.values()] == ["graded", "open", "open", "not released"]
    assert (grade.status, grade.percent, term.term()[ZOE].percent) == ("in progress", 50, 0)
    term.hand_in("hw1", None, held="It matches nobody.")
    assert (term.term()[ZOE].status, term.term()[JOSE].status) == ("held", "in progress")
    assert "hw1: 1 uploaded by nobody known" in term.cli("status").stdout
    monkeypatch.setenv("PACGRADE_NOW", "2026-12-01T00:00-04:00")
    assert term.term()[JOSE].assignments["hw2"].status == "pending"  # its download has not been graded


def test_canvas_takes_the_course_grades_of_those_who_may_see_them(done):
    done.hand_in("hw2", THAO, None)
    done.cli("extend", "hw3", ZOE, "2026-12-24")
    with done.book() as book:
        numbers = {student: row.number for student, row in sheet_rows(book, "canvas").items()}
        column = next(iter(canvas_points(book))).rpartition("(")[2][:-1]
        most = float(next(iter(canvas_points(book).values())))
    for options, students in (([], {*CLASS} - {THAO, ZOE}), (["--hidden"], {*CLASS} - {THAO})):
        content = done.cli("grades", "--to", "canvas", "--column", column, *options).stdout_bytes
        posted = Canvas(int(column), {*numbers.values()}, most).upload(content)
        assert {*posted} == {numbers[student] for student in students}
        assert posted[numbers[JOSE]] == pytest.approx(0.9 * most)
    with done.book() as book:
        assert [showing.student for showing in showings(book, "hw3")] == [JOSE]
    assert "has changed" not in done.cli("grades").stderr
    done.cli("mark", "hw1", JOSE, "--score", 3)
    assert f"has changed since the export to Canvas (1): {JOSE}" in done.cli("grades").stderr


def test_every_table_that_a_grade_reads_clears_the_stored_totals(done):
    read = set()

    def note(action, table, *_):
        read.update([table] * (action == sqlite3.SQLITE_READ))
        return sqlite3.SQLITE_OK

    done.cli("drop", "hw1", "q1_total")
    with done.book() as book:
        book.db.set_authorizer(note)
        for students in (CLASS, CLASS * 10):
            grades_of(book, load_release(book, "hw1"), students, None, no_free_days)
        tables = set(read)
        triggers = set(book.column("SELECT name FROM sqlite_master WHERE type = 'trigger'"))
    assert {"attempts", "variants"} < tables
    assert {f"totals_{table}_{event}" for table in tables for event in ("insert", "update", "delete")} <= triggers


def test_stored_totals_follow_every_change_and_never_wait_for_a_writer(done):
    for command, percent in [
        (("mark", "hw1", JOSE, "q1_total", "--score", "12"), 80),
        (("mark", "hw1", JOSE, "q1_total", "--undo"), 90),
        (("submitted", "hw2", JOSE, "2026-10-17"), 87),
        (("give", "hw2", "q1_total"), 90),
        (("drop", "hw2", "q1_total"), 90),
        (("mark", "hw3", JOSE, "--score", "2"), 50),
    ]:
        done.term()
        done.cli(*command)
        assert done.term()[JOSE].percent == percent
    done.cli("mark", "hw3", JOSE, "--undo")
    with done.book() as reader, reader.transaction(write=False):
        release = load_release(reader, "hw3")
        done.cli("mark", "hw3", JOSE, "--score", "6")
        assert totals_of(reader, release)[JOSE].raw_score == 18  # as it stood, which must not be stored
    with done.book() as writer, writer.transaction():
        assert done.term()[JOSE].percent == 60


def test_one_command_brings_a_late_add_a_drop_and_a_fix_to_every_assignment(term):
    term.cli("roster", term.write("late.csv", "id,name\nnew1,Made Up\n"))
    assert "they have no kit" in term.cli("export", "hw1", "--to", "csv").stderr
    assert term.term()["new1"].status == "pending"
    assert "Next: pacgrade release hw1" in term.cli("status").stdout
    term.edit("problems/sums.yaml", "The sum.", "Their sum.")
    term.cli("release", "--all", "--accept", "--drop", "--roster", term.write("now.csv", f"id\nnew1\n{JOSE}\n"))
    assert all("Their sum." in term.stub(name, "new1") for name in term.due)
    term.write("problems/assignments/hw4.yaml", "title: Four\nspares: 0\nproblems: {q1: {use: sums, parts: [total]}}")
    said = term.cli("release", "hw4", "--roster", term.write("old.csv", f"id\n{JOSE}\n{ZOE}\n")).stdout
    assert "dropped earlier" in said and "to 2 students" in said
    assert list(term.term()) == [JOSE, "new1"]
    term.cli("roster", "old.csv", "--rejoin")
    assert ZOE in term.term()


def test_an_assignment_for_some_stays_theirs(term):
    term.write("problems/assignments/resit.yaml", "title: R\nspares: 0\nproblems: {q1: {use: sums, parts: [total]}}")
    term.cli("release", "resit", "--only", "--roster", term.write("some.csv", f"id\n{JOSE}\n"))
    assert not term.release("resit").added
    assert [term.own("resit", student).status for student in (JOSE, ZOE)] == ["missing", "excused"]


def test_an_assignment_for_some_reaches_nobody_who_enrols_later(term):
    term.write("problems/assignments/resit.yaml", "title: R\nspares: 0\nproblems: {q1: {use: sums, parts: [total]}}")
    term.cli("roster", term.write("now.csv", f"id\n{JOSE}\n{ZOE}\n"), "--drop")
    term.cli("release", "resit", "--only", "--roster", term.write("some.csv", f"id\n{JOSE}\n"))
    for student, command in [
        (THAO, ["roster"]),
        ("new1", ["release", "--all", "--roster"]),
        ("new2", ["release", "resit", "--roster"]),
        ("new3", ["release", "hw1", "--roster"]),
    ]:
        assert "Excused from resit" in term.cli(*command, term.write("late.csv", f"id\n{student}\n")).stdout
        assert term.own("resit", student).status == "excused"
    term.cli("release", "--all")
    assert [path.name for path in (term.root / "out/resit/students").iterdir()] == [JOSE]
    term.cli("link", JOSE, "new1")
    term.cli("release", "resit", "--only", "--roster", "late.csv")
    term.cli("excuse", "resit", ZOE, "--undo")
    assert term.release("resit").added == [ZOE]
    assert [term.own("resit", student).status for student in (JOSE, "new3", ZOE)] == ["missing"] * 3


def test_only_on_an_assignment_that_the_class_has_restricts_nothing(term):
    term.cli("release", "hw1", "--only", "--roster", term.write("late.csv", "id\nnew1\n"))
    assert term.release("hw1", "new2").added == ["new2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("late_day: 4", "course.yaml:1: unknown key 'late_day'. Did you mean 'late_days'"),
        ("timezone: America/NewYork", "America/New_York"),
        ("categories: {a: {weight: 1, assignments: [x]}, b: {weight: 1, assignments: [x]}}", "listed twice"),
        ("categories: {a: {weight: 1, assignments: [x], drop_lowest: 1}}", "would leave none"),
        ("categories: {a: {weight: 0, assignments: [x]}}", "every weight is 0"),
        ("letters: {A: 0.9, B: 0.8}", "write 90"),
        ("letters: {A: 90, B: 90}", "two letters"),
    ],
)
def test_a_slip_in_course_yaml_is_named(term, text, cause):
    term.write("course.yaml", text)
    with pytest.raises(PacgradeError, match=cause):
        term.cli("grades")


def test_course_yaml_has_a_schema_and_its_zone_is_fixed_at_release(term):
    validator = jsonschema.Draft202012Validator(json_schema("course"))
    assert validator.is_valid(yaml.safe_load((term.root / "course.yaml").read_text()))
    assert not validator.is_valid({"late_day": 1})
    term.edit("course.yaml", "America/New_York", "Asia/Tokyo")
    assert term.own("hw1", JOSE).due == term.due["hw1"]
    assert "Next: pacgrade release hw1 --accept" in term.cli("status").stdout
    term.cli("release", "hw1", "--accept")
    assert term.own("hw1", JOSE).due.isoformat() == "2026-10-07T23:59:00+09:00"


def test_the_review_pages_show_the_arithmetic(done):
    done.edit("course.yaml", "hw3]", "hw3], drop_lowest: 1")
    with done.book() as book:
        staff = Visitor(review_app(ReviewState(done.course, book)))
        table = staff.get("/hw1/term?sort=-percent&q=zo").text
        assert "90.00%" in table and f"id={ZOE}" in table and f"id={JOSE}" not in table
        page = staff.get(f"/hw1/term/student?id={ZOE}").text
        assert "36 ÷ 40 = 90.00%" in page and '<s class="muted">17.999 of 20</s>' in page
