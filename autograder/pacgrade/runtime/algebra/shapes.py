"""Checks that a formula's vectors and matrices fit together, and that each index has a sum to belong to."""

from collections.abc import Set

from ..grammar import Node
from ..tokens import ExpressionError
from .trees import call, literal
from .words import Variables

# Rows and columns, or nothing for a number. A vector is a column.
Shape = tuple[int | str, ...]
_IDENTITY: Shape = ("", "")  # it takes the size of what it meets


def shape_words(shape: Shape) -> str:
    if shape in ((), _IDENTITY):
        return "the identity matrix" if shape else "a number"
    if 1 in shape:
        return f"a vector of length {shape[0]}" if shape[1] == 1 else f"a row of length {shape[1]}"
    return f"a matrix of size {shape[0]} by {shape[1]}"


def checked(tree: Node, variables: Variables) -> tuple[Node, Shape]:
    """The tree with its inner products marked, and its shape. A row, as some write a gradient, is turned."""
    tree, shape = _Checker(variables).check(tree, frozenset())
    if shape == _IDENTITY:
        raise ExpressionError("nothing shows the size of I", tree.position)
    if shape and shape[0] == 1 != shape[1]:
        return call("transpose", tree.position, tree), shape[::-1]
    return tree, shape


class _Checker:
    def __init__(self, variables: Variables) -> None:
        self.variables = variables

    def check(self, node: Node, bound: Set[str]) -> tuple[Node, Shape]:
        scopes = [bound, bound, bound | {node.value[1]}] if node.kind == "series" else [bound] * len(node.children)
        results = [self.check(child, scope) for child, scope in zip(node.children, scopes)]
        node = node._replace(children=tuple(child for child, _ in results))
        shapes = [shape for _, shape in results]
        _counts_from_one(node)
        if node.kind == "name":
            return node, self.of_name(node, bound)
        if node.kind == "operations":
            return _operations(node, shapes)
        if node.kind == "call":
            return _call(node, shapes)
        if node.kind == "sign" or (node.kind == "series" and node.value[0] in ("sum", "mean")):
            _numbers(node, shapes[:-1], "a limit")
            return node, shapes[-1]
        _numbers(node, shapes, "an index" if node.kind == "entry" else "each term")
        if node.kind == "entry":
            dimensions = () if node.value in bound else self.variables[node.value]
            if len(shapes) > len(dimensions):
                raise ExpressionError(f"{node.value} has too many indices", node.position)
            return node, _declared(tuple(dimensions[len(shapes) :]))
        return node, _IDENTITY if node.kind == "identity" else ()

    def of_name(self, node: Node, bound: Set[str]) -> Shape:
        if node.value in bound:
            return ()
        if node.value not in (*self.variables, "e", "pi"):
            advice = "a sum ends at the next + or -, unless brackets hold its terms"
            raise ExpressionError(
                f"'{node.value}' is neither a variable nor a sum's index here; {advice}", node.position
            )
        return _declared(tuple(self.variables.get(node.value, ())))


def _counts_from_one(node: Node) -> None:
    """Python's habit of counting from 0 shows without any values, so the kit's check can report it."""
    zero: tuple[str, object] = ("literal", 0)
    if node.kind == "series" and node.children[0][:2] == zero:
        suspects, zero = node.children[2].walk(), ("name", node.value[1])
    else:
        suspects = iter([node])
    for entry in suspects:
        if entry.kind == "entry" and any(index[:2] == zero for index in entry.children):
            raise ExpressionError(f"the entries of {entry.value} count from 1", entry.position)


def _declared(dimensions: Shape) -> Shape:
    return (*dimensions, 1)[:2] if dimensions else ()


def _numbers(node: Node, shapes: list[Shape], what: str) -> None:
    for shape in filter(None, shapes):
        raise ExpressionError(f"{what} must be a number, not {shape_words(shape)}", node.position)


def _is_square(shape: Shape) -> bool:
    return bool(shape) and shape[0] == shape[1]


def _operations(node: Node, shapes: list[Shape]) -> tuple[Node, Shape]:
    left, operators = shapes[0], []
    for (sign, at), right in zip(node.value, shapes[1:]):
        result = _combined(left, sign, right)
        if result is None:
            verb = {"+": "add", "-": "subtract", "^": "take a power with", "*": "multiply", "@": "multiply"}
            problem = f"cannot {verb.get(sign, 'divide')} {shape_words(left)} and {shape_words(right)}"
            raise ExpressionError(problem, at)
        if sign in ("*", "@"):
            sign = "@" if left and right and not result else "*"
        operators.append((sign, at))
        left = result
    return node._replace(value=tuple(operators)), left


def _combined(left: Shape, sign: str, right: Shape) -> Shape | None:
    if sign in ("+", "-"):
        if _IDENTITY in (left, right) and _is_square(left) and _is_square(right):
            return right if left == _IDENTITY else left
        return left if left == right else None
    if sign not in ("*", "@"):
        return left if not right and (not left or sign == "/" or (sign == "^" and _is_square(left))) else None
    if not (left and right):
        return left or right
    if _IDENTITY in (left, right):
        return right if left == _IDENTITY else left
    if left[1] == right[0]:
        return () if left[0] == right[1] == 1 else (left[0], right[1])
    return () if sign == "@" and left == right and left[1] == 1 else None


def _call(node: Node, shapes: list[Shape]) -> tuple[Node, Shape]:
    first, function = shapes[0], node.value
    if function == "transpose":
        return node, first[::-1]
    if function == "abs" and 1 in first:
        return call("norm", node.position, node.children[0], literal(2)), ()
    if function == "norm":
        if node.children[1][:2] not in (("literal", 1), ("literal", 2)):
            raise ExpressionError("the norm must be the 1-norm or the 2-norm", node.position)
        if first and 1 not in first and (first == _IDENTITY or node.children[1].value == 1):
            raise ExpressionError(f"this norm of {shape_words(first)} is not available", node.position)
        return node if first else call("abs", node.position, node.children[0]), ()
    if function in ("trace", "det"):
        if first == _IDENTITY or (first and not _is_square(first)):
            raise ExpressionError(f"{function} needs a square matrix, not {shape_words(first)}", node.position)
        return node if first else node.children[0], ()
    _numbers(node, shapes, f"the argument of {function}")
    return node, ()
