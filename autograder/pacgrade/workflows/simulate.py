"""Made-up submissions with known scores, for trying a course out and for testing the grader."""

import io
import json
import zipfile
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
from ..kinds.task import Task
from ..publish.notebook import notebook
from ..publish.stub import script
from ..theory.stream import Stream
from .pool import Report, core_count, in_parallel, no_report

PLANTED = "planted.json"

# Each way to misbehave, as an expression, and the verdict that it must get.
MISBEHAVIOUR = {
    "crashing": ("1 / 0", "error"),
    "endless": ("sum(1 for _ in iter(int, 1))", "timeout"),
    "malformed": ("2 +* 3", "invalid"),
    "exiting": ("__import__('os')._exit(3)", "error"),
    "greedy": ("[0] * 10**14", "memory"),
}


class Planted(NamedTuple):
    source: str | None  # None leaves the stub as it is
    credit: float
    verdict: str


def _right(task: Task) -> Planted:
    by_hand = task.part.kind == "written"
    return Planted(task.part.source(task), 0 if by_hand else 1, "pending" if by_hand else "correct")


def _misbehaving(task: Task, how: str) -> Planted:
    expression, verdict = MISBEHAVIOUR[how]
    if (arguments := task.part.arguments(task)) is None:
        return Planted(f"{task.name} = {expression}", 0, verdict)
    return Planted(f"def {task.name}({', '.join(arguments)}):\n    return {expression}", 0, verdict)


def _mistaken(task: Task, stream: Stream) -> Planted:
    """A known mistake at its stated credit, if one stands apart from the others on this draw."""
    for mistake in stream.shuffled(task.mistakes)[:2]:
        source = task.part.source(task, mistake)
        if task.judge(task.answer_from(source)).mistakes == (mistake.name,):
            return Planted(source, mistake.credit, "partial" if mistake.credit else "wrong")
    return Planted(None, 0, "unanswered")


def _attempt(questions: Sequence[Question], stream: Stream) -> dict[str, Planted]:
    """At most one slip a question, so that no error is carried forward and each score is known beforehand."""
    skill = 1 - stream.random() ** 2 * 0.85
    answers = {task.name: _right(task) for question in questions for task in question.tasks}
    for question in questions:
        if stream.random() > skill:
            task = stream.choice(question.tasks)
            answers[task.name] = _mistaken(task, stream)
            if stream.random() > skill:
                later = question.tasks[question.tasks.index(task) + 1 :]
                answers |= {other.name: Planted(None, 0, "unanswered") for other in later}
    return answers


def _packed(
    release: Release, variant: Variant, questions: Sequence[Question], sources: Any, form: str
) -> dict[str, Any]:
    if form == "notebook":
        return {f"{release.name}.ipynb": notebook(release, variant, questions, sources)}
    text = script(release, variant, questions, sources)
    if form == "script":
        return {f"{release.name}.py": text}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(f"{release.name}/{release.name}.py"), text)
    return {f"{release.name}.zip": buffer.getvalue()}


@dataclass(frozen=True)
class _Worker:
    release: Release
    folder: Path
    seed: int

    @contextmanager
    def __call__(self) -> Iterator[Callable[[tuple[Variant, str]], dict[str, Any]]]:
        yield self._write

    def _write(self, item: tuple[Variant, str]) -> dict[str, Any]:
        variant, habit = item
        if habit == "absent":
            return {"habit": habit, "status": "missing", "score": None, "parts": {}}
        stream = Stream(self.seed, variant.student)
        questions = variant.questions(self.release)
        tasks = [task for question in questions for task in question.tasks]
        answers = _attempt(questions, stream)
        if habit == "blank":
            answers = dict.fromkeys(answers, Planted(None, 0, "unanswered"))
        elif habit in MISBEHAVIOUR:
            task = stream.choice(tasks)
            answers[task.name] = _misbehaving(task, habit)
        sources = {name: planted.source for name, planted in answers.items() if planted.source}
        form = stream.choice(["script"] * 6 + ["notebook"] * 3 + ["zip"])
        write_tree(self.folder / folder_name(variant.student), _packed(self.release, variant, questions, sources, form))
        parts = {
            task.name: {"score": round(planted.credit * task.part.points, 6), "verdict": planted.verdict}
            for task in tasks
            for planted in [answers[task.name]]
        }
        pending = any(part["verdict"] == "pending" for part in parts.values())
        score = round(sum(part["score"] for part in parts.values()), 6)  # type: ignore[misc]
        return {"habit": habit, "status": "pending" if pending else "graded", "score": score, "parts": parts}


def _habits(count: int, misbehaving: float, stream: Stream) -> list[str]:
    """Even a small class has one of each, as far as it goes."""
    unruly = [list(MISBEHAVIOUR)[index % len(MISBEHAVIOUR)] for index in range(round(count * misbehaving))]
    habits = unruly + ["blank", "absent"] * (count // 60) + (["blank"] if count > 3 else [])
    return stream.shuffled((habits + ["ordinary"] * count)[:count])


def simulate(
    course: Course, name: str, folder: Path, seed: int = 0, misbehaving: float = 0.05, report: Report = no_report
) -> dict[str, Any]:
    """Writes folder/<student id>/..., and what each student should score to planted.json, which it returns."""
    if folder.exists() and any(folder.iterdir()):
        raise PacgradeError(f"{folder} is not empty. Made-up work goes into a new folder, apart from any real work.")
    with Gradebook.open(course) as book:
        release, students = releases.load_release(book, name), class_list(book, name)
        habits = _habits(len(students), misbehaving, Stream(seed))
        items = ((who, (releases.variants_of(book, name, who)[0], habit)) for who, habit in zip(students, habits))
        planted = dict.fromkeys(students)
        results = in_parallel(_Worker(release, folder, seed), items, min(core_count(), 1 + len(students) // 20))
        for done, (student, expected) in enumerate(results, 1):
            planted[student] = expected
            report(done, len(students))
    note = "These submissions are made up by `pacgrade simulate`. Scores are before any late penalty."
    write_whole(folder / PLANTED, json.dumps({"note": note, "students": planted}, indent=1))
    return planted
