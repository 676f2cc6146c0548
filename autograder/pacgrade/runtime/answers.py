"""What is asked of a submission, and what comes back."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

# None, bool, int, float, Fraction, str, or lists and str-keyed dicts of these. Tuples, sets and arrays become lists.
Plain = Any


class Invalid(Exception):
    """An answer of the wrong form. The message is a sentence for the student."""


class Program(NamedTuple):
    """A student's script (one cell) or notebook (its code cells), with the files it may import or read."""

    name: str
    cells: Sequence[str]
    notebook: bool = False
    helpers: Mapping[str, bytes] = {}
    later_syntax: bool = False  # may use any that this Python has


class Ask(NamedTuple):
    """Read the variable `name` or, given `calls`, call it once with each list of positional arguments."""

    name: str
    calls: Sequence[Sequence[Plain]] | None = None
    arrays: bool = False  # pass list arguments as NumPy arrays


class Failure(NamedTuple):
    verdict: str  # unanswered, invalid, error, timeout or memory
    message: str


# A variable's answer is its plain value or a Failure. A function's is a Failure, or a list with one entry per call:
# the plain result, or a Failure if that call raised.
Answer = Plain | Failure


class Run(NamedTuple):
    answers: Mapping[str, Answer]
    notes: Sequence[str] = ()  # top-level statements that failed and were skipped
