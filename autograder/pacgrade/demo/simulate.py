"""Made-up submissions with known scores, for trying a course out and for testing the grader."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Question, Variant
from ..errors import PacgradeError
from ..files import folder_name, write_tree, write_whole
from ..gradebook import releases
from ..gradebook.grades import class_list
from ..gradebook.store import Gradebook
from ..grading.pool import Report, core_count, in_parallel, no_report
from ..kit.notebook import notebook
from ..kit.stub import script
from ..theory.stream import Stream
from ..zips import zipped
from .made_up_answers import MISBEHAVIOUR, UNANSWERED, Planted, copied_work, honest_work, unruly_answer

PLANTED = "planted.json"


class Role(NamedTuple):
    variant: Variant
    habit: str
    source: Variant | None = None  # of the classmate whom a copier copies


def planted_work(
    release: Release, role: Role, questions: Sequence[Question], seed: int
) -> tuple[dict[str, Planted], list[str]]:
    """Each part's answer, and the names of those that are copied."""
    stream = Stream(seed, role.variant.student)
    answers = honest_work(questions, stream)
    if role.habit in ("blank", "absent"):
        return dict.fromkeys(answers, UNANSWERED), []
    if role.habit in MISBEHAVIOUR:
        task = stream.choice([task for question in questions for task in question.tasks])
        answers[task.name] = unruly_answer(task, role.habit)
    if not role.source:
        return answers, []
    theirs = role.source.questions(release)
    changed, copied = copied_work(questions, theirs, honest_work(theirs, Stream(seed, role.source.student)), stream)
    return answers | changed, copied


def _packed(
    release: Release, variant: Variant, questions: Sequence[Question], sources: Any, form: str
) -> dict[str, Any]:
    if form == "notebook":
        return {f"{release.name}.ipynb": notebook(release, variant, questions, sources)}
    text = script(release, variant, questions, sources)
    if form == "script":
        return {f"{release.name}.py": text}
    return {f"{release.name}.zip": zipped({f"{release.name}/{release.name}.py": text})}


@dataclass(frozen=True)
class _Worker:
    release: Release
    folder: Path
    seed: int

    @contextmanager
    def __call__(self) -> Iterator[Callable[[Role], dict[str, Any]]]:
        yield self._write

    def _write(self, role: Role) -> dict[str, Any]:
        variant, habit, source = role
        if habit == "absent":
            return {"habit": habit, "status": "missing", "score": None, "parts": {}}
        questions = variant.questions(self.release)
        tasks = [task for question in questions for task in question.tasks]
        answers, copied = planted_work(self.release, role, questions, self.seed)
        sources = {name: planted.source for name, planted in answers.items() if planted.source}
        form = Stream(self.seed, variant.student, "form").choice(["script"] * 6 + ["notebook"] * 3 + ["zip"])
        write_tree(self.folder / folder_name(variant.student), _packed(self.release, variant, questions, sources, form))
        parts = {
            task.name: {"score": round(planted.credit * task.part.points, 6), "verdict": planted.verdict}
            for task in tasks
            for planted in [answers[task.name]]
        }
        pending = any(part["verdict"] == "pending" for part in parts.values())
        score = round(sum(part["score"] for part in parts.values()), 6)  # type: ignore[misc]
        status = "pending" if pending else "graded"
        expected: dict[str, Any] = {"habit": habit, "status": status, "score": score, "parts": parts}
        if source:
            expected |= {"copied": {"from": source.student, "parts": copied}} if copied else {"habit": "ordinary"}
        return expected


def cast(students: Sequence[str], seed: int, unruly: float, copiers: float) -> list[tuple[str, str | None]]:
    """Each student's habit, and whom they copy. Even a small class has one of each habit, as far as it goes."""
    count, stream = len(students), Stream(seed)
    habits = [list(MISBEHAVIOUR)[index % len(MISBEHAVIOUR)] for index in range(round(count * unruly))]
    habits += ["copying"] * round(count * copiers)
    habits += ["blank", "absent"] * (count // 60) + (["blank"] if count > 3 else [])
    habits = stream.shuffled((habits + ["ordinary"] * count)[:count])
    ordinary = [student for student, habit in zip(students, habits) if habit == "ordinary"]
    if copiers and count and not ordinary:
        raise PacgradeError("With these shares, nobody is left to copy from. Lower --copiers or --misbehaving.")
    return [(habit, stream.choice(ordinary) if habit == "copying" else None) for habit in habits]


def simulate(
    course: Course,
    name: str,
    folder: Path,
    seed: int = 0,
    misbehaving: float = 0.05,
    report: Report = no_report,
    copiers: float = 0,
) -> dict[str, Any]:
    """Writes folder/<student id>/..., and what each student should score to planted.json, which it returns."""
    if folder.exists() and any(folder.iterdir()):
        raise PacgradeError(f"{folder} is not empty. Made-up work goes into a new folder, apart from any real work.")
    with Gradebook.open(course) as book:
        release, students = releases.load_release(book, name), class_list(book, name)

        def variant_of(student: str) -> Variant:
            return releases.variants_of(book, name, student)[0]

        items = (
            (student, Role(variant_of(student), habit, variant_of(source) if source else None))
            for student, (habit, source) in zip(students, cast(students, seed, misbehaving, copiers))
        )
        planted = dict.fromkeys(students)
        results = in_parallel(_Worker(release, folder, seed), items, min(core_count(), 1 + len(students) // 20))
        for done, (student, expected) in enumerate(results, 1):
            planted[student] = expected
            report(done, len(students))
    note = "These submissions are made up by `pacgrade simulate`. Scores are before any late penalty."
    write_whole(folder / PLANTED, json.dumps({"note": note, "students": planted}, indent=1))
    return planted
