"""The interface of a hypothesis class."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import comb
from typing import Any, NamedTuple

from ...runtime.hypotheses import Hypotheses, Invalid, Labelling, Point, Witness, dot
from ..stream import Stream
from . import scatter
from .conditions import Condition, Term, Terms, Unknown, all_of, axis_gaps, no, volumes

# Sets of more points than this are costly, and so are dealt in smaller numbers.
LARGE = 9


class Realized(NamedTuple):
    """A hypothesis that gives a labelling. The wrapper is there because None is the witness for the empty set."""

    witness: Witness


class HardSet(NamedTuple):
    """Points that an upper bound must face. Degenerate ones have ties, repeats or collinear points."""

    points: Sequence[Point]
    degenerate: bool = False


class HypothesisClass(Hypotheses):
    """Adds to a class's labelling half what students must work out for themselves."""

    symmetric = False  # flipping every label keeps a labelling realizable

    @property
    def vc_dimension(self) -> int | float:
        """math.inf if there is no largest shattered set."""
        raise NotImplementedError

    def find(self, positive: Sequence[Point], negative: Sequence[Point]) -> Realized | None:
        """A hypothesis that is +1 on `positive` and -1 on `negative`, which share no point, if there is one."""
        raise NotImplementedError

    def hard_sets(self, stream: Stream) -> Iterable[HardSet]:
        """Sets of one point more than the VC dimension: each type up to reordering, placed in small integers."""
        raise NotImplementedError

    def general_sets(self, stream: Stream) -> Iterator[Sequence[Point]]:
        """Candidates for the sets in general position, in the order in which their points are given; maybe endless."""
        types = [[self._point(point) for point in points] for points, _ in self.hard_sets(stream)]
        while self.continuous:
            count, d = self.break_point, self.coordinates
            spread = scatter.off_centre(scatter.stretched(scatter.cloud(count, d, stream), stream), stream)
            for points in (spread, scatter.nudged(stream.shuffled(stream.choice(types)), stream)):
                with suppress(Invalid):
                    yield [self.read_point(point) for point in points]

    @property
    def general_count(self) -> int:
        """How many of those are dealt."""
        return 400 if self.break_point <= LARGE else 40

    def ties(self, points: Sequence[Terms]) -> Iterable[Term]:
        """Quantities of which none is zero in general position. Knowing nothing of the class, it lists many."""
        yield from axis_gaps([(*point, dot(point, point)) for point in points])
        yield from (x for point in points for x in point)
        if self.coordinates == 2:
            yield from axis_gaps([(x + y, x - y) for x, y in points])
            yield from volumes(points)

    def is_general(self, points: Sequence[Point]) -> bool:
        return all(self.ties(points))

    def suits_floats(self, points: Sequence[Point]) -> bool:
        """Whether honest float code is safe on this set."""
        return scatter.largest(points) <= 10**6

    def inside(self, unknown: Unknown, point: Terms) -> Condition:
        """`contains` for the solver, with `unknown(name)` for each parameter of the hypothesis."""
        raise NotImplementedError

    def realizable(self, points: Sequence[Terms], labels: Sequence[Condition], unknown: Unknown) -> Condition:
        """Holds, for some values of the unknowns, if a hypothesis gives these `break_point` points their labels, where
        true is +1. Classes that can say so without unknowns do, which spares the solver most of its work."""
        return all_of(no(label ^ self.inside(unknown, point)) for point, label in zip(points, labels))

    def growth(self, m: int) -> int | None:
        """The most labellings of m points, or None where no formula is known."""
        return 2**m if m <= self.vc_dimension else None

    def example_points(self, count: int, stream: Stream) -> list[Point]:
        """Points of the domain for a public check, chosen with no regard to the VC dimension."""
        axes = [stream.shuffled(range(-20, 21))[:count] for _ in range(self.coordinates)]
        return list(zip(*axes))

    def _point(self, given: Any) -> Point:
        """Exact coordinates may be of any size here, unlike those in a student's answer."""
        values = given if isinstance(given, list | tuple) else [given]
        if self.continuous and len(values) == self.coordinates and all(type(x) in (int, Fraction) for x in values):
            return tuple(values)
        return self.read_point(given)

    def realize(self, points: Iterable[Any], labels: Sequence[int]) -> Realized | None:
        exact = [self._point(point) for point in points]
        if len(labels) != len(exact) or any(label not in (1, -1) for label in labels):
            raise ValueError(f"labels must be +1 or -1, one for each of the {len(exact)} points")
        return self.realize_exact(exact, labels)

    def realize_exact(self, points: Sequence[Point], labels: Sequence[int]) -> Realized | None:
        """`realize` for points and labels that have been checked."""
        positive = [point for point, label in zip(points, labels) if label > 0]
        negative = [point for point, label in zip(points, labels) if label < 0]
        return self.find(positive, negative) if set(positive).isdisjoint(negative) else None

    def can_give(self, points: Sequence[Point], labels: Sequence[int]) -> bool:
        """`realize_exact` without the witness, which a class may be able to decide sooner."""
        return self.realize_exact(points, labels) is not None

    def labellings(self, points: Iterable[Any]) -> set[Labelling]:
        """Grown a point at a time: a witness serves for one label of the next point, so only the other is searched."""
        exact = [self._point(point) for point in points]
        if not exact:
            return {()}
        starts: list[Labelling] = [(1,)] if self.symmetric else [(1,), (-1,)]
        known = {labels: found for labels in starts if (found := self.realize_exact(exact[:1], labels))}
        for count, point in enumerate(exact[1:], start=2):
            grown = {}
            for labels, found in known.items():
                given = 1 if self.contains(found.witness, point) else -1
                grown[(*labels, given)] = found
                if other := self.realize_exact(exact[:count], (*labels, -given)):
                    grown[(*labels, -given)] = other
            known = grown
        flipped = {tuple(-label for label in labels) for labels in known} if self.symmetric else set()
        return flipped.union(known)

    def shatters(self, points: Sequence[Any]) -> bool:
        return len(self.labellings(points)) == 2 ** len(points)

    @property
    def break_point(self) -> int:
        """The size of the sets that an upper bound is about."""
        return int(self.vc_dimension) + 1


def binomial_sum(m: int, most: int) -> int:
    return sum(comb(m, size) for size in range(most + 1))
