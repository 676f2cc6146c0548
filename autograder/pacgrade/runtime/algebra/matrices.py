"""Small matrices over any arithmetic. The parser has checked every shape, and a vector is a column."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

Scalar = Any  # a number of the arithmetic in use
MAX_POWER = 8


def total(values: Iterable[Scalar]) -> Scalar:
    return reduce(operator.add, values)


def entries(value: Matrix | Scalar) -> list[Scalar]:
    return [entry for row in value.rows for entry in row] if type(value) is Matrix else [value]


def inner_product(left: Matrix, right: Matrix) -> Scalar:
    return total(map(operator.mul, entries(left), entries(right)))


class Matrix:
    """A number that is added to one stands for that multiple of the identity."""

    __slots__ = ("rows",)

    def __init__(self, rows: list[list[Scalar]]) -> None:
        self.rows = rows

    def mapped(self, function: Callable[[Scalar], Scalar]) -> Matrix:
        return Matrix([list(map(function, row)) for row in self.rows])

    def transposed(self) -> Matrix:
        return Matrix(list(map(list, zip(*self.rows))))

    def with_entry(self, place: int, value: Scalar) -> Matrix:
        """`place` counts along the rows."""
        rows = [list(row) for row in self.rows]
        rows[place // len(rows[0])][place % len(rows[0])] = value
        return Matrix(rows)

    def __add__(self, other: Matrix | Scalar) -> Matrix:
        if type(other) is Matrix:
            return Matrix([list(map(operator.add, *pair)) for pair in zip(self.rows, other.rows)])
        return Matrix([[*row[:i], row[i] + other, *row[i + 1 :]] for i, row in enumerate(self.rows)])

    __radd__ = __add__

    def __neg__(self) -> Matrix:
        return self.mapped(operator.neg)

    def __sub__(self, other: Matrix | Scalar) -> Matrix:
        return self + -other

    def __rsub__(self, other: Scalar) -> Matrix:
        return -self + other

    def __mul__(self, other: Matrix | Scalar) -> Matrix:
        if type(other) is not Matrix:
            return self.mapped(lambda entry: entry * other)
        columns = list(zip(*other.rows))
        return Matrix([[total(map(operator.mul, row, column)) for column in columns] for row in self.rows])

    __rmul__ = __mul__

    def __truediv__(self, other: Scalar) -> Matrix:
        return self.mapped(lambda entry: entry / other)

    def __pow__(self, exponent: Scalar) -> Matrix:
        power = round(float(exponent))
        if not (exponent == power and 0 < abs(power) <= MAX_POWER):
            raise ValueError(f"a matrix's power must be a whole number from 1 to {MAX_POWER}, or minus one of those")
        return reduce(operator.mul, [self if power > 0 else self.inverse()] * abs(power))

    def trace(self) -> Scalar:
        return total(row[i] for i, row in enumerate(self.rows))

    def determinant(self) -> Scalar:
        try:
            return self._eliminated()[1]
        except ZeroDivisionError:
            return self.rows[0][0] * 0

    def inverse(self) -> Matrix:
        return self._eliminated()[0]

    def _eliminated(self) -> tuple[Matrix, Scalar]:
        """The inverse and the determinant, by Gauss-Jordan elimination."""
        size, zero = len(self.rows), self.rows[0][0] * 0
        rows = [[*row, *(zero + int(i == j) for j in range(size))] for i, row in enumerate(self.rows)]
        determinant = zero + 1
        for i in range(size):
            best = max(range(i, size), key=lambda j: abs(float(rows[j][i])))  # noqa: B023
            rows[i], rows[best] = rows[best], rows[i]
            pivot = rows[i][i]
            determinant *= pivot if best == i else -pivot
            top = [entry / pivot for entry in rows[i]]
            rows = [top if j == i else [a - row[i] * b for a, b in zip(row, top)] for j, row in enumerate(rows)]
        return Matrix([row[size:] for row in rows]), determinant
