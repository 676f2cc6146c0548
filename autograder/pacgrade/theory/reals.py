"""Real numbers whose comparisons, floors and ceilings are certified.

A Real is a rational, or an operation on other Reals together with a ball that is proved to contain its value. When the
ball is too wide to answer a question, the operations are run again at twice the precision.
"""

from __future__ import annotations

import math
import numbers
import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

Ball = Any  # flint.arb

MAX_BITS = 2**18  # no Real is larger than 2**MAX_BITS
SIGNIFICANT_DIGITS = 50
TOO_LARGE = "the result is too large"
_FIRST_PRECISION = 256
_TIE_PRECISION = 1024
_WIDEST_TIE = 2.0**-256  # a wider ball around zero was cut short by the limit on effort, and shows nothing

_effort = ContextVar("effort", default=MAX_BITS)
_care = ContextVar("care", default=0)
_precision_lock = threading.RLock()  # flint's precision is one setting for the whole process


class Unresolved(OverflowError):
    """Two numbers seem equal, but what went into them differs in size by more digits than were worked out."""


def limited_effort(bits: int) -> AbstractContextManager[None]:
    """Spend at most `bits` on any one number, so that untrusted formulas take a bounded time."""
    return _setting(_effort, bits)


def with_care(bits: int) -> AbstractContextManager[None]:
    """Spend up to `bits` on what seems a tie, as 1 - exp(-900) and 1 do, and raise Unresolved if they are too few."""
    return _setting(_care, bits)


