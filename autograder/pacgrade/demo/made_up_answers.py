"""What a simulated student writes for each part, and what it must score."""

import contextlib
import itertools
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..course.solution import arguments_of
from ..course.task import Task
from ..course.templates import significant
from ..course.variant import Question
from ..errors import AuthorError
from ..kinds.precision import PrecisePart
from ..kinds.value import ValuePart, entries
from ..report.values import numeric_key
from ..runtime import forms
from ..theory.parameters import as_parameter
from ..theory.stream import Stream

# Each way to misbehave, as an expression, and the verdict that it must get.
MISBEHAVIOUR = {
    "crashing": ("1 / 0", "error"),
    "endless": ("sum(1 for _ in iter(int, 1))", "timeout"),
    "malformed": ("2 +* 3", "invalid"),
    "exiting": ("__import__('os')._exit(3)", "error"),
    "greedy": ("[0] * 10**14", "memory"),
}
FEWEST_COPIED = 3


class Planted(NamedTuple):
    source: str | None  # None leaves the stub as it is
    credit: float
    verdict: str


UNANSWERED = Planted(None, 0, "unanswered")


def unruly_answer(task: Task, how: str) -> Planted:
    expression, verdict = MISBEHAVIOUR[how]
    if (arguments := task.part.arguments(task)) is None:
        return Planted(f"{task.name} = {expression}", 0, verdict)
    return Planted(f"def {task.name}({', '.join(arguments)}):\n    return {expression}", 0, verdict)


def _valued(task: Task) -> ValuePart:
    assert isinstance(task.part, ValuePart)
    return task.part


def _is_plain_number(task: Task) -> bool:
    """Whether any value that is far from the key and the known mistakes scores nothing."""
    return numeric_key(task) is not None and not _valued(task).partly(task, task.key).credit


def _rounded(value: Any, digits: int) -> Any:
    return (
        [_rounded(item, digits) for item in value] if isinstance(value, list) else Fraction(significant(value, digits))
    )


def _typed(task: Task, value: Any, spare_digits: int | None) -> Any:
    """As a student types it who gives that many digits more than were asked for."""
    digits = task.part.digits_asked(task)
    return value if digits is None or spare_digits is None else _rounded(value, digits + spare_digits)


def _right(task: Task, spare_digits: int | None = None) -> Planted:
    if task.part.marked_by_staff:
        return Planted(task.part.source(task), 0, "pending")
    if spare_digits is not None and _is_plain_number(task):
        return Planted(
            f"{task.name} = {_valued(task).literal(task, _typed(task, task.key, spare_digits))}", 1, "correct"
        )
    return Planted(task.part.source(task), 1, "correct")


def _wrong(task: Task, value: Any) -> Planted:
    return Planted(f"{task.name} = {_valued(task).literal(task, value)}", 0, "wrong")


def _earns_nothing(task: Task, value: Any, earlier: Mapping[str, Any] = {}) -> bool:
    """Whether `value` is well clear of the key, the known mistakes, and what follows from wrong `earlier` answers.

    It does not ask the judge, whose scores these are meant to check.
    """
    part = _valued(task)
    rewarded = [task.key, *(part.mistaken(task, mistake) for mistake in task.mistakes)]
    used = [name for name in arguments_of(task.reference) if name in earlier]
    for size in range(1, len(used) + 1):
        for names in itertools.combinations(used, size):
            with contextlib.suppress(AuthorError):
                rewarded.append(
                    part.expected(task, task.reference, **{name: as_parameter(earlier[name]) for name in names})
                )
    margin = Fraction(15, 10**digits) if (digits := task.part.digits_asked(task)) else 0
    if digits and getattr(part, "close_credit", 0):
        margin = max(margin, Fraction(6, 100))  # rounding to two digits can move a number by 5%

    def differs(mine: Any, other: Any) -> bool:
        if other == math.inf:
            return True
        allowed = part.stated_precision().allowance(Fraction(other)) if digits and isinstance(part, PrecisePart) else 0
        return abs(mine - other) > max(margin * abs(other) if other else 1e-9, 3 * allowed)

    return forms.shape_of(value) == forms.shape_of(task.key) and all(
        any(map(differs, entries(value), entries(other))) for other in rewarded
    )


