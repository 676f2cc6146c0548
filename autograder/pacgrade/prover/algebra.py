"""Exact polynomials in the coordinates, and conditions on their signs as SMT-LIB text.

Every condition is put in terms of irreducible factors, each under one name. So when a student's determinant and the
class's are equal up to a factor, however they were written, the solver sees that at once and needs no algebra.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from fractions import Fraction

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from ..theory.classes.conditions import Condition, Term, any_of, no
from .orders import ANY, EQUAL, LESS, MIRRORED, MORE

MAX_DEGREE = 16
MAX_TERMS = 3000
MAX_BITS = 400
MAX_UNKNOWNS = 24
# Multiplications of terms, in all the polynomials of one tree.
MAX_WORK = 3_000_000

_RELATIONS = {LESS: "<", EQUAL: "=", MORE: ">", LESS | EQUAL: "<=", MORE | EQUAL: ">=", LESS | MORE: "distinct"}


class TooLarge(Exception):
    """The work passed one of the prover's limits."""


class Constraint:
    """Combines with others, and with bools, by `&`, `|`, `^` and `~`."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __and__(self, other: Condition) -> Condition:
        return Constraint(f"(and {self.text} {other.text})") if isinstance(other, Constraint) else other and self

    def __or__(self, other: Condition) -> Condition:
        return Constraint(f"(or {self.text} {other.text})") if isinstance(other, Constraint) else other or self

    def __xor__(self, other: Condition) -> Condition:
        return (
            Constraint(f"(xor {self.text} {other.text})") if isinstance(other, Constraint) else ~self if other else self
        )

    def __invert__(self) -> Constraint:
        return Constraint(f"(not {self.text})")

    def __bool__(self) -> bool:
        raise TypeError("the solver's conditions are joined with &, | and ~, not with and, or, not, if or a < b < c")

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__


def text_of(condition: Condition) -> str:
    return condition.text if isinstance(condition, Constraint) else "true" if condition else "false"


def _comparison(mask: int) -> Callable[[Polynomial, Term], Condition]:
    return lambda self, other: self.algebra.sign_in(self if type(other) is int and not other else self - other, mask)


class Polynomial:
    """Or a ratio of two, in lowest terms."""

    def __init__(self, algebra: Algebra, top: fmpz_mpoly, bottom: fmpz_mpoly) -> None:
        if not bottom.is_one():
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        self.algebra, self.top, self.bottom = algebra, top, bottom
        self.factored: tuple[int, list[tuple[str, int]]] | None = None

    def __add__(self, other: Term) -> Polynomial:
        other, times = self.algebra.polynomial(other), self.algebra.times
        top = times(self.top, other.bottom) + times(other.top, self.bottom)
        return Polynomial(self.algebra, top, times(self.bottom, other.bottom))

    def __mul__(self, other: Term) -> Polynomial:
        other, times = self.algebra.polynomial(other), self.algebra.times
        return Polynomial(self.algebra, times(self.top, other.top), times(self.bottom, other.bottom))

    def __truediv__(self, other: Term) -> Polynomial:
        other = self.algebra.polynomial(other)
        if other.top.is_zero():
            raise ZeroDivisionError
        return self * Polynomial(self.algebra, other.bottom, other.top)

    def __neg__(self) -> Polynomial:
        return Polynomial(self.algebra, -self.top, self.bottom)

    def __sub__(self, other: Term) -> Polynomial:
        return self + -other

    def __rsub__(self, other: Term) -> Polynomial:
        return -self + other

    def __pow__(self, power: int) -> Polynomial:
        return self * self ** (power - 1) if power else self.algebra.polynomial(1)

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (LESS, LESS | EQUAL, MORE, MORE | EQUAL))
    __eq__, __ne__ = map(_comparison, (EQUAL, LESS | MORE))

    def sign_at(self, coordinates: list[int]) -> int:
        """As `Algebra.sign_in` takes it."""
        values = coordinates + [0] * MAX_UNKNOWNS
        value = self.top(*values) * self.bottom(*values)
        return MORE if value > 0 else LESS if value else EQUAL


class Algebra:
    """The polynomials in the coordinates v0, v1, ... of some points, and in a hypothesis's unknown parameters."""

    def __init__(self, count: int, d: int) -> None:
        self.d, self.size = d, count * d
        self._ring = fmpz_mpoly_ctx.get(("v", self.size + MAX_UNKNOWNS), "lex")
        self._one = self._ring.constant(1)
        self._unknowns: dict[str, int] = {}
        self._names: dict[str, str] = {}
        self.factors: dict[str, fmpz_mpoly] = {}
        self._work = 0

    def branched(self) -> Algebra:
        """A copy to add to, so that no proof depends on those before it."""
        other = copy.copy(self)
        other._names, other.factors, other._work = dict(self._names), dict(self.factors), 0
        return other

    def variable(self, index: int) -> Polynomial:
        return Polynomial(self, self._ring.gen(index), self._one)

    def points(self) -> list[list[Polynomial]]:
        return [[self.variable(start + axis) for axis in range(self.d)] for start in range(0, self.size, self.d)]

    def unknown(self, name: str) -> Polynomial:
        if self._unknowns.setdefault(name, len(self._unknowns)) >= MAX_UNKNOWNS:
            raise TooLarge
        return self.variable(self.size + self._unknowns[name])

    def polynomial(self, value: Term) -> Polynomial:
        if isinstance(value, Polynomial):
            return value
        top, bottom = Fraction(value).as_integer_ratio()
        return Polynomial(self, self._ring.constant(top), self._ring.constant(bottom))

    def times(self, left: fmpz_mpoly, right: fmpz_mpoly) -> fmpz_mpoly:
        self._work += len(left) * len(right)
        if self._work > MAX_WORK or left.total_degree() + right.total_degree() > MAX_DEGREE:
            raise TooLarge
        if right.is_one():
            return left
        product = left * right
        if len(product) > MAX_TERMS or any(value.bit_length() > MAX_BITS for value in product.coeffs()):
            raise TooLarge
        return product

    def sign_in(self, quantity: Polynomial, mask: int) -> Condition:
        quantity.factored = quantity.factored or self._factored(self.times(quantity.top, quantity.bottom))
        constant, factors = quantity.factored
        if not factors or mask in (0, ANY):
            return bool(mask & (MORE if constant > 0 else LESS if constant else EQUAL))
        mask = MIRRORED[mask] if constant < 0 else mask
        if len(factors) == 1 and factors[0][1] % 2:
            return Constraint(f"({_RELATIONS[mask]} {factors[0][0]} 0)")
        zero, negative = any_of(Constraint(f"(= {name} 0)") for name, _ in factors), False
        for name, power in factors:
            negative ^= power % 2 == 1 and Constraint(f"(< {name} 0)")
        fits = (negative & bool(mask & LESS)) | (no(negative) & bool(mask & MORE))
        return zero | fits if mask & EQUAL else no(zero) & fits

    def _factored(self, polynomial: fmpz_mpoly) -> tuple[int, list[tuple[str, int]]]:
        self._work += 100 * len(polynomial)
        constant, factors = polynomial.factor()
        named = []
        for factor, power in factors:
            name = self._names.setdefault(str(factor), f"f{len(self._names)}")
            self.factors[name] = factor
            named.append((name, int(power)))
        return int(constant), named

    def definitions(self, names: Iterable[str], sort: str = "Real", linear: bool = False) -> str:
        """SMT-LIB for these factors. If `linear`, each product of variables is a new variable: that allows more than
        is possible, so whatever it rules out is ruled out."""
        products: dict[tuple[int, ...], str] = {}
        lines = []
        for name in names:
            terms = []
            for powers, coefficient in self.factors[name].terms():
                used = tuple(index for index, power in enumerate(powers) if power for _ in range(power))
                product = " ".join(f"v{index}" for index in used) or "1"
                if linear and len(used) > 1:
                    product = products.setdefault(used, product.replace(" ", ""))
                terms.append(f"(* {coefficient if coefficient > 0 else f'(- {-coefficient})'} {product})")
            lines.append(f"(define-fun {name} () {sort} (+ 0 {' '.join(terms)}))")
        declared = [f"(declare-const v{index} {sort})" for index in range(self.size)]
        declared += [f"(declare-const v{self.size + index} Real)" for index in self._unknowns.values()]
        declared += [f"(declare-const {name} Real)" for name in products.values()]
        squares = [f"(assert (>= {name} 0))" for used, name in products.items() if used[::2] == used[1::2]]
        return "\n".join([*declared, *squares, *lines])

    def moves_freely(self, names: Iterable[str]) -> bool:
        """Whether none of these factors changes when all the points are moved by one vector."""
        axes = [range(axis, self.size, self.d) for axis in range(self.d)]
        return all(sum(map(self.factors[name].derivative, axis)) == 0 for name in names for axis in axes)
