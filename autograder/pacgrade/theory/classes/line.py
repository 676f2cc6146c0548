"""Classes on the real line."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from ...runtime.hypotheses import Exact, Point, line
from ..stream import Stream
from . import scatter
from .base import LARGE, HardSet, HypothesisClass, Realized, binomial_sum
from .conditions import Condition, Term, Terms, Unknown, alternates, axis_gaps, no
from .placement import increasing, line_ranks, order_types


class Run(NamedTuple):
    """Neighbouring points with one label. Its ends lie halfway to the next run, which makes for clear pictures."""

    label: int
    start: Exact
    end: Exact


def runs(positive: Iterable[Exact], negative: Iterable[Exact]) -> list[Run]:
    """From left to right. No points at all count as one negative run."""
    marked = sorted([(x, 1) for x in positive] + [(x, -1) for x in negative]) or [(0, -1)]
    groups = [list(group) for _, group in groupby(marked, key=lambda pair: pair[1])]
    cuts = [Fraction(left[-1][0] + right[0][0], 2) for left, right in zip(groups, groups[1:])]
    ends: list[Exact] = [marked[0][0] - 1, *cuts, marked[-1][0] + 1]
    return [Run(group[0][1], start, end) for group, start, end in zip(groups, ends, ends[1:])]


def threshold_for(found: Sequence[Run]) -> tuple[int, Exact] | None:
    """The sign and position of a two-sided threshold with these runs."""
    return (found[-1].label, found[-1].start) if len(found) <= 2 else None


class AlongAxes(HypothesisClass):
    """A class that sees only the order of the points along each axis."""

    def hard_sets(self, stream: Stream) -> Iterable[HardSet]:
        return order_types(self.break_point, self.coordinates, stream)

    def orders(self, stream: Stream) -> Iterator[Sequence[Sequence[int]]]:
        """The ranks along each axis of its sets in general position."""
        return scatter.axis_orders(self.break_point, self.coordinates, stream)

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        return (scatter.placed(orders, stream) for orders in self.orders(stream))

    @property
    def general_count(self) -> int:
        if self.break_point > LARGE:
            return 40
        orders = math.factorial(self.break_point) ** self.coordinates
        return max(150, orders) if orders <= scatter.EVERY_ORDER else 200 if self.coordinates == 1 else 900

    def ties(self, points: Sequence[Terms]) -> Iterable[Term]:
        return axis_gaps(points)

    def suits_floats(self, points: Sequence[Point]) -> bool:
        return scatter.largest(points) <= 2**52


class Ordered(AlongAxes):
    """A class on the line. Of `break_point` distinct points it gives every labelling but one or both that alternate."""

    def from_runs(self, found: Sequence[Run]) -> Realized | None:
        raise NotImplementedError

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        return self.from_runs(runs((x for (x,) in positive), (x for (x,) in negative)))

    def realizable(self, points: Sequence[Terms], labels: Sequence[Condition], unknown: Unknown) -> Condition:
        return no(alternates([x for (x,) in points], labels, {True, not self.symmetric}))


class PositiveRays(line.PositiveRays, Ordered):
    vc_dimension = 1

    def from_runs(self, found: Sequence[Run]) -> Realized | None:
        if any(run.label > 0 for run in found[:-1]):
            return None
        return Realized(found[-1].start if found[-1].label > 0 else found[-1].end)

    def growth(self, m: int) -> int:
        return m + 1


class Thresholds(line.Thresholds, Ordered):
    vc_dimension = 2
    symmetric = True

    def from_runs(self, found: Sequence[Run]) -> Realized | None:
        witness = threshold_for(found)
        return Realized(witness) if witness else None

    def growth(self, m: int) -> int:
        return max(1, 2 * m)


class Intervals(line.Intervals, Ordered):
    vc_dimension = 2

    def from_runs(self, found: Sequence[Run]) -> Realized | None:
        inside = [run[1:] for run in found if run.label > 0]
        return Realized(inside[0] if inside else None) if len(inside) <= 1 else None

    def growth(self, m: int) -> int:
        return binomial_sum(m, 2)


class SignedIntervals(line.SignedIntervals, Ordered):
    vc_dimension = 3
    symmetric = True

    def from_runs(self, found: Sequence[Run]) -> Realized | None:
        return Realized(tuple(found[len(found) // 2])) if len(found) <= 3 else None

    def growth(self, m: int) -> int:
        return m * m - m + 2 if m else 1


class IntervalUnions(line.IntervalUnions, Ordered):
    @property
    def vc_dimension(self) -> int:
        return 2 * self.k

    def from_runs(self, found: Sequence[Run]) -> Realized | None:
        inside = [run[1:] for run in found if run.label > 0]
        return Realized(inside) if len(inside) <= self.k else None

    def growth(self, m: int) -> int:
        return binomial_sum(m, 2 * self.k)


class PolynomialThresholds(line.PolynomialThresholds, Ordered):
    symmetric = True

    @property
    def vc_dimension(self) -> int:
        return self.k + 1

    def from_runs(self, found: Sequence[Run]) -> Realized | None:
        if len(found) > self.k + 1:
            return None
        coefficients = [found[-1].label]
        for root in (run.start for run in found[1:]):
            pairs = zip([0, *coefficients], [*coefficients, 0])
            coefficients = [root.denominator * lower - root.numerator * same for lower, same in pairs]
        return Realized(tuple(coefficients))

    def hard_sets(self, stream: Stream) -> Iterator[HardSet]:
        for ranks in line_ranks(self.break_point, stream):
            scale = increasing(self.break_point, stream)
            yield HardSet([(scale[rank],) for rank in ranks], len(set(ranks)) < len(ranks))

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        """Code may raise the points to the power k, so only spacings that floats can bear at that power are used."""
        reach = min(scatter.REACH, max(2 * self.break_point, 2 ** (41 // max(1, self.k))))
        for (ranks,) in self.orders(stream):
            spacings = (scatter.spaced(len(ranks), stream, reach) for _ in range(30))
            scale = next(filter(self._far_enough_apart, spacings), None) or increasing(len(ranks), stream)
            yield [(scale[rank],) for rank in ranks]

    def _far_enough_apart(self, values: Sequence[int]) -> bool:
        """Compares the denominators of the divided difference with each other, and with the largest power."""
        products = [math.prod(x - other for other in values if other != x) for x in values]
        return scatter.clear_of_zero(products, max(map(abs, values)) ** (self.k + 1) // 20)

    def growth(self, m: int) -> int:
        return 2 * binomial_sum(m - 1, self.k) if m else 1


# An end of a range of q: its position, then 1 for an open lower end, -1 for an open upper end or 0 for a closed one.
End = tuple[Fraction, int]


class Sines(line.Sines, HypothesisClass):
    vc_dimension = math.inf

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        if (0,) in negative:
            return None
        marked = [(x, 1) for (x,) in positive if x] + [(x, -1) for (x,) in negative]
        marked.sort(key=lambda pair: pair[0] ** 2)
        period = Fraction(
            2 * math.lcm(*(x.denominator for x, _ in marked)), math.gcd(*(x.numerator for x, _ in marked)) or 1
        )
        return next(_frequencies(marked, (Fraction(0), 0), (period, 0)), None)


def _frequencies(marked: Sequence[tuple[Exact, int]], low: End, high: End) -> Iterator[Realized]:
    """Narrows the range of q to each half-wave in which the first point has its label."""
    if not marked:
        yield Realized((low[0] + high[0]) / 2)
        return
    x, label = marked[0]
    size, is_open = max(x, -x), int(label < 0)
    parity = int((label < 0) != (x < 0))
    first = math.floor(low[0] * size) - 1
    for wave in range(first + (first + parity) % 2, math.floor(high[0] * size) + 1, 2):
        start, end = max(low, (Fraction(wave, size), is_open)), min(high, (Fraction(wave + 1, size), -is_open))
        if start <= end:
            yield from _frequencies(marked[1:], start, end)
