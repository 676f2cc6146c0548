"""The point sets on which an upper bound is tried. They depend on the class alone, so equal code earns equal marks."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from math import factorial

from ..errors import AuthorError
from ..runtime.answers import Plain
from ..runtime.hypotheses import Exact, Labelling, Point
from ..theory.classes import HardSet, HypothesisClass
from ..theory.stream import Stream
from .course_class import ClassChoice, instance

# Every type is dealt in every order if that makes no more sets than this.
EVERY_ORDER_LIMIT = 600
# Else it is shuffled and placed afresh until there are this many, so that no guess survives.
LEAST_SETS = 120
LEAST_LARGE_SETS = 6
LARGE = 9


class Case:
    """One point set, with the verdicts on the labellings that students have given for it so far."""

    __slots__ = ("degenerate", "hypotheses", "impossible", "points", "written")

    def __init__(self, hypotheses: HypothesisClass, points: Sequence[Point], degenerate: bool) -> None:
        self.hypotheses, self.points, self.degenerate = hypotheses, points, degenerate
        self.written: Plain = [hypotheses.write_point(point) for point in points]
        self.impossible: dict[Labelling, bool] = {}

    def is_impossible(self, labels: Labelling) -> bool:
        if labels not in self.impossible:
            self.impossible[labels] = self.hypotheses.realize_exact(self.points, labels) is None
        return self.impossible[labels]


@lru_cache(maxsize=64)
def deck(choice: ClassChoice) -> list[Case]:
    """Sets in general position come first, then those with fewest repeats, then those with the smallest numbers."""
    hypotheses, stream = instance(choice), Stream("upper bound", choice.name, choice.params)
    size = hypotheses.break_point
    types = _hard_sets(choice, stream)
    dealt: dict[tuple[Point, ...], bool] = {}
    orders: Sequence[Sequence[int] | None] = [None]
    if len(types) * factorial(size) <= EVERY_ORDER_LIMIT:
        orders = list(permutations(range(size)))
    least = LEAST_SETS if size <= LARGE else LEAST_LARGE_SETS
    for turn, order in enumerate(list(orders) * -(-least // (len(orders) * len(types)))):
        for points, degenerate in _hard_sets(choice, stream) if turn else types:
            ordered = stream.shuffled(points) if order is None else [points[index] for index in order]
            dealt[tuple(ordered)] = degenerate
    ranked = sorted(dealt, key=lambda points: (dealt[points], -len(set(points)), _bulk(points)))
    return [Case(hypotheses, points, dealt[points]) for points in ranked]


def _bulk(points: Sequence[Point]) -> Exact:
    return sum([max(x, -x) for point in points for x in point])


def _hard_sets(choice: ClassChoice, stream: Stream) -> list[HardSet]:
    hypotheses = instance(choice)
    sets = list(hypotheses.hard_sets(stream))
    if choice.source is not None:
        sets = [HardSet([hypotheses.read_point(point) for point in points], flag) for points, flag in sets]
    if not sets or any(len(points) != hypotheses.break_point for points, _ in sets):
        raise AuthorError(f"{choice.path}: hard_sets must give sets of {hypotheses.break_point} points.")
    return sets
