"""The values at which formulas are compared. They are fixed, so equal answers get equal marks."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from ...runtime.algebra.compiler import NO_VALUE, Arithmetic, Scope
from ..expressions import Expression
from ..stream import Stream

POINTS = 16
SMALL_RANGE = 128  # whole numbers, each of which is tried
SMALL_GRID = 256  # combinations of whole numbers, each of which is tried
LENGTHS = 8  # of a vector, how many are tried, from the shortest up
SIZES = 4  # the same for a matrix's rows or columns
MAX_LENGTH, MAX_SIZE = 40, 12
_ROUNDS = 200  # of POINTS draws each, to find points that meet a domain's conditions
_GRID = 10**9

Dimensions = tuple[int | str, ...]


class Variable(NamedTuple):
    name: str
    low: Fraction
    high: Fraction
    whole: bool
    dimensions: Dimensions = ()  # of a vector or matrix, whose entries have the range
    positive_definite: bool = False

    def spread(self, stream: Stream) -> list[Any]:
        """A value from each equal slice of the range, and one at each end (just inside, for a real variable)."""
        slices = POINTS - 2
        shares = [Fraction(i * _GRID + stream.integer(1, _GRID - 1), slices * _GRID) for i in range(slices)]
        if self.whole:
            inner = [math.floor(self.low + share * (self.high - self.low + 1)) for share in shares]
            return stream.shuffled([int(self.low), *inner, int(self.high)])
        margin = Fraction(stream.integer(_GRID // 2, _GRID), 1000 * _GRID)
        return stream.shuffled(self.low + share * (self.high - self.low) for share in [margin, *shares, 1 - margin])

    def array(self, stream: Stream, values: Mapping[str, Any]) -> list[Any]:
        def drawn(sizes: list[int]) -> Any:
            if sizes:
                return [drawn(sizes[1:]) for _ in range(sizes[0])]
            if self.whole:
                return stream.integer(int(self.low), int(self.high))
            return self.low + (self.high - self.low) * Fraction(stream.integer(1, _GRID - 1), _GRID)

        rows = drawn([values[size] if isinstance(size, str) else size for size in self.dimensions])
        if self.positive_definite:
            return [[sum(a * b for a, b in zip(u, v)) + (u is v) for v in rows] for u in rows]
        return rows

    def ends(self) -> tuple[Any, Any]:
        margin = (self.high - self.low) / 10**6
        return (int(self.low), int(self.high)) if self.whole else (self.low + margin, self.high - margin)


class Domain(NamedTuple):
    variables: tuple[Variable, ...]
    conditions: tuple[str, ...] = ()
    wrt: tuple[str, ...] = ()  # a constant is whatever does not depend on these; without any, on no variable
    up_to: str | None = None  # constant, factor or order
    limits: tuple[tuple[str, Fraction | float], ...] = ()  # where the variables go, for an order of growth
    thorough: bool = True  # if not, only the POINTS points are tried, and only division by zero is passed over

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def dimensions(self) -> dict[str, Dimensions]:
        return {variable.name: variable.dimensions for variable in self.variables}

    @property
    def sizes(self) -> set[str]:
        """The variables that are the length of others."""
        return {size for variable in self.variables for size in variable.dimensions if isinstance(size, str)}

    @property
    def free_numbers(self) -> list[Variable]:
        """The variables that can change while all the others stay as they are."""
        return [variable for variable in self.variables if not variable.dimensions and variable.name not in self.sizes]

    def tried(self, variable: Variable) -> Variable:
        """The same, but for a length, which is kept short."""
        users = [len(other.dimensions) for other in self.variables if variable.name in other.dimensions]
        count = SIZES if 2 in users else LENGTHS
        return variable._replace(high=min(variable.high, variable.low + count - 1)) if users else variable

    def usable(self) -> "Domain":
        """Itself; raises ValueError if formulas cannot be compared on it."""
        wholes = {v.name: self.tried(v) for v in self.variables if v.whole and not v.dimensions}
        for variable in self.variables:
            most = MAX_SIZE if len(variable.dimensions) == 2 else MAX_LENGTH
            for size in variable.dimensions:
                if isinstance(size, str) and size not in wholes:
                    raise ValueError(f"the size of {variable.name} is '{size}', which is not an `integer` variable")
                low, high = (wholes[size].low, wholes[size].high) if isinstance(size, str) else (size, size)
                if low < 1 or high > most or high == 1:
                    raise ValueError(f"{variable.name} would have sizes {low} to {high}; try 2 to 6 (at most {most})")
            limit = dict(self.limits).get(variable.name)
            if limit is not None and (variable.dimensions or variable.name in self.sizes):
                raise ValueError(f"{variable.name} is a vector, a matrix or a size of one, so it cannot have a `limit`")
        for name in sorted(self.sizes & set(self.wrt)):
            raise ValueError(f"{name} is a size, so it cannot be `wrt`")
        for text in self.conditions:
            self._check_entries(text, {name: int(whole.low) for name, whole in wholes.items()})
        pairs(self)
        return self

    def _check_entries(self, text: str, least: Mapping[str, int]) -> None:
        """Brackets count from 0 in an expression and from 1 in a formula, so a condition has only `x_1`."""
        arrays = {name: sizes for name, sizes in self.dimensions.items() if sizes}
        entries = [(array, places) for name, array, places in _entries(text) if name not in self.names]
        named = sorted(arrays.keys() & {*_condition(text).names, *(array for array, _ in entries)})
        if named and _condition(text).uses_positions:
            raise ValueError(
                f"in the condition '{text}', it is unclear whether entries count from 0 or from 1. Write "
                f"{named[0]}_1 for the first, or go through them all, as in all(a > 0 for a in {named[0]})"
            )
        for array, places in entries:
            sizes = [least[size] if isinstance(size, str) else size for size in arrays.get(array, ())]
            if len(places) > len(sizes) or not all(1 <= place <= size for place, size in zip(places, sizes)):
                raise ValueError(f"the condition '{text}' names an entry that {array} may not have; they count from 1")

    def allows(self, values: Mapping[str, Any]) -> bool:
        return all(_condition(text).evaluate(_with_entries(text, values)) for text in self.conditions)


_condition = lru_cache(maxsize=256)(Expression)


@lru_cache(maxsize=256)
def _entries(condition: str) -> list[tuple[str, str, list[int]]]:
    """Each name such as `X_1_2`, with its variable and places."""
    found = (re.fullmatch(r"(\w+?)_(\d+(?:_\d+)?)", name) for name in sorted(_condition(condition).names))
    return [(entry[0], entry[1], list(map(int, entry[2].split("_")))) for entry in found if entry]


def _with_entries(condition: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
    for name, array, places in _entries(condition):
        if name not in values:
            values = {**values, name: reduce(lambda rows, place: rows[place - 1], places, values[array])}
    return values


class Point:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values
        self._scopes: dict[Arithmetic, Scope] = {}

    def scope(self, arithmetic: Arithmetic) -> Scope:
        if arithmetic not in self._scopes:
            self._scopes[arithmetic] = arithmetic.scope(self.values)
        return self._scopes[arithmetic]


# The second differs only in `wrt`, so comparing the two removes a free constant.
Pair = tuple[Point, Point]


@lru_cache(maxsize=256)
def pairs(domain: Domain) -> list[Pair]:
    numbers = [domain.tried(variable) for variable in domain.variables if not variable.dimensions]
    arrays = [variable for variable in domain.variables if variable.dimensions]
    moving = domain.wrt or domain.names

    def candidates() -> Iterator[Pair]:
        for attempt in range(_ROUNDS):
            columns = {v.name: v.spread(Stream("formula", v.name, attempt)) for v in numbers}
            for i in range(POINTS):
                point = {name: values[i] for name, values in columns.items()}
                partner = point | {name: columns[name][i - 1] for name in moving if name in columns}
                for array in arrays:
                    point[array.name] = array.array(Stream("formula", array.name, attempt, i), point)
                    again = i - (array.name in moving)
                    partner[array.name] = array.array(Stream("formula", array.name, attempt, again), partner)
                if domain.allows(point) and domain.allows(partner):
                    yield Point(point), Point(partner)

    # A point with a matrix holds dozens of random numbers, and costs as much more.
    wanted = POINTS // 2 if any(len(array.dimensions) == 2 for array in arrays) else POINTS
    found = list(itertools.islice(candidates(), wanted))
    if len(found) < wanted:
        raise ValueError(f"too few values of the variables satisfy {' and '.join(domain.conditions)}")
    return found


def pair_with(domain: Domain, changes: Mapping[str, Any], start: int = 0) -> list[Pair]:
    """The first of the domain's pairs from `start` on that allows these values, with them put in; or none."""
    base = pairs(domain)
    if any(not v.low < changes[v.name] < v.high for v in domain.free_numbers if v.name in changes and not v.whole):
        return []
    # Another pair's vectors may have other lengths.
    for i in range(1 if list in map(type, changes.values()) else len(base)):
        point, partner = base[(start + i) % len(base)]
        values = {**point.values, **changes}
        others = {**values, **{name: partner.values[name] for name in domain.wrt}} if domain.wrt else partner.values
        try:
            if domain.allows(values) and (domain.up_to is None or domain.allows(others)):
                return [(Point(values), Point(others))]
        except NO_VALUE:
            continue
    return []


@lru_cache(maxsize=256)
def whole_pairs(domain: Domain) -> list[Pair]:
    """Every value of each small range of whole numbers, and every combination if there are few."""
    small = [v for v in domain.free_numbers if v.whole and v.high - v.low < SMALL_RANGE]
    ranges = {v.name: range(int(v.low), int(v.high) + 1) for v in small}
    if ranges and math.prod(map(len, ranges.values())) <= SMALL_GRID:
        changes = [dict(zip(ranges, values)) for values in itertools.product(*ranges.values())]
    else:
        changes = [{name: value} for name, values in ranges.items() for value in values]
    return [pair for i, change in enumerate(changes) for pair in pair_with(domain, change, i)]
