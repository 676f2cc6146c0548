"""Compiles a formula's tree to closures, in any arithmetic."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from ..grammar import ExpressionError, Node
from .matrices import Matrix, Scalar, entries, inner_product, total

MAX_STEPS = 10_000  # in the sums and products of one evaluation
FREE_CONSTANT = Fraction(137, 100)  # what "const" stands for; like no number that a key would have
_MATRIX_STEPS = 20

Value = Any  # a Scalar or a Matrix
# Each name's value. Under "#" and its name is a whole number as an int, and under "#" the steps that remain.
Scope = dict[str, Any]
Compiled = Callable[[Scope], Value]
NO_VALUE = (ValueError, ArithmeticError)


class Arithmetic:
    def __init__(
        self,
        number: Callable[[Any], Scalar],
        whole: Callable[[Scalar], int],
        functions: Mapping[str, Callable[..., Scalar]],
        is_exact: bool,
    ) -> None:
        """One that `is_exact` says where in the text a value is lacking."""
        self.number, self.whole, self.functions, self.is_exact = number, whole, functions, is_exact

    def scope(self, values: Mapping[str, Any]) -> Scope:
        def converted(value: Any) -> Value:
            if not isinstance(value, list):
                return self.number(value)
            return Matrix([[*map(self.number, row if isinstance(row, list) else [row])] for row in value])

        wholes = {f"#{name}": value for name, value in values.items() if isinstance(value, int)}
        return {name: converted(value) for name, value in values.items()} | wholes


_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "@": inner_product,
}
_ALGEBRAIC = {
    "abs": abs,
    "transpose": lambda value: value.transposed() if type(value) is Matrix else value,
    "trace": Matrix.trace,
    "det": Matrix.determinant,
}


class Compiler:
    def __init__(self, arithmetic: Arithmetic, variables: Mapping[str, Any]) -> None:
        """`variables` gives each one's dimensions."""
        self.arithmetic, self.variables = arithmetic, variables

    def formula(self, tree: Node) -> Compiled:
        run = self.compile(tree)
        if any(node.kind == "series" for node in tree.walk()):
            return lambda scope: run(scope | {"#": [MAX_STEPS]})
        return run

    def compile(self, node: Node) -> Compiled:
        compiled: Compiled = getattr(self, f"_{node.kind}")(node)
        return compiled

    def _located(self, function: Callable[..., Any], position: int) -> Callable[..., Any]:
        def located(*arguments: Any) -> Any:
            try:
                return function(*arguments)
            except NO_VALUE as error:
                raise ExpressionError(str(error), position) from error

        return located if self.arithmetic.is_exact else function

    def _literal(self, node: Node) -> Compiled:
        value = self.arithmetic.number(node.value)
        return lambda scope: value

    def _constant(self, node: Node) -> Compiled:
        return self._literal(node._replace(value=FREE_CONSTANT))

    def _identity(self, node: Node) -> Compiled:
        return self._literal(node._replace(value=1))

    def _name(self, node: Node) -> Compiled:
        if node.value in ("e", "pi") and node.value not in self.variables:
            constant = self.arithmetic.functions[node.value]
            return lambda scope: constant()
        return operator.itemgetter(node.value)

    def _sign(self, node: Node) -> Compiled:
        operand = self.compile(node.children[0])
        return operand if node.value == "+" else lambda scope: -operand(scope)

    def _operations(self, node: Node) -> Compiled:
        first, *rest = map(self.compile, node.children)
        operators = {sign: self.arithmetic.functions.get(sign, plain) for sign, plain in _OPERATORS.items()}
        steps = [(self._located(operators[sign], at), operand) for (sign, at), operand in zip(node.value, rest)]
        if len(steps) == 1:
            [(only, second)] = steps
            return lambda scope: only(first(scope), second(scope))

        def run(scope: Scope) -> Value:
            value = first(scope)
            for operation, operand in steps:
                value = operation(value, operand(scope))
            return value

        return run

    def _call(self, node: Node) -> Compiled:
        first, *rest = map(self.compile, node.children)
        if node.value == "norm":
            if node.children[1].value == 1:
                return lambda scope: total(map(abs, entries(first(scope))))
            root = self.arithmetic.functions["sqrt"]
            return lambda scope: root(inner_product(value := first(scope), value))
        function = self._located(_ALGEBRAIC.get(node.value) or self.arithmetic.functions[node.value], node.position)
        if not rest:
            return lambda scope: function(first(scope))
        return lambda scope: function(first(scope), *[argument(scope) for argument in rest])

    def _whole(self, node: Node) -> Callable[[Scope], int]:
        value, whole = self.compile(node), self._located(self.arithmetic.whole, node.position)
        if node.kind == "literal" and isinstance(node.value, int):
            return lambda scope: node.value
        name = f"#{node.value}" if node.kind == "name" else ""
        return lambda scope: scope[name] if name in scope else whole(value(scope))

    def _entry(self, node: Node) -> Compiled:
        name, (row_index, *column_index) = node.value, map(self._whole, node.children)
        is_row = len(self.variables[name]) > len(node.children)

        def run(scope: Scope) -> Value:
            rows, i = scope[name].rows, row_index(scope)
            j = column_index[0](scope) if column_index else 1
            if not (0 < i <= len(rows) and 0 < j <= len(rows[0])):
                raise ExpressionError(f"an index of {name} is out of range; they count from 1", node.position)
            return Matrix([[entry] for entry in rows[i - 1]]) if is_row else rows[i - 1][j - 1]

        return run

    def _series(self, node: Node) -> Compiled:
        (operation, index), term = node.value, self.compile(node.children[2])
        first, last, number = self._whole(node.children[0]), self._whole(node.children[1]), self.arithmetic.number
        names = (each.value for each in node.children[2].walk() if each.kind == "name")
        steps = len(list(node.children[2].walk())) + _MATRIX_STEPS * sum(bool(self.variables.get(n)) for n in names)
        extreme, whole_index = self.arithmetic.functions.get(operation), f"#{index}"
        index_value = cache(number)

        def combined(terms: list[Value]) -> Value:
            if not terms and operation not in ("sum", "prod"):
                raise ZeroDivisionError(f"the {operation} is of no terms")
            if operation == "prod":
                return reduce(operator.mul, terms, number(1))
            if extreme:
                return extreme(terms[0], *terms)
            return total(terms) / len(terms) if operation == "mean" else total(terms or [number(0)])

        combine = self._located(combined, node.position)

        def run(scope: Scope) -> Value:
            start, end = first(scope), last(scope)
            scope["#"][0] -= steps * max(end - start + 1, 0)
            if scope["#"][0] < 0:
                raise ExpressionError(f"its sums and products take over {MAX_STEPS:,} steps", node.position)
            inside, terms = dict(scope), []
            for i in range(start, end + 1):
                inside[index], inside[whole_index] = index_value(i), i
                terms.append(term(inside))
            return combine(terms)

        return run
