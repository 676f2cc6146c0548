"""Fills in what a sum or product leaves unsaid: its index and its limits."""

from typing import NamedTuple

from ..grammar import Node
from ..tokens import ExpressionError
from .trees import free_names, literal
from .words import Variables


class IndexRange(NamedTuple):
    name: str | None = None  # of the index
    first: Node | None = None
    last: Node | None = None


def series_of(operation: str, limits: IndexRange, term: Node, variables: Variables, at: int) -> Node:
    index = limits.name
    if variables.get(index or ""):
        raise ExpressionError(f"run over an index, as in {operation}_i {index}_i", at)
    if index is None:
        found = sorted(free_names(term) - {*variables, "e", "pi"})
        if len(found) > 1:
            raise ExpressionError(f"say which index it runs over, as in {operation}_{found[0]}", at)
        index = found[0] if found else next(name for name in "ijkltuv" if name not in variables)
        if not found:
            term = _entrywise(term, Node("name", index, (), at), variables)
    last = limits.last or _length(operation, index, term, variables, at)
    if index not in free_names(term) and term.kind == "name" and list(variables.get(term.value, ())) == [last.value]:
        raise ExpressionError(f"write the index of each entry, as in {term.value}_i", term.position)
    return Node("series", (operation, index), (limits.first or literal(1, at), last, term), at)


def _entrywise(node: Node, index: Node, variables: Variables) -> Node:
    """With no index in sight, as in sum((x - mu)^2), a vector stands for each of its entries."""
    if node.kind == "name" and len(variables.get(node.value, ())) == 1:
        return Node("entry", node.value, (index,), node.position)
    if node.kind == "name" and variables.get(node.value):
        raise ExpressionError("write out the indices of a sum that holds a matrix", node.position)
    if node.kind == "series":
        return node
    if node.kind == "call" and node.value in ("transpose", "norm"):
        raise ExpressionError(f"write out the indices of a sum that holds a {node.value}", node.position)
    return node._replace(children=tuple(_entrywise(child, index, variables) for child in node.children))


def _length(operation: str, index: str, term: Node, variables: Variables, at: int) -> Node:
    """That of whatever the index runs along or, if it runs along nothing, of the only data there is."""
    lengths = {
        length
        for node in term.walk()
        if node.kind == "entry"
        for length, subscript in zip(variables[node.value], node.children)
        if subscript[:2] == ("name", index)
    }
    lengths = lengths or {shape[0] for shape in variables.values() if shape}
    if len(lengths) != 1:
        raise ExpressionError(f"give its limits, as in {operation}_{{{index}=1}}^{{n}}", at)
    [length] = lengths
    return Node("name" if isinstance(length, str) else "literal", length, (), at)
