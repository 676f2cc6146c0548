"""A decision tree as the student's process reports it. It is plain data from an untrusted writer."""

import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ..runtime.answers import Invalid, Plain
from ..runtime.certificates import labels
from ..runtime.hypotheses import Labelling, Point
from .algebra import Algebra, Polynomial, TooLarge

MAX_NODES = 6000
# Why a function cannot be proved. Each finishes "The function ...".
REASONS = {
    "float": "turns a coordinate into a float, as NumPy's linear algebra and SciPy do",
    "rounding": "computes with floats, which round",
    "integer": "rounds a coordinate or needs it to be a whole number",
    "operation": "does more with a coordinate than +, -, *, / and comparisons",
    "hashing": "puts coordinates in a set or uses them as keys, which hides comparisons",
    "text": "turns a coordinate into text",
    "unsteady": "does not always do the same with the same points",
    "numbers": "does not do with unknowns what it does with numbers, as with NumPy's linear algebra or unstable sorts",
    "size": "has too many cases",
}
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Malformed(Exception):
    """What came back is no tree."""


class Branch(NamedTuple):
    quantity: int  # its place among the expressions
    mask: int  # the signs for which the answer is yes
    if_not: int
    if_so: int


class Leaf(NamedTuple):
    labels: Labelling | None = None  # None if the function raised, gave no labelling or was lost
    lost: str = ""  # a key of REASONS


class Tree:
    """Every node comes after its children, so every path ends."""

    def __init__(self, data: Plain, algebra: Algebra) -> None:
        self.algebra = algebra
        self.expressions: list[Polynomial] = []
        self.nodes: list[Branch | Leaf] = []
        try:
            if len(data["nodes"]) > MAX_NODES or len(data["expressions"]) > MAX_NODES:
                raise TooLarge
            for recipe in data["expressions"]:
                self.expressions.append(self._expression(*recipe))
            for node in data["nodes"]:
                self.nodes.append(self._node(*node))
            self.root = _below(data["root"], len(self.nodes))
            self.in_order = data["in_order"] is True
            self.doubt = data["doubt"] and _reason(data["doubt"])
        except (TypeError, ValueError, LookupError, ZeroDivisionError):
            raise Malformed from None

    def _expression(self, sign: str, *parts: Plain) -> Polynomial:
        algebra = self.algebra
        if sign == "x":
            point, axis = parts
            return algebra.variable(_below(point, algebra.size // algebra.d) * algebra.d + _below(axis, algebra.d))
        if sign == "n" and type(parts[0]) in (int, Fraction):
            return algebra.polynomial(*parts)
        return _OPERATIONS[sign](*(self.expressions[_below(part, len(self.expressions))] for part in parts))

    def _node(self, kind: str, *parts: Plain) -> Branch | Leaf:
        if kind == "if":
            limits = len(self.expressions), 8, len(self.nodes), len(self.nodes)
            return Branch(*(_below(part, limit) for part, limit in zip(parts, limits, strict=True)))
        if kind == "lost":
            return Leaf(lost=_reason(parts[0]))
        return Leaf(labelling_or_none(parts[0], self.algebra.size // self.algebra.d) if kind == "labels" else None)

    def leaf_at(self, points: Sequence[Point]) -> Leaf:
        coordinates = [int(x) for point in points for x in point]
        node = self.nodes[self.root]
        while isinstance(node, Branch):
            holds = self.expressions[node.quantity].sign_at(coordinates) & node.mask
            node = self.nodes[node.if_so if holds else node.if_not]
        return node


def labelling_or_none(result: Plain, count: int) -> Labelling | None:
    try:
        return labels(result, count)
    except Invalid:
        return None


def _below(index: Plain, limit: int) -> int:
    if type(index) is not int or not 0 <= index < limit:
        raise ValueError(index)
    return index


def _reason(key: Plain) -> str:
    if key not in REASONS:
        raise ValueError(key)
    return key
