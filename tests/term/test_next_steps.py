"""What commands say of grades that they move elsewhere, and what `status` asks for next."""

import re

import pytest

from lms_helpers import JOSE, THAO, ZOE


def knock_on(done):
    return re.findall(r"(\w+), in (hw\d) +(\S+) +(\S+)", done.stdout)


def post(term, name, *options):
    return term.cli("export", name, "--to", "canvas", "--late-penalty", "pacgrade", *options)


def to_post_again(term):
    return dict(re.findall(r"(hw\d): (\d+) with a grade that has changed", term.cli("status").stdout))


@pytest.mark.parametrize(
    "command", [("extend", JOSE, "2026-10-09"), ("excuse", JOSE), ("submitted", JOSE, "2026-10-01"), ("dismiss", 1)]
)
def test_free_days_that_come_back_are_listed_as_a_move(term, command):
    term.hand_in("hw1", JOSE, days=2)
    term.hand_in("hw3", JOSE, days=2)
    assert knock_on(term.cli(command[0], "hw1", *command[1:])) == [(JOSE, "hw3", "16", "20")]


def test_grading_an_earlier_assignment_lists_and_unposts_what_it_moves(term):
    term.hand_in("hw2", JOSE, days=2)
    term.hand_in("hw2", ZOE)
    post(term, "hw2")
    assert to_post_again(term) == {}
    head = "Identifier,Full name,ID number,Status,Grade,Last modified (submission)"
    late = 'Submitted for grading - 1 hours 1 mins late,,"Thursday, 8 October 2026, 1:00 AM"'
    term.write("in/sheet.csv", f"{head}\nParticipant 1,J,{JOSE},{late}\n")
    term.zip("in/all.zip", {"J_1_assignsubmission_file/hw1.py": "q1_total = 0"})
    for options in (["--dry-run"], []):
        assert knock_on(term.cli("grade", "hw1", "in/all.zip", *options)) == [(JOSE, "hw2", "20", "18")]
    assert to_post_again(term) == to_post_again(term) == {"hw2": "1"}
    post(term, "hw2")
    assert to_post_again(term) == {}


def test_status_follows_every_change_to_a_posted_grade(term):
    term.hand_in("hw1", JOSE, days=2)
    term.hand_in("hw1", ZOE, None)
    post(term, "hw1")
    for change in [
        lambda: term.cli("mark", "hw1", ZOE, "q1_total", "--score", 7),
        lambda: term.edit("course.yaml", "late_days: 2", "late_days: 1"),
        lambda: term.cli("excuse", "hw1", THAO),
        lambda: term.cli("dismiss", "hw1", 1),
    ]:
        assert to_post_again(term) == {}
        change()
        assert to_post_again(term) == {"hw1": "1"}
        said = post(term, "hw1").stderr
    assert f"correct it in Canvas (1): {JOSE}" in said and to_post_again(term) == {}


def test_status_leads_from_the_kits_to_the_feedback(term, monkeypatch):
    def step():
        return term.cli("status").stdout.rpartition("Next: pacgrade ")[2].strip()

    monkeypatch.setenv("PACGRADE_NOW", "2026-10-01T00:00+00:00")
    assert step() == "distribute hw1"
    term.cli("distribute", "hw1", "--url", "https://example.edu/hw1")
    assert step() == "grade hw1 DOWNLOAD"
    monkeypatch.setenv("PACGRADE_NOW", "2026-12-01T00:00+00:00")
    term.hand_in("hw1", JOSE)
    for expected in ("export hw1 --to canvas", "publish hw1", "export hw1 --to feedback"):
        assert step() == expected
        term.cli(*expected.split())
    assert step() == "grade hw2 DOWNLOAD"


def test_an_extension_after_publishing_says_what_becomes_of_the_upload(term):
    term.hand_in("hw1", JOSE)
    assert "held" not in term.cli("extend", "hw2", THAO, "2026-12-10").stdout
    term.cli("publish", "hw1")
    said = term.cli("extend", "hw1", THAO, "2026-12-10").stdout
    assert "solutions of hw1 are published. Once they reach anyone" in said and "will be held" in said
    said = term.cli("distribute", "hw1", "--feedback").stderr
    assert re.search(f"have solutions, so any new upload will be held.*{THAO}", said)
    assert "has gone out" in term.cli("extend", "hw1", THAO, "2026-12-11").stdout
