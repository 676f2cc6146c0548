"""Closes in on a formula's steps and kinks along one line through its domain.

A place on a line is the log-odds of the way along it, so a search sees the very ends as well as it sees the middle.
"""

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from ...runtime.algebra.compiler import NO_VALUE, Compiler
from ...runtime.algebra.matrices import Matrix
from ...runtime.algebra.trees import free_names
from ...runtime.grammar import Node
from ..reals import Ball, enclosed, flint
from .domain import Domain, Variable
from .evaluation import balls

SEARCH_BITS = 512
# Off centre, so that a peak in the middle is higher at one sample than at its neighbour.
_PLACES = sorted(0.037 + side * place for place in (0.3, 0.9, 1.7, 3, 5, 8, 13, 21, 34, 70, 140) for side in (-1, 1))
_ROOT_WIDTH = 2.0**-400  # so narrow that exact arithmetic takes the value there for a tie
_BESIDE_A_STEP = 1e-45
_BESIDE_A_KINK = (0.5, 1e-6)
_LARGEST_STEP = 10**15  # beyond it, a step is lost in the precision of the comparison
_MAX_TURNS, _MAX_CROSSINGS = 3, 8

Values = dict[str, Any]


class Switch(NamedTuple):
    """The formula steps where this is a whole number, or else may have a kink where it is zero."""

    node: Node
    is_step: bool


class Sample(NamedTuple):
    place: Ball
    value: Ball


