"""Boxes, squares and discs."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product

from ...runtime.hypotheses import Point, dot, shapes
from ..stream import Stream
from . import scatter
from .base import HardSet, HypothesisClass, Realized, binomial_sum
from .conditions import (
    Condition,
    Term,
    Terms,
    Unknown,
    all_of,
    alternates,
    any_of,
    axis_gaps,
    cofactors,
    dependences,
    no,
)
from .line import AlongAxes, runs
from .linear import Dependent, negated
from .placement import moved, planar_ranks, sorted_ranks, unit_vectors
from .simplex import solve


class Boxes(shapes.Boxes, AlongAxes):
    @property
    def vc_dimension(self) -> int:
        return 2 * self.coordinates

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        box = tuple([(min(axis), max(axis)) for axis in zip(*positive)]) or None
        return None if any(self.contains(box, point) for point in negative) else Realized(box)

    def orders(self, stream: Stream) -> Iterator[Sequence[Sequence[int]]]:
        """Random points leave many choices, so most sets have a different point on each face of their bounding box."""
        for orders in super().orders(stream):
            yield orders
            for hidden in (False, True) if self.coordinates > 1 else ():
                yield self._one_on_each_face(hidden, stream)

    def _one_on_each_face(self, hidden: bool, stream: Stream) -> list[list[int]]:
        """If `hidden`, the spare point is next to an end on every axis, so a box that misses a face may miss it too."""
        spare, *outer = stream.shuffled(range(self.break_point))
        orders = []
        for first, last in zip(outer[::2], outer[1::2]):
            others = [point for point in outer if point not in (first, last)]
            middle = [spare, *stream.shuffled(others)] if hidden else stream.shuffled([spare, *others])
            order = [first, *middle, last][:: stream.choice((1, -1))]
            orders.append([order.index(point) for point in range(self.break_point)])
        return orders

    def realizable(self, points: Sequence[Terms], labels: Sequence[Condition], unknown: Unknown) -> Condition:
        """Each point labelled -1 lies beyond all those labelled +1, in one direction."""
        return all_of(
            label
            | any_of(
                all_of(no(positive) | (sign * x < sign * own) for x, positive in zip(axis, labels))
                for axis, own in zip(zip(*points), point)
                for sign in (1, -1)
            )
            for point, label in zip(points, labels)
        )


class Squares(shapes.Squares, HypothesisClass):
    vc_dimension = 3

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        """The smallest square will do if any does, and it can slide only across the short side of the bounding box."""
        if not positive:
            return Realized(None)
        low, high = [min(axis) for axis in zip(*positive)], [max(axis) for axis in zip(*positive)]
        long = int(high[1] - low[1] > high[0] - low[0])
        short, side = 1 - long, high[long] - low[long]
        in_the_way = [point[short] for point in negative if low[long] <= point[long] <= high[long]]
        earliest = max([high[short] - side, *(x for x in in_the_way if x < low[short])])
        latest = min([low[short], *(x - side for x in in_the_way if x > high[short])])
        corner = low.copy()
        corner[short] = Fraction(earliest + latest, 2)
        square = (*corner, side)
        fits = all(self.contains(square, point) for point in positive)
        return Realized(square) if fits and not any(self.contains(square, point) for point in negative) else None

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        for ranked in planar_ranks(4):
            extremes = {pick(ranked, key=lambda point: point[axis]) for pick in (min, max) for axis in (0, 1)}  # noqa: B023
            # Only a diamond, whose every point is extreme, makes width against height matter.
            for across, up in [(1, 1), (3, 2), (2, 3)] if len(extremes) == 4 else [(1, 2)]:
                points = [(across * x, up * y) for x, y in ranked]
                yield HardSet(moved(points, stream), not self.is_general(points))
        for side in (4, 7, 10, 50, 1000) * 8:
            yield HardSet(_diamond(side, side, stream), True)

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        """Mostly diamonds, which have the fewest impossible labellings, and which are often very nearly square."""
        for orders in scatter.axis_orders(4, 2, stream):
            yield scatter.placed(orders, stream)
            width = stream.integer(4, stream.choice((9, 40, 400, 4000)))
            for gap in (1, stream.integer(1, width // stream.choice((1, 4, 20)) + 1)):
                yield _diamond(width, width + gap, stream)

    general_count = 1500

    def ties(self, points: Sequence[Terms]) -> Iterable[Term]:
        yield from axis_gaps(points)
        xs, ys = ([first - second for first, second in combinations(axis, 2)] for axis in zip(*points))
        yield from (across + sign * up for across in xs for up in ys for sign in (1, -1))

    def suits_floats(self, points: Sequence[Point]) -> bool:
        return scatter.largest(points) <= 2**50

    def inside(self, unknown: Unknown, point: Terms) -> Condition:
        starts, side = (unknown("left"), unknown("bottom")), unknown("side")
        return all_of((start <= x) & (x <= start + side) for start, x in zip(starts, point))


def _diamond(width: int, height: int, stream: Stream) -> list[Point]:
    """One point on each side of a rectangle, anywhere along it but often near a corner."""

    def along(length: int) -> int:
        step = stream.integer(1, max(1, (length - 1) // stream.choice((1, 1, 10))))
        return stream.choice((step, length - step))

    points: list[Point] = [(0, along(height)), (width, along(height)), (along(width), 0), (along(width), height)]
    return scatter.off_centre(moved(stream.shuffled(points), stream), stream)


class Discs(shapes.Discs, Dependent):
    @property
    def vc_dimension(self) -> int:
        return self.coordinates + 1

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        """A ball is u.x + t - m |x|^2 >= 0 with m > 0, which is linear in (u, t, m); its centre is u / 2m."""
        if not positive:
            return Realized(None)
        d = self.coordinates
        rows = [_lifted(point) for point in positive] + [negated(_lifted(point)) for point in negative]
        solution = solve([], [*rows, unit_vectors(d + 2)[-1]], d + 2)
        if solution is None:
            return None
        centre = tuple(Fraction(u, 2 * solution[-1]) for u in solution[:d])
        return Realized((centre, dot(centre, centre) + Fraction(solution[d], solution[-1])))

    def types(self, stream: Stream) -> Iterator[HardSet]:
        d = self.coordinates
        yield from super().types(stream)
        # The last point lies just inside, on and just outside the circle through the other three.
        for last in [(2, -4), (3, -4), (1, -5)] if d >= 2 else ():
            flat = [(*point, *[0] * (d - 2)) for point in [(5, 0), (3, 4), (-4, 3), last]]
            yield HardSet(moved(flat + unit_vectors(d)[2:], stream), d > 2 or last == (3, -4))

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        """Beside those for halfspaces, sets that nearly lie on a sphere: as a share of their size, or outright."""
        count, d = self.break_point, self.coordinates
        for points in super().general_sets(stream):
            yield points
            yield scatter.off_centre(scatter.near_a_sphere(count, d, stream), stream)
            if stream.integer(0, 2) == 0 and d <= 3:
                small = [scatter.near_a_sphere(count, d, stream, radius=12) for _ in range(12)]
                yield scatter.shifted(min(small, key=self._distance_from_a_sphere), stream)

    def _distance_from_a_sphere(self, points: Sequence[Point]) -> Fraction:
        weights = cofactors(self.vectors(points))
        return Fraction(abs(_lift(points, dict(enumerate(weights)))), max(1, *map(abs, weights)))

    def ties(self, points: Sequence[Terms]) -> Iterable[Term]:
        yield from super().ties(points)
        yield _lift(points, dict(enumerate(cofactors(self.vectors(points)))))

    def suits_floats(self, points: Sequence[Point]) -> bool:
        """The points must also be clear of lying on one sphere."""
        weights = dict(enumerate(cofactors(self.vectors(points))))
        scale = _lift(points, {index: abs(weight) for index, weight in weights.items()})
        fits = scatter.largest(points) <= max(1000, 2 ** (54 // (self.coordinates + 2)))
        return fits and super().suits_floats(points) and scatter.clear_of_zero([_lift(points, weights)], scale // 2)

    def realizable(self, points: Sequence[Terms], labels: Sequence[Condition], unknown: Unknown) -> Condition:
        """A dependence rules a labelling out if its +1 side lies further out. One -1 alone always lies further in, as
        balls are convex; saying so saves the solver from finding that out."""

        def further_out(weights: dict[int, Term]) -> Condition:
            lone = no(any_of((first < 0) & (second < 0) for first, second in combinations(weights.values(), 2)))
            return lone | (_lift(points, weights) >= 0)

        found = dependences(self.vectors(points), labels, affine=True)
        return no(any_of(fits & further_out(weights) for weights, fits in found))

    def growth(self, m: int) -> int:
        return binomial_sum(m, self.coordinates + 1)


def _lifted(point: Point) -> Point:
    return (*point, 1, -dot(point, point))


def _lift(points: Sequence[Terms], weights: dict[int, Term]) -> Term:
    """The weighted sum of squared distances from a point. For a dependence, it does not matter which."""
    origin = points[min(weights)]
    return sum(
        weight * (x - start) ** 2 for index, weight in weights.items() for x, start in zip(points[index], origin)
    )


class OriginDiscs(shapes.OriginDiscs, HypothesisClass):
    @property
    def vc_dimension(self) -> int:
        return 2 if self.signed else 1

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        inside, outside = ({dot(point, point) for point in side} for side in (positive, negative))
        nearest, *others = runs(inside, outside)
        if len(others) > 1 or not inside.isdisjoint(outside):
            return None
        if self.signed:
            return Realized((nearest.label, nearest.end))
        if nearest.label > 0:
            return Realized(nearest.end)
        return None if others else Realized(None)

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        """Each order of the norms, with and without the origin. Equal norms mostly come from different points."""
        padding = [0] * (self.coordinates - 2)
        by_norm: dict[int, list[Point]] = {}
        for point in product(range(-5, 6), repeat=min(2, self.coordinates)):
            by_norm.setdefault(int(dot(point, point)), []).append((*point, *padding))
        for ranks, with_origin in product(sorted_ranks(self.break_point), (False, True)):
            norms = sorted(stream.shuffled(sorted(by_norm)[1:])[: len(ranks)])
            if with_origin:
                norms[0] = 0
            points = [stream.choice(by_norm[norms[rank]]) for rank in ranks]
            yield HardSet(points, not self.is_general(points))

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        """Mostly points in different directions whose norms nearly tie, on which no other measure of length will do."""
        count, d = self.break_point, self.coordinates
        while True:
            yield scatter.off_centre(scatter.stretched(scatter.cloud(count, d, stream), stream), stream)
            yield from (scatter.near_a_sphere(count, d, stream) for _ in range(2))

    def ties(self, points: Sequence[Terms]) -> Iterable[Term]:
        yield from axis_gaps([(dot(point, point),) for point in [*points, (0,)]])
        yield from axis_gaps(points) if self.coordinates <= 2 else ()

    def suits_floats(self, points: Sequence[Point]) -> bool:
        norms = [dot(point, point) for point in points]
        apart = (scatter.clear_of_zero([first - second], first) for first, second in combinations(norms, 2))
        return max(norms) < 2**50 and all(apart)

    def realizable(self, points: Sequence[Terms], labels: Sequence[Condition], unknown: Unknown) -> Condition:
        return no(alternates([dot(point, point) for point in points], labels, {False, self.signed}))

    def growth(self, m: int) -> int:
        return max(1, 2 * m) if self.signed else m + 1
