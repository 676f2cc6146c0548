"""A small term whose results are planted. Each of hw1 to hw3 has 20 points, and they fall due a week apart."""

import json
import shutil
from datetime import datetime, timedelta

import pytest

from lms_helpers import LMS, Room
from pacgrade.gradebook import attempts
from pacgrade.gradebook.course_grades import class_term
from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.grading.result import Hold, PartResult, Result

COURSE = """
timezone: America/New_York
late_days: 2
categories:
  homework: {weight: 100, assignments: [hw1, hw2, hw3]}
letters: {A: 90, B: 80, C: 70}
"""
DUE = {f"hw{n}": datetime.fromisoformat(f"2026-10-{7 * n:02}T23:59-04:00") for n in (1, 2, 3)}


class TermRoom(Room):
    due = DUE

    def hand_in(self, name, student, score=20, days=0, held="", **arrival):
        """A score of None awaits a mark."""
        verdict = "pending" if score is None else "partial"
        parts = {"q1_total": PartResult(score or 0, 20, verdict, "", "digest")}
        at = DUE[name] + timedelta(days=days, hours=-1)
        with self.book() as book, book.transaction():
            new = attempts.Arrival(f"{student}", {"a.py": f"{score} {days}".encode()}, student, submitted_at=at)
            stored = attempts.attempt_by_id(book, name, attempts.record(book, name, new._replace(**arrival)))
            result = Result(held=Hold(held)) if held else Result(variants_of(book, name, student)[0].code, parts)
            attempts.save_result(book, stored, result, load_release(book, name).digest)

    def own(self, name, student):
        with self.book() as book:
            return grade_of(book, load_release(book, name), student)

    def exported(self, name, student):
        return next(r for r in json.loads(self.cli("export", name, "--to", "json").stdout) if r["student"] == student)

    def term(self):
        with self.book() as book:
            return {grade.student: grade for grade in class_term(book).grades}


@pytest.fixture(scope="session")
def released_term(tmp_path_factory):
    room = TermRoom(tmp_path_factory.mktemp("term") / "course").sums()
    (room.root / "problems/assignments/hw.yaml").unlink()
    room.write("course.yaml", COURSE)
    room.cli("roster", LMS / "canvas_gradebook.csv")
    for name, due in DUE.items():
        text = f"title: {name}\ndue: {due:%Y-%m-%d}\nlate: {{percent_per_day: 10, max_days: 3}}\nspares: 0\n"
        text += "problems:\n  q1: {use: sums, parts: [total], points: {total: 20}}\n"
        room.write(f"problems/assignments/{name}.yaml", text)
        room.release(name)
    return room.root


@pytest.fixture
def term(released_term, tmp_path, monkeypatch):
    monkeypatch.setenv("PACGRADE_NOW", "2026-12-01T00:00+00:00")
    shutil.copytree(released_term, tmp_path / "course", ignore=shutil.ignore_patterns("out"))
    return TermRoom(tmp_path / "course")
