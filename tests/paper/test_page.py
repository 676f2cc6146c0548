"""The review page's Paper tab."""

import re

import pytest

from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.marks import mark_of, set_mark
from pacgrade.gradebook.releases import load_release
from pacgrade.web.review import review_app
from pacgrade.web.review.state import ReviewState
from web_helpers import Visitor

PAGE = "/mid/paper?code=ann"


@pytest.fixture
def book(hall):
    with hall.book() as book:
        yield book


@pytest.fixture
def ta(hall, book):
    return Visitor(review_app(ReviewState(hall.course, book)))


def test_rows_show_marks_and_saving_leaves_them(ta, book):
    ta.form(PAGE, "paper")(q1_total="1", **{"q1_why score": "3"})
    stale, release = ta.form(PAGE, "paper"), load_release(book, "mid")
    set_mark(book, release, "ann", "q1_why", 2, "A gap")
    set_mark(book, release, "ann", "q1_total", 0.5)
    assert stale(q1_total="1", **{"q1_why score": "3"}).status_code == 409
    text = ta.form(PAGE, "paper")(q1_total="1", q1_share="?", **{"q1_why score": "2"}).text
    assert re.findall(r'class="points">([\d.]+) of', text) == ["0.5", "0", "2"] and "2.5 of 6" in text
    ta.form(PAGE, "paper")(**{"q1_why score": "3"})
    mark = mark_of(book, "mid", "ann", "q1_why")
    assert (mark.score, mark.comment) == (3, "A gap")


def test_an_unreadable_entry_is_flagged_listed_and_shown_until_it_is_marked(ta, book):
    release = load_release(book, "mid")
    ta.form("/mid/paper?code=ANN@example.edu", "paper")(q1_share="about half")
    grade = grade_of(book, release, "ann")
    assert [(flag.code, flag.part) for flag in grade.flags] == [("unread", "q1_share")]
    assert "about half" in ta.get("/mid/paper").text
    assert "<pre>about half</pre>" in ta.get("/mid/student?id=ann").text
    upload = ta.get(f"/mid/upload/{grade.attempt.id}").text
    assert "about half" in upload and "Jupyter" not in upload
    set_mark(book, release, "ann", "q1_share", 0)
    assert not grade_of(book, release, "ann").flags and "about half" not in ta.get("/mid/paper").text
