"""Boxes, squares and discs."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from ...runtime.hypotheses import Point, dot, shapes
from ..stream import Stream
from .base import HardSet, HypothesisClass, Realized, binomial_sum
from .line import runs
from .linear import negated
from .placement import affine_types, has_ties, moved, order_types, planar_ranks, rank_of, sorted_ranks, unit_vectors
from .simplex import solve


class Boxes(shapes.Boxes, HypothesisClass):
    @property
    def vc_dimension(self) -> int:
        return 2 * self.coordinates

    @property
    def exhaustive(self) -> bool:
        return self.coordinates <= 2

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        box = tuple([(min(axis), max(axis)) for axis in zip(*positive)]) or None
        return None if any(self.contains(box, point) for point in negative) else Realized(box)

    def hard_sets(self, stream: Stream) -> Iterable[HardSet]:
        return order_types(self.break_point, self.coordinates, stream)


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
                yield HardSet(moved(points, stream), has_ties(points) or across == up)


class Discs(shapes.Discs, HypothesisClass):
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

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        d = self.coordinates
        for points, degenerate in affine_types(d, stream):
            yield HardSet(points, degenerate or _on_one_sphere(points))
        # The last point lies just inside, on and just outside the circle through the other three.
        for last in [(2, -4), (3, -4), (1, -5)] if d >= 2 else ():
            flat = [(*point, *[0] * (d - 2)) for point in [(5, 0), (3, 4), (-4, 3), last]]
            yield HardSet(moved(flat + unit_vectors(d)[2:], stream), d > 2 or last == (3, -4))

    def growth(self, m: int) -> int:
        return binomial_sum(m, self.coordinates + 1)


def _lifted(point: Point) -> Point:
    return (*point, 1, -dot(point, point))


def _on_one_sphere(points: Sequence[Point]) -> bool:
    return rank_of([_lifted(point) for point in points]) < len(points)


class OriginDiscs(shapes.OriginDiscs, HypothesisClass):
    exhaustive = True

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
            yield HardSet(points, with_origin or len(set(ranks)) < len(ranks))

    def growth(self, m: int) -> int:
        return max(1, 2 * m) if self.signed else m + 1
