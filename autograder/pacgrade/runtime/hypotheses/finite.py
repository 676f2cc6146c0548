"""Hypotheses on a finite domain: functions of bits, and explicit tables."""

from collections.abc import Sequence

from ..answers import Invalid, Plain
from ..wording import counted
from .base import Hypotheses, Point, Witness, show, whole


class OnBits(Hypotheses):
    """A witness lists the positions of the bits that the hypothesis looks at."""

    continuous = False

    def __init__(self, n: int) -> None:
        self.coordinates = whole("n", n)

    @property
    def point_help(self) -> str:
        return f"a list of {counted(self.coordinates, 'bit')}, each 0 or 1"

    def read_point(self, written: Plain) -> Point:
        point = super().read_point(written)
        if not set(point) <= {0, 1}:
            raise Invalid(f"A point is {self.point_help}, but this is {show(written)}.")
        return point

    def read(self, written: Plain) -> Witness:
        listed = self.items(written, self.coordinates)
        positions = self.numbers(listed, len(listed))
        if len(set(positions).intersection(range(self.coordinates))) != len(positions):
            raise self.malformed(written)
        return positions


class MonotoneConjunctions(OnBits):
    noun = "conjunction"
    full_name = "monotone conjunction"
    witness_help = "a list of different positions, counted from 0, which labels x as +1 when all those bits are 1"

    def contains(self, witness: Witness, point: Point) -> bool:
        return all(point[position] for position in witness)

    def describe(self, witness: Witness) -> str:
        bits = " AND ".join(f"x[{position}]" for position in witness)
        return f"the conjunction {bits}" if witness else "the empty conjunction, which is always true"


class Parities(OnBits):
    noun = "parity"
    witness_help = "a list of different positions, counted from 0, which labels x as +1 when those bits have an odd sum"

    def contains(self, witness: Witness, point: Point) -> bool:
        return sum(point[position] for position in witness) % 2 == 1

    def describe(self, witness: Witness) -> str:
        bits = " XOR ".join(f"x[{position}]" for position in witness)
        return f"the parity {bits}" if witness else "the empty parity, which is always -1"


class Table(Hypotheses):
    """A row of labels for each hypothesis and a column for each point, both numbered from 1."""

    noun = "row"
    bare_points = True
    continuous = False
    witness_help = "the number of a row, counted from 1"

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        if len({len(row) for row in rows}) != 1 or any(label not in (1, -1) for row in rows for label in row):
            raise ValueError("rows must be equally long lists of +1 and -1")
        self.rows = [tuple(map(int, row)) for row in rows]
        self.columns = range(1, len(rows[0]) + 1)

    @property
    def point_help(self) -> str:
        return f"the number of a column, from 1 to {len(self.columns)}"

    def read_point(self, written: Plain) -> Point:
        point = super().read_point(written)
        if point[0] not in self.columns:
            raise Invalid(f"A point is {self.point_help}, but this is {show(written)}.")
        return point

    def read(self, written: Plain) -> Witness:
        (row,) = self.numbers(written, 1)
        if row not in range(1, len(self.rows) + 1):
            raise self.malformed(written)
        return row

    def contains(self, witness: Witness, point: Point) -> bool:
        return self.rows[witness - 1][int(point[0]) - 1] > 0

    def describe(self, witness: Witness) -> str:
        return f"row {witness}"
