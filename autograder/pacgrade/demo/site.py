"""Gives the demo's course something of everything that its site can show."""

from datetime import timedelta

from .. import clock
from ..course.folder import Course
from ..feedback.publishing import publish
from ..files import write_tree
from ..gradebook.releases import load_release
from ..gradebook.store import Gradebook
from ..grading.pool import Report
from ..release.command import ReleaseOptions, release
from .run import ASSIGNMENT

_COURSE = """\
late_days: 3
categories:
  homework: {weight: 60, assignments: [hw1, hw2]}
  quizzes: {weight: 40, assignments: [quiz1]}
letters: {A: 90, B: 80, C: 70, D: 60}
"""
_HOMEWORK = """\
title: Homework 2
timezone: UTC
due: {next_week}
late: {{percent_per_day: 20, max_days: 2}}
feedback: verdicts
problems:
  q1: vc/rectangles
  q2: bounds/finite-agnostic
  q3: estimation/beta-map
"""
_QUIZ = """\
title: Quiz 1
timezone: UTC
opens: {today}
due: {next_week}
timed: {{minutes: 20}}
problems:
  q1: vc/proof-logic
  q2: {{use: estimation/beta-map, parts: [mle, map]}}
"""


def furnish(course: Course, report: Report) -> None:
    """Publishes the graded homework, and releases another and a timed quiz, both open for a week."""
    today = clock.now().date()
    dates = {"today": today, "next_week": today + timedelta(days=7)}
    assignments = {"hw2": _HOMEWORK.format(**dates), "quiz1": _QUIZ.format(**dates)}
    files = {f"problems/assignments/{name}.yaml": text for name, text in assignments.items()}
    write_tree(course.root, files | {"course.yaml": _COURSE})
    for name in assignments:
        release(course, name, ReleaseOptions(course.root / "roster.csv"), report)
    with Gradebook.open(course) as book:
        publish(book, load_release(book, ASSIGNMENT), anyway=False, reason="")