@contextmanager
def _setting(variable: ContextVar[int], bits: int) -> Iterator[None]:
    token = variable.set(bits)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Work on balls at this precision."""
    context = flint().ctx
    with _precision_lock:
        before, context.prec = context.prec, bits
        try:
            yield
        finally:
            context.prec = before


def affordable(bits: float) -> bool:
    """Whether a rational of this size is worked out exactly, rather than enclosed in a ball."""
    return bits <= _effort.get()


def bit_size(value: int | Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


@cache
def flint() -> Any:
    """The library takes longer to import than most commands take to run, and rationals do not need it."""
    import flint

    return flint


@cache
def _largest() -> Ball:
    return flint().arb((1, MAX_BITS))


def _arithmetic(operation: Callable[[Any, Any], Any], *, swap: bool = False) -> Callable[[Real, Number], Real]:
    def method(self: Real, other: Number) -> Real:
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        left, right = (real(other), self) if swap else (self, real(other))
        if operation is operator.pow:
            return _power(left, right)
        if operation is operator.truediv and not right:
            raise ZeroDivisionError("division by zero")
        a, b = left.rational, right.rational
        if a is not None and b is not None and affordable(bit_size(a) + bit_size(b)):
            return Real(operation(a, b))
        return derived(operation, left, right)

    return method


def _comparison(relation: Callable[[Any, Any], bool]) -> Callable[[Real, object], bool]:
    def method(self: Real, other: object) -> bool:
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        if isinstance(other, float) and not math.isfinite(other):
            return relation(0, other)
        other = real(other)
        if self.rational is not None and other.rational is not None:
            return relation(self.rational, other.rational)
        return relation(derived(operator.sub, self, other).sign(), 0)

    return method


class Real:
    """A real number that mixes with int, Fraction and float. A float means the shortest decimal that prints it."""

    __slots__ = ("_ball", "_operands", "_operation", "_precision", "rational")
    rational: Fraction | None  # the value, where it is known to be rational
    _operation: Callable[..., Ball]
    _operands: tuple[Real, ...]
    _ball: Ball

    def __init__(self, value: int | Fraction | float) -> None:
        self.rational = to_fraction(value)
        self._operands = ()
        self._precision = 0

    __add__, __radd__ = _arithmetic(operator.add), _arithmetic(operator.add, swap=True)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, swap=True)
    __mul__, __rmul__ = _arithmetic(operator.mul), _arithmetic(operator.mul, swap=True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, swap=True)
    __pow__, __rpow__ = _arithmetic(operator.pow), _arithmetic(operator.pow, swap=True)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)

    def __pos__(self) -> Real:
        return self

    def __neg__(self) -> Real:
        return derived(operator.neg, self) if self.rational is None else Real(-self.rational)

    def __abs__(self) -> Real:
        return derived(abs, self) if self.rational is None else Real(abs(self.rational))

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __hash__(self) -> int:
        return hash(to_fraction(self))

    def __float__(self) -> float:
        if self.rational is not None:
            return float(self.rational)
        return float(self._ball) if self._has_digits() else 0.0

    def __floor__(self) -> int:
        if self.rational is not None:
            return math.floor(self.rational)
        if self._settle(lambda ball: (whole := _floor_of_middle(ball)) <= ball < whole + 1):
            return _floor_of_middle(self._ball)
        tied = self._ball.unique_fmpz()
        if tied is None or not self._ball.rad() < _WIDEST_TIE:
            raise OverflowError(TOO_LARGE)
        return int(tied)

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.floor(self) if self.sign() >= 0 else math.ceil(self)

    def __round__(self, digits: int | None = None) -> int | Fraction:
        return round(to_fraction(self)) if digits is None else round(to_fraction(self), digits)

    def __format__(self, specification: str) -> str:
        return format(float(self), specification or ".6g")

    def __str__(self) -> str:
        return format(self)

    def __repr__(self) -> str:
        return f"Real({self:.15g})"

    def ball(self) -> Ball:
        _enclose(self._steps(), _FIRST_PRECISION)
        return self._ball

    def sign(self) -> int:
        if self.rational is not None:
            return (self.rational.numerator > 0) - (self.rational.numerator < 0)
        if not self._settle(lambda ball: ball > 0 or ball < 0 or ball.is_zero()):
            if not self._ball.rad() < _WIDEST_TIE:
                raise OverflowError("too many digits cancel")
            return 0
        return (self._ball > 0) - (self._ball < 0)

    def _has_digits(self) -> bool:
        """Narrow the ball until it fixes SIGNIFICANT_DIGITS digits. False if the value is zero."""
        if self._settle(lambda ball: ball.rel_accuracy_bits() > 4 * SIGNIFICANT_DIGITS):
            return not self._ball.is_zero()
        return self.sign() != 0

    def _rounded(self) -> Fraction:
        if not self._has_digits():
            return Fraction(0)
        if abs(_exponent(self._ball)) > MAX_BITS:
            raise OverflowError("the result is too close to zero")
        return Fraction(Decimal(self._ball.str(SIGNIFICANT_DIGITS, radius=False, more=True)))

    def _settle(self, is_narrow: Callable[[Ball], bool]) -> bool:
        """Raise the precision until the ball is narrow enough. False means a tie, as in ln(8)/ln(2) against 3."""
        if not self._precision:
            _enclose([self], _FIRST_PRECISION)
        if is_narrow(self._ball):
            return True
        steps = self._steps()
        # No precision proves two reals equal, so they count as equal far beyond the size of what went into them.
        limit = min(_TIE_PRECISION + 4 * max(step._size() for step in steps), _care.get() or _effort.get())
        while self._precision < limit:
            _enclose(steps, min(2 * self._precision, limit))
            if is_narrow(self._ball):
                return True
        if _care.get() and 2 * max(step._magnitude() for step in steps) + _FIRST_PRECISION > limit:
            raise Unresolved("too many digits cancel")
        return False

    def _size(self) -> int:
        return self._magnitude() if self.rational is None else bit_size(self.rational)

    def _magnitude(self) -> int:
        return abs(_exponent(self._ball)) if self._ball > 0 or self._ball < 0 else 0

    def _steps(self) -> list[Real]:
        """Every Real that this one is made from, operands first. Not recursive, since a sum can be thousands deep."""
        steps, seen, stack = [], set(), [(self, False)]
        while stack:
            step, is_ready = stack.pop()
            if is_ready:
                steps.append(step)
            elif id(step) not in seen:
                seen.add(id(step))
                stack += [(step, True), *((operand, False) for operand in step._operands)]
        return steps


Number = int | Fraction | float | Real
_NUMBERS: Any = (Real, int, Fraction, float, numbers.Real, Decimal)


def _exponent(ball: Ball) -> int:
    mantissa, exponent = ball.mid().man_exp()
    return int(exponent + mantissa.bit_length())


def _floor_of_middle(ball: Ball) -> int:
    mantissa, exponent = map(int, ball.mid().man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent


def _enclose(steps: list[Real], precision: int) -> None:
    library = flint()
    with _precision_lock:
        before, library.ctx.prec = library.ctx.prec, precision
        try:
            for step in steps:
                if step._precision >= precision:
                    continue
                if step.rational is None:
                    step._ball = step._operation(*[operand._ball for operand in step._operands])
                else:
                    step._ball = library.arb(step.rational.numerator) / step.rational.denominator
                step._precision = precision
        finally:
            library.ctx.prec = before


def _deferred(operation: Callable[..., Ball], operands: tuple[Real, ...] = ()) -> Real:
    result = Real.__new__(Real)
    result.rational, result._operation, result._operands, result._precision = None, operation, operands, 0
    return result


def enclosed(ball: Ball) -> Real:
    """A number that is known only to lie in this ball, as the root of an equation is."""
    return _deferred(lambda: ball)


def derived(operation: Callable[..., Ball], *operands: Real) -> Real:
    """The Real that `operation` encloses, given balls around the operands."""
    result = _deferred(operation, operands)
    _enclose([*operands, result], _FIRST_PRECISION)
    largest = _largest()
    if not abs(result._ball) < largest:
        result._settle(lambda ball: abs(ball) < largest or abs(ball) > largest)
        if not abs(result._ball) < largest:
            raise OverflowError(TOO_LARGE)
    return result


def _power(base: Real, exponent: Real) -> Real:
    sign = base.sign()
    if sign == 0:
        if exponent.sign() < 0:
            raise ZeroDivisionError("division by zero")
        return Real(0 if exponent else 1)
    a, b = base.rational, exponent.rational
    if a is not None and b is not None and b.denominator == 1 and affordable(bit_size(a) * abs(b.numerator)):
        return Real(a**b.numerator)
    if sign > 0:
        return derived(_positive_power, base, exponent)
    whole = math.floor(exponent)
    if exponent != whole:
        raise ValueError("a negative number has no fractional power")
    return _power(-base, Real(whole)) * (-1 if whole % 2 else 1)


def _positive_power(base: Ball, exponent: Ball) -> Ball:
    return (base.log() * exponent).exp()


def real(value: Number) -> Real:
    return value if isinstance(value, Real) else Real(value)


def to_fraction(value: Number) -> Fraction:
    """A rational exactly, and any other Real to SIGNIFICANT_DIGITS digits."""
    if type(value) is Fraction:
        return value
    if isinstance(value, Real):
        return value._rounded() if value.rational is None else value.rational
    if isinstance(value, int):
        return Fraction(int(value))
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, _NUMBERS):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    return Fraction(str(value))


def floor(value: Number) -> int:
    return math.floor(real(value))


def ceil(value: Number) -> int:
    return math.ceil(real(value))


e = _deferred(lambda: flint().arb.const_e())
pi = _deferred(lambda: flint().arb.pi())
