"""Tells a slip from a throwaway: a wrong formula chosen to make the later steps easy.

A slip is within two edits of a right formula, or has the right kinds of term in `wrt` with wrong coefficients.
"""

import itertools
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache

from ...runtime.algebra.compiler import NO_VALUE, Compiler, Value
from ...runtime.algebra.matrices import Scalar, entries, total
from ...runtime.algebra.shapes import checked
from ...runtime.algebra.trees import call, free_names, is_product, is_sum, literal, operation, signs
from ...runtime.grammar import Node
from .domain import Domain, Pair, pairs
from .evaluation import balls
from .formula import Formula, Function, Profile, agree, comparing

MAX_EDITS = 600  # of one formula, that are tried
_OTHER_SIGNS = {"+": "-*", "-": "+", "*": "/+", "/": "*-", "^": "*", "@": ""}
_OTHER_CALLS = {"ln": "exp", "exp": "ln", "floor": "ceil", "ceil": "floor", "log2": "ln", "log10": "ln"}
_OTHER_SERIES = {"sum": ("prod", "mean"), "prod": ("sum",), "mean": ("sum",), "min": ("max",), "max": ("min",)}


@lru_cache(maxsize=512)
def is_comparable(own: Formula, key: Formula) -> bool:
    """Whether a wrong formula keeps enough of the key's variables and length for work with it to deserve marks."""
    mine, needed = own.dependencies, key.dependencies
    estimated = needed & set(key.domain.wrt)
    data = needed - estimated
    enough_variables = estimated <= mine and len(mine & data) >= min(len(data), max(1, len(data) // 2))
    return enough_variables and 3 * own.size >= key.size and (own.size > 1 or key.size == 1)


@lru_cache(maxsize=512)
def is_slip(own: Formula, right: Formula) -> bool:
    with comparing():
        if _is_one_name(own):
            return False
        if _same_terms(own, right):
            return True
        if _has_exponential(right, of_e=True) and not _has_exponential(own):
            return False  # it takes one edit to drop an exp, but what is left is another problem
        near = _near(right)
        if _is_polynomial(own) and not _is_polynomial(right):
            # Nothing is easier to differentiate or solve, and two edits reach too many of them.
            return not (near.isdisjoint(_marks(own, 1)) and set(_marks(right, 1)).isdisjoint(_marks(own)))
        return any(mark in near for mark in _marks(own)) or _leaves_out_variables(own, right)


def _leaves_out_variables(own: Formula, right: Formula) -> bool:
    """Whether it is the right formula with a few variables at 0 or 1, as an MLE is a MAP estimate with a flat prior."""
    domain, up_to = right.domain, right.domain.up_to
    absent = sorted(right.dependencies - own.dependencies)
    if up_to == "order" or not 0 < len(absent) <= 2 or not {*absent} <= {v.name for v in domain.free_numbers}:
        return False

    def fixed(values: Mapping[str, int]) -> Profile:
        return Profile(lambda scope, arithmetic: right.at(scope | arithmetic.scope(values), arithmetic), up_to)

    settings = (dict(zip(absent, values)) for values in itertools.product((0, 1), repeat=len(absent)))
    return any(agree(own.profile(up_to), fixed(values), domain) for values in settings)


def is_as_hard(own: Formula, right: Formula) -> bool:
    """Whether it has the same kinds of term, so that finding its root is the same work."""
    with comparing():
        return _same_terms(own, right)


def has_inverse(formula: Formula) -> bool:
    """Whether it takes a negative power of something that holds a matrix."""
    matrices = {name for name, sizes in formula.domain.dimensions.items() if len(sizes) == 2}
    powers = (node.children for node in formula.tree.walk() if signs(node) == ["^"])
    return any(exponent.kind == "sign" and free_names(base) & matrices for base, exponent in powers)


def _is_one_name(own: Formula) -> bool:
    """Whether it only pads a variable out, as N*1 does."""
    if len(own.dependencies) != 1 or own.domain.wrt:
        return False
    [name] = own.dependencies
    return agree(own.profile(), Profile(lambda scope, _: scope[name]), own.domain)


def _is_polynomial(formula: Formula) -> bool:
    """Whether it is written as a polynomial in `wrt`, or in all its variables if it has none."""
    names = set(formula.domain.wrt or formula.domain.names)

    def holds(node: Node) -> bool:
        if node.kind in ("name", "entry") or not free_names(node) & names:
            return True
        if node.kind == "series":
            return node.value[0] == "sum" and holds(node.children[2])
        if signs(node) == ["^"]:
            return type(node.children[1].value) is int and holds(node.children[0])
        divisors = [child for sign, child in zip(signs(node), node.children[1:]) if sign == "/"]
        is_arithmetic = node.kind != "call" and not any(free_names(each) & names for each in divisors)
        return is_arithmetic and all(map(holds, node.children))

    return holds(formula.tree)


def _has_exponential(formula: Formula, of_e: bool = False) -> bool:
    def exponent(node: Node) -> Node | None:
        if node.kind == "call":
            return node.children[0] if node.value == "exp" else None
        return node.children[1] if signs(node) == ["^"] and (node.children[0].value == "e" or not of_e) else None

    names = formula.dependencies & set(formula.domain.wrt or formula.dependencies)
    return any(free_names(node) & names for node in filter(None, map(exponent, formula.tree.walk())))


@lru_cache(maxsize=128)
def _near(right: Formula) -> frozenset[Hashable]:
    return frozenset(_marks(right))


def _marks(formula: Formula, most: int = MAX_EDITS) -> Iterator[Hashable]:
    """Rounded values of the formula and of each edit of it. An edit of each of two formulas makes two edits."""
    domain, dimensions = formula.domain, formula.domain.dimensions
    up_to = None if domain.up_to == "order" else domain.up_to
    estimated = free_names(formula.tree) & set(domain.wrt)
    numbers = [variable.name for variable in domain.variables if not variable.dimensions]
    needs_check = any(dimensions.values()) or any(node.kind == "series" for node in formula.tree.walk())
    swaps = (_swapped(formula.tree, a, b) for a, b in itertools.combinations(numbers, 2))
    for tree in itertools.islice(itertools.chain([formula.tree], swaps, _edits(formula.tree, numbers)), most):
        if not (tree.children and estimated <= free_names(tree)):
            continue
        try:
            tree = checked(tree, dimensions)[0] if needs_check else tree
            run = Compiler(balls(), dimensions).formula(tree)
        except NO_VALUE:
            continue
        profile = Profile(lambda scope, _: run(scope), up_to)  # noqa: B023
        found = [profile.at(pair, balls()) for pair in _typical(domain)]
        values = [ball for entry in found if isinstance(entry, list) for ball in entry]
        if values and all(ball.is_finite() for ball in values) and any(abs(ball) > 0 for ball in values):
            yield tuple(ball.mid().str(12, radius=False) if abs(ball) > 0 else "0" for ball in values)


@lru_cache(maxsize=256)
def _typical(domain: Domain) -> list[Pair]:
    """Two pairs from the middle of the ranges, where formulas seldom coincide or lack a value."""

    def nearest_end(pair: Pair) -> float:
        numbers = [domain.tried(variable) for variable in domain.variables if not variable.dimensions]
        shares = [(pair[0].values[v.name] - v.low) / (v.high - v.low) for v in numbers]
        return min((min(share, 1 - share) for share in shares), default=0)

    return sorted(pairs(domain), key=nearest_end)[-2:]


def _swapped(node: Node, a: str, b: str) -> Node:
    if node.kind == "name":
        return node._replace(value={a: b, b: a}.get(node.value, node.value))
    return node._replace(children=tuple(_swapped(child, a, b) for child in node.children))


def _edits(node: Node, names: list[str]) -> Iterator[Node]:
    """Each tree that one change makes. What one formula leaves out, an edit drops from the other."""
    at, children = node.position, node.children
    yield Node("sign", "-", (node,), at)
    if not children:
        yield from (Node("name", name, (), at) for name in names if name != node.value)
        yield from (operation(node, sign, literal(1), at) for sign in "+-")
        yield literal(1)
    elif node.kind in ("sign", "call"):
        yield from children
        if node.value in _OTHER_CALLS:
            yield call(_OTHER_CALLS[node.value], at, *children)
    elif node.kind == "series":
        yield from (node._replace(value=(other, node.value[1])) for other in _OTHER_SERIES[node.value[0]])
    elif node.kind == "operations":
        yield from (operation(node, sign, literal(2), at) for sign in "*/")
        yield node._replace(children=children[::-1])
        if is_sum(node) or is_product(node):
            yield node._replace(children=(literal(0 if is_sum(node) else 1), *children[1:]))
        for i, (sign, _) in enumerate(node.value):
            before, after = node.value[:i], node.value[i + 1 :]
            rest = children[: i + 1] + children[i + 2 :]
            yield node._replace(value=before + after, children=rest) if rest[1:] else rest[0]
            yield from (node._replace(value=(*before, (other, at), *after)) for other in _OTHER_SIGNS[sign])
    if node.kind != "entry":
        for i, child in enumerate(children):
            if node.kind != "series" or i == 2:
                for edit in _edits(child, names):
                    yield node._replace(children=(*children[:i], edit, *children[i + 1 :]))


def _same_terms(own: Formula, right: Formula) -> bool:
    """Whether, as the data vary, the two (or their logarithms) span the same functions of `wrt`."""
    if not right.domain.wrt or own.shape or right.shape or any(map(right.domain.dimensions.get, right.domain.wrt)):
        return False
    for logarithm in (False, True):
        theirs = _as_data_vary(right.at, right.domain, logarithm)
        # Only a few kinds of term, or it says nothing that the two have the same.
        if theirs and 0 < (kinds := _rank(theirs)) <= 3:
            mine = _as_data_vary(own.at, right.domain, logarithm)
            if mine and _rank(mine) == kinds == _rank(mine + theirs):
                return True
    return False


def _as_data_vary(function: Function, domain: Domain, logarithm: bool) -> list[list[Scalar]]:
    """For some data, the function's changes from one value of `wrt` to others."""
    scopes = [point.scope(balls()) for point, _ in pairs(domain)]

    def value(data: dict[str, Value], place: dict[str, Value]) -> Scalar:
        moved = {name: place[name] for each in domain.wrt for name in (each, f"#{each}") if name in place}
        [found] = entries(function(data | moved, balls()))
        return abs(found).log() if logarithm else found

    try:
        rows = [[value(data, place) for place in scopes[:6]] for data in scopes[-6:]]
    except NO_VALUE:
        return []
    return [[entry - row[0] for entry in row[1:]] for row in rows if all(entry.is_finite() for entry in row)]


def _rank(rows: list[list[Scalar]]) -> int:
    basis: list[list[Scalar]] = []
    for row in rows:
        for unit in basis:
            share = total(a * b for a, b in zip(row, unit))
            row = [a - share * b for a, b in zip(row, unit)]
        if (square := total(a * a for a in row)) > 0:
            basis.append([a / square.sqrt() for a in row])
    return len(basis)
