"""Enough arithmetic for a kit to tell that a formula has no value. Floats would take 0.5^2000 for zero."""

import decimal
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..grammar import Node
from .compiler import NO_VALUE, Arithmetic, Compiler

_DIGITS = 30
_MOST_DIGITS = 320  # as many as grading spends; for a formula in which digits cancel
_TRAPS = [decimal.Overflow, decimal.Underflow, decimal.DivisionByZero, decimal.InvalidOperation]


def _whole(x: Decimal) -> int:
    if x != x.to_integral_value() or abs(x) > 2**62:
        raise ValueError("an index or limit must be a whole number")
    return int(x)


def _ln(x: Decimal) -> Decimal:
    if x <= 0:
        raise ValueError("a logarithm needs a positive number")
    return x.ln()


def _sqrt(x: Decimal) -> Decimal:
    if x < 0:
        raise ValueError("a negative number has no square root")
    return x.sqrt()


def _power(base: Any, exponent: Decimal) -> Any:
    if isinstance(base, Decimal):
        if not base:
            return Decimal(1) / base if exponent < 0 else Decimal(not exponent)
        if base < 0 and exponent != exponent.to_integral_value():
            raise ValueError("a negative number has no fractional power")
    return base**exponent


def _divide(top: Any, bottom: Decimal) -> Any:
    if not bottom:
        raise ZeroDivisionError("division by zero")
    return top / bottom


def _gamma(x: Decimal) -> Decimal:
    if x == x.to_integral_value() and x < 1000:
        if x <= 0:
            raise ValueError("a negative whole number has no factorial, and gamma has no value there or at 0")
        return +Decimal(math.factorial(int(x) - 1))
    return Decimal(math.lgamma(x)).exp() * (-1 if x < 0 and math.floor(x) % 2 else 1)


def _binom(n: Decimal, k: Decimal) -> Decimal:
    if n >= 0 and n == n.to_integral_value() and k == k.to_integral_value():
        if not 0 <= k <= n:
            return Decimal(0)
        if (least := min(k, n - k)) < 1000:
            return math.prod((n - i for i in range(int(least))), start=Decimal(1)) / math.factorial(int(least))
        return Decimal(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)).exp()
    return _gamma(n + 1) / (_gamma(k + 1) * _gamma(n - k + 1))


def _number(value: int | float | Fraction) -> Decimal:
    return Decimal(repr(value)) if isinstance(value, float) else Decimal(value.numerator) / value.denominator


_DECIMALS = Arithmetic(
    _number,
    _whole,
    {
        "^": _power,
        "/": _divide,
        "ln": _ln,
        "log": lambda x, base: _divide(_ln(x), _ln(base)),
        "log2": lambda x: _ln(x) / _ln(Decimal(2)),
        "log10": lambda x: _ln(x) / _ln(Decimal(10)),
        "exp": Decimal.exp,
        "sqrt": _sqrt,
        "gamma": _gamma,
        "factorial": lambda n: _gamma(n + 1),
        "beta": lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b),
        "binom": _binom,
        "floor": lambda x: x.to_integral_value(decimal.ROUND_FLOOR),
        "ceil": lambda x: x.to_integral_value(decimal.ROUND_CEILING),
        "min": min,
        "max": max,
        "e": lambda: Decimal(1).exp(),
        "pi": lambda: Decimal(math.pi),
    },
    is_exact=True,
)


def failure_everywhere(
    tree: Node, variables: Mapping[str, object], points: Sequence[Mapping[str, object]]
) -> Exception | None:
    """Why there is no value at the first point, unless there is one at any."""
    failures = []
    has_series = any(node.kind == "series" for node in tree.walk())  # too slow for so many digits
    for digits, tried in ((_DIGITS, points), (_MOST_DIGITS, () if has_series else points[:2])):
        with decimal.localcontext(decimal.Context(digits, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=_TRAPS)):
            function = Compiler(_DECIMALS, variables).formula(tree)
            for point in tried:
                try:
                    function(_DECIMALS.scope(point))
                    return None
                except NO_VALUE as error:
                    if isinstance(error.__cause__ or error, decimal.Underflow):
                        return None  # grading has no least number
                    failures.append(error)
    first = failures[0]
    if isinstance(cause := first.__cause__ or first, decimal.DecimalException | OverflowError):
        words = "the result is too large" if isinstance(cause, decimal.Overflow | OverflowError) else "division by zero"
        return ValueError(str(first).replace(str(cause), words))
    return first
