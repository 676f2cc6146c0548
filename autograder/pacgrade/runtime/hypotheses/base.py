"""How a hypothesis is written down, and how it labels points."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from .. import forms
from ..answers import Invalid, Plain
from ..wording import counted
from .regions import Polygon, Window, sampled

Exact = int | Fraction
Point = tuple[Exact, ...]
Labelling = tuple[int, ...]
# A hypothesis's parameters, in the form in which a student writes them.
Witness = Any

MAX_BITS = 512
_INFINITE = {sign + name: float(f"{sign}inf") for sign in ("", "+", "-") for name in ("inf", "infinity", "∞", "oo")}


class Hypotheses:
    """The half of a hypothesis class that students get."""

    noun = "hypothesis"  # one member, as in "no interval gives this labelling"
    coordinates = 1
    bare_points = False  # a point is written as a number, not as a list of one number
    continuous = True  # points may lie anywhere, so that a picture makes sense
    witness_help = ""  # Markdown that finishes "A witness is ..."

    def read(self, written: Plain) -> Witness:
        """The exact parameters of a member of the class; raises Invalid for anything else."""
        raise NotImplementedError

    def contains(self, witness: Witness, point: Point) -> bool:
        """Whether the hypothesis labels the point +1."""
        raise NotImplementedError

    def describe(self, witness: Witness) -> str:
        return f"the {self.noun} {show(witness)}"

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        """Polygons that approximate the +1 side within the window, for pictures of these points."""
        return sampled(lambda *at: self.contains(witness, at[: self.coordinates]), window, points, self.coordinates)

    @property
    def full_name(self) -> str:
        """One member, with all that sets this class apart from others of the same noun."""
        return self.noun

    @property
    def drawable(self) -> bool:
        return self.continuous and self.coordinates <= 2

    @property
    def point_help(self) -> str:
        if self.bare_points:
            return "a number"
        return "a pair `(x, y)`" if self.coordinates == 2 else f"a list of {counted(self.coordinates, 'number')}"

    def read_point(self, written: Plain) -> Point:
        return numbers(written, self.coordinates, f"A point is {self.point_help}")

    def write_point(self, point: Point) -> Plain:
        return point[0] if self.bare_points else list(point)

    def show_points(self, points: Sequence[Point]) -> str:
        return ", ".join(show(self.write_point(point)) for point in points)

    def label(self, witness: Witness, points: Sequence[Point]) -> Labelling:
        contains = self.contains
        return tuple([1 if contains(witness, point) else -1 for point in points])

    def numbers(self, written: Plain, count: int) -> tuple[Exact, ...]:
        """A witness made of `count` numbers, however they are bracketed."""
        return numbers(written, count, f"A witness is {self.witness_help}")

    def ends(self, written: Plain, count: int) -> tuple[Exact, ...]:
        """The same, where a number may be infinite: on finitely many points, a far end would do as well."""
        return numbers(written, count, f"A witness is {self.witness_help}", _end)

    def items(self, written: Plain, most: int) -> Sequence[Plain]:
        """A witness that lists at most `most` things."""
        if written is None:
            return ()
        if not isinstance(written, list | tuple) or len(written) > most:
            raise self.malformed(written)
        return written

    def malformed(self, written: Plain) -> Invalid:
        return _mismatch(f"A witness is {self.witness_help}", written)


def read_number(value: Plain) -> Exact:
    """Whole numbers stay ints, which are far faster than Fractions."""
    if type(value) is float and value.is_integer() and abs(value) < 1e15:
        return int(value)
    if not isinstance(value, int | Fraction):
        value = forms.number(value.tolist() if hasattr(value, "tolist") else value)
    if value.numerator.bit_length() > MAX_BITS or value.denominator.bit_length() > MAX_BITS:
        raise Invalid(f"A number is too large or too fine: use fractions whose parts have at most {MAX_BITS} bits.")
    return value.numerator if value.denominator == 1 else value


def _end(value: Plain) -> Any:
    if isinstance(value, str):
        return _INFINITE.get(value.replace(" ", "").replace("−", "-").lower()) or read_number(value)
    return float(value) if isinstance(value, float) and math.isinf(value) else read_number(value)


def numbers(
    written: Plain, count: int, expected: str, read: Callable[[Plain], Exact] = read_number
) -> tuple[Exact, ...]:
    flat = _flattened(written)
    if len(flat) != count or None in flat:
        raise _mismatch(expected, written)
    return tuple([read(value) for value in flat])


def _mismatch(expected: str, written: Plain) -> Invalid:
    return Invalid(f"{expected.replace('`', '')}, but this is {show(written)}.")


def _flattened(written: Plain) -> list[Plain]:
    if hasattr(written, "tolist"):
        written = written.tolist()
    if not isinstance(written, list | tuple):
        return [written]
    return [value for item in written for value in (_flattened(item) if isinstance(item, list | tuple) else (item,))]


def is_empty(written: Plain) -> bool:
    return written is None or (isinstance(written, list | tuple) and not written)


def dot(left: Sequence[Exact], right: Sequence[Exact]) -> Exact:
    return sum([a * b for a, b in zip(left, right)])


def show(value: Plain, width: int = 160) -> str:
    """A value as a student would write it, cut short if long."""
    if isinstance(value, list | tuple):
        inner = ", ".join(show(item, width) for item in value[:width])
        text = f"({inner})" if len(value) > 1 else f"[{inner}]"
    elif isinstance(value, int | Fraction):
        huge = max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS
        text = "a very long number" if huge else _decimal_or_fraction(value)
    else:
        text = "a dict" if isinstance(value, dict) else repr(value)
    return text if len(text) <= width else text[:width] + "..."


def _decimal_or_fraction(value: Exact) -> str:
    decimal = repr(float(value))
    return decimal if value.denominator > 1 and Fraction(decimal) == value else str(value)


def show_labels(labels: Sequence[int]) -> str:
    return "(" + ", ".join(f"{label:+d}" for label in labels) + ")"


def show_sum(terms: Sequence[tuple[Exact, str]]) -> str:
    """Coefficients and their variables as, say, 2 x - y + 3."""
    text = ""
    for coefficient, variable in terms:
        if coefficient:
            size = "" if abs(coefficient) == 1 and variable else show(abs(coefficient))
            sign = (" - " if text else "-") if coefficient < 0 else (" + " if text else "")
            text += sign + f"{size} {variable}".strip()
    return text or "0"


def axis_names(count: int) -> list[str]:
    return list("xy"[:count]) if count <= 2 else [f"x[{axis}]" for axis in range(count)]


def whole(name: str, value: Plain, least: int = 1) -> int:
    """A class's parameter, such as d or k."""
    if not isinstance(value, int | Fraction) or value.denominator != 1 or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {show(value)}")
    return int(value)
