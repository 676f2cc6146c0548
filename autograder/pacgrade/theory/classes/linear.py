"""Classes with flat boundaries."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, combinations
from operator import mul, sub

from ...runtime.hypotheses import Point, linear
from ..stream import Stream
from .base import HardSet, HypothesisClass, Realized, binomial_sum
from .line import runs, threshold_for
from .placement import affine_types, combination, increasing, linear_types, moved, order_types
from .simplex import solve


def negated(point: Point) -> Point:
    return tuple([-x for x in point])


def separator(positive: Sequence[Point], negative: Sequence[Point], d: int) -> tuple[int, ...] | None:
    """Weights and bias of a hyperplane with every point strictly on its side."""
    # Measuring from one of the points keeps the weights small, wherever the set lies.
    origin = [int(x) for x in (*positive, *negative, (0,) * d)[0]]
    rows = [(*map(sub, point, origin), 1) for point in positive] + [
        (*map(sub, origin, point), -1) for point in negative
    ]
    weights = solve([], rows, d + 1)
    return weights and (*weights[:d], weights[d] - sum(map(mul, weights, origin)))


class Halfspaces(linear.Halfspaces, HypothesisClass):
    symmetric = True

    @property
    def vc_dimension(self) -> int:
        return self.coordinates + 1

    @property
    def exhaustive(self) -> bool:
        return self.coordinates <= 2

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        weights = separator(positive, negative, self.coordinates)
        return Realized(weights) if weights else None

    def hard_sets(self, stream: Stream) -> Iterable[HardSet]:
        return affine_types(self.coordinates, stream)

    def growth(self, m: int) -> int:
        return 2 * binomial_sum(m - 1, self.coordinates) if m else 1


class HomogeneousHalfspaces(linear.HomogeneousHalfspaces, HypothesisClass):
    """The boundary is +1, so Cover's formula, which is for strict signs, is not this class's growth function."""

    @property
    def vc_dimension(self) -> int:
        return self.coordinates

    @property
    def exhaustive(self) -> bool:
        return self.coordinates <= 2

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        weights = solve(positive, [negated(point) for point in negative], self.coordinates)
        return Realized(weights) if weights else None

    def hard_sets(self, stream: Stream) -> Iterable[HardSet]:
        return linear_types(self.coordinates, stream)


class Stumps(linear.Stumps, HypothesisClass):
    symmetric = True

    @property
    def vc_dimension(self) -> int:
        size = 1
        while math.comb(size + 1, (size + 1) // 2) <= 2 * self.coordinates:
            size += 1
        return size

    @property
    def exhaustive(self) -> bool:
        return self.coordinates <= 2

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        for axis in range(self.coordinates):
            above, below = {point[axis] for point in positive}, {point[axis] for point in negative}
            if above.isdisjoint(below) and (threshold := threshold_for(runs(above, below))):
                return Realized((axis, *threshold))
        return None

    def hard_sets(self, stream: Stream) -> Iterable[HardSet]:
        return order_types(self.break_point, self.coordinates, stream)


class Polygons(linear.Polygons, HypothesisClass):
    @property
    def vc_dimension(self) -> int:
        return 2 * self.k + 1

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        """Shares the negative points among k sides, each of which cuts its share off from the positive ones."""
        sides: dict[tuple[Point, ...], tuple[int, ...] | None] = {}

        def share(groups: list[tuple[Point, ...]], rest: Sequence[Point]) -> Realized | None:
            if not rest:
                return Realized([sides[group] for group in groups])
            for index, group in enumerate([*groups, ()][: self.k]):
                grown = (*group, rest[0])
                if grown not in sides:
                    sides[grown] = separator(positive, grown, 2)
                if sides[grown] and (found := share([*groups[:index], grown, *groups[index + 1 :]], rest[1:])):
                    return found
            return None

        return share([], negative)

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        count = self.break_point
        ring = _convex_ring(count, stream)
        # Multiples of 4 keep the points between corners whole.
        first, *others = [(4 * x, 4 * y) for x, y in ring]
        inner = combination([1, 2, 1], stream.shuffled(ring[1:])[:3], 2)
        on_an_edge = combination([1, 3], ring[1:3], 2)
        in_a_row: list[Point] = [(x, x) for x in increasing(count, stream)]
        changed: list[list[Point]] = [[extra, *others] for extra in (first, inner, on_an_edge, others[0])]
        for points in (_convex_ring(count, stream), *changed, in_a_row):
            yield HardSet(moved(points, stream), _three_in_a_row(points))


def _convex_ring(count: int, stream: Stream) -> list[Point]:
    """Corners in order, picked from a polygon whose edges are short vectors sorted by slope."""
    reach = math.isqrt(count)
    edges = [(x, y) for x in range(1, reach + 1) for y in range(-reach, reach + 1) if math.gcd(x, y) == 1]
    edges = sorted(stream.shuffled(edges)[: count // 2 + 1], key=lambda edge: Fraction(edge[1], edge[0]))
    xs, ys = (list(accumulate([*axis, *(-step for step in axis)])) for axis in zip(*edges))
    middle_x, middle_y = sum(xs) // len(xs), sum(ys) // len(ys)
    return [(xs[i] - middle_x, ys[i] - middle_y) for i in sorted(stream.shuffled(range(len(xs)))[:count])]


def _three_in_a_row(points: Sequence[Point]) -> bool:
    return any(linear.turn(*three) == 0 for three in combinations(points, 3))


class ConvexSets(linear.ConvexSets, HypothesisClass):
    vc_dimension = math.inf

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        hull = linear.convex_hull(positive)
        return None if any(self.contains(hull, point) for point in negative) else Realized(hull)
