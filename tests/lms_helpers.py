"""The made-up class of tests/data/lms with the assignment `hw` released, and its downloads."""

import contextlib
import csv
import io
import json
import os
import shutil
import zipfile
from functools import cache

from typer.testing import CliRunner

from helpers import DATA, Classroom
from pacgrade.cli import build_app
from pacgrade.course.roster import read_roster
from pacgrade.files import folder_name
from pacgrade.gradebook import attempts
from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.gradebook.students import import_roster
from pacgrade.grading.result import Hold, PartResult, Result
from pacgrade.release.command import ReleaseOptions, release

LMS = DATA / "lms"
JOSE, WEI4, WEI17, ZOE, THAO, SIOBHAN = CLASS = ("00412876", "20731145", "20738802", "20655310", "20790023", "20719054")

# The samples' assignment: 20 points, due on 9 October 2026 at 23:59 Pacific.
ASSIGNMENT = """
title: Homework 3
timezone: America/Los_Angeles
due: 2026-10-09 23:59
late: {percent_per_day: 10}
limits: {seconds: 0.5}
spares: 1
problems:
  q1: {use: sums, points: {total: 10, share: 4, line: 6}}
"""


@cache
def _released(folder, roster):
    room = Classroom(folder / f"lms-{roster}").sums()
    room.write("problems/assignments/hw.yaml", ASSIGNMENT)
    release(room.course, "hw", ReleaseOptions(LMS / roster))
    return room


def released_room(tmp_path, roster="gradescope_roster.csv", with_zip=False):
    """A copy of a course that is released once for each roster. Without the zip, adjustments need not rebuild it."""
    ignore = None if with_zip else shutil.ignore_patterns("autograder.zip")
    shutil.copytree(_released(tmp_path.parent, roster).root, tmp_path / "course", ignore=ignore)
    return Room(tmp_path / "course")


class Room(Classroom):
    def cli(self, *arguments, code=0):
        """In this process, which is far quicker. A refusal is raised as a PacgradeError."""
        with _inside(self.root):
            done = CliRunner().invoke(build_app(arguments[0]), list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done

    def records(self):
        return {row["student"]: row for row in json.loads(self.cli("export", "hw", "--to", "json").stdout)}

    def table(self, to, *options):
        return list(csv.reader(io.StringIO(self.cli("export", "hw", "--to", to, *options).stdout)))

    def enrol(self, text, name="class.csv", **options):
        with self.book() as book:
            return import_roster(book, read_roster(self.write(name, text)), "hw", **options)

    def answers(self, student, total=True, share=True, line=True):
        """Worked out here from the student's numbers, under the header of their stub."""
        params = self.params("hw", student)
        a, b = int(params["a"]), int(params["b"])
        lines = [f"q1_total = {a + b + (not total)}", f"q1_share = {a / (a + b) if share else 7}"]
        lines.append(f"def q1_line(x):\n    return {a} * x + {b + (not line) * 5000}")
        return "\n".join([self.stub("hw", folder_name(student)), *lines, ""])

    def plant(self, student, scores=(10, 4, 6), text=None, held="", **arrival):
        """Stores an upload with a given result, running nothing. A score of None awaits a mark."""
        parts = {}
        for name, score, most in zip(("q1_total", "q1_share", "q1_line"), scores, (10, 4, 6)):
            verdict = "pending" if score is None else "correct" if score == most else "wrong"
            parts[name] = PartResult(score or 0, most, verdict, f"About {name}.", f"{text}{score}")
        files = {"hw.py": (text or f"# {student} {scores}").encode()}
        with self.book() as book, book.transaction():
            stored = attempts.record(book, "hw", attempts.Arrival(student, files, student)._replace(**arrival))
            result = Result(held=Hold(held)) if held else Result(variants_of(book, "hw", student)[0].code, parts)
            digest = load_release(book, "hw").digest
            attempts.save_result(book, attempts.attempt_by_id(book, "hw", stored), result, digest)
        return stored

    def grade_of(self, student):
        with self.book() as book:
            return grade_of(book, load_release(book, "hw"), student)

    def zip(self, name, files):
        with zipfile.ZipFile(self.root / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return self.root / name


@contextlib.contextmanager
def _inside(folder):
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def as_notebook(script):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None, "source": script}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})
