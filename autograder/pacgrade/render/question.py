"""What a student is asked: the one view from which scripts, notebooks, pages, PDFs and exam papers are made.

A course's own templates use these fields by name.
"""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from ..course.dates import in_words
from ..course.problem import Problem
from ..course.release import Release
from ..course.task import Task
from ..course.variant import Question, Variant
from ..runtime.header import Header
from ..runtime.wording import counted
from .markup import one_line


class PartView(NamedTuple):
    name: str
    prompt: str  # Markdown, as are the instructions and a question's statement
    instructions: str
    points: str
    letter: str = ""  # on paper
    unused: bool = False  # on paper, a box that only another problem of the pool needs
    signature: str = ""
    stub: str = ""


class QuestionView(NamedTuple):
    key: str
    number: int  # on paper
    title: str
    points: str
    statement: str
    pictures: tuple[Any, ...]
    files: Mapping[str, str | bytes]
    parts: tuple[Any, ...]  # each a PartView, or in feedback a PartFeedback


class AssignmentView(NamedTuple):
    header: Header
    title: str
    student: str  # name and id
    facts: Sequence[tuple[str, str]]
    instructions: str
    rules: Sequence[str]  # sentences on lateness and packages
    questions: Sequence[QuestionView]
    guidance: Sequence[str] = ()  # paragraphs on how to type answers


def points_text(points: float, bonus: float = 0) -> str:
    ordinary, extra = counted(points, "point"), counted(bonus, "bonus point")
    return f"{ordinary} + {extra}" if points and bonus else extra if bonus else ordinary


def part_points_text(points: float, is_bonus: bool) -> str:
    return points_text(0, points) if is_bonus else points_text(points)


def worth_text(whole: Problem | Release) -> str:
    return points_text(whole.points, whole.bonus_points)


def student_text(student_name: str, student: str) -> str:
    name, student = one_line(student_name), one_line(student)
    return f"{name} ({student})" if name and student and name != student else name or student or "spare copy"


def late_rule(release: Release) -> str:
    if not (late := release.settings.late):
        return ""
    rule = f"Late work loses {late.percent_per_day:g}% of its score for each day or part of a day"
    rule += f", after {late.grace_minutes} minutes' grace." if late.grace_minutes else "."
    if late.max_days is not None:
        rule += f" Work more than {counted(late.max_days, 'day')} late earns nothing."
    return rule


def _import_rule(release: Release) -> str:
    forbidden = release.settings.forbidden
    packages = ("numpy", "scipy", "pandas", "matplotlib", *release.settings.packages)
    allowed = ", ".join(f"`{name}`" for name in packages if name not in forbidden)
    refused = ", but not " + ", ".join(f"`{name}`" for name in forbidden) if forbidden else ""
    return f"You may import {allowed and allowed + ' and '}the standard library{refused}."


def letter(index: int) -> str:
    return ascii_lowercase[index % 26] * (1 + index // 26)


def part_view(task: Task, on_paper: bool = False) -> PartView:
    def view() -> PartView:
        part, arguments = task.part, task.part.arguments(task)
        instructions = part.paper_instructions(task) if on_paper else part.instructions(task)
        asked = task.name, task.render(part.prompt), instructions, part_points_text(part.points, part.bonus)
        signature = task.name if arguments is None else f"{task.name}({', '.join(arguments)})"
        return PartView(*asked, signature=signature, stub=part.stub(task))

    return task.memo(("view", on_paper), view)


def question_view(question: Question, number: int = 0) -> QuestionView:
    """Given its `number` on an exam paper, it is worded for answers written by hand."""
    problem, parts = question.problem, [part_view(task, on_paper=bool(number)) for task in question.tasks]
    return QuestionView(
        question.key,
        number,
        one_line(problem.title),
        worth_text(problem),
        question.statement,
        tuple(question.pictures),
        problem.source.files,
        tuple(part._replace(letter=letter(index)) for index, part in enumerate(parts)) if number else tuple(parts),
    )


def assignment_view(
    release: Release, variant: Variant, student_name: str = "", questions: Sequence[Question] | None = None
) -> AssignmentView:
    settings = release.settings
    student = student_text(student_name, variant.student)
    facts = [("Student", student), ("Variant", variant.code), ("Total", worth_text(release))]
    facts += [("Due", in_words(settings.due_time, settings.zone))] if settings.due_time else []
    limits = f"Each answer may take {settings.limits.seconds:g} seconds and {settings.limits.memory_mb} MB."
    questions = questions or variant.questions(release)
    return AssignmentView(
        variant.header(release),
        one_line(settings.title),
        student,
        facts,
        settings.instructions.strip(),
        [rule for rule in (_import_rule(release), limits, late_rule(release)) if rule],
        [question_view(question) for question in questions],
        list(dict.fromkeys(text for each in questions for task in each.tasks for text in task.part.guidance(task))),
    )
