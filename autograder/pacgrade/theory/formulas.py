"""Formulas compared by their values, and the steps of a derivation as operations on those values."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice, starmap
from typing import Any, NamedTuple

from ..runtime.grammar import Node, parse
from .expressions import Expression, ExpressionError
from .functions import ln
from .reals import Real, limited_effort, real, to_fraction
from .stream import Stream

POINTS = 16
TOLERANCE = Fraction(1, 10**30)
EFFORT_BITS = 1024
_ROUNDS = 200  # of POINTS draws each, to find points that meet a domain's conditions
_GRID = 10**9
_STEP = Fraction(1, 10**25)  # a central difference is then right to about 50 digits

Point = Mapping[str, Any]
Function = Callable[[Point], Real]
# What a function gives at each point of a domain: numbers to compare, or why there are none.
Profile = Sequence[tuple[Real, ...] | Exception]


class Variable(NamedTuple):
    name: str
    low: Fraction
    high: Fraction
    whole: bool

    def spread(self, stream: Stream) -> list[Any]:
        """A value from each equal slice of the range, and one at each end (just inside, for a real variable)."""
        slices = POINTS - 2
        shares = [Fraction(i * _GRID + stream.integer(1, _GRID - 1), slices * _GRID) for i in range(slices)]
        if self.whole:
            inner = [math.floor(self.low + share * (self.high - self.low + 1)) for share in shares]
            return stream.shuffled([int(self.low), *inner, int(self.high)])
        margin = Fraction(stream.integer(_GRID // 2, _GRID), 1000 * _GRID)
        return stream.shuffled(self.low + share * (self.high - self.low) for share in [margin, *shares, 1 - margin])


class Domain(NamedTuple):
    variables: tuple[Variable, ...]
    conditions: tuple[str, ...] = ()
    wrt: tuple[str, ...] = ()  # a constant is whatever does not depend on these; without any, on no variable

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)


@lru_cache(maxsize=256)
def pairs(domain: Domain) -> list[tuple[Point, Point]]:
    """Points, each with a partner that differs only in `wrt`. They are fixed, so equal answers get equal marks."""
    conditions = [Expression(text) for text in domain.conditions]

    def candidates() -> Iterator[tuple[Point, Point]]:
        for attempt in range(_ROUNDS):
            columns = {v.name: v.spread(Stream("formula", v.name, attempt)) for v in domain.variables}
            for i in range(POINTS):
                point = {name: values[i] for name, values in columns.items()}
                partner = point | {name: columns[name][i - 1] for name in domain.wrt or domain.names}
                if all(condition.evaluate(point) and condition.evaluate(partner) for condition in conditions):
                    yield point, partner

    found = list(islice(candidates(), POINTS))
    if len(found) < POINTS:
        raise ValueError(f"too few values of the variables satisfy {' and '.join(domain.conditions)}")
    return found


class Formula:
    """A typed formula. A reference can call it, as in `estimator(N1=3, N0=2)`, or put it in an f-string."""

    def __init__(self, text: str, domain: Domain) -> None:
        self.text, self.domain = text, domain
        self._expression = Expression(text, domain.names)
        self._profiles: dict[str | None, Profile] = {}

    def __str__(self) -> str:
        return self.text

    def __format__(self, specification: str) -> str:
        return f"({self.text})"

    def __call__(self, **values: Any) -> Fraction:
        with limited_effort(EFFORT_BITS):
            return to_fraction(self.at(values))

    def at(self, point: Point) -> Real:
        return real(self._expression.evaluate(point))

    def profile(self, up_to: str | None = None) -> Profile:
        if up_to not in self._profiles:
            self._profiles[up_to] = profile(self.at, self.domain, up_to)
        return self._profiles[up_to]

    def failures(self) -> list[Exception]:
        return [entry for entry in self.profile() if isinstance(entry, Exception)]

    def dependencies(self) -> set[str]:
        """The variables that change its value, so not the x of `0*x`."""

        def differs(point: Point, partner: Point) -> bool:
            try:
                return self.at(point) != self.at(partner)
            except (ValueError, ArithmeticError):
                return False

        with limited_effort(EFFORT_BITS):
            used = self._expression.names & set(self.domain.names)
            return {name for name in used if any(starmap(differs, pairs(self.domain._replace(wrt=(name,)))))}

    def size(self) -> int:
        """How many numbers and names it is written with."""

        def leaves(node: Node) -> int:
            return sum(map(leaves, node.children)) or 1

        return leaves(parse(self.text, self.domain.names))


# A class hands in few different texts, and a Formula remembers its values.
formula = lru_cache(maxsize=512)(Formula)


def profile(function: Function, domain: Domain, up_to: str | None = None) -> Profile:
    """Values from which an additive `constant` or a positive `factor` has been removed."""

    def entry(point: Point, partner: Point) -> tuple[Real, ...] | Exception:
        try:
            value = function(point)
            if up_to is None:
                return (value,)
            other = function(partner)
            if up_to == "constant":
                return (value - other,)
            scale = abs(value) + abs(other)
            return (value / scale, other / scale) if scale else (scale, scale)
        except (ValueError, ArithmeticError) as error:
            return error

    with limited_effort(EFFORT_BITS):
        return [entry(point, partner) for point, partner in pairs(domain)]


def agree(given: Profile, expected: Profile, tolerance: Fraction = TOLERANCE) -> bool:
    """Whether they match wherever `expected` has a value, which must be at half the points or more.

    A point where `given` divides by zero is passed over too: 1/(1 + b/a) is a/(a + b), though not at a = 0.
    """
    if given is expected:
        return 2 * sum(not isinstance(entry, Exception) for entry in given) >= POINTS
    compared = 0
    with limited_effort(EFFORT_BITS):
        for mine, theirs in zip(given, expected):
            if isinstance(theirs, Exception) or _divides_by_zero(mine):
                continue
            if isinstance(mine, Exception) or not all(_close(a, b, tolerance) for a, b in zip(mine, theirs)):
                return False
            compared += 1
    return 2 * compared >= POINTS


def _divides_by_zero(entry: object) -> bool:
    return isinstance(entry, ExpressionError) and isinstance(entry.__cause__, ZeroDivisionError)


def _close(given: Real, expected: Real, tolerance: Fraction) -> bool:
    try:
        # Strictly less, so that a tie between numbers too small to resolve earns nothing.
        return abs(given - expected) < abs(expected) * tolerance if expected else not given
    except OverflowError:
        return False


def logarithm(factors: Sequence[Formula], sign: int) -> Function:
    return lambda point: sign * ln(math.prod((factor.at(point) for factor in factors), start=Real(1)))


def derivative(of: Formula, name: str) -> Function:
    def slope(point: Point) -> Real:
        above, below = (of.at({**point, name: point[name] + step}) for step in (_STEP, -_STEP))
        return (above - below) / (2 * _STEP)

    return slope


def is_root(candidate: Formula, of: Formula, name: str) -> bool:
    """Whether putting `candidate` for `name` makes `of` exactly zero wherever it has a value."""
    residuals = profile(lambda point: Real(of.at({**point, name: candidate.at(point)}).sign()), of.domain)
    signs = [entry[0] for entry in residuals if not isinstance(entry, Exception)]
    return 2 * len(signs) >= POINTS and not any(signs)
