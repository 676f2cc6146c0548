"""Finds where a formula steps or has a kink. Two such formulas may differ there and nowhere else."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ...runtime.algebra.trees import free_names, is_product, operation, signs
from ...runtime.grammar import Node
from ..reals import precision
from .domain import Domain, Pair, Variable, pair_with, pairs
from .lines import SEARCH_BITS, Line, Switch

MAX_BREAKS = 24
SEARCH_STEPS = 300_000  # for one formula, counted as those of sums are
_CORNER_VARIABLES = 5
_DIAGONAL_VARIABLES = 4


def break_pairs(tree: Node, domain: Domain) -> list[Pair]:
    """Points at and beside the breaks, and the domain's corners, where one piece may lie out of sight."""
    switches = [switch for node in tree.walk() for switch in _switches(node, domain)]
    if not switches:
        return []
    steps = [SEARCH_STEPS]
    searches = [search for switch in switches for search in _searches(switch, domain, steps)]
    with precision(SEARCH_BITS):
        in_turn = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*searches)))
        found = [pair for beside in itertools.islice(in_turn, MAX_BREAKS) for pair in beside]
    used = [variable for variable in domain.free_numbers if variable.name in free_names(tree)][:_CORNER_VARIABLES]
    for ends in itertools.product(*(variable.ends() for variable in used)):
        found += pair_with(domain, {variable.name: end for variable, end in zip(used, ends)})
    # Moving one whole number does not land on a step that needs the others to be round too, as in ceil(m^2/n).
    if any(is_step and len(free_names(node) & set(domain.names)) > 1 for node, is_step in switches):
        for values in itertools.product(*map(_round_values, used)):
            found += pair_with(domain, {variable.name: value for variable, value in zip(used, values)})
    return found


def _switches(node: Node, domain: Domain) -> list[Switch]:
    function, arguments = node.value if node.kind == "call" else "", node.children
    if function in ("floor", "ceil", "abs"):
        return [Switch(arguments[0], function != "abs")]
    if function in ("min", "max"):
        return [Switch(operation(a, "-", b, 0), False) for a, b in itertools.combinations(arguments, 2)]
    is_root = function == "sqrt" or (_is_power(node) and not _is_whole(arguments[1]))
    if is_root and _may_touch_zero(arguments[0], domain):
        bases = [inner.children[0] for inner in arguments[0].walk() if _is_power(inner)]
        return [Switch(each, False) for each in (arguments[0], *bases)]
    return []


def _is_power(node: Node) -> bool:
    return signs(node)[:1] == ["^"]


def _is_whole(node: Node) -> bool:
    return _is_whole(node.children[0]) if node.kind == "sign" else isinstance(node.value, int)


def _may_touch_zero(radicand: Node, domain: Domain) -> bool:
    """As (x - 1)^2 does, whose root has a kink. That takes a variable twice over in factors that can be zero."""
    negative = {variable.name for variable in domain.variables if variable.low < 0}

    def factors(node: Node) -> list[Node]:
        return [inner for child in node.children for inner in factors(child)] if is_product(node) else [node]

    def has_minus(node: Node) -> bool:
        return any("-" in signs(n) or (n.kind, n.value) == ("sign", "-") for n in node.walk())

    def has_logarithm(node: Node) -> bool:
        return any(n.kind == "call" and n.value.startswith(("ln", "log")) for n in node.walk())

    uses: Counter[str] = Counter()
    for factor in factors(radicand):
        bases = [node.children[0] for node in factor.walk() if _is_power(node)]
        if has_minus(factor) or negative & free_names(factor) or any(map(has_logarithm, bases)):
            uses.update(n.value for part in (factor, *bases) for n in part.walk() if n.kind in ("name", "entry"))
        elif factor.kind == "call" and has_logarithm(factor):
            uses.update(free_names(factor))
    return any(uses[name] > 1 for name in domain.names)


def _searches(switch: Switch, domain: Domain, steps: list[int]) -> Iterator[Iterator[list[Pair]]]:
    """Along each variable from two of the domain's points, and then from corner to corner."""
    names = free_names(switch.node)
    vectors = [variable for variable in domain.variables if len(variable.dimensions) == 1]
    moving = [variable for variable in (*domain.free_numbers, *vectors) if variable.name in names]

    def search(start: int, values: dict[str, Any], way: Sequence[tuple[Variable, int]]) -> Iterator[list[Pair]]:
        line = Line(switch, domain, values, way, steps)
        for places in line.breaks():
            yield [pair for place in places for pair in pair_with(domain, place, start)]

    for start in range(2 if len(names & set(domain.names)) > 1 else 1):
        for variable in moving:
            yield search(start, dict(pairs(domain)[start][0].values), [(variable, 1)])
    if len(moving := moving[:_DIAGONAL_VARIABLES]) > 1:
        for directions in itertools.product((1, -1), repeat=len(moving) - 1):
            yield search(0, dict(pairs(domain)[0][0].values), list(zip(moving, (1, *directions))))


def _round_values(variable: Variable) -> list[Any]:
    """The least and the greatest power of 4 in its range, up to 64 and down to 1/64."""
    low, high = variable.ends()
    powers = [4**i if variable.whole else Fraction(4) ** i for i in range(0 if variable.whole else -3, 4)]
    inside = [power for power in powers if low <= power <= high] or [low]
    return list(dict.fromkeys([inside[0], inside[-1]]))
