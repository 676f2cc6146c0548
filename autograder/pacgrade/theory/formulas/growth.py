"""Compares orders of growth, by following the ratio of two formulas as their variables go to their limits.

Balls reach numbers such as 2^(2^400), at which even ln ln m outgrows any constant that a person would write.
"""

import itertools
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ...runtime.algebra.compiler import NO_VALUE, Scope
from ...runtime.algebra.matrices import Scalar
from ..expressions import Expression
from ..reals import flint, precision
from .domain import Domain, pairs
from .evaluation import balls
from .formula import Formula, Function, comparing

BITS = 1024
MAX_DRIFT = 1.3  # of the ratio between a near and a far point
# Pairs of powers of 2, furthest first. Nearer ones serve where digits cancel, as in ln(1 - eps), or for 2^m.
_RUNGS = dict.fromkeys([(2**60, 2**400), (80, 480), (24, 144)], MAX_DRIFT)
_HELD = 4  # the power for a variable that waits while others move
_FASTER = (3, 50)
# A variable under a logarithm matters only when it is exponential in the others, which must then stay lower. The second
# rung serves for powers such as delta^n. Constants rival logarithms there, so it allows more drift.
_POWER_DRIFT = 1000  # more than logarithms give on these rungs, and less than a power does
_LOW_RUNGS = {(2**12, 2**14): MAX_DRIFT, (20, 56): _POWER_DRIFT}
_LOPSIDED = 100  # if the ratio's limits differ so much between paths, constants rival logarithms on the first rung too
_LOGARITHM_DEGREE = 12.5  # of its logarithm in the others; no term ties with a half
_HEAD_STARTS = (2, 10)  # powers of 2 by which a variable may lead, to meet a condition such as 2k <= d

Speeds = tuple[int, ...]  # of each variable that has a limit


class Drift(NamedTuple):
    names: tuple[str, ...]  # the variables that move
    direction: int  # 1 if the formula grows too fast, -1 if too slowly, 0 if it is negative or has no value


class _Rung(NamedTuple):
    points: list[Scope]  # a near and a far one
    max_drift: float
    is_low: bool


def _paths(count: int) -> list[Speeds]:
    """Each set of the variables going together, then all going with each in turn the fastest."""
    sets = sorted((speeds for speeds in itertools.product((1, 0), repeat=count) if any(speeds)), key=sum)
    leads = itertools.product(range(count if count > 1 else 0), _FASTER)
    return sets + [tuple(speed if i == j else 1 for j in range(count)) for i, speed in leads]


def _leads(count: int) -> Iterator[Speeds]:
    """Head starts for the variables, least first. They can set three in order, as in k < d < m."""
    yield (0,) * count
    ranks = sorted((ranks for ranks in itertools.product(range(3), repeat=count) if 0 < sum(ranks) <= 3), key=sum)
    yield from (tuple(step * rank for rank in each) for step in _HEAD_STARTS for each in ranks)


def _moved(
    domain: Domain, speeds: Speeds, leads: Speeds, power: int, two: Scalar, exponential: str = ""
) -> Iterator[tuple[str, Scalar]]:
    ranges = {variable.name: variable for variable in domain.variables}
    for (name, limit), speed, lead in zip(domain.limits, speeds, leads):
        variable, size = ranges[name], 3 * two ** ((speed * power or _HELD) + lead)
        if name == exponential:
            size = flint().arb((3, 2 ** int(_LOGARITHM_DEGREE * power)))
        if limit == math.inf:
            yield name, size + max(math.ceil(variable.low), 0)
        else:
            exact = Fraction(limit)
            reach = min(variable.high - variable.low, Fraction(1)) * (1 if exact < variable.high else -1)
            yield name, _like(two, exact) + _like(two, reach) / size


def _like(two: Scalar, value: Fraction) -> Scalar:
    """The value as the kind of number that `two` is."""
    return two * value.numerator / (2 * value.denominator)


