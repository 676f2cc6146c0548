"""Answers and keys as floats, which are exact enough for counting and never decide a grade."""

import math
from typing import Any

from ..course.task import Task
from ..errors import AuthorError
from ..grading.result import PartResult
from ..kinds.value import ValuePart, entries
from ..runtime import wire
from ..runtime.answers import Invalid

Numbers = tuple[float, ...]


def as_numbers(value: object) -> Numbers | None:
    """The entries of a number or array, unless one is beyond what floats can square."""
    try:
        found = tuple(map(float, entries(value)))
    except OverflowError:
        return None
    return found if all(entry == 0 or 1e-150 < abs(entry) < 1e150 for entry in found) else None


def numeric_key(task: Task) -> Numbers | None:
    if not task.part.numeric:
        return None
    try:
        return as_numbers(task.key)
    except AuthorError:
        return None


def read_answer(task: Task, judged: PartResult) -> Any:
    """The value that the judge read, or None if there is none."""
    if not judged.answer or not isinstance(task.part, ValuePart):
        return None
    try:
        return task.part.read(task, wire.decode(judged.answer.encode()))
    except (Invalid, AuthorError):
        return None


def digits_typed(given: Numbers) -> int:
    """The most significant digits that any entry has."""
    return max(len(f"{abs(entry):.14e}".partition("e")[0].replace(".", "").rstrip("0")) for entry in given) or 1


def half_unit(value: float, digits: int | None) -> float:
    """Half a unit in the last of that many significant digits."""
    if digits is None or not value:
        return 0
    return 0.500001 * 10.0 ** (math.floor(math.log10(abs(value))) + 1 - digits)


def rounds_to(exact: Numbers, given: Numbers, digits: int | None) -> bool:
    return len(exact) == len(given) and all(abs(a - b) <= half_unit(a, digits) for a, b in zip(exact, given))


def shown(value: Numbers) -> str:
    text = ", ".join(f"{entry:.0f}" if entry.is_integer() and abs(entry) < 1e15 else f"{entry:.6g}" for entry in value)
    return text if len(value) == 1 else f"[{text}]"
