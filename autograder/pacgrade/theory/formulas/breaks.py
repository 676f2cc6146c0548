"""Finds where a formula steps or has a kink. Two such formulas may differ there and nowhere else."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from typing import Any

from ...runtime.algebra.trees import free_names
from ...runtime.grammar import Node
from .domain import Domain, Pair, Point, Variable, pair_with, pairs
from .evaluation import NO_VALUE, Compiler, Scope, balls

MAX_BREAKS = 24
_SLICES = 8
_HALVINGS = 24  # for a real variable
_CORNER_VARIABLES = 5

# Which piece of each function some arguments fall in.
_PIECES: dict[str, Callable[..., Hashable]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": lambda value: value > 0,
    "min": lambda *values: values.index(min(values)),
    "max": lambda *values: values.index(max(values)),
}


def break_pairs(tree: Node, domain: Domain) -> list[Pair]:
    """Points at and beside the breaks, and the domain's corners, where one piece may lie out of sight."""
    known = {*domain.names, "e", "pi"}
    pieces = [node for node in tree.walk() if node.kind == "call" and node.value in _PIECES]
    pieces = [node for node in pieces if free_names(node) <= known]
    if not pieces:
        return []
    lines = [
        _breaks(node, variable, start, domain)
        for start in range(2)
        for node in pieces
        for variable in domain.free_numbers
        if variable.name in free_names(node) and (not start or len(free_names(node) & set(domain.names)) > 1)
    ]
    in_turn = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*lines[:MAX_BREAKS])))
    found = [pair for beside in itertools.islice(in_turn, MAX_BREAKS) for pair in beside]
    used = [variable for variable in domain.free_numbers if variable.name in free_names(tree)][:_CORNER_VARIABLES]
    for ends in itertools.product(*(variable.ends() for variable in used)):
        found += pair_with(domain, {variable.name: end for variable, end in zip(used, ends)})
    # Moving one variable does not land exactly on a step that needs the others to be round too, as in ceil(x^2/y).
    if any(node.value in ("floor", "ceil") and len(free_names(node) & set(domain.names)) > 1 for node in pieces):
        for values in itertools.product(*map(_round_values, used)):
            found += pair_with(domain, {variable.name: value for variable, value in zip(used, values)})
    return found


def _round_values(variable: Variable) -> list[Any]:
    """The least and the greatest power of 4 in its range, up to 64 and down to 1/64."""
    low, high = variable.ends()
    powers = [4**i if variable.whole else Fraction(4) ** i for i in range(0 if variable.whole else -3, 4)]
    inside = [power for power in powers if low <= power <= high] or [low]
    return list(dict.fromkeys([inside[0], inside[-1]]))


def _breaks(node: Node, variable: Variable, start: int, domain: Domain) -> Iterator[list[Pair]]:
    """Moves one variable from one of the domain's points, and closes in on a change of piece in each slice."""
    arithmetic = balls()
    arguments = [Compiler(arithmetic, domain.dimensions).formula(child) for child in node.children]
    point: Point = pairs(domain)[start][0]
    low, high = variable.ends()
    # Places are whole numbers along the line, which keeps the search quick.
    count = high - low if variable.whole else _SLICES << _HALVINGS
    step = 1 if variable.whole else (high - low) / count
    origin, stride = arithmetic.number(low), arithmetic.number(step)
    scope: Scope = dict(point.scope(arithmetic))
    scope.pop(f"#{variable.name}", None)

    def piece(place: int) -> Hashable:
        scope[variable.name] = origin + stride * place
        try:
            return _PIECES[node.value](*[float(argument(scope)) for argument in arguments])
        except NO_VALUE:
            return None

    edges = sorted({count * i // _SLICES for i in range(_SLICES + 1)})
    at_edges = list(map(piece, edges))
    slices = [(a, b, first) for a, b, first, last in zip(edges, edges[1:], at_edges, at_edges[1:]) if first != last]
    for below, above, first in slices if variable.whole or len(slices) < 3 else (slices[0], slices[-1]):
        while above - below > 1:
            middle = (below + above) // 2
            below, above = (middle, above) if piece(middle) == first else (below, middle)
        values: list[Any] = [low + step * place for place in (below - 1, below, above, above + 1)]
        if not variable.whole:
            values[1:3] = [Fraction(values[1]).limit_denominator(1000)]
        inside = [value for value in values if low <= value <= high]
        yield [pair for value in inside for pair in pair_with(domain, {variable.name: value}, start)]
