import shutil
import zipfile

import numpy as np
import pytest

from helpers import Classroom
from made_up_scans import as_jpeg, sheet_of
from pacgrade.course.folder import Course
from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.packets import write_packets
from pacgrade.gradebook.releases import load_release, variant_by_code, variants_of
from pacgrade.gradebook.scans import scans_of
from pacgrade.grading.pool import in_parallel
from pacgrade.paper.exam import print_class
from pacgrade.paper.scanned import suggestions
from pacgrade.paper.scanning.intake import take_scans

MIXED = """
title: Mixed
params:
  a: {integer: [1000, 4999]}
  b: {integer: [5000, 9999]}
prompt: Take $a = << a >>$ and $b = << b >>$.
parts:
  total: {kind: integer, points: 2, prompt: The sum.}
  share: {kind: number, prompt: The share of $a$ in the sum.}
  why: {kind: written, points: 3, prompt: Explain.}
"""
MIXED_SOLUTION = """
def total(a, b):
    return a + b

def share(a, total):
    return a / total

def why():
    return {"Says why": 1}
"""


@pytest.fixture
def hall(room):
    """The exam `mid`, released to three made-up students: q1_total (2 points), q1_share (1) and q1_why (3)."""
    room.problem("mixed", MIXED, MIXED_SOLUTION)
    room.write(
        "problems/assignments/mid.yaml", "title: Midterm\nspares: 2\nproblems: {q1: mixed}\nexam: {minutes: 50}\n"
    )
    room.release("mid", "ann", "bob", "cy")
    return room


SCANNED = MIXED.replace(
    "parts:\n",
    """parts:
  pick: {kind: choice, few_answers: true, prompt: Which is even, options: {two: Two, six: Seven, one: One}}
  evens: {kind: choice, many: true, few_answers: true, options: {a: "1", b: "2", c: "3", d: "4", e: "5", f: "6"}}
""",
)
SCANNED_SOLUTION = f"""
from pacgrade import mistake
{MIXED_SOLUTION}
def pick():
    return "two"

def evens():
    return ["b", "d", "f"]

@mistake(of=total, hint="Add them.", credit=0.25)
def subtracted(a, b):
    return b - a
"""


class Exam:
    """The printed exam `mid`, whose second page has two choices, two numbers and some prose."""

    def __init__(self, room, book):
        self.room, self.book, self.release = room, book, load_release(book, "mid")
        self.rng = np.random.default_rng(1)

    def code(self, who, name="mid"):
        return next((variant.code for variant in variants_of(self.book, name, who)), who)

    def task(self, who, part):
        variant = variant_by_code(self.book, "mid", self.code(who))
        return next(task for task in variant.tasks(self.release) if task.name == part)

    def key(self, who, part):
        return suggestions(self.task(who, part))[0].text

    def sheet(self, who, page=2, name="mid"):
        return sheet_of(self.book, name, self.code(who, name), page, self.rng)

    def written(self, who):
        """With the first choice right, the second empty, and writing in the other boxes."""
        sheet = self.sheet(who)
        sheet.mark("q1_pick", self.key(who, "q1_pick"))
        for part in ("q1_total", "q1_share", "q1_why"):
            sheet.answer(part)
        return sheet.grey

    def scan(self, *pictures):
        paths = [self.room.write(f"scan-{at}.jpg", as_jpeg(grey)) for at, grey in enumerate(pictures)]
        return take_scans(self.book, self.release, paths, run=in_parallel)

    def scans(self, who):
        return scans_of(self.book, "mid", self.code(who))

    def grade(self, student):
        return grade_of(self.book, self.release, student)

    def packet(self, ta):
        ((path, _),) = write_packets(self.book, self.release, [ta], self.room.root / "packets", False, [])
        zipfile.ZipFile(path).extractall(path.parent)
        return Course(path.with_suffix(""))


@pytest.fixture(scope="session")
def printed(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("printed"))
    room.problem("scanned", SCANNED, SCANNED_SOLUTION)
    room.write("problems/assignments/mid.yaml", "title: Midterm\nspares: 1\nproblems: {q1: scanned}\n")
    room.release("mid", "ann", "bob", "cy")
    print_class(room.course, "mid")
    return room.root


@pytest.fixture
def exam(printed, tmp_path):
    room = Classroom(shutil.copytree(printed, tmp_path / "course"))
    with room.book() as book:
        yield Exam(room, book)
