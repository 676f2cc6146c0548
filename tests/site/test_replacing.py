"""A hand-in from the page never drops uploaded answers, or a teammate's, unless the student says so."""

import json

import pytest

from pacgrade.gradebook.teams import set_teams
from site_helpers import ADA, BEN
from submission_cases import zipped

ASKED = "Not handed in yet"


def choose(student, choice):
    return student.post("/a/hw/hand-in", {"choice": choice}).text


def as_notebook(code):
    return {"work.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": code}]})}


@pytest.mark.parametrize("packed", [lambda code: {"hw.zip": zipped({"mine/hw.py": code.encode()})}, as_notebook])
def test_a_box_is_added_to_the_upload_and_older_boxes_are_left_out(site, at, packed):
    ada, right = site.student(ADA), site.right("hw", ADA)
    ada.answer("hw", "draft", q1_share="0.001")
    at("11:00")
    ada.upload("/a/hw/upload", packed(site.room.key("hw", ADA) + "\nq1_total = -1"))
    assert site.grade("hw", ADA).score < 6
    at("12:00")
    # With no scripts, a browser sends every box.
    page = ada.answer("hw", q1_total=right["q1_total"], q1_share="0.001", q1_line="def q1_line(x):\n    ...").text
    assert "unanswered: <code>q1_line</code>." in page and "before that hand-in: <code>q1_share</code>." in page
    assert len(site.attempts("hw", ADA)) == 1
    choose(ada, "add 1")
    assert site.grade("hw", ADA).score == 6
    assert ASKED in choose(ada, "replace 1")  # from a page that is now out of date
    choose(ada, "replace 2")
    assert [part.verdict for part in site.grade("hw", ADA).parts.values()] == ["correct", "wrong", "unanswered"]
    assert ASKED not in ada.answer("hw", q1_share="").text


def test_a_teammates_answers_are_kept_too(site):
    set_teams(site.book, "hw", {ADA: "pair", BEN: "pair"})
    right, ben = site.right("hw", ADA), site.student(BEN)
    line = right.pop("q1_line")
    site.student(ADA).answer("hw", **right)
    assert ASKED in ben.answer("hw", q1_line=line).text
    choose(ben, f"add {site.attempts('hw', BEN)[0].id}")
    assert [site.grade("hw", student).score for student in (ADA, BEN)] == [6, 6]
