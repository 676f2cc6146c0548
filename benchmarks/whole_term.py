"""`grades` and `status` on a made-up term. Results are planted, since grading 60,000 uploads would take minutes."""

import json
import random
import subprocess
from datetime import timedelta
from pathlib import Path

from harness import BIN, Table, median_of, pacgrade

from pacgrade.course.folder import Course
from pacgrade.course.loader import load_assignment
from pacgrade.course.release import Release
from pacgrade.course.roster import read_roster
from pacgrade.course.variant import Variant
from pacgrade.demo.run import made_up_roster
from pacgrade.files import write_tree
from pacgrade.gradebook import attempts, releases
from pacgrade.gradebook.new_course import init_course
from pacgrade.gradebook.store import Gradebook
from pacgrade.gradebook.students import import_roster
from pacgrade.gradebook.totals import grades_kept
from pacgrade.grading.result import PartResult, Result

NAMES = [f"week{number}" for number in range(1, 13)]
COURSE = f"""\
timezone: America/New_York
late_days: 3
categories:
  homework: {{weight: 40, assignments: {NAMES[:10]}, drop_lowest: 2}}
  projects: {{weight: 60, assignments: {NAMES[10:]}}}
letters: {{A: 90, B: 80, C: 70}}
"""
ASSIGNMENT = """\
title: Made up
due: 2026-{month:02}-10 23:59
late: {{percent_per_day: 10, max_days: 3}}
problems:
  q1: vc/halfspaces-plane
  q2: bounds/finite-agnostic
  q3: estimation/bernoulli-derivation
  q4: {{use: vc/intervals, points: {{lower: {month}}}}}
"""


def _plant(book: Gradebook, release: Release, student: str, rng: random.Random) -> float:
    """One in twenty hands in nothing, and one in ten is late. Returns the score before any penalty."""
    releases.save_variant(book, release.name, Variant(student.upper(), student, []), student, 1)
    if rng.random() < 0.05:
        return 0
    parts = {
        name: PartResult(most, most, "correct") if rng.random() < 0.8 else PartResult(0, most, "wrong")
        for name, most in release.usual_points.items()
    }
    at = release.settings.due_time + timedelta(hours=rng.uniform(-720, 80))
    stored = attempts.record(book, release.name, attempts.Arrival(student, {"a.py": b""}, student, submitted_at=at))
    attempt = attempts.attempt_by_id(book, release.name, stored)
    attempts.save_result(book, attempt, Result(student.upper(), parts), release.digest)
    return sum(part.score for part in parts.values())


def make_term(root: Path, size: int, seed: int) -> dict[tuple[str, str], float]:
    course, rng, planted = init_course(root), random.Random(seed), {}
    files = {f"problems/assignments/{name}.yaml": ASSIGNMENT.format(month=m) for m, name in enumerate(NAMES, 1)}
    write_tree(root, files | {"course.yaml": COURSE, "roster.csv": made_up_roster(size)})
    with Gradebook.open(course) as book, book.transaction():
        students = import_roster(book, read_roster(root / "roster.csv")).students
        for name in NAMES:
            releases.save_release(book, release := load_assignment(course, name))
            planted |= {(student, name): _plant(book, release, student, rng) for student in students}
            grades_kept(book, release, students)  # as `pacgrade grade` ends by doing
    return planted


def add_term_rows(table: Table, root: Path, seed: int, size: int = 5000) -> None:
    planted = make_term(root, size, seed)
    label = f"{size:,} students and {len(NAMES)} assignments"
    for command, target in [("status", 0.5), ("grades", 2), ("grades --to json", 2), ("grades --to csv", 2)]:
        seconds = median_of(3, lambda command=command: pacgrade(root, *command.split()))
        table.add(f"`{command}`, {label}", seconds, within=target)
    pacgrade(root, "give", NAMES[0], "q1_dimension")
    pacgrade(root, "give", NAMES[0], "q1_dimension", "--undo")
    table.add("`status`, first run after a change to one whole assignment", pacgrade(root, "status").seconds)
    with Gradebook.open(Course(root)) as book:
        book.run("DELETE FROM totals")
    table.add("`grades`, first run after an upgrade of pacgrade", pacgrade(root, "grades").seconds)
    done = subprocess.run([BIN / "pacgrade", "grades", "--to", "json"], cwd=root, capture_output=True, check=True)
    for row in json.loads(done.stdout):
        for name, item in row["assignments"].items():
            if abs(item["score"] + item["penalty"] - planted.pop((row["student"], name))) > 1e-6:
                raise SystemExit(f"{name} of {row['student']} is not what was planted.")
    if planted:
        raise SystemExit("Some students are missing from the course grades.")
