"""Boxes, squares and discs."""

import math
from collections.abc import Sequence

from ..answers import Plain
from ..wording import counted
from .base import Hypotheses, Point, Witness, dot, is_empty, show, whole
from .line import show_interval
from .regions import Polygon, Window, circle, rectangle


class Boxes(Hypotheses):
    def __init__(self, d: int = 2) -> None:
        self.coordinates = whole("d", d)
        self.noun = "rectangle" if d == 2 else "box"
        form = "`((x_low, x_high), (y_low, y_high))`" if d == 2 else f"a list of {counted(d, 'pair')} `(low, high)`"
        self.witness_help = f"{form}, with +1 inside and on the boundary, or `None` for the empty set"

    @property
    def full_name(self) -> str:
        return f"{self.noun} with sides parallel to the axes"

    def read(self, written: Plain) -> Witness:
        if is_empty(written):
            return None
        ends = self.ends(written, 2 * self.coordinates)
        return tuple(zip(ends[::2], ends[1::2]))

    def contains(self, witness: Witness, point: Point) -> bool:
        return witness is not None and all(low <= x <= high for (low, high), x in zip(witness, point))

    def describe(self, witness: Witness) -> str:
        if witness is None:
            return "the empty set"
        return f"the {self.noun} " + " x ".join(show_interval(*side) for side in witness)

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        if witness is None or any(low > high for low, high in witness):
            return []
        if self.coordinates == 1:
            return super().region(witness, window, points)
        return [rectangle(*(window.near(end) for side in witness for end in side))]


class Squares(Hypotheses):
    noun = "square"
    full_name = "square with sides parallel to the axes"
    coordinates = 2
    witness_help = (
        "`(left, bottom, side)` with `side >= 0`, with +1 inside the square and on its boundary, "
        "or `None` for the empty set"
    )

    def read(self, written: Plain) -> Witness:
        witness = None if is_empty(written) else self.ends(written, 3)
        if witness and (witness[2] < 0 or math.inf in map(abs, witness[:2])):
            raise self.malformed(written)
        return witness

    def contains(self, witness: Witness, point: Point) -> bool:
        return witness is not None and all(0 <= x - start <= witness[2] for start, x in zip(witness, point))

    def describe(self, witness: Witness) -> str:
        if witness is None:
            return "the empty set"
        return "the square " + " x ".join(show_interval(start, start + witness[2]) for start in witness[:2])

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        if witness is None:
            return []
        left, bottom, side = map(window.near, witness)
        return [rectangle(left, left + side, bottom, bottom + side)]


class Discs(Hypotheses):
    def __init__(self, d: int = 2) -> None:
        self.coordinates = whole("d", d)
        self.noun = "disc" if d == 2 else "ball"
        self.witness_help = (
            "`(centre, r2)` with `r2 >= 0`, which labels x as +1 when its squared distance from the centre is "
            "at most r2, or `None` for the empty set"
        )

    def read(self, written: Plain) -> Witness:
        if is_empty(written):
            return None
        *centre, squared_radius = self.ends(written, self.coordinates + 1)
        if squared_radius < 0 or math.inf in map(abs, centre):
            raise self.malformed(written)
        return tuple(centre), squared_radius

    def contains(self, witness: Witness, point: Point) -> bool:
        return witness is not None and sum([(x - c) ** 2 for x, c in zip(point, witness[0])]) <= witness[1]

    def describe(self, witness: Witness) -> str:
        if witness is None:
            return "the empty set"
        return f"the {self.noun} with centre {show(witness[0])} and squared radius {show(witness[1])}"

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        if witness is None or self.coordinates == 1:
            return super().region(witness, window, points)
        (x, y), squared_radius = witness
        return [circle(float(x), float(y), window.near(squared_radius**0.5))]


class OriginDiscs(Hypotheses):
    noun = "disc about the origin"

    def __init__(self, d: int = 2, signed: bool = False) -> None:
        self.coordinates = whole("d", d)
        self.signed = bool(signed)
        self.witness_help = (
            "`(s, r2)` with s = +1 or -1 and `r2 >= 0`, which labels x as s when `|x|^2 <= r2` and as -s elsewhere"
            if signed
            else "a number `r2 >= 0`, which labels x as +1 when `|x|^2 <= r2`, or `None` for the empty set"
        )

    @property
    def full_name(self) -> str:
        return f"{'signed ' * self.signed}{'disc' if self.coordinates == 2 else 'ball'} about the origin"

    def read(self, written: Plain) -> Witness:
        if is_empty(written) and not self.signed:
            return None
        sign, squared_radius = self.ends(written, 2) if self.signed else (1, *self.ends(written, 1))
        if abs(sign) != 1 or squared_radius < 0:
            raise self.malformed(written)
        return (sign, squared_radius) if self.signed else squared_radius

    def contains(self, witness: Witness, point: Point) -> bool:
        if self.signed:
            return (dot(point, point) <= witness[1]) == (witness[0] > 0)
        return witness is not None and dot(point, point) <= witness

    def describe(self, witness: Witness) -> str:
        if witness is None:
            return "the empty set"
        sign, squared_radius = witness if self.signed else (1, witness)
        return f"the set with squared norm {'<=' if sign > 0 else '>'} {show(squared_radius)}"

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        if witness is None or self.signed or self.coordinates == 1:
            return super().region(witness, window, points)
        return [circle(0, 0, window.near(witness**0.5))]
