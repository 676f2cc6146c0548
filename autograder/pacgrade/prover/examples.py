"""Turns the solver's points, which may be irrational and close to a tie, into a set that is fair to deal."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from ..runtime.hypotheses import Exact, Point
from ..theory.classes import HypothesisClass
from ..theory.classes.scatter import largest
from ..theory.stream import Stream

Fails = Callable[[Sequence[Point]], bool]
STEPS = 500


def in_integers(coordinates: Sequence[Exact], d: int, fails: Fails) -> list[Point] | None:
    """The points enlarged and rounded, if at some scale they still fail."""
    for scale in (*(10**power for power in range(7)), math.lcm(*(x.denominator for x in coordinates))):
        rounded = [round(scale * x) for x in coordinates]
        points: list[Point] = [tuple(rounded[start : start + d]) for start in range(0, len(rounded), d)]
        if fails(points):
            return points
    return None


def plainest(points: list[Point], hypotheses: HypothesisClass, fails: Fails) -> list[Point]:
    """Walks at random among failing sets: towards general position, then safety for floats, then small numbers."""

    def flaws(points: Sequence[Point]) -> tuple[int, bool, Exact]:
        safe = hypotheses.suits_floats(points)
        # An unsafe set may need room to spread out, so only its magnitude counts.
        size = largest(points) if safe else max(11, int(largest(points)).bit_length())
        return list(hypotheses.ties(points)).count(0), not safe, size

    stream, least = Stream("plainest"), flaws(points)
    for _ in range(STEPS):
        reach = max(2, int(largest(points)) // stream.choice((1, 10, 1000)))
        chosen = stream.integer(0, len(points) - 1)
        moved = [list(point) for point in points]
        if stream.integer(0, 9):
            for axis in stream.shuffled(range(len(moved[chosen])))[: stream.integer(1, 2)]:
                moved[chosen][axis] += stream.integer(-reach, reach)
        else:
            scale = stream.choice((Fraction(1, 2), Fraction(3)))
            moved = [[round(scale * x) + stream.integer(-1, 1) for x in point] for point in points]
        trial: list[Point] = list(map(tuple, moved))
        if largest(trial) <= max(largest(points), 10**7) and fails(trial) and (found := flaws(trial)) <= least:
            points, least = trial, found
    return points
