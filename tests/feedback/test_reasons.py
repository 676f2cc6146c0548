"""Every lost mark has a reason, and the page, Gradescope's layout and the JSON export give the same one."""

import html
import json
import re
import shutil

import pytest

from lms_helpers import Room
from pacgrade.feedback.class_pages import feedback_pages
from pacgrade.feedback.reasons import reason, score_text
from pacgrade.gradebook.criteria import add_criterion
from pacgrade.gradebook.marks import set_mark
from pacgrade.gradebook.releases import load_release
from pacgrade.gradebook.summary import PartGrade
from pacgrade.grading.result import PartResult
from pacgrade.platforms.export import export
from web_helpers import PROOF_SOLUTION, PROOF_YAML

CHOICES_YAML = """
title: Primes
parts:
  one: {kind: choice, few_answers: true, options: {a: four, b: five, c: six}}
  all: {kind: choice, few_answers: true, many: true, options: {a: two, b: three, c: eight, d: nine}}
"""
CHOICES_SOLUTION = "def one():\n    return 'b'\n\ndef all():\n    return ['a', 'b']\n"
SETTINGS = "  q2: proof\n  q3: primes\n  q4: vc/intervals\ndue: 2020-01-01 12:00 +00:00\nlate: {percent_per_day: 10}\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Room(tmp_path_factory.mktemp("reasons") / "course").sums(SETTINGS)
    room.edit("solutions/sums.py", '"Did you subtract?"', r'r"Is it $\\alpha - b$?"'.replace("\\\\", "\\"))
    room.problem("proof", PROOF_YAML, PROOF_SOLUTION)
    room.problem("primes", CHOICES_YAML, CHOICES_SOLUTION)
    room.release("hw", "ann")
    a, b = (room.params("hw", "ann")[name] for name in "ab")
    wrong = [
        f"q1_total = {a - b}",
        "q2_why = 'It factorises.'",
        "q3_one = 'B' if q3_one == 'A' else 'A'",
        "q3_all = 'ABCD'",
        "def q4_upper(points):\n    return [1] * len(points)",
    ]
    room.write("in/ann/hw.py", "\n".join([room.key("hw", "ann"), *wrong]).encode())
    room.grade("hw", "in", trusted=True)
    return room


@pytest.fixture
def room(graded, tmp_path):
    shutil.copytree(graded.root, tmp_path / "course")
    room = Room(tmp_path / "course")
    room.cli("mark", "hw", "ann", "q2_why", "--score", 2)
    return room


def page_of(room):
    with room.book() as book:
        return next(feedback_pages(room.course, book, load_release(book, "hw"), [])).html


def told(room):
    """All that the page, the Gradescope layout and the JSON export say."""
    with room.book() as book:
        otter, records = (export(room.course, book, load_release(book, "hw"), to).content for to in ("otter", "json"))
    page = " ".join(html.unescape(re.sub(r"<style>.*</style>|<[^<>]*>", " ", page_of(room), flags=re.S)).split())
    return page, *(json.dumps(json.loads(text), ensure_ascii=False) for text in (otter, records))


def test_choices_hints_and_a_bare_score_are_explained(room):
    for text in told(room):
        assert "is not the right one" in text and "at least one that does not apply" in text
        assert "left out" not in text and "\\alpha" not in text and re.search("α|alpha", text)
        assert "Looked for" in text and "Criterion 2" in text and "left no comment" in text


def test_the_rubric_is_shown_as_it_was_marked(room):
    with room.book() as book:
        release = load_release(book, "hw")
        add_criterion(book, release, "q2_why", "No conclusion", -0.5)
        add_criterion(book, release, "q2_why", "Uses induction", 1)
        set_mark(book, release, "ann", "q2_why", None, r"Say $\beta$.", rubric=["Factorises", "No conclusion"])
    for text in told(room):
        assert not re.search("Factorises|one factor|No conclusion", text)
        assert re.search(r"Met:? Criterion 1, .*Missed:? Criterion 2, .*Deduction:? Criterion 3, .*-0\.5", text)
    room.cli("publish", "hw")
    page, *plain = told(room)
    assert "Met Factorises 1 Missed Says that one factor is even 0 of 3 Deduction No conclusion -0.5" in page
    for text in plain:
        assert "Met: Factorises (1)." in text and "Missed: Says" in text and "Deduction: No conclusion (-0.5)" in text
    assert all("induction" not in text and re.search("Say (β|beta)| β ", text) for text in (page, *plain))


def test_a_counterexample_stays_until_staff_give_every_point(room):
    upper = room.records()["ann"]["parts"]["q4_upper"]
    drawn = page_of(room).count("<figure>")
    room.cli("mark", "hw", "ann", "q4_upper", "--score", upper["max_score"] * 0.75, "--reason", "private")
    assert all(upper["message"][:40] in text and "private" not in text for text in told(room))
    assert page_of(room).count("<figure>") == drawn
    room.cli("mark", "hw", "ann", "q4_upper", "--score", upper["max_score"], "--reason", "private")
    assert page_of(room).count("<figure>") == drawn - 1


def test_lateness_a_dropped_part_and_a_held_upload_are_told_as_they_stand(room):
    room.cli("extend", "hw", "ann", "2020-02-03 12:00 +00:00")
    room.cli("submitted", "hw", "ann", "2020-02-04 11:00 +00:00")
    room.cli("drop", "hw", "q3_one")
    room.write("again/ann/hw.py", b"")
    room.grade("hw", "again", trusted=True)
    page, *_ = texts = told(room)
    for text in texts:
        assert "1 day late" in text and "loses 10%" in text and "A newer upload of yours is waiting" in text
    assert "q3_one Dropped not counted" in page and "points so far" in page
    assert "Feb" in page.partition("Due")[2][:40] or "2020-02-03" in page.partition("Due")[2][:40]


@pytest.mark.parametrize("verdict", ["wrong", "partial", "unanswered", "invalid", "error", "timeout", "memory"])
def test_a_result_without_a_message_still_has_a_reason(verdict):
    assert reason(PartGrade(0, 2, verdict), PartResult(0, 2, verdict))
    assert "common mistake gives" in reason(PartGrade(0, 2, verdict), PartResult(0, 2, verdict, mistakes=["a", "b"]))


def test_a_lowered_score_says_so_and_rounding_hides_no_loss():
    assert "lowered the automatic score of 2" in reason(PartGrade(1, 2, "partial", "mark"), PartResult(2, 2, "correct"))
    assert [score_text(score, 23) for score in (14.533333, 22.999, 23)] == ["14.53", "22.999", "23"]
