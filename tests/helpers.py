"""A course in a temporary folder, driven through the command line as staff would."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from forked import run_forked
from pacgrade.course.folder import Course
from pacgrade.gradebook.store import Gradebook

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"

# Three cheap parts whose keys a test can work out for itself.
SUMS_YAML = """
title: Sums
params:
  a: {integer: [1000, 9999]}
  b: {integer: [1000, 9999]}
prompt: Take $a = << a >>$ and $b = << b >>$.
parts:
  total: {kind: integer, points: 2, prompt: The sum.}
  share: {kind: number, points: 1, prompt: The share of $a$ in the sum.}
  line:
    kind: function
    points: 3
    prompt: The value of $ax + b$.
    inputs:
      x: {decimal: [1, 9], step: 0.25}
"""
SUMS_SOLUTION = '''
from pacgrade import mistake

def total(a, b):
    """It is << a >> + << b >> = << total >>."""
    return a + b

@mistake(of=total, hint="Did you subtract?", credit=0.25)
def difference(a, b):
    return a - b

def share(a, total):
    return a / total

def line(x, a, b):
    return a * x + b
'''


def pacgrade(*arguments, cwd=None, ok=True, env=None):
    """Runs the real command in a new process. With `env`, that is a new interpreter too."""
    arguments = list(map(str, arguments))
    if env or sys.platform != "linux":
        command, environment = [sys.executable, "-m", "pacgrade", *arguments], os.environ | (env or {})
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", env=environment)
    else:
        done = run_forked(arguments, cwd)
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


class Classroom:
    """All of its students are made up. Its secret follows from its folder's name, so every run draws the same."""

    def __init__(self, root):
        from pacgrade.gradebook.new_course import init_course

        self.root = Path(root)
        seed = self.root.name.rstrip("0123456789") or "course"  # pytest numbers its folders
        self.course = Course(self.root) if (self.root / ".pacgrade").exists() else init_course(self.root, seed)

    def run(self, *arguments, **options):
        return pacgrade(*arguments, cwd=self.root, **options)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return path

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new).encode())

    def problem(self, name, yaml, solution):
        self.write(f"problems/{name}.yaml", yaml)
        self.write(f"solutions/{name}.py", solution)

    def sums(self, settings="", name="hw"):
        """The assignment `hw`, with the one problem q1: q1_total (2 points), q1_share (1) and q1_line (3)."""
        self.problem("sums", SUMS_YAML, SUMS_SOLUTION)
        text = f"title: Sums\nlimits: {{seconds: 0.5}}\nspares: 2\nproblems:\n  q1: sums\n{textwrap.dedent(settings)}"
        self.write(f"problems/assignments/{name}.yaml", text)
        return self

    def roster(self, *ids):
        rows = "".join(f"{student},Made Up {student},{student}@example.edu\n" for student in ids)
        return self.write("roster.csv", f"id,name,email\n{rows}")

    def release(self, name, *ids, **options):
        """In this process, which is quicker than `run("release", ...)`."""
        from pacgrade.release.command import ReleaseOptions, release

        return release(self.course, name, ReleaseOptions(self.roster(*ids) if ids else None, **options))

    def grade(self, name, path=None, **options):
        from pacgrade.marking.grade import GradeOptions, grade

        return grade(self.course, name, path and self.root / path, GradeOptions(**options))

    def book(self):
        return Gradebook.open(self.course)

    def params(self, name, student, question=0):
        from pacgrade.gradebook.releases import load_release, variants_of

        with self.book() as book:
            return variants_of(book, name, student)[0].questions(load_release(book, name))[question].params

    def stub(self, name, student):
        return (self.root / "out" / name / "students" / student / f"{name}.py").read_text(encoding="utf-8")

    def key(self, name, student):
        return (self.root / "out" / name / "staff" / "keys" / student / f"{name}.py").read_text(encoding="utf-8")

    def results(self, name):
        return {row["student"]: row for row in json.loads(self.run("export", name, "--to", "json").stdout)}
