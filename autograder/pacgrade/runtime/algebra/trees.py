"""Builds and inspects the trees of formulas.

The kinds of node, with their values and children:
- literal, name, identity, and constant, which stands for whatever `up_to` leaves free
- sign, operations and call, as in an author's expression; the operator @ is an inner product
- entry: the name of a vector or matrix; its indices, which count from 1
- series: the operation (sum, prod, mean, min or max) and the index; the first index, the last, and the term
"""

from ..grammar import Node


def literal(value: int, position: int = 0) -> Node:
    return Node("literal", value, (), position)


def call(function: str, position: int, *arguments: Node) -> Node:
    return Node("call", function, arguments, position)


def operation(left: Node, sign: str, right: Node, position: int) -> Node:
    return Node("operations", ((sign, position),), (left, right), position)


def signs(node: Node) -> list[str]:
    """The operators between a node's children."""
    return [sign for sign, _ in node.value] if node.kind == "operations" else []


def is_sum(node: Node) -> bool:
    return signs(node)[:1] in (["+"], ["-"])


def is_product(node: Node) -> bool:
    return signs(node)[:1] in (["*"], ["/"], ["@"])


def free_names(node: Node) -> set[str]:
    names = [free_names(child) for child in node.children]
    if node.kind == "series":
        names[2].discard(node.value[1])
    return set().union(*names, [node.value] if node.kind in ("name", "entry") else [])
