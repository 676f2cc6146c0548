"""Classes on a finite domain."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, combinations_with_replacement, product

from ...runtime.hypotheses import Point, finite
from ..stream import Stream
from .base import HardSet, HypothesisClass, Realized
from .placement import random_points


class OnBits(HypothesisClass):
    @property
    def vc_dimension(self) -> int:
        return self.coordinates

    @property
    def exhaustive(self) -> bool:
        return self.coordinates <= 4

    def example_points(self, count: int, stream: Stream) -> list[Point]:
        return random_points(count, self.coordinates, 0, 1, stream)

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        n = self.coordinates
        sets: list[Sequence[Point]]
        if self.exhaustive:
            sets = list(combinations(product((0, 1), repeat=n), n + 1))
        else:
            sets = [random_points(n + 1, n, 0, 1, stream) for _ in range(6)]
            # Random bits seldom come near a shattered set, so start from the ones that these classes do shatter.
            for bit in (0, 1):
                nearly = [tuple(bit if i == j else 1 - bit for j in range(n)) for i in range(n)]
                sets += [[*nearly, extra] for extra in (*random_points(2, n, 0, 1, stream), (0,) * n, (1,) * n)]
        sets += [[points[1], *points[1:]] for points in stream.shuffled(sets)[: max(2, len(sets) // 20)]]
        for points in sets:
            yield HardSet(points, len(set(points)) <= n or any(len(set(point)) == 1 for point in points) and n > 2)


class MonotoneConjunctions(finite.MonotoneConjunctions, OnBits):
    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        common = tuple(bit for bit in range(self.coordinates) if all(point[bit] for point in positive))
        return None if any(self.contains(common, point) for point in negative) else Realized(common)

    def growth(self, m: int) -> int | None:
        # With the n points that each lack one bit, all 2^n conjunctions already differ.
        return 2 ** min(m, self.coordinates)


class Parities(finite.Parities, OnBits):
    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        """Elimination over GF(2), with an equation held as an integer whose lowest bit is its right side."""
        pivots: dict[int, int] = {}
        for side, points in ((1, positive), (0, negative)):
            for point in points:
                equation = side + sum(2 << position for position, bit in enumerate(point) if bit)
                while equation.bit_length() in pivots:
                    equation ^= pivots[equation.bit_length()]
                if equation == 1:
                    return None
                if equation:
                    pivots[equation.bit_length()] = equation
        solution = 1
        for length in sorted(pivots):
            solution |= (pivots[length] & solution).bit_count() % 2 << length - 1
        return Realized(tuple(position for position in range(self.coordinates) if solution & 2 << position))

    def growth(self, m: int) -> int:
        return 2 ** min(m, self.coordinates)


class Table(finite.Table, HypothesisClass):
    exhaustive = True

    @cached_property
    def vc_dimension(self) -> int:
        size = 0
        while 2 ** (size + 1) <= len(self.rows) and self.growth(size + 1) == 2 ** (size + 1):
            size += 1
        return size

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        wanted = (1,) * len(positive) + (-1,) * len(negative)
        numbers = range(1, len(self.rows) + 1)
        return next((Realized(row) for row in numbers if self.label(row, [*positive, *negative]) == wanted), None)

    def example_points(self, count: int, stream: Stream) -> list[Point]:
        return [(self.columns[index % len(self.columns)],) for index in range(count)]

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        for columns in combinations_with_replacement(self.columns, self.break_point):
            yield HardSet([(column,) for column in columns], len(set(columns)) < len(columns))

    def growth(self, m: int) -> int:
        subsets = combinations(range(len(self.columns)), min(m, len(self.columns)))
        return max(len({tuple(row[column] for column in subset) for row in self.rows}) for subset in subsets)
