"""A small assignment with every sort of public check, and a student's computer, which has no pacgrade."""

import json
import os
import subprocess
import sysconfig
import venv
from pathlib import Path

from helpers import Classroom
from pacgrade.course.drawing import draw_variant
from pacgrade.course.loader import load_assignment
from pacgrade.files import write_tree
from pacgrade.kit.folder import KitMaker
from pacgrade.kit.notebook import notebook
from pacgrade.kit.stub import script

ROWS_YAML = """
title: Rows
files: [rows.csv]
params: {top: {integer: [2, 9]}}
prompt: The file has some rows.
figures:
  line: {alt: A rising line, x: [0, 1], curves: {y: top * x}}
parts:
  count: {kind: integer, prompt: 'How many, times << top >>?'}
"""
ROWS_SOLUTION = "def count(top):\n    return top * len(open('rows.csv').readlines())\n"
ANSWERS = ["q1_total", "q1_share", "q1_line", "q2_dimension", "q2_lower", "q2_upper", "q3_count"]


class Homework:
    """`hw`: q1 is the sums, q2 the VC dimension of intervals, and q3 has a data file and a figure."""

    def __init__(self, root, settings=""):
        self.room = Classroom(root).sums("  q2: vc/intervals\n  q3: rows\n")
        self.room.edit("problems/assignments/hw.yaml", "q2: vc/intervals\nq3:", "  q2: vc/intervals\n  q3:")
        self.room.edit("problems/assignments/hw.yaml", "spares: 2\n", f"spares: 2\n{settings}")
        self.room.problem("rows", ROWS_YAML, ROWS_SOLUTION)
        self.room.write("problems/rows.csv", "1\n2\n3\n")
        self.course = self.room.course
        self.release = load_assignment(self.course, "hw")
        self.variant = draw_variant(self.release, b"made-up secret", "ab12")
        self.questions = self.variant.questions(self.release)
        self.key = {task.name: task.part.source(task) for question in self.questions for task in question.tasks}

    def files(self, name="Made Up"):
        return KitMaker(self.course, self.release).files(self.variant, name)

    def write(self, folder, name="Made Up"):
        write_tree(folder, KitMaker(self.course, self.release).files(self.variant, name))
        return folder

    def solve(self, path, **changes):
        """Writes the key, but for the answers in `changes`, as a script or a notebook."""
        make = notebook if path.suffix == ".ipynb" else script
        path.write_text(make(self.release, self.variant, None, self.key | changes), encoding="utf-8")
        return path


class Computer:
    """A Python with the packages of this one, except those whose names contain a word in `without`."""

    def __init__(self, root, without=("pacgrade",)):
        venv.create(root, symlinks=True)
        packages = next(root.glob("lib/python*/site-packages"))
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if not any(word in path.name for word in without):
                (packages / path.name).symlink_to(path)
        self.python = root / "bin" / "python"

    def run(self, *arguments, cwd, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST", "PYTHONP"))}
        environment = inherited | {"PATH": str(self.python.parent), "TMPDIR": str(cwd.parent)} | variables
        command = [self.python, *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=300)


def code_cells(text):
    return [cell["source"] for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