def _allows(domain: Domain, start: Mapping[str, object], speeds: Speeds, leads: Speeds) -> bool:
    """Tries the further point first, since a head start can hide for a while that a path leaves the domain."""
    points = ({**start, **dict(_moved(domain, speeds, leads, power, Fraction(2)))} for power in (48, 24))
    try:
        return all(map(domain.allows, points))
    except NO_VALUE:
        return False


@lru_cache(maxsize=64)
def _routes(domain: Domain) -> list[tuple[Speeds, list[_Rung]]]:
    """Each path that the domain's conditions allow, with its rungs. The low ones come last."""
    # The variables without a limit are constants, but an order such as m^d depends on them.
    starts = pairs(domain)[: 1 if len(domain.limits) == len(domain.variables) else 3]
    # A condition cannot be evaluated that far out, so a variable that has one is never exponential.
    bound = {name for text in domain.conditions for name in Expression(text).names}
    routes = []
    for (start, _), speeds in itertools.product(starts, _paths(len(domain.limits))):
        if leads := next((each for each in _leads(len(speeds)) if _allows(domain, start.values, speeds, each)), None):
            fixed = balls().scope(
                {name: value for name, value in start.values.items() if name not in dict(domain.limits)}
            )
            two = flint().arb(2)
            moving = [name for (name, _), speed in zip(domain.limits, speeds) if speed]
            for name in ["", *(name for name in moving if name not in bound and max(speeds) == 1 < len(moving))]:
                rungs = []
                for powers, most in (_LOW_RUNGS if name else _RUNGS).items():
                    points = [fixed | dict(_moved(domain, speeds, leads, power, two, name)) for power in powers]
                    rungs.append(_Rung(points, most, bool(name)))
                routes.append((speeds, rungs))
    return sorted(routes, key=lambda route: route[1][0].is_low)


def _values(function: Function, rung: _Rung) -> list[Scalar] | None:
    try:
        values = [function(scope, balls()) for scope in rung.points]
    except NO_VALUE:
        return None
    return (
        values if all(value.is_finite() and value.rel_accuracy_bits() > 8 and value != 0 for value in values) else None
    )


@lru_cache(maxsize=512)
def drift(given: Formula, key: Formula) -> Drift | None:
    """How `given` fails to be of the order of `key`, if it does."""
    return _drift(given.at, key)


def _drift(given: Function, key: Formula) -> Drift | None:
    names = [name for name, _ in key.domain.limits]
    followed: set[str] = set()
    limits: list[Scalar] = []  # of the ratio, on the other paths
    with comparing(), precision(BITS):
        for speeds, rungs in _routes(key.domain):
            moving = tuple(name for name, speed in zip(names, speeds) if speed)
            for rung in rungs:
                if (theirs := _values(key.at, rung)) and (mine := _values(given, rung)):
                    break
            else:
                continue
            near, far = (a / b for a, b in zip(mine, theirs))
            if not rung.is_low:
                limits.append(abs(far).mid())
            is_lopsided = rung.is_low and limits and max(limits) > _LOPSIDED * min(limits)
            most = _POWER_DRIFT if is_lopsided else rung.max_drift
            if not 1 / most < abs(far / near) < most:
                return Drift(moving, 1 if abs(far) > abs(near) else -1)
            # While a variable waits, a lower term may still outweigh it.
            if far < 0 and len(moving) == len(names):
                return Drift(moving, 0)
            followed.update(moving)
    return None if followed == set(names) else Drift(tuple(name for name in names if name not in followed), 0)


@lru_cache(maxsize=64)
def is_ignored(key: Formula, name: str) -> bool:
    """Whether the key keeps its order when a variable without a limit is fixed, as d/eps does and m^d does not."""
    with comparing():
        value = pairs(key.domain)[-1][0].scope(balls())[name]
    return not _drift(lambda scope, arithmetic: key.at(scope | {name: value}, arithmetic), key)
