import zipfile

import pytest

from gradescope_layout import Layout, scores
from lms_helpers import JOSE, THAO, ZOE
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.course_grades import student_term
from pacgrade.gradebook.live import LiveGrades
from pacgrade.gradebook.releases import load_release
from pacgrade.gradebook.shown import Disclosure
from pacgrade.gradebook.store import Gradebook
from pacgrade.gradebook.teams import set_teams
from pacgrade.platforms.autograder.frozen import freeze


def scores_of(term, student):
    """Each assignment's own grade, which the term must agree with."""
    own = [term.own(name, student).score for name in term.due]
    items = term.term()[student].assignments.values()
    assert own == [item.score if item.status == "graded" else None for item in items]
    return own


def test_free_days_go_in_the_order_of_due_dates_and_come_back_with_an_extension(term):
    for name, days in (("hw3", 1), ("hw2", 2), ("hw1", 1)):
        term.hand_in(name, JOSE, days=days)
    assert scores_of(term, JOSE) == [20, 18, 18]
    assert term.exported("hw2", JOSE)["flags"] == ["2 days late, 1 of them free"]
    term.cli("extend", "hw1", JOSE, "2026-10-09")
    assert scores_of(term, JOSE) == [20, 20, 18]
    term.cli("excuse", "hw2", JOSE)
    assert scores_of(term, JOSE) == [20, None, 20]
    assert term.term()[JOSE].late_days_left == 1


def test_no_free_day_is_spent_where_it_would_not_help(term):
    term.hand_in("hw1", JOSE, days=6)  # two free days and three more are not enough
    term.hand_in("hw2", JOSE, days=5)
    term.hand_in("hw1", ZOE, days=2)
    term.hand_in("hw2", ZOE, days=2)
    assert scores_of(term, JOSE) == [0, 14, None]
    term.edit("course.yaml", "hw1, ", "")
    assert (term.own("hw2", ZOE).score, term.term()[ZOE].so_far) == (20, 100)


def test_nobody_who_can_still_use_a_free_day_sees_verdicts(term, monkeypatch):
    term.hand_in("hw1", JOSE, days=2)
    term.hand_in("hw1", THAO, days=2)
    term.hand_in("hw1", ZOE, 15)
    for student in (JOSE, ZOE, THAO):
        term.hand_in("hw2", student, 5)
    monkeypatch.setenv("PACGRADE_NOW", "2026-10-19T23:59-04:00")
    with term.book() as book:
        set_teams(book, "hw2", {THAO: "T", ZOE: "T"})
        disclosure = Disclosure(book, load_release(book, "hw2"))
        assert [disclosure.level(student) for student in (JOSE, ZOE, THAO)] == ["verdicts", "public", "public"]
        (seen,) = student_term(book, ZOE).grades
        assert (seen.assignments["hw2"].score, seen.so_far, seen.status) == (None, 75, "in progress")
    assert term.term()[ZOE].so_far == 50
    with pytest.raises(PacgradeError, match="2026-10-19 23:59 EDT"):
        term.cli("publish", "hw2")
    monkeypatch.setenv("PACGRADE_NOW", "2026-10-20T00:00-04:00")
    term.cli("publish", "hw2")


def test_the_review_page_follows_course_yaml_and_earlier_assignments(term):
    term.hand_in("hw2", JOSE, days=2)
    with term.book() as book:
        live, seen = LiveGrades(book, "hw2"), []
        for change in (
            lambda: None,
            lambda: term.hand_in("hw1", JOSE, days=1),
            lambda: term.edit("course.yaml", "late_days: 2", "late_days: 0"),
        ):
            change()
            live.refresh()
            seen.append(live.grades[JOSE].score)
    assert seen == [20, 18, 16]


def test_packets_the_zip_backups_and_the_archive_carry_the_budget(term, tmp_path):
    term.hand_in("hw1", JOSE, days=1)
    term.hand_in("hw2", JOSE, days=2)
    term.release("hw2")
    about = {"users": [{"sid": JOSE, "email": "", "name": ""}], "created_at": "2026-10-16T12:00:00-04:00"}
    results = Layout(term, tmp_path / "gradescope", "hw2").grade({"hw2.py": term.key("hw2", JOSE)}, about)
    assert sum(scores(results).values()) == 18 and "The penalty is 10%" in results["output"]

    term.cli("packet", "hw2", "ta")
    zipfile.ZipFile(next(term.root.rglob("hw2-ta.zip"))).extractall(tmp_path / "packet")
    term.cli("backup", tmp_path / "saved")
    term.cli("restore", tmp_path / "saved", tmp_path / "restored")
    term.cli("new-term", "autumn")
    term.write("course.yaml", "late_days: 9")
    for root in (tmp_path / "packet/hw2-ta", tmp_path / "restored", term.root / "archive/autumn"):
        assert type(term)(root).exported("hw2", JOSE)["score"] == 18


def test_status_names_a_zip_that_is_out_of_date(term):
    def named():
        return [line.split("  ")[0] for line in term.cli("status").stdout.splitlines() if " changed " in line]

    term.release("hw2")
    assert named() == []
    term.hand_in("hw1", JOSE, days=1)
    term.hand_in("hw3", ZOE, days=1)
    assert named() == ["hw2: free late days changed"]
    term.release("hw2")
    assert named() == []
    term.cli("link", ZOE, "zoe@example.org")
    term.edit("course.yaml", "late_days: 2", "late_days: 3")
    assert named() == ["hw2: free late days, students' ids or emails changed"]


def test_an_old_zip_shows_no_keys_early_and_brings_back_no_extension(term, tmp_path, monkeypatch):
    term.hand_in("hw1", JOSE, days=2)
    monkeypatch.setenv("PACGRADE_NOW", "2026-10-20T00:00-04:00")
    term.cli("extend", "hw2", JOSE, "2026-10-21")
    term.cli("publish", "hw2", "--anyway")
    term.release("hw2")
    term.cli("excuse", "hw1", JOSE)  # gives both days back, so he can hand in until the 26th
    monkeypatch.setenv("PACGRADE_NOW", "2026-10-25T12:00-04:00")
    layout = Layout(term, tmp_path / "gradescope", "hw2")
    about = {"users": [{"sid": JOSE, "assignment": {"due_date": term.due["hw2"].isoformat()}}]}
    results = layout.grade({"hw2.py": term.key("hw2", JOSE)}, about)
    assert {test["visibility"] for test in results["tests"] if "Solution" in test["name"]} == {"hidden"}
    assert layout.imported(results).due == term.due["hw2"]


def test_the_zip_names_nobody_who_has_no_kit(term, tmp_path):
    term.enrol("id,name,email\nnewcomer,Made Up,newcomer@example.edu")
    term.cli("excuse", "hw2", "newcomer")
    term.cli("extend", "hw2", "newcomer", "2026-10-30")
    term.cli("excuse", "hw2", ZOE)
    with term.book() as book:
        path = freeze(book, "hw2", tmp_path)
    assert b"newcomer" not in path.read_bytes()
    with Gradebook(path) as frozen:
        assert not frozen.rows("SELECT * FROM adjustments") + frozen.rows("SELECT * FROM aliases WHERE kind = 'canvas'")
