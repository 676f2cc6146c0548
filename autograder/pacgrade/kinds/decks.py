"""The point sets on which an upper bound is tried: dealt from the class, frozen at release, added to by staff."""

import base64
import hashlib
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..course.frozen_sets import FrozenSets
from ..errors import AuthorError
from ..runtime import wire
from ..runtime.answers import Plain
from ..runtime.hypotheses import Labelling, Point
from ..theory.classes import HardSet, HypothesisClass
from ..theory.classes.dealing import deal
from ..theory.stream import Stream
from .course_class import ClassChoice, instance


class PointSet:
    """One point set, with the verdicts on the labellings that students have given for it so far."""

    __slots__ = ("degenerate", "hypotheses", "impossible", "points", "written")

    def __init__(self, hypotheses: HypothesisClass, points: Sequence[Point], degenerate: bool) -> None:
        self.hypotheses, self.points, self.degenerate = hypotheses, points, degenerate
        self.written: Plain = [hypotheses.write_point(point) for point in points]
        self.impossible: dict[Labelling, bool] = {}

    def is_impossible(self, labels: Labelling) -> bool:
        if labels not in self.impossible:
            self.impossible[labels] = not self.hypotheses.can_give(self.points, labels)
        return self.impossible[labels]


class Offer(NamedTuple):
    """A set that staff may add to a deck."""

    deck: str  # the class and its parameters, as `ClassChoice.key` names them
    points: Sequence[Point]
    degenerate: bool


class Deck(list[PointSet]):
    """Sets in general position come first. There is one object for each content, so it is known by its identity."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


def deck(choice: ClassChoice, frozen: FrozenSets) -> Deck:
    return _deck(choice, frozen.dealt.get(frozen_name(choice), ""), frozen.added.get(choice.key, ""))


@lru_cache(maxsize=256)
def frozen_name(choice: ClassChoice) -> str:
    """An edit to a course's own class may change its sets, so they are kept under its text too."""
    return choice.key + (f" {hashlib.sha256(choice.source.encode()).hexdigest()[:16]}" if choice.source else "")


@lru_cache(maxsize=64)
def _deck(choice: ClassChoice, frozen: str, added: str) -> Deck:
    hypotheses = instance(choice)
    sets = unpacked(frozen) if frozen else dealt(choice)
    sets = [*sets, *(each for each in unpacked(added) if len(each.points) == hypotheses.break_point)]
    return Deck(PointSet(hypotheses, *each) for each in sorted(sets, key=lambda each: each.degenerate))


def packed(sets: Sequence[HardSet]) -> str:
    rows = [[list(map(list, points)), degenerate] for points, degenerate in sets]
    return base64.b64encode(zlib.compress(wire.encode(rows))).decode()


def unpacked(text: str) -> list[HardSet]:
    rows = wire.decode(zlib.decompress(base64.b64decode(text))) if text else []
    return [HardSet(tuple(map(tuple, points)), degenerate) for points, degenerate in rows]


@lru_cache(maxsize=64)
def dealt(choice: ClassChoice) -> list[HardSet]:
    hypotheses, stream = instance(choice), Stream("upper bound", choice.name, choice.params)

    def types() -> list[HardSet]:
        sets = list(hypotheses.hard_sets(stream))
        if choice.source is not None:
            sets = [HardSet([hypotheses.read_point(point) for point in points], flag) for points, flag in sets]
        if not sets or any(len(points) != hypotheses.break_point for points, _ in sets):
            raise AuthorError(f"{choice.path}: hard_sets must give sets of {hypotheses.break_point} points.")
        return sets

    return deal(hypotheses, types, stream)
