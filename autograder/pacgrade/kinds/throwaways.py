"""Tells a slip in a number from a throwaway: a number chosen to make the later parts easy."""

import math
from fractions import Fraction
from typing import Any

from ..course.solution import arguments_of
from ..course.task import Task
from ..runtime.precision import Precision
from .value import entries

SIMPLE = 20  # whole numbers up to this, and their ratios, can be guessed


def is_guess(own: Any, key: Any) -> bool:
    return _regularity(own) > _regularity(key) or _is_round_guess(own, key)


def is_simple(value: Any) -> bool:
    """Whether it could be written down with no work, as 0.25, 2/7 and 50 can."""
    return all(
        max(abs(entry.numerator), entry.denominator) <= SIMPLE or Precision(1).rounded(Fraction(entry)) == entry
        for entry in entries(value)
        if entry != math.inf
    )


def is_far(own: Any, key: Any, factor: int = 2) -> bool:
    mine, theirs = sorted(map(abs, entries(own))), sorted(map(abs, entries(key)))
    return factor * sum(abs(a - b) for a, b in zip(mine, theirs)) > (factor - 1) * max(sum(mine), sum(theirs))


def _has_digits(value: Any, digits: int) -> bool:
    """Whether no entry has more significant digits than that, among its first four."""
    exact = [Fraction(entry) for entry in entries(value)]
    return all(Precision(digits).rounded(entry) == Precision(4).rounded(entry) for entry in exact)


def _is_round_guess(own: Any, key: Any) -> bool:
    """Whether it is a number such as 0.5, 2 or 100, on which no slip in working out this key would land."""
    if not _has_digits(own, 1) or _has_digits(key, 1):
        return False
    # Slips in short arithmetic do give round numbers, but of about the right size.
    is_short = is_simple(key) or (not isinstance(key, list) and _has_digits(key, 2))
    if own in (Fraction(1, 2), -1) and not _has_digits(key, 2):
        return abs(key - own) > Fraction(1, 10)
    return is_far(own, key, 10 if is_short else 2)


def _regularity(value: Any) -> int:
    """2 for equal numbers, 1 for three or more at equal steps, and 0 for any others."""
    numbers = entries(value)
    steps = {after - before for before, after in zip(numbers, numbers[1:])}
    return 2 if steps <= {0} else int(len(steps) == 1 and len(numbers) > 2)


def given_later(task: Task) -> list[Any]:
    """The parameters that only the parts after this one take."""
    solution, so_far = task.solution, [*task.earlier.values(), task]
    taken = {
        name for each in solution.namespace if solution.has(each) for name in arguments_of(solution.function(each))
    }
    taken -= {name for each in so_far for name in each.arguments_of(each.reference)}
    return [task.params[name] for name in taken & set(task.params)]
