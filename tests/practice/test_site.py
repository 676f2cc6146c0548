"""Practice on the course site."""

import re
from itertools import combinations

import pytest

from answering_helpers import Sheet
from helpers import ROOT, SUMS_SOLUTION, SUMS_YAML
from lms_helpers import Room
from pacgrade.course.folder import Course
from pacgrade.practice.offers import Offers
from pacgrade.practice.shelf import Shelved
from site_helpers import Browser, running

DUE = "due: 2031-03-01 12:00\ntimezone: UTC\n"


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", "2031-02-01T00:00:00+00:00")
    room = Room(tmp_path / "course").sums(DUE)
    room.write("course.yaml", "practice: [sums, vc/rays]\n")
    return room


def offered(room):
    with room.book() as book:
        return [problem.id for problem in Offers(room.course, book).offered()]


def test_a_problem_is_withheld_until_every_student_may_have_its_key(room, monkeypatch):
    assert offered(room) == ["vc/rays"]
    room.release("hw", "ann", "bob")
    room.cli("extend", "hw", "bob", "2031-03-05 12:00")
    (room.root / "problems/assignments/hw.yaml").rename(room.root / "aside.yaml")
    assert offered(room) == ["vc/rays"]
    (room.root / "aside.yaml").rename(room.root / "problems/assignments/hw.yaml")

    monkeypatch.setenv("PACGRADE_NOW", "2031-03-03T00:00:00+00:00")
    room.cli("publish", "hw", "--anyway")
    assert offered(room) == ["vc/rays"]
    monkeypatch.setenv("PACGRADE_NOW", "2031-03-06T00:00:00+00:00")
    assert offered(room) == ["sums", "vc/rays"]

    room.edit("problems/assignments/hw.yaml", "  q1: sums\n", "  q1: sums\n  q2: vc/rays\n")
    assert offered(room) == ["sums"]
    room.write("problems/assignments/final.yaml", "title: Final\nproblems: {q1: sums}\n")
    assert offered(room) == []


def test_an_assignment_may_take_its_zone_from_the_course(room):
    room.write("course.yaml", "timezone: Asia/Tokyo\npractice: [sums, vc/rays]\n")
    room.edit("problems/assignments/hw.yaml", "timezone: UTC\n", "")
    assert offered(room) == ["vc/rays"]


def test_a_closed_assignment_that_is_not_published_still_withholds(room, monkeypatch):
    room.release("hw", "ann")
    monkeypatch.setenv("PACGRADE_NOW", "2032-01-01T00:00:00+00:00")
    assert offered(room) == ["vc/rays"]


@pytest.mark.parametrize(
    "exam",
    [
        "problems: {q1: {pool: [vc/sine, vc/rays]}}",
        "problems: {q1: {pool: [vc/sine, {use: vc/rays, parts: [lower]}]}}",
        "problems: {q1: {use: vc/rays, parts: [dimension]}}",
        "problems: {q1: vc/sine",
        "problem: {q1: vc/sine}",
    ],
)
def test_a_pool_a_single_part_or_an_unreadable_assignment_withholds(room, exam):
    room.write("problems/assignments/exam.yml", f"title: Exam\n{exam}\n")
    assert offered(room) == []


def test_a_sample_assignment_of_the_bank_counts_once_the_course_names_it(room):
    room.write("course.yaml", "practice: [vc]\n")
    before = set(offered(room))
    room.write("course.yaml", "practice: [vc]\ncategories: {homework: {weight: 1, assignments: [hw-vc]}}\n")
    assert "vc/rectangles" in before - set(offered(room))


@pytest.mark.parametrize(
    "yaml, solution",
    [
        (SUMS_YAML, SUMS_SOLUTION),
        (SUMS_YAML.replace("Sums", "Adding up").replace("9999", "50000"), "def other():\n    return 1\n"),
        ("title: Reworded\nparts:\n  total: {kind: integer, prompt: Add them.}\n", SUMS_SOLUTION),
        (SUMS_YAML.partition("  share")[0], SUMS_SOLUTION.partition("@mistake")[0]),
    ],
    ids=["whole", "statement", "solution", "one part"],
)
def test_a_copy_under_another_name_is_withheld(room, yaml, solution):
    room.problem("drill/warm-up", yaml, solution)
    room.write("course.yaml", "practice: [drill, vc/rays]\n")
    assert offered(room) == ["vc/rays"]


def test_no_two_problems_of_the_bank_are_taken_for_copies():
    bank = [Shelved.read(*found) for found in Course(ROOT).problems().items()]
    assert [(one.id, other.id) for one, other in combinations(bank, 2) if one.gives_away(other)] == []


def test_students_practise_confined_and_staff_see_where_they_struggle(room):
    room.write("problems/assignments/hw.yaml", f"title: Homework\n{DUE}problems: {{q1: vc/rays}}\n")
    room.release("hw", "ann", "bob")
    with running(room) as site:
        ann, bob, ta = site.student("ann"), site.student("bob"), site.staff("sam", "ta")
        assert "Sums" in ann.get("/practice/").text and "rays" not in ann.get("/practice/").text
        withheld, unlisted = (ann.get(f"/practice/problem/vc/{name}") for name in ("rays", "discs"))
        assert withheld.status_code == 404 and withheld.text == unlisted.text
        for action in ("read", "check", "prove", "judge", "solution", "again"):
            assert ann.post(f"/practice/{action}/vc/rays", {"round": 1, "part": "q1_dimension"}).status_code == 404
        assert Browser(site.app).get("/practice/").status_code == ann.get("/manage/practice/").status_code == 403

        hers, his = (Sheet(student.client, "/practice/problem/sums") for student in (ann, bob))
        assert hers.param("a") != his.param("a")
        assert hers.says("judge", "total", f"{hers.param('a') + hers.param('b')}").startswith("Correct")
        assert "Did you subtract?" in his.says("judge", "total", f"{his.param('a') - his.param('b')}")
        reads = f"def q1_line(x):\n    raise ValueError(open({str(room.root / 'solutions/sums.py')!r}).read())"
        assert re.search("PermissionError|FileNotFoundError", hers.says("check", "line", reads))
        assert site.grade("hw", "ann").status == "missing" and not site.attempts("hw", "ann")

        seen = ta.get("/manage/practice/").text
        assert "missed 1 of 2" in seen and "difference (1)" in seen and "Made Up" not in seen
        assert "It is in hw, which is not published yet." in seen

        room.write("problems/assignments/exam.yaml", "title: Exam\nproblems: {q1: sums}\n")
        assert hers.post("solution", "total").status_code == 404
