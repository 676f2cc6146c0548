"""Chooses the sets on which an upper bound is tried. They depend on the class alone: equal code earns equal marks."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, permutations
from math import factorial

from ...runtime.hypotheses import Exact, Point
from ..stream import Stream
from .base import LARGE, HardSet, HypothesisClass
from .scatter import ORDER_REACH, largest

# Every degenerate type is dealt in every order if that makes no more sets than this.
EVERY_ORDER_LIMIT = 600
# Else the types are shuffled and placed afresh until there are this many.
LEAST_SETS = 100
LEAST_LARGE_SETS = 12
# So many candidates are looked at for each set that is wanted in general position.
ATTEMPTS = 30


def deal(hypotheses: HypothesisClass, types: Callable[[], Sequence[HardSet]], stream: Stream) -> list[HardSet]:
    """`types` places each of the class's types afresh. Sets in general position come first, then those with fewest
    repeats, then those with the smallest numbers, so that the first failure is the plainest."""
    size, first = hypotheses.break_point, types()
    every_order = sum(degenerate for _, degenerate in first) * factorial(size) <= EVERY_ORDER_LIMIT
    least = LEAST_SETS if size <= LARGE else LEAST_LARGE_SETS
    dealt: dict[tuple[Point, ...], bool] = {}
    for turn in range(least):
        for points, degenerate in types() if turn else first:
            orders: Iterable[Sequence[Point]] = [stream.shuffled(points)]
            if every_order and degenerate and not turn:
                orders = permutations(points)
            dealt |= dict.fromkeys(map(tuple, orders), degenerate)
        if len(dealt) >= least:
            break
    wanted = len(dealt) + hypotheses.general_count
    for points in islice(hypotheses.general_sets(stream), ATTEMPTS * hypotheses.general_count):
        if len(dealt) == wanted:
            break
        if largest(points) <= ORDER_REACH and hypotheses.is_general(points) and hypotheses.suits_floats(points):
            dealt[tuple(points)] = False
    ranked = sorted(dealt, key=lambda points: (dealt[points], -len(set(points)), _bulk(points)))
    return [HardSet(points, dealt[points]) for points in ranked]


def _bulk(points: Sequence[Point]) -> Exact:
    return sum([max(x, -x) for point in points for x in point])