class Line:
    """Moves each variable of `way` across its range, up (1) or down (-1). A vector's entries move together."""

    def __init__(
        self,
        switch: Switch,
        domain: Domain,
        start: Mapping[str, Any],
        way: Sequence[tuple[Variable, int]],
        steps: list[int],
    ) -> None:
        """`steps` holds the work that remains for all of a formula's lines."""
        arithmetic, self._ball = balls(), flint().arb
        self._is_step, self._start, self._steps = switch.is_step, start, steps
        self._function = Compiler(arithmetic, domain.dimensions).compile(switch.node)
        self._cost = sum(1 for _ in switch.node.walk()) * (20 if domain.sizes else 1)
        self._way = [(v, side, arithmetic.number(v.low), arithmetic.number(v.high - v.low)) for v, side in way]
        self._is_whole = all(variable.whole for variable, _ in way)
        indices = dict.fromkeys(free_names(switch.node) - {*domain.names, "e", "pi"}, 1)  # of the sums around it
        self._scope = arithmetic.scope({**start, **indices}) | {"#": steps}

    def breaks(self) -> Iterator[list[Values]]:
        """For each break, the values that are worth trying at it and beside it."""
        samples = [sample for place in _PLACES if (sample := self._sample(self._ball(place)))]
        triples = (each for each in zip(samples, samples[1:], samples[2:]) if self._turns(*each))
        turns = [self._turn(*triple) for triple, _ in zip(triples, range(_MAX_TURNS))]
        samples = sorted([*samples, *turns], key=lambda sample: float(sample.place))
        decided = [(sample, piece) for sample in samples if (piece := self._piece(sample.value)) is not None]
        crossings = [(a, b) for a, b in pairwise(decided) if a[1] != b[1]]
        if self._is_step and not self._is_whole and len(crossings) > 3:
            crossings = [crossings[len(crossings) // 2], crossings[0], crossings[-1]]
        elif len(crossings) > _MAX_CROSSINGS:
            crossings = [crossings[i * (len(crossings) - 1) // (_MAX_CROSSINGS - 1)] for i in range(_MAX_CROSSINGS)]
        for index, crossing in enumerate(crossings):
            # Of many steps between two samples, the one nearest to the line's end.
            (outer, piece), (inner, other) = crossing if crossing[0][0].place < 0 else crossing[::-1]
            found = self._crossing(outer, inner, piece + (other > piece))
            yield found + (self._landings(found[0]) if self._is_step and self._is_whole and not index else [])
        for turn in turns:
            values = self._values(turn.place)
            yield [{name: _rounded(value) for name, value in values.items()}, *self._beside(turn.place)]
        if any(variable.dimensions for variable, *_ in self._way):
            yield [self._values(self._ball(0.3))]  # equal entries are a corner too: their variance is zero

    def _coordinates(self, place: Ball) -> Iterator[tuple[Variable, Ball]]:
        for variable, side, low, width in self._way:
            value = low + width / (1 + (-side * place).exp())
            yield variable, (value.mid() + 0.5).floor() if variable.whole else value

    def _sample(self, place: Ball) -> Sample | None:
        value = self._value_at(self._coordinates(place))
        return None if value is None else Sample(place, value)

    def _value_at(self, coordinates: Iterator[tuple[Variable, Ball]]) -> Ball | None:
        self._steps[0] -= self._cost
        if self._steps[0] < 0:
            return None
        for variable, value in coordinates:
            name = variable.name
            self._scope[name] = Matrix([[value]] * len(self._start[name])) if variable.dimensions else value
            self._scope.pop(f"#{name}", None)
        with contextlib.suppress(*NO_VALUE):
            if type(found := self._function(self._scope)) is not Matrix and found.is_finite():
                return found
        return None

    def _piece(self, value: Ball) -> int | None:
        """Piece k ends where the value reaches k + 1."""
        if not self._is_step:
            return 0 if value >= 0 else -1 if value < 0 else None
        whole = value.floor().unique_fmpz() if abs(value) < _LARGEST_STEP else None
        return None if whole is None else int(whole)

    def _turns(self, *samples: Sample) -> bool:
        """Whether the value may cross and come back between these samples."""
        a, b, c = (sample.value for sample in samples)
        dips, peaks = a > b and c > b, a < b and c < b
        return bool((dips and (self._is_step or not b < 0)) or (peaks and (self._is_step or not b > 0)))

    def _turn(self, a: Sample, best: Sample, c: Sample) -> Sample:
        """By golden section."""
        side, ends = 1 if a.value > best.value else -1, [a.place, c.place]
        for _ in range(40):
            far = int(ends[1] - best.place > best.place - ends[0])
            if not (probe := self._sample((best.place + (ends[far] - best.place) * 0.382).mid())):
                break
            if side * probe.value < side * best.value:
                ends[1 - far], best = best.place, probe
            else:
                ends[far] = probe.place
        return best

    def _crossing(self, a: Sample, b: Sample, level: int) -> list[Values]:
        """Around the place between two samples where the value passes `level`."""
        while not self._is_narrow(a.place, b.place) and (middle := self._sample(((a.place + b.place) / 2).mid())):
            a, b = (middle, b) if (middle.value < level) == (a.value < level) else (a, middle)
        if self._is_whole:
            ends = [self._values(a.place), self._values(b.place)]
            return ends + self._beyond(*ends) + self._beyond(*ends[::-1])
        if (root := self._root(a, b, level)) is None:  # a jump or a pole
            return [self._values(a.place), self._values(b.place), *self._beside(a.place)]
        return [self._values(root, _ROOT_WIDTH)] * self._is_step + self._beside(root)

    def _is_narrow(self, a: Ball, b: Ball) -> bool:
        if not self._is_whole:
            return bool(abs(a - b) < 1e-3)
        gaps = (abs(x - y) for (_, x), (_, y) in zip(self._coordinates(a), self._coordinates(b)))
        return bool(abs(a - b) < 1e-30) or not any(gap > 1 for gap in gaps)

    def _root(self, a: Sample, b: Sample, level: int) -> Ball | None:
        """By secants. It is returned only if the value is shown to pass `level` within `_ROOT_WIDTH` of it."""
        for _ in range(14):
            move = ((b.value - level) * (b.place - a.place) / (b.value - a.value)).mid()
            if abs(move) < _ROOT_WIDTH / 1024:
                below, above = (self._sample(b.place + side * _ROOT_WIDTH) for side in (-1, 1))
                return b.place if below and above and (below.value - level) * (above.value - level) < 0 else None
            if not (abs(move) < 1e-2 and (nearer := self._sample((b.place - move).mid()))):
                break
            a, b = b, nearer
        return None

    def _beside(self, place: Ball) -> list[Values]:
        distances = (_BESIDE_A_STEP,) if self._is_step else _BESIDE_A_KINK
        return [self._values(place + side * distance) for distance in distances for side in (1, -1)]

    def _beyond(self, first: Values, second: Values) -> list[Values]:
        """The next whole number on from two neighbours."""
        variable = self._way[0][0]
        if len(self._way) > 1 or variable.dimensions:
            return []
        value = 2 * second[variable.name] - first[variable.name]
        return [{variable.name: value}] if variable.low <= value <= variable.high else []

    def _landings(self, near: Values) -> list[Values]:
        """Whole numbers n at which a value such as 0.37 n is whole too, or as near to it as it comes."""
        variable = self._way[0][0]
        if len(self._way) > 1 or variable.dimensions:
            return []
        origin, low = near[variable.name], int(variable.low)
        here, there = (self._value_at(iter([(variable, self._ball(origin + i))])) for i in (0, 1))
        if here is None or there is None or not abs(there) < _LARGEST_STEP or not (slope := _rational(there - here)):
            return []
        period, offset = slope.denominator, round(_middle(here) * slope.denominator)
        moves = ((rest - offset) * pow(slope.numerator, -1, period) for rest in (0, 1, -1))
        found = (low + (origin + move - low) % period for move in moves)
        return [{variable.name: value} for value in found if value <= variable.high]

    def _values(self, place: Ball, width: float = 0) -> Values:
        """With a width, the one exact number within it, which need not be rational."""
        values = {}
        for variable, ball in self._coordinates(place + self._ball(0, width)):
            value: Any = int(_middle(ball)) if variable.whole else _middle(ball)
            if width and not variable.whole:
                value = enclosed(ball) if (fraction := _rational(ball)) is None else fraction
            values[variable.name] = [value] * len(self._start[variable.name]) if variable.dimensions else value
        return values


def _middle(ball: Ball) -> Fraction:
    mantissa, exponent = map(int, ball.mid().man_exp())
    return mantissa * Fraction(2) ** exponent if exponent > -4 * SEARCH_BITS else Fraction(0)


def _rational(ball: Ball) -> Fraction | None:
    guess = _middle(ball).limit_denominator(10**30)
    return guess if ball.overlaps(balls().number(guess)) else None


def _rounded(value: Any) -> Any:
    """A peak such as that of 4 p (1 - p) is found only roughly, and is usually at a round number."""
    if type(value) is not Fraction:
        return value
    guess = value.limit_denominator(1000)
    return guess if math.isclose(guess, value, rel_tol=1e-7, abs_tol=1e-7) else value
