"""Whether some value of a parameter, or one problem of a pool, lowered scores by more than chance would."""

import statistics
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..course.templates import show
from ..course.variant import Question
from .measures import holm, kruskal_wallis

REPORTED_BELOW = 0.01
SMALLEST_GROUP = 10
# Cochran's rule: a group must expect this many scores other than the usual one, or the test overstates its case.
EXPECTED_UNUSUAL = 5
BANDS = 4
OTHERS = "others"


class Group(NamedTuple):
    label: str
    students: int
    mean: float  # share of the points


class Effect(NamedTuple):
    where: str
    cause: str
    groups: Sequence[Group]
    chance: float

    @property
    def hardest(self) -> Group:
        return min(self.groups, key=lambda group: group.mean)

    @property
    def mean_of_the_rest(self) -> float:
        rest = [group for group in self.groups if group is not self.hardest]
        return sum(group.mean * group.students for group in rest) / sum(group.students for group in rest)


def _features(question: Question) -> Iterator[tuple[str, Any]]:
    for name, value in question.params.items():
        if isinstance(value, list):
            yield f"length of {name}", len(value)
            if len(text := show(value)) <= 40:
                yield name, text
        elif not isinstance(value, dict):
            yield name, value if isinstance(value, int | Fraction) and not isinstance(value, bool) else show(value)


def _groupings(values: Sequence[Any], scores: Sequence[float]) -> Iterator[dict[str, list[float]]]:
    """Scores by value, and by band of values if there are many; only groups that are large enough to test."""
    if not (unusual := 1 - max(Counter(scores).values()) / len(scores)):
        return
    smallest = max(SMALLEST_GROUP, EXPECTED_UNUSUAL / unusual)
    counts = Counter(values)
    numeric = not any(isinstance(value, str) for value in counts)
    distinct = sorted(counts, key=None if numeric else show)
    labellings = [{value: show(value) if counts[value] >= smallest else OTHERS for value in distinct}]
    bands = min(BANDS, int(len(values) / (1.25 * smallest)))
    if numeric and 1 < bands < len(distinct):
        ordered = sorted(values)
        cuts = [ordered[len(ordered) * step // bands - 1] for step in range(1, bands)]
        members = defaultdict(list)
        for value in distinct:
            members[bisect_left(cuts, value)].append(value)
        names = [(" to ".join(dict.fromkeys(map(show, (band[0], band[-1])))), band) for band in members.values()]
        labellings.append({value: name for name, band in names for value in band})
    for labels in labellings:
        groups: dict[str, list[float]] = {label: [] for label in sorted(labels.values(), key=OTHERS.__eq__)}
        for value, score in zip(values, scores):
            groups[labels[value]].append(score)
        large = {label: group for label, group in groups.items() if len(group) >= smallest}
        if len(large) > 1 and len({score for group in large.values() for score in group}) > 1:
            yield large


class EffectFinder:
    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], tuple[list[Any], list[float]]] = defaultdict(lambda: ([], []))

    def add(self, slot: str, question: Question, share: float) -> None:
        """One student's share of the points for one problem."""
        title = question.problem.title
        seen = {(slot, "the problem drawn"): f"{title} ({question.problem.id})"}
        seen |= {(f"{slot}, {title}", name): value for name, value in _features(question)}
        for key, value in seen.items():
            values, scores = self._seen[key]
            values.append(value)
            scores.append(round(share, 6))

    def effects(self) -> tuple[list[Effect], int]:
        """Those that stand out, and how many comparisons were made."""
        tested = [
            Effect(where, cause, _summary(groups), kruskal_wallis(list(groups.values())))
            for (where, cause), seen in self._seen.items()
            for groups in _groupings(*seen)
        ]
        adjusted = holm([effect.chance for effect in tested])
        clearest: dict[tuple[str, str], Effect] = {}
        for effect, chance in sorted(zip(tested, adjusted), key=lambda pair: pair[0].chance):
            if chance < REPORTED_BELOW:
                clearest.setdefault((effect.where, effect.cause), effect._replace(chance=chance))
        return list(clearest.values()), len(tested)


def _summary(groups: Mapping[str, Sequence[float]]) -> list[Group]:
    return [Group(label, len(scores), statistics.fmean(scores)) for label, scores in groups.items()]
