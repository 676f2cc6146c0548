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
from ..reals import flint, precision
from .domain import Domain, pairs
from .evaluation import balls
from .formula import Formula, Function, comparing

BITS = 1024
MAX_DRIFT = 1.3  # of the ratio between a near and a far point
# Pairs of powers of 2, furthest first. Nearer ones serve where digits cancel, as in ln(1 - eps), or for 2^m.
_RUNGS = ((2**60, 2**400), (80, 480), (24, 144))
_HELD = 4  # the power for a variable that waits while others move
_FASTER = (3, 50)
_HEAD_STARTS = (2, 10)  # powers of 2 by which a variable may lead, to meet a condition such as 2k <= d

Speeds = tuple[int, ...]  # of each variable that has a limit


class Drift(NamedTuple):
    names: tuple[str, ...]  # the variables that move
    direction: int  # 1 if the formula grows too fast, -1 if too slowly, 0 if it is negative or has no value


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


def _moved(domain: Domain, speeds: Speeds, leads: Speeds, power: int, two: Scalar) -> Iterator[tuple[str, Scalar]]:
    ranges = {variable.name: variable for variable in domain.variables}
    for (name, limit), speed, lead in zip(domain.limits, speeds, leads):
        variable, size = ranges[name], 3 * two ** ((speed * power or _HELD) + lead)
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
def _routes(domain: Domain) -> list[tuple[Speeds, list[list[Scope]]]]:
    """Each path that the domain's conditions allow, with a near and a far point on each rung."""
    # The variables without a limit are constants, but an order such as m^d depends on them.
    starts = pairs(domain)[: 1 if len(domain.limits) == len(domain.variables) else 3]
    routes = []
    for (start, _), speeds in itertools.product(starts, _paths(len(domain.limits))):
        if leads := next((each for each in _leads(len(speeds)) if _allows(domain, start.values, speeds, each)), None):
            fixed = balls().scope(
                {name: value for name, value in start.values.items() if name not in dict(domain.limits)}
            )
            two = flint().arb(2)
            rungs = [[fixed | dict(_moved(domain, speeds, leads, power, two)) for power in rung] for rung in _RUNGS]
            routes.append((speeds, rungs))
    return routes


def _values(function: Function, rung: list[Scope]) -> list[Scalar] | None:
    try:
        values = [function(scope, balls()) for scope in rung]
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
    with comparing(), precision(BITS):
        for speeds, rungs in _routes(key.domain):
            moving = tuple(name for name, speed in zip(names, speeds) if speed)
            both = ((theirs, _values(given, rung)) for rung in rungs if (theirs := _values(key.at, rung)))
            theirs, mine = next((pair for pair in both if pair[1]), (None, None))
            if not (mine and theirs):
                continue
            near, far = (a / b for a, b in zip(mine, theirs))
            if not 1 / MAX_DRIFT < abs(far / near) < MAX_DRIFT:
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
