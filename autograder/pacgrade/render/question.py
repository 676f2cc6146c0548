"""What a student is asked, in the one form from which script, notebook and handout are made."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..course.release import Release
from ..course.task import Task
from ..course.variant import Question, Variant
from ..gradebook.policy import time_in_words
from ..runtime.header import Header
from .markup import one_line


class SheetPart(NamedTuple):
    name: str
    points: str
    prompt: str  # Markdown, as are the instructions and a question's statement
    instructions: str
    arguments: Sequence[str] | None
    blank: str

    @property
    def signature(self) -> str:
        return self.name if self.arguments is None else f"{self.name}({', '.join(self.arguments)})"


class SheetQuestion(NamedTuple):
    key: str
    title: str
    points: str
    statement: str
    pictures: Sequence[Mapping[str, Any]]
    files: Mapping[str, str]
    parts: Sequence[SheetPart]


class Sheet(NamedTuple):
    header: Header
    title: str
    student: str  # name and id
    facts: Sequence[tuple[str, str]]
    instructions: str
    rules: Sequence[str]  # sentences on lateness and packages
    questions: Sequence[SheetQuestion]


def points_text(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def student_text(student_name: str, student: str) -> str:
    name, student = one_line(student_name), one_line(student)
    return f"{name} ({student})" if name and student and name != student else name or student or "spare copy"


def late_rule(release: Release) -> str:
    if not (late := release.settings.late):
        return ""
    rule = f"Late work loses {late.percent_per_day:g}% of its score for each day or part of a day"
    rule += f", after {late.grace_minutes} minutes' grace." if late.grace_minutes else "."
    if late.max_days is not None:
        rule += f" Work more than {late.max_days} day{'s' * (late.max_days != 1)} late earns nothing."
    return rule


def _import_rule(release: Release) -> str:
    forbidden = release.settings.forbidden
    packages = ("numpy", "scipy", "pandas", "matplotlib", *release.settings.packages)
    allowed = ", ".join(f"`{name}`" for name in packages if name not in forbidden)
    refused = ", but not " + ", ".join(f"`{name}`" for name in forbidden) if forbidden else ""
    return f"You may import {allowed and allowed + ' and '}the standard library{refused}."


def sheet_part(task: Task) -> SheetPart:
    part = task.part
    return SheetPart(
        task.name,
        points_text(part.points),
        task.render(part.prompt),
        part.instructions(task),
        part.arguments(task),
        part.stub(task),
    )


@lru_cache(maxsize=64)  # a kit and its key file are made from the same questions
def sheet_question(question: Question) -> SheetQuestion:
    problem = question.problem
    return SheetQuestion(
        question.key,
        one_line(problem.title),
        points_text(problem.points),
        question.statement,
        question.pictures,
        problem.source.files,
        [sheet_part(task) for task in question.tasks],
    )


def make_sheet(
    release: Release, variant: Variant, student_name: str = "", questions: Sequence[Question] | None = None
) -> Sheet:
    settings = release.settings
    student = student_text(student_name, variant.student)
    facts = [("Student", student), ("Variant", variant.code), ("Total", points_text(release.points))]
    facts += [("Due", time_in_words(release, settings.due_time))] if settings.due_time else []
    limits = f"Each answer may take {settings.limits.seconds:g} seconds and {settings.limits.memory_mb} MB."
    return Sheet(
        variant.header(release),
        one_line(settings.title),
        student,
        facts,
        settings.instructions.strip(),
        [rule for rule in (_import_rule(release), limits, late_rule(release)) if rule],
        [sheet_question(question) for question in questions or variant.questions(release)],
    )
