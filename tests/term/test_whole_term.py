"""A made-up term run through the commands, against grades worked out here in fractions from what each student did."""

import json
import random
import re
from datetime import datetime, timedelta
from fractions import Fraction

import pytest

from lms_helpers import Room
from pacgrade.gradebook import attempts
from pacgrade.gradebook.rulings import set_submitted

COURSE = """
timezone: America/New_York
late_days: 3
categories:
  homework: {weight: 40, assignments: [hw1, hw2, hw3], drop_lowest: 1}
  exams: {weight: 45, assignments: [midterm]}
  project: {weight: 15, assignments: [project]}
letters: {A: 90, B: 80, C: 70, D: 60}
"""
POINTS = {"hw1": (4, 6), "hw2": (20, 10), "hw3": (3, 2), "midterm": (30, 20)}  # for the total and the share
DAY = {"hw1": 1, "hw2": 10, "hw3": 20}
FIRST = [f"s{number:02}" for number in range(60)]
DROPPED, ADDED, EXCUSED, EXTENDED = "s59", "s60", "s04", "s07"
CLASS = [*FIRST[:-1], ADDED]
TEAMS = [CLASS[at : at + 3] for at in range(0, 60, 3)]


def expected(work, project):
    """`work` has, by assignment, whether each part was right and the days late."""
    free, homework = 3, []
    for name in DAY:
        if work[name] is None:
            continue
        right, days = work[name]
        paid = min(free, days)
        free -= paid
        earned = sum(points * ok for points, ok in zip(POINTS[name], right))
        homework.append((earned * (1 - Fraction(days - paid, 10)), sum(POINTS[name])))
    earned, possible = map(sum, zip(*homework))
    best = max((earned - score) / (possible - most) for score, most in homework)
    exam = Fraction(sum(points * ok for points, ok in zip(POINTS["midterm"], work["midterm"][0])), 50)
    percent = 40 * best + 45 * exam + 15 * Fraction(project, 25)
    return pytest.approx(float(percent), abs=1e-6), "FFFFFFDCBAA"[int(percent // 10)], free


def test_a_term_of_sixty_matches_grades_worked_out_independently(tmp_path, monkeypatch):
    room, rng = Room(tmp_path / "course").sums(), random.Random(14)
    room.write("course.yaml", COURSE)
    room.edit("solutions/sums.py", "    return a + b\n", "    return a + b + 1\n")  # the slip that needs a regrade
    for name, (total, share) in POINTS.items():
        when = f"due: 2026-10-{DAY[name]:02}\nlate: {{percent_per_day: 10}}" if name in DAY else "exam: {}"
        use = f"{{use: sums, parts: [total, share], points: {{total: {total}, share: {share}}}}}"
        room.write(f"problems/assignments/{name}.yaml", f"title: T\nspares: 0\n{when}\nproblems:\n  q1: {use}\n")
    room.cli("release", "hw1", "--roster", room.roster(*FIRST))
    room.cli("release", "--all", "--roster", room.roster(*CLASS), "--drop")
    room.cli("release", "hw2")
    room.cli("release", "hw3", "--roster", room.roster(*FIRST))
    room.cli("release", "midterm")
    rows = "".join(f"{student},T{number}\n" for number, team in enumerate(TEAMS) for student in team)
    room.cli("teams", "hw2", room.write("teams.csv", f"id,team\n{rows}"))

    work = {student: {} for student in CLASS}
    for name in POINTS:
        sheet, late = "id,code,q1_total,q1_share\n", {}
        for group in TEAMS if name == "hw2" else [[student] for student in CLASS]:
            sender, right = rng.choice(group), (rng.random() < 0.8, rng.random() < 0.8)
            params = room.params(name, sender)
            a, b = int(params["a"]), int(params["b"])
            total, share = a + b if right[0] else 5, round(a / (a + b), 6) if right[1] else 7
            days = rng.choice([0, 0, 0, 1, 2, 4]) if name in DAY else 0
            if sender == EXTENDED and name == "hw1":
                days = 4
            elif rng.random() < 0.06:
                right, days = None, 0
            if right:
                code = re.search(r"variant=(\S+)", room.stub(name, sender))[1]
                sheet += f"{sender},{code},{total},{share}\n"
                room.write(f"{name}/{sender}/{name}.py", f"q1_total = {total}\nq1_share = {share}\n")
                late |= dict.fromkeys(group, days)
            for student in group:
                work[student][name] = (right or (False, False), days)
        room.cli("grade", name, name if name in DAY else room.write("typed.csv", sheet))
        with room.book() as book:
            for student, days in late.items() if name in DAY else ():
                at = datetime.fromisoformat(f"2026-10-{DAY[name]:02}T20:00-04:00") + timedelta(days)
                set_submitted(book, attempts.attempts_of(book, name, student)[0], at, "")
    room.cli("extend", "hw1", EXTENDED, "2026-10-04")
    work[EXTENDED]["hw1"] = (work[EXTENDED]["hw1"][0], 1)
    room.cli("excuse", "hw3", EXCUSED)
    work[EXCUSED]["hw3"] = None
    projects = {student: rng.randint(10, 25) for student in CLASS}
    rows = "".join(f"{student}@example.edu,{score}\n" for student, score in projects.items())
    room.cli("scores", "project", room.write("project.csv", f"email,score\n{rows}"), "--out-of", 25)
    monkeypatch.setenv("PACGRADE_NOW", "2026-12-20T00:00+00:00")

    def grades():
        return {row["student"]: row for row in json.loads(room.cli("grades", "--to", "json").stdout)}

    before = grades()
    room.edit("solutions/sums.py", "a + b + 1", "a + b")
    room.cli("release", "--all", "--accept")
    assert {row["status"] for row in grades().values()} == {"pending"}
    for name in POINTS:
        room.cli("grade", name)
    after = grades()
    assert after != before and DROPPED not in after and all(row["final"] for row in after.values())
    assert {student: (row["percent"], row["letter"], row["late_days_left"]) for student, row in after.items()} == {
        student: expected(work[student], projects[student]) for student in CLASS
    }
