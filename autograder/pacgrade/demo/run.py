"""The whole loop on a made-up class, checked against what the simulator planted."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import PacgradeError
from ..feedback.page import feedback_page
from ..files import write_whole
from ..gradebook import attempts, releases
from ..gradebook.grades import Grade, class_grades
from ..gradebook.new_course import init_course
from ..gradebook.shown import Disclosure
from ..gradebook.store import Gradebook
from ..grading.pool import Report
from ..marking import grade
from ..release import command as release
from .simulate import simulate

ASSIGNMENT = "hw1"


class Demo(NamedTuple):
    root: Path
    grades: list[Grade]
    kit: Path
    feedback: Path
    gradebook: Path


def made_up_roster(count: int) -> str:
    width = max(3, len(str(count)))
    ids = [f"s{number:0{width}d}" for number in range(1, count + 1)]
    return "id,name,email\n" + "".join(f"{id},Made-up Student {id[1:]},{id}@example.edu\n" for id in ids)


def differences(planted: Mapping[str, Any], grades: Sequence[Grade]) -> list[str]:
    found = []
    for given in grades:
        expected = planted[given.student]
        parts = {name: {"score": part.score, "verdict": part.verdict} for name, part in given.parts.items()}
        if given.status != expected["status"]:
            found.append(f"{given.student} is {given.status}, not {expected['status']}. {' '.join(given.flags)}")
        found += [
            f"{given.student} {name}: graded {parts.get(name)}, planted {part}"
            for name, part in expected["parts"].items()
            if parts.get(name) != part
        ]
    return found


def run_demo(folder: Path | None, students: int, say: Callable[[str], None], report: Report, seed: str = "") -> Demo:
    names = (Path("pacgrade-demo" + f"-{number}" * (number > 1)) for number in itertools.count(1))
    folder = folder or next(name for name in names if not name.exists())
    if folder.exists() and any(folder.iterdir()):
        raise PacgradeError(f"{folder} is not empty. The demo makes a course of its own, so give it a new folder.")
    course = init_course(folder, seed)
    write_whole(roster := course.root / "roster.csv", made_up_roster(students))

    start = time.monotonic()
    release.release(course, ASSIGNMENT, release.ReleaseOptions(roster), report)
    say(f"Released {ASSIGNMENT} to {students} made-up students in {time.monotonic() - start:.1f} s.")

    planted = simulate(course, ASSIGNMENT, course.root / "submissions", report=report)
    habits = Counter(student["habit"] for student in planted.values())
    say(f"Simulated their work: {', '.join(f'{count} {habit}' for habit, count in habits.most_common())}.")

    start = time.monotonic()
    # The submissions are our own, so the demo also runs where code cannot be confined.
    grade.grade(course, ASSIGNMENT, course.root / "submissions", grade.GradeOptions(trusted=True), report)
    say(f"Graded it in {time.monotonic() - start:.1f} s.")

    with Gradebook.open(course) as book:
        frozen = releases.load_release(book, ASSIGNMENT)
        grades = class_grades(book, frozen)
        if wrong := differences(planted, grades):
            raise PacgradeError("\n".join(["Grades differ from what the simulator planted:", *wrong[:20]]))
        shown = max(grades, key=lambda one: len({part.verdict for part in one.parts.values()}))
        assert shown.attempt
        variant = releases.variants_of(book, ASSIGNMENT, shown.student)[0]
        result = attempts.result_of(book, shown.attempt)
        level = Disclosure(book, frozen).level(shown.student)
        page = feedback_page(frozen, variant, f"Made-up Student {shown.student[1:]}", shown, result, level)
        out = course.out(ASSIGNMENT)
        write_whole(feedback := out / "staff" / "feedback" / f"{shown.student}.html", page)
        return Demo(folder, grades, out / "students" / shown.student, feedback, book.path)
