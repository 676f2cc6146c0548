"""Classes with flat boundaries."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, chain, combinations, islice, permutations
from operator import mul, sub

from ...runtime.hypotheses import Point, dot, linear
from ..stream import Stream
from . import scatter
from .base import LARGE, HardSet, HypothesisClass, Realized, binomial_sum
from .conditions import Condition, Term, Terms, Unknown, all_of, any_of, axis_gaps, cofactors, dependences, no, volumes
from .line import AlongAxes, runs, threshold_for
from .placement import affine_types, combination, increasing, linear_types, moved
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


class Dependent(HypothesisClass):
    """A class whose upper bound rests on the signs of the one dependence among `break_point` points."""

    affine = True

    def vectors(self, points: Sequence[Terms]) -> Sequence[Terms]:
        return [(1, *point) for point in points] if self.affine else points

    def types(self, stream: Stream) -> Iterable[HardSet]:
        return (affine_types if self.affine else linear_types)(self.coordinates, stream)

    def hard_sets(self, stream: Stream) -> Iterable[HardSet]:
        return (HardSet(points, not self.is_general(points)) for points, _ in self.types(stream))

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        while True:
            points = scatter.cloud(self.break_point, self.coordinates, stream)
            if stream.integer(0, 2):
                points[0] = scatter.blend(points[1:], stream, self.affine)
            points = scatter.stretched(stream.shuffled(points), stream)
            yield scatter.off_centre(points, stream) if self.affine else points

    @property
    def general_count(self) -> int:
        return 16 if self.break_point > LARGE else {1: 80, 2: 400}.get(self.coordinates, 160)

    def ties(self, points: Sequence[Terms]) -> Iterable[Term]:
        yield from axis_gaps(points if self.affine else [*points, (0,) * self.coordinates])
        yield from cofactors(self.vectors(points))
        if self.affine and self.coordinates == 2:
            # Code that intersects lines or compares lengths meets its special cases here.
            sides = [(x - other_x, y - other_y) for (x, y), (other_x, other_y) in combinations(points, 2)]
            for one, other in combinations(sides, 2):
                yield from (one[0] * other[1] - one[1] * other[0], dot(one, one) - dot(other, other))

    def suits_floats(self, points: Sequence[Point]) -> bool:
        vectors, size = self.vectors(points), scatter.largest(points)
        if not all(weights := cofactors(vectors)):
            return size <= scatter.FLAT_REACH
        # Products of d coordinates must be exact as floats.
        fits = size <= max(scatter.REACH, 2 ** (48 // self.coordinates))
        return fits and scatter.clear_of_zero(weights) and scatter.well_conditioned(vectors, weights)

    def realizable(self, points: Sequence[Terms], labels: Sequence[Condition], unknown: Unknown) -> Condition:
        return no(any_of(found.fits for found in dependences(self.vectors(points), labels, self.affine)))


class Flat(Dependent):
    """Halfspaces, for which that dependence alone says what is possible."""

    def can_give(self, points: Sequence[Point], labels: Sequence[int]) -> bool:
        """For large sets this is hundreds of times quicker than the simplex method."""
        from flint import fmpz_mat

        basis, nullity = fmpz_mat([list(row) for row in zip(*self.vectors(points))]).nullspace()
        if nullity != 1:
            return super().can_give(points, labels)
        signed = {(label, basis[index, 0] > 0) for index, label in enumerate(labels) if basis[index, 0]}
        return not any((-1, sign) in signed and signed <= {(-1, sign), (1, not sign)} for sign in (True, False))


class Halfspaces(linear.Halfspaces, Flat):
    symmetric = True

    @property
    def vc_dimension(self) -> int:
        return self.coordinates + 1

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        weights = separator(positive, negative, self.coordinates)
        return Realized(weights) if weights else None

    def growth(self, m: int) -> int:
        return 2 * binomial_sum(m - 1, self.coordinates) if m else 1


class HomogeneousHalfspaces(linear.HomogeneousHalfspaces, Flat):
    """The boundary is +1, so Cover's formula, which is for strict signs, is not this class's growth function."""

    affine = False

    @property
    def vc_dimension(self) -> int:
        return self.coordinates

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        weights = solve(positive, [negated(point) for point in negative], self.coordinates)
        return Realized(weights) if weights else None


class Stumps(linear.Stumps, AlongAxes):
    symmetric = True

    @property
    def vc_dimension(self) -> int:
        size = 1
        while math.comb(size + 1, (size + 1) // 2) <= 2 * self.coordinates:
            size += 1
        return size

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        for axis in range(self.coordinates):
            above, below = {point[axis] for point in positive}, {point[axis] for point in negative}
            if above.isdisjoint(below) and (threshold := threshold_for(runs(above, below))):
                return Realized((axis, *threshold))
        return None

    def orders(self, stream: Stream) -> Iterator[Sequence[Sequence[int]]]:
        """Beyond the plane, every other set is the one of six on which stumps give the most labellings."""
        candidates = super().orders(stream)
        for orders in candidates:
            yield orders
            if self.coordinates > 2:
                yield max(islice(candidates, 6), key=_cuts)

    def realizable(self, points: Sequence[Terms], labels: Sequence[Condition], unknown: Unknown) -> Condition:
        return any_of(
            all_of(no(high) | low | (sign * x > sign * y) for (x, high), (y, low) in permutations(zip(axis, labels), 2))
            for axis in zip(*points)
            for sign in (1, -1)
        )


def _cuts(orders: Sequence[Sequence[int]]) -> int:
    """How many ways the axes have of splitting the points in two."""
    return len({tuple((r < cut) == (ranks[0] < cut) for r in ranks) for ranks in orders for cut in range(len(ranks))})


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
            yield HardSet(moved(points, stream), not self.is_general(points))

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        """Rings have only two impossible labellings. Some have a point moved inside, or to either side of an edge."""
        count = self.break_point
        while True:
            ring = [(30 * x, 30 * y) for x, y in _convex_ring(count, stream)]
            dented = [scatter.blend([ring[-1], ring[1], stream.choice(ring[2:-1] or ring)], stream), *ring[1:]]
            uneven = scatter.near_a_sphere(count, 2, stream)
            for points in (scatter.nudged(ring, stream), dented, uneven, scatter.cloud(count, 2, stream)):
                jogged = [scatter.shifted([point], stream, 2)[0] for point in stream.shuffled(points)]
                yield scatter.off_centre(scatter.stretched(jogged, stream), stream)

    @property
    def general_count(self) -> int:
        return 300 if self.break_point <= LARGE else 40

    def ties(self, points: Sequence[Terms]) -> Iterable[Term]:
        return chain(axis_gaps(points), volumes(points))

    def suits_floats(self, points: Sequence[Point]) -> bool:
        size, areas = scatter.largest(points), list(volumes(points))
        return size <= (2**24 if all(areas) else scatter.FLAT_REACH) and scatter.clear_of_zero(areas, size**2 // 10)

    def inside(self, unknown: Unknown, point: Terms) -> Condition:
        sides = [[unknown(f"{name}{side}") for name in "abc"] for side in range(self.k)]
        return all_of(dot(side, (*point, 1)) >= 0 for side in sides)


def _convex_ring(count: int, stream: Stream) -> list[Point]:
    """Corners in order, picked from a polygon whose edges are short vectors sorted by slope."""
    reach = math.isqrt(count)
    edges = [(x, y) for x in range(1, reach + 1) for y in range(-reach, reach + 1) if math.gcd(x, y) == 1]
    edges = sorted(stream.shuffled(edges)[: count // 2 + 1], key=lambda edge: Fraction(edge[1], edge[0]))
    xs, ys = (list(accumulate([*axis, *(-step for step in axis)])) for axis in zip(*edges))
    middle_x, middle_y = sum(xs) // len(xs), sum(ys) // len(ys)
    return [(xs[i] - middle_x, ys[i] - middle_y) for i in sorted(stream.shuffled(range(len(xs)))[:count])]


class ConvexSets(linear.ConvexSets, HypothesisClass):
    vc_dimension = math.inf

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        hull = linear.convex_hull(positive)
        return None if any(self.contains(hull, point) for point in negative) else Realized(hull)
