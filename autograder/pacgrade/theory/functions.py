"""Logarithms, roots, counting functions and the search for a least integer, all exact."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from operator import methodcaller

from .reals import Number, Real, affordable, derived, floor, real

MAX_SEARCH = 2**256
_LOG, _EXP, _SQRT, _GAMMA = (methodcaller(name) for name in ("log", "exp", "sqrt", "gamma"))


class Pole(ValueError):
    """A function was asked for its value where it is infinite."""


def _positive(x: Number) -> Real:
    x = real(x)
    if (sign := x.sign()) <= 0:
        raise (ValueError if sign else Pole)("a logarithm needs a positive number")
    return x


def ln(x: Number) -> Real:
    x = _positive(x)
    return Real(0) if x.rational == 1 else derived(_LOG, x)


def log(x: Number, base: Number | None = None) -> Real:
    """The natural logarithm, unless a base is given."""
    return ln(x) if base is None else ln(x) / ln(base)


def log2(x: Number) -> Real:
    return _whole_base_log(_positive(x), 2)


def log10(x: Number) -> Real:
    return _whole_base_log(_positive(x), 10)


def _whole_base_log(x: Real, base: int) -> Real:
    if x.rational is not None and 1 in (x.rational.numerator, x.rational.denominator):
        whole = x.rational.numerator * x.rational.denominator
        power = round(math.log(whole, base))
        if base**power == whole:
            return Real(power if x.rational.denominator == 1 else -power)
    return derived(methodcaller("log_base", base), x)


def exp(x: Number) -> Real:
    x = real(x)
    return Real(1) if x.rational == 0 else derived(_EXP, x)


def sqrt(x: Number) -> Real:
    x = real(x)
    sign = x.sign()
    if sign < 0:
        raise ValueError("a negative number has no square root")
    if sign == 0:
        return Real(0)
    if x.rational is not None:
        top, bottom = math.isqrt(x.rational.numerator), math.isqrt(x.rational.denominator)
        if (top * top, bottom * bottom) == (x.rational.numerator, x.rational.denominator):
            return Real(Fraction(top, bottom))
    return derived(_SQRT, x)


def gamma(x: Number) -> Real:
    x = real(x)
    n = _whole(x)
    if x.sign() <= 0 and x == floor(x):
        raise Pole("a negative whole number has no factorial, and gamma has no value there or at 0")
    if n is not None and affordable(n * n.bit_length()):
        return Real(math.factorial(n - 1))
    return derived(_GAMMA, x)


def factorial(n: Number) -> Real:
    return gamma(real(n) + 1)


def beta(a: Number, b: Number) -> Real:
    """The constant that normalises the Beta(a, b) density."""
    # A curve asks for the same one at each of its points.
    return _rational_beta(a, b) if isinstance(a, int | Fraction) and isinstance(b, int | Fraction) else _beta(a, b)


def _beta(a: Number, b: Number) -> Real:
    return gamma(a) * gamma(b) / gamma(real(a) + b)


_rational_beta = lru_cache(maxsize=16)(_beta)


def binom(n: Number, k: Number) -> int | Real:
    """n choose k: an int for whole numbers, zero when k is outside 0..n, and otherwise defined through gamma."""
    top, bottom = _whole(n), _whole(k)
    if top is not None and bottom is not None and top >= 0:
        if not 0 <= bottom <= top:
            return 0
        if affordable(min(top, min(bottom, top - bottom) * top.bit_length())):
            return math.comb(top, bottom)
    return factorial(n) / (factorial(k) * factorial(real(n) - k))


def sauer(n: Number, d: Number) -> int:
    """The most labellings that a class of VC dimension d gives n points: the sum of binom(n, i) for i = 0..d."""
    points, dimension = _whole(n), _whole(d)
    if points is None or dimension is None or min(points, dimension) < 0:
        raise ValueError("sauer needs whole numbers that are not negative")
    dimension = min(dimension, points)
    if not affordable(dimension * points.bit_length()):
        raise OverflowError("the result is too large")
    total = term = 1
    for i in range(dimension):
        term = term * (points - i) // (i + 1)
        total += term
    return total


def least(predicate: Callable[[int], object], start: int = 1) -> int:
    """The least integer from `start` on that satisfies a predicate which, once true, stays true."""
    failing, step = int(start) - 1, 1
    while not predicate(failing + step):
        failing, step = failing + step, 2 * step
        if step > MAX_SEARCH:
            raise ValueError("no integer below 2**256 satisfies the condition")
    while step > 1:
        step //= 2
        if not predicate(failing + step):
            failing += step
    return failing + 1


def _whole(x: Number) -> int | None:
    if isinstance(x, int):
        return int(x)
    value = real(x).rational
    return value.numerator if value is not None and value.denominator == 1 else None
