"""Classes on a finite domain."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import combinations, combinations_with_replacement, permutations, product
from operator import xor

from ...runtime.hypotheses import Point, finite
from ..stream import Stream
from .base import LARGE, HardSet, HypothesisClass, Realized
from .scatter import random_points


class Finite(HypothesisClass):
    def domain(self) -> Iterator[Point]:
        raise NotImplementedError

    def is_general(self, points: Sequence[Point]) -> bool:
        return len(set(points)) == len(points)


class OnBits(Finite):
    @property
    def vc_dimension(self) -> int:
        return self.coordinates

    def example_points(self, count: int, stream: Stream) -> list[Point]:
        """With a 1 and a 0 that all of them share, so that the class can give them all either label."""
        return [(1, 0, *rest)[: self.coordinates] for rest in random_points(count, self.coordinates, 0, 1, stream)]

    def domain(self) -> Iterator[Point]:
        return product((0, 1), repeat=self.coordinates)

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        n = self.coordinates
        sets: list[Sequence[Point]]
        if n <= 4:
            sets = list(combinations(self.domain(), n + 1))
        else:
            sets = [random_points(n + 1, n, 0, 1, stream) for _ in range(6)]
            # Random bits seldom come near a shattered set, so start from the ones that these classes do shatter.
            for bit in (0, 1):
                nearly = [tuple(bit if i == j else 1 - bit for j in range(n)) for i in range(n)]
                sets += [[*nearly, extra] for extra in (*random_points(2, n, 0, 1, stream), (0,) * n, (1,) * n)]
        sets += [[points[1], *points[1:]] for points in stream.shuffled(sets)[: max(3, len(sets) // 20)]]
        return (HardSet(points, not self.is_general(points)) for points in sets)

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        n = self.coordinates
        if n <= 3:
            yield from permutations(self.domain(), n + 1)
        while n > 3:
            share = stream.choice((0.15, 0.5, 0.5, 0.85))
            yield [tuple(int(stream.random() < share) for _ in range(n)) for _ in range(n + 1)]
            yield from (stream.shuffled(self.nearly_shattered(stream)) for _ in range(3))

    def nearly_shattered(self, stream: Stream) -> list[Point]:
        """Points of which only a few stand in the way of shattering."""
        raise NotImplementedError

    @property
    def general_count(self) -> int:
        """A guess is right on up to half of all sets, however large they are."""
        return 1680 if self.coordinates <= 3 else 400 if self.break_point <= LARGE else 200


class MonotoneConjunctions(finite.MonotoneConjunctions, OnBits):
    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        common = tuple(bit for bit in range(self.coordinates) if all(point[bit] for point in positive))
        return None if any(self.contains(common, point) for point in negative) else Realized(common)

    def nearly_shattered(self, stream: Stream) -> list[Point]:
        """Most points have a zero of their own. The rest share fewer positions than they are, and so cannot."""
        n = self.coordinates
        shared = stream.integer(0, min(4, n))
        rows = [(*bits, *[1] * (n - shared)) for bits in random_points(shared + 1, shared, 0, 1, stream)]
        for own in range(shared, n):
            bits = (int(stream.random() < 0.7) for _ in range(shared))
            rows.append((*bits, *(int(position != own) for position in range(shared, n))))
        return list(zip(*stream.shuffled(zip(*rows))))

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

    def nearly_shattered(self, stream: Stream) -> list[Point]:
        """Independent points and the sum of a few of them or of many, which is then their only dependence."""
        n = self.coordinates
        basis = [1 << position for position in range(n)]
        for _ in range(stream.choice((n, 8 * n))):
            target = stream.integer(0, n - 1)
            basis[target] ^= basis[(target + stream.integer(1, n - 1)) % n]
        total = reduce(xor, stream.shuffled(basis)[: stream.choice((2, 3, stream.integer(2, n), n))])
        return [tuple(vector >> position & 1 for position in range(n)) for vector in (*basis, total)]

    def growth(self, m: int) -> int:
        return 2 ** min(m, self.coordinates)


class Table(finite.Table, Finite):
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

    def domain(self) -> Iterator[Point]:
        return zip(self.columns)

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        return permutations(self.domain(), self.break_point)

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        for columns in combinations_with_replacement(self.columns, self.break_point):
            yield HardSet([(column,) for column in columns], len(set(columns)) < len(columns))

    def growth(self, m: int) -> int:
        subsets = combinations(range(len(self.columns)), min(m, len(self.columns)))
        return max(len({tuple(row[column] for column in subset) for row in self.rows}) for subset in subsets)
