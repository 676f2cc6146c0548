"""How soon the real course site answers. The clients share this machine's cores with it."""

import argparse
import random
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import Table, exported, pacgrade
from site_client import Student, serving, students_of

from pacgrade.course.folder import BUNDLED, Course
from pacgrade.demo.run import made_up_roster
from pacgrade.files import write_tree
from pacgrade.gradebook.drafts import awaiting_grades
from pacgrade.gradebook.store import Gradebook

RATE, SECONDS = 40, 20
OPEN = "timezone: UTC\nopens: 2000-01-01\ndue: 2999-01-01\n"


def _course(folder: Path, assignment: str, settings: str, size: int) -> Path:
    """A built-in assignment, without its paper settings and with these."""
    text = re.sub(
        r"^exam:\n(?:(?: .*)?\n)*", "", (BUNDLED / f"problems/assignments/{assignment}.yaml").read_text(), flags=re.M
    )
    pacgrade(folder.parent, "init", folder)
    write_tree(folder, {"roster.csv": made_up_roster(size), f"problems/assignments/{assignment}.yaml": text + settings})
    pacgrade(folder, "release", assignment, "--roster", "roster.csv")
    return folder


def _signed_in(course: Path) -> list[Student]:
    students = students_of(course)
    for student in students:
        student.sign_in()
    return students


def _key(course: Path, student: Student) -> str:
    return (course / "out/hw1/staff/keys" / student.id / "hw1.py").read_text(encoding="utf-8")


def _hand_in(student: Student, script: str, graded: bool = False) -> None:
    """Until the receipt shows its checks and, if asked, until it has been graded too."""
    page, give_up = student.upload("hw1", script), time.monotonic() + 60
    while "public checks pass" not in page or (graded and "data-reload" in page):
        if time.monotonic() > give_up:
            raise SystemExit(f"The hand-in of {student.id} was not graded in a minute.")
        time.sleep(0.01 if graded else 0.2)
        page = student.get(student.last_page)


def add_hand_in_rows(table: Table, folder: Path, seed: int, otter_seconds: float, size: int = RATE * SECONDS) -> None:
    course = _course(folder / "site-homework", "hw1", OPEN, size)
    with serving(course):
        students = _signed_in(course)
        scripts = [_key(course, student) for student in students]
        alone = []
        for student, script in zip(students[:40], scripts):
            start = time.perf_counter()
            _hand_in(student, script, graded=True)
            alone.append(time.perf_counter() - start)
        peer = ("Otter's entry point, on three", otter_seconds, 30) if otter_seconds else ()
        table.add("Site: hand in ten problems, until it is checked and graded", statistics.median(alone), *peer)

        endless = set(random.Random(seed).sample(range(size), max(1, size // 100)))
        begin = time.perf_counter()

        def on_time(index: int) -> float:
            """Timed from when it should have been sent, so that a backlog counts. An endless one counts as missed."""
            due = begin + index / RATE
            time.sleep(max(0, due - time.perf_counter()))
            if index in endless:
                students[index].upload("hw1", f"{scripts[index]}\nwhile True:\n    pass\n")
                return float("inf")
            _hand_in(students[index], f"{scripts[index]}\n# again\n")
            return time.perf_counter() - due

        with ThreadPoolExecutor(64) as clients:
            times = sorted(clients.map(on_time, range(size)))
        label = f"Site: {size} hand-ins at {RATE} a second, 1% endless, 95th percentile to the checked receipt"
        table.add(label, times[int(0.95 * size) - 1], within=0.3)
        stopped, honest = time.perf_counter(), {s.id for n, s in enumerate(students) if n not in endless}
        with Gradebook.open(Course(course)) as book:
            while any(student in honest for _, student in awaiting_grades(book)):
                time.sleep(0.1)
        table.add("The same: from the last receipt until all but the endless are graded", time.perf_counter() - stopped)
    rows = exported(course, "hw1")
    if lost := [
        s.id for n, s in enumerate(students) if n not in endless and rows[s.id]["score"] != rows[s.id]["max_score"]
    ]:
        raise SystemExit(f"Keys lost marks on the site, so its times do not count: {lost[:5]}")


def add_exam_row(table: Table, folder: Path, size: int = 1000) -> None:
    course = _course(folder / "site-exam", "exam", OPEN + "timed: {minutes: 60}\n", size)
    with serving(course):
        students = _signed_in(course)
        time.sleep(size / 50)  # the site makes an exam's pages in the two hours before it opens

        def start(student: Student) -> None:
            if 'role="timer"' not in student.post("/a/exam/start"):
                raise SystemExit(f"{student.id} did not get their exam.")

        begin = time.perf_counter()
        with ThreadPoolExecutor(32) as clients:
            list(clients.map(start, students))
        table.add(
            f"Site: {size:,} students start an exam and get its page", time.perf_counter() - begin, within=size / 100
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=f"{__doc__} `run.py site` adds Otter's time.")
    parser.add_argument("row", choices=["hand-ins", "exam"])
    parser.add_argument("students", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.row == "exam":
            add_exam_row(Table(), Path(scratch), options.students)
        else:
            add_hand_in_rows(Table(), Path(scratch), 0, 0, options.students)
