"""Feedback pages at each level, from real graded uploads."""

import html
import re

import pytest

from helpers import Classroom
from pacgrade.feedback.class_pages import feedback_pages
from pacgrade.feedback.page import feedback_page
from pacgrade.gradebook.attempts import result_of
from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.grading.result import Flag

FUTURE = "due: 2999-01-01 12:00 +00:00\n"
PAST = "due: 2020-01-01 12:00 +00:00\nlate: {percent_per_day: 10}\n"


def graded(root, settings):
    """ann subtracts, and her function raises an error that holds its argument."""
    room = Classroom(root).sums(settings)
    room.edit("problems/assignments/hw.yaml", "q1: sums\n", "q1: sums\n  q2: vc/intervals\n  q3: bounds/union-bound\n")
    room.release("hw", "ann", "bob")
    params, pin = room.params("hw", "ann"), room.params("hw", "ann", 1)["pin"]
    room.total = str(params["a"] + params["b"])
    answers = [
        f"q1_total = {params['a'] - params['b']}",
        "q1_share = '<b>half'",
        "seen = []\ndef q1_line(x):\n    seen.append(x)\n    raise ValueError(f'saw {len(seen)} inputs')",
        f"q2_lower = [{pin}, {pin + 1}], [None]",
        "q3_slack = 'A'",
    ]
    room.write("in/ann/hw.py", "\n".join([room.stub("hw", "ann"), *answers]).encode())
    room.grade("hw", "in")
    return room


def page_of(room):
    with room.book() as book:
        (page,) = feedback_pages(room.course, book, load_release(book, "hw"), [])
    assert "<b>" not in page.html and "<script" not in page.html
    return page.level, text_of(page.html), page.html


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<style>.*</style>|<[^<>]*>", " ", page, flags=re.S)).split())


def test_before_the_deadline_only_the_public_checks_show(tmp_path):
    level, text, _ = page_of(graded(tmp_path, FUTURE))
    assert level == "public"
    assert "q1_total Passes the public checks" in text and "q2_lower Fails a public check" in text
    assert "saw 1 inputs" in text
    assert not re.search(r"subtract|[Cc]orrect|of 20 inputs|\d of \d+ points", text)


def test_early_hints_give_away_no_hidden_case_and_no_option(tmp_path):
    level, text, _ = page_of(graded(tmp_path, FUTURE + "feedback: verdicts\n"))
    assert level == "hints"
    assert "Did you subtract?" in text and "q1_line Not correct" in text and "saw" not in text
    assert "q3_slack 1 point" in text and "Withheld until your deadline" in text
    assert not re.search(r"\d of \d+ points", text)


@pytest.mark.parametrize("settings", [FUTURE, FUTURE + "feedback: verdicts\n"])
def test_a_dropped_part_is_not_asked_for_before_the_deadline(tmp_path, settings):
    room = graded(tmp_path, settings)
    room.run("drop", "hw", "q2_upper")
    assert "q2_upper Dropped not counted" in page_of(room)[1]


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("course"), PAST)


def test_verdicts_then_solutions(closed):
    closed.run("submitted", "hw", "ann", "2020-01-03 11:00 +00:00")
    closed.run("mark", "hw", "ann", "q2_upper", "--score", "1.5", "--comment", "Good <b>idea")
    level, text, page = page_of(closed)
    assert level == "verdicts" and closed.total not in text and "Worked solution" not in text
    assert "q1_total Partly correct 0.5 of 2 points" in text and "Did you subtract?" in text
    assert "Your answer <b>half" in text and "Comment from staff Good <b>idea" in text
    assert 'aria-label="Your points, with the labelling missed' in page
    assert "2 days late" in text and "loses 10%" in text and "less 0.4 for that" in text
    assert re.search(r"1\.6 of \d+ points", text)
    closed.run("publish", "hw")
    level, text, _ = page_of(closed)
    assert level == "solutions" and f"= {closed.total}. Key {closed.total}" in text


@pytest.mark.parametrize("level", ["public", "hints", "verdicts", "solutions"])
def test_what_is_for_staff_never_shows(closed, level):
    with closed.book() as book:
        release = load_release(book, "hw")
        grade, variant = grade_of(book, release, "ann"), variants_of(book, "hw", "ann")[0]
        result = result_of(book, grade.attempt)
    faulty = {name: part._replace(verdict="grader_error", detail="MARKER") for name, part in result.parts.items()}
    grade.flags.append(Flag("MARKER", "spare"))
    page = feedback_page(
        release, variant, "Ann", grade, result._replace(parts=faulty, flags=[Flag("MARKER", "spare")]), level
    )
    assert "q1_total" in page and "MARKER" not in page
