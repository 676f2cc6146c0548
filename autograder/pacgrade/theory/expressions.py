"""The interpreter for an author's `require`, `expr` and `where`. A tree is compiled once, to closures."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from ..errors import did_you_mean
from ..runtime.grammar import ExpressionError, Node, parse
from . import operations
from .operations import FUNCTIONS, OPERATORS, items, number, size, subscript
from .reals import bit_size, e, pi

__all__ = ["CONSTANTS", "Expression", "ExpressionError"]

CONSTANTS = {"e": e, "pi": pi}
MAX_WORK = 1_000_000  # list items, and 32-bit words of numbers, handled in one evaluation


class _Scope(dict[str, Any]):
    """The values of names during one evaluation."""

    work = 0

    def spend(self, work: int, position: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise ExpressionError(f"it goes through more than {MAX_WORK:,} items or digits", position)


Compiled = Callable[[_Scope], Any]


class Expression:
    """An author's expression."""

    def __init__(self, text: str) -> None:
        self.text = text
        tree = parse(text)
        self.names = _free_names(tree)
        self.uses_positions = _uses_positions(tree)
        self._run = _compile(tree)

    def evaluate(self, values: Mapping[str, object]) -> Any:
        """An int, Fraction, Real, bool, str or list. `values` shadows the constants."""
        scope = _Scope()
        for name in self.names:
            if name in values:
                scope[name] = operations.operand(values[name])
            elif name in CONSTANTS:
                scope[name] = CONSTANTS[name]
        return self._run(scope)

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Expression, (self.text,)


def _free_names(node: Node) -> frozenset[str]:
    if node.kind == "name":
        return frozenset([node.value])
    names = [_free_names(child) for child in node.children]
    if node.kind == "for":
        names[1] -= set(node.value)
    return frozenset().union(*names)


def _uses_positions(node: Node) -> bool:
    """Whether it matters that lists count from 0."""
    is_positional = node.kind == "subscript" or (node.kind == "call" and node.value in ("index", "enumerate"))
    return is_positional or any(map(_uses_positions, node.children))


def _compile(node: Node) -> Compiled:
    return _COMPILERS[node.kind](node, *map(_compile, node.children))


def _apply(function: Callable[..., Any], scope: _Scope, position: int, *arguments: object) -> Any:
    try:
        result = function(*arguments)
    except (ArithmeticError, ValueError, TypeError, LookupError) as error:
        raise ExpressionError(str(error), position) from error
    for value in (result, *arguments) if function is not subscript else (result,):
        if isinstance(value, (list, str)):
            scope.spend(size(value), position)
    if isinstance(result, (int, Fraction)):
        scope.spend(bit_size(result) // 32, position)
    return result


def _name(node: Node) -> Compiled:
    def run(scope: _Scope) -> Any:
        if node.value not in scope:
            raise ExpressionError(f"unknown name '{node.value}'", node.position)
        return scope[node.value]

    return run


def _applying(function: Callable[..., Any], node: Node, *arguments: Compiled) -> Compiled:
    return lambda scope: _apply(function, scope, node.position, *[argument(scope) for argument in arguments])


def _call(node: Node, *arguments: Compiled) -> Compiled:
    if node.value not in FUNCTIONS:
        raise ExpressionError(
            f"unknown function '{node.value}' (at character {node.position + 1}).{did_you_mean(node.value, FUNCTIONS)}"
        )
    return _applying(FUNCTIONS[node.value], node, *arguments)


def _sign(node: Node, operand: Compiled) -> Compiled:
    return _applying(number if node.value == "+" else lambda value: -number(value), node, operand)


def _operations(node: Node, first: Compiled, *rest: Compiled) -> Compiled:
    steps = [(OPERATORS[sign], position, operand) for (sign, position), operand in zip(node.value, rest)]

    def run(scope: _Scope) -> Any:
        value = first(scope)
        for operation, position, operand in steps:
            value = _apply(operation, scope, position, value, operand(scope))
        return value

    return run


def _comparison(node: Node, first: Compiled, *rest: Compiled) -> Compiled:
    steps = [(OPERATORS[sign], position, operand) for (sign, position), operand in zip(node.value, rest)]

    def run(scope: _Scope) -> bool:
        left = first(scope)
        for relation, position, operand in steps:
            right = operand(scope)
            if not _apply(relation, scope, position, left, right):
                return False
            left = right
        return True

    return run


def _logic(node: Node, *operands: Compiled) -> Compiled:
    def run(scope: _Scope) -> Any:
        for operand in operands:
            value = operand(scope)
            if bool(value) == (node.kind == "or"):
                break
        return value

    return run


def _for(node: Node, source: Compiled, body: Compiled) -> Compiled:
    targets = node.value

    def run(scope: _Scope) -> list[Any]:
        values = source(scope)
        _apply(lambda: bool(items(values)), scope, node.position)
        scope.spend(len(values), node.position)
        shadowed = {name: scope[name] for name in targets if name in scope}
        results = []
        for value in values:
            if len(targets) > 1 and not (isinstance(value, list) and len(value) == len(targets)):
                raise ExpressionError(f"each item must be a list of {len(targets)} values", node.position)
            scope.update(zip(targets, value if len(targets) > 1 else [value]))
            results += body(scope)
        for name in targets:
            scope.pop(name, None)
        scope.update(shadowed)
        return results

    return run


def _list(node: Node, *elements: Compiled) -> Compiled:
    return _applying(lambda *values: list(values), node, *elements)


_COMPILERS: dict[str, Callable[..., Compiled]] = {
    "literal": lambda node: lambda scope: node.value,
    "name": _name,
    "call": _call,
    "sign": _sign,
    "operations": _operations,
    "comparison": _comparison,
    "and": _logic,
    "or": _logic,
    "not": lambda node, operand: lambda scope: not operand(scope),
    "conditional": lambda node, test, then, otherwise: lambda scope: (then if test(scope) else otherwise)(scope),
    "list": _list,
    "subscript": lambda node, *operands: _applying(subscript, node, *operands),
    "comprehension": lambda node, clauses: clauses,
    "for": _for,
    "if": lambda node, test, body: lambda scope: body(scope) if test(scope) else [],
    "element": _list,
}