def _mistaken(task: Task, stream: Stream) -> Planted:
    """A known mistake at its stated credit, if one stands apart from the others on this draw."""
    for mistake in stream.shuffled(task.mistakes)[:2]:
        source = task.part.source(task, mistake)
        if task.judge(task.answer_from(source)).mistakes == (mistake.name,):
            return Planted(source, mistake.credit, "partial" if mistake.credit else "wrong")
    return UNANSWERED


def _slipped(task: Task, stream: Stream, spare_digits: int | None) -> Planted:
    """A wrong number that no known mistake explains. Many land among the keys of classmates."""
    whole = task.part.digits_asked(task) is None
    factor = Fraction(stream.integer(600, 1500), 1000)
    slip = stream.choice(
        [
            lambda key: key * factor,
            lambda key: key * factor,
            lambda key: key * 2,
            lambda key: key * Fraction(1, 10),
            lambda key: key + 1 if whole else 1 - key,
            lambda key: _rounded(key, 2),
        ]
    )

    def changed(key: Any) -> Any:
        if isinstance(key, list):
            return list(map(changed, key))
        return round(slip(key)) if whole else slip(key)

    value = _typed(task, changed(task.key), spare_digits or 0)
    return _wrong(task, value) if _earns_nothing(task, value) else _mistaken(task, stream)


def honest_work(questions: Sequence[Question], stream: Stream) -> dict[str, Planted]:
    """At most one error a question, and no rounding beside it, so that nothing is carried forward."""
    skill = 1 - stream.random() ** 2 * 0.85
    spare_digits = stream.choice([None, 0, 0, 1, 2])
    answers: dict[str, Planted] = {}
    for question in questions:
        errs = stream.random() > skill
        answers |= {task.name: _right(task, None if errs else spare_digits) for task in question.tasks}
        if errs:
            task = stream.choice(question.tasks)
            slips = _is_plain_number(task) and stream.random() < 0.35
            answers[task.name] = _slipped(task, stream, spare_digits) if slips else _mistaken(task, stream)
            if stream.random() > skill:
                later = question.tasks[question.tasks.index(task) + 1 :]
                answers |= {other.name: UNANSWERED for other in later}
    return answers


def copied_work(
    questions: Sequence[Question], theirs: Sequence[Question], their_work: Mapping[str, Planted], stream: Stream
) -> tuple[dict[str, Planted], list[str]]:
    """New answers to the questions in which a student copies, and the parts copied: none if too few can be.

    Half of the copiers take whole problems, and half take parts from here and there.
    """
    spare_digits = stream.choice([None, 0, 0, 1, 2])
    by_problem = []
    for question in questions:
        sources = {
            task.id: task
            for other in theirs
            if other.problem is question.problem
            for task in other.tasks
            if their_work[task.name].credit == 1 and _is_plain_number(task) and not task.part.few_answers
        }
        values: dict[str, Any] = {}
        for task in question.tasks:
            if task.id in sources and _is_plain_number(task):
                value = _typed(task, sources[task.id].key, spare_digits)
                if _earns_nothing(task, value, values):
                    values[task.id] = value
        by_problem.append({task.name: _wrong(task, values[task.id]) for task in question.tasks if task.id in values})
    portions = by_problem if stream.random() < 0.5 else [dict([pair]) for some in by_problem for pair in some.items()]
    wanted = FEWEST_COPIED + stream.choice([0, 0, 0, 1, 2, 5])
    copied: dict[str, Planted] = {}
    for portion in stream.shuffled(portions):
        if len(copied) < wanted:
            copied |= portion
    if len(copied) < FEWEST_COPIED:
        return {}, []
    touched = [question for question in questions if any(task.name in copied for task in question.tasks)]
    answers = {task.name: copied.get(task.name) or _right(task) for question in touched for task in question.tasks}
    return answers, [name for name in answers if name in copied]
