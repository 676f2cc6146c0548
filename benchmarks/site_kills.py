"""Kills the course site again and again under load, then checks that it lost nothing which it had acknowledged."""

import argparse
import itertools
import random
import re
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path

from harness import pacgrade
from site_client import Refused, Student, serving, students_of

from pacgrade.course.folder import Course
from pacgrade.demo.run import made_up_roster
from pacgrade.files import write_tree
from pacgrade.gradebook.attempts import attempt_by_id, files_of
from pacgrade.gradebook.drafts import awaiting_grades, load_draft, sitting_of
from pacgrade.gradebook.grades import class_grades
from pacgrade.gradebook.releases import load_release
from pacgrade.gradebook.store import Gradebook

PART = "q1_m"
ASSIGNMENT = """\
title: Sample size
timezone: UTC
opens: 2000-01-01
due: 2999-01-01
problems:
  q1: {use: bounds/finite-agnostic, parts: [m]}
"""
HAND_INS_A_RUN = 15  # for each student, which is within the site's limit


@dataclass
class Ledger:
    """What the site has told one student. Each answer is a number that is higher than the one before."""

    student: Student
    numbers: "itertools.count[int]" = field(default_factory=lambda: itertools.count(1))
    saved: dict[str, int] = field(default_factory=dict)  # by assignment
    saves: int = 0
    receipts: dict[int, int] = field(default_factory=dict)  # by attempt
    refusals: list[str] = field(default_factory=list)

    def work(self, rng: random.Random) -> None:
        """Until the server dies."""
        hand_ins = 0
        with suppress(OSError, HTTPException):
            try:
                while True:
                    fields = {f"answer:{PART}": str(number := next(self.numbers))}
                    if rng.random() < 0.3 and hand_ins < HAND_INS_A_RUN:
                        hand_ins += 1
                        page = self.student.post("/a/hw/hand-in", fields)
                        self.receipts[int(re.findall(r'id="receipt">(\d+)', page)[0])] = self.saved["hw"] = number
                    else:
                        name = rng.choice(["hw", "timed"])
                        self.student.post(f"/a/{name}/draft", fields, "application/json")
                        self.saved[name], self.saves = number, self.saves + 1
                    time.sleep(0.03)
            except Refused as refusal:
                self.refusals.append(str(refusal))

    def losses(self, book: Gradebook) -> list[str]:
        who = self.student.id
        lost = [
            f"{who}'s draft of {name} is older than {number}"
            for name, number in self.saved.items()
            if int(load_draft(book, name, who).get(PART, 0)) < number
        ]
        for id, number in self.receipts.items():
            attempt = attempt_by_id(book, "hw", id)
            if attempt.student != who or f"{PART} = {number}\n".encode() not in files_of(book, attempt)["hw.py"]:
                lost.append(f"{who}'s receipt {id} is for other work")
        return lost + self.refusals


def _receipts(ledgers: list[Ledger]) -> int:
    return sum(len(ledger.receipts) for ledger in ledgers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--students", type=int, default=12)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    rng = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        pacgrade(Path(scratch), "init", course := Path(scratch) / "course")
        write_tree(course, {"roster.csv": made_up_roster(options.students)})
        for name, text in {"hw": ASSIGNMENT, "timed": ASSIGNMENT + "timed: {minutes: 600}\n"}.items():
            write_tree(course, {f"problems/assignments/{name}.yaml": text})
            pacgrade(course, "release", name, "--roster", "roster.csv")
        # Nobody signs in or starts again, so sessions and clocks must outlast the kills too.
        with serving(course) as (_, port), Gradebook.open(Course(course)) as book:
            ledgers = [Ledger(student) for student in students_of(course)]
            for ledger in ledgers:
                ledger.student.sign_in()
                ledger.student.post("/a/timed/start")
            sittings = [sitting_of(book, "timed", ledger.student.id) for ledger in ledgers]
        for _ in range(options.kills):
            with serving(course, port) as (server, _):
                clients = [threading.Thread(target=each.work, args=[random.Random(rng.random())]) for each in ledgers]
                before, give_up = _receipts(ledgers), time.monotonic() + 60
                for client in clients:
                    client.start()
                # However slow the machine, each kill then has a fresh receipt to lose.
                while _receipts(ledgers) == before and time.monotonic() < give_up:
                    time.sleep(0.01)
                time.sleep(rng.uniform(0, 1.5))
                server.kill()
                for client in clients:
                    client.join()
        with serving(course, port), Gradebook.open(Course(course)) as book:
            give_up = time.monotonic() + 120
            while awaiting_grades(book) and time.monotonic() < give_up:
                time.sleep(0.5)
            faults = [loss for ledger in ledgers for loss in ledger.losses(book)] + [book.damage()]
            grades = class_grades(book, load_release(book, "hw"))
            faults += [f"{g.student} is {g.status}" for g in grades if g.attempt and g.status != "graded"]
            if sittings != [sitting_of(book, "timed", ledger.student.id) for ledger in ledgers]:
                faults.append("an exam's clock has changed")
    receipts, saves = _receipts(ledgers), sum(each.saves for each in ledgers)
    if any(faults) or not (receipts and saves):
        raise SystemExit(
            "\n".join([f"Seed {options.seed}: {receipts} receipts, {saves} saves.", *filter(None, faults)])
        )
    print(f"Seed {options.seed}: killed {options.kills} times; all {receipts} receipts and {saves} saved drafts stand.")


if __name__ == "__main__":
    main()
