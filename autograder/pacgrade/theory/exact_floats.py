"""Numbers that NumPy and SciPy take for floats and ints, and that stay exact under Python's own arithmetic.

So `ceil(100 * e)` is 7 for e = 0.07, even in a function that also calls `np.isfinite(e)`. What passes through a
library is a plain float. A `tilt` moves only the value that libraries see, which shows whether that rounding matters.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from .parameters import as_parameter

# Past this, as in a long iteration, a fraction costs too much and the number goes on as a float.
_MAX_BITS = 256


class ExactFloat(float):
    value: Fraction
    tilt: float

    def __new__(cls, value: Any, tilt: float = 0) -> "ExactFloat":
        near = float(value := Fraction(value))
        # Different numbers tilt by different shares, or their quotient would not move.
        self = super().__new__(cls, near if near == value else near * (1 + tilt * (1 + abs(near) * 618.0339887 % 1)))
        self.value, self.tilt = value, tilt
        return self

    def __repr__(self) -> str:
        return repr(float(self.value))

    def __format__(self, spec: str) -> str:
        return format(float(self.value), spec)


class ExactInt(int):
    value: int
    tilt: float

    def __new__(cls, value: Any, tilt: float = 0) -> "ExactInt":
        self = super().__new__(cls, value)
        self.value, self.tilt = int(value), tilt
        return self


def disguised(value: object, tilt: float = 0) -> Any:
    """A parameter, with each number replaced by an ExactInt or an ExactFloat."""
    if isinstance(value, list):
        return [disguised(item, tilt) for item in value]
    if isinstance(value, dict):
        return {name: disguised(item, tilt) for name, item in value.items()}
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        return value
    if isinstance(value, int):
        return ExactInt(value, tilt)
    return float(value) if value.denominator.bit_length() > _MAX_BITS else ExactFloat(value, tilt)


def revealed(value: Any) -> Any:
    """A result, with the exact value in place of each disguised number."""
    if isinstance(value, ExactInt | ExactFloat):
        return as_parameter(value.value)
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map(revealed, value))
    return {name: revealed(item) for name, item in value.items()} if type(value) is dict else value


def _operand(value: object) -> Any:
    """The exact number that `value` stands for, or None. The float 0.07 stands for 7/100."""
    if isinstance(value, ExactInt | ExactFloat):
        return value.value
    if type(value) is float and math.isfinite(value):
        return Fraction(repr(value))
    return value if isinstance(value, int | Fraction) else None


def _method(name: str, operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(self: ExactInt | ExactFloat, *others: object) -> Any:
        operands = [_operand(operand) for operand in (self, *others)]
        if None in operands:
            return getattr(int if isinstance(self, int) else float, name)(self, *others)
        first, *rest = operands[::-1] if reflected else operands
        if operation is pow and len(rest) == 1 and abs(rest[0]) > _MAX_BITS and not isinstance(first, int):
            return float(first) ** float(rest[0])
        divides = operation is operator.truediv or (operation is pow and rest[0] < 0)
        return disguised(operation(Fraction(first) if divides else first, *rest), self.tilt)

    return method


def _define_operators(kind: type) -> None:
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
        operation = pow if name == "pow" else getattr(operator, name)
        setattr(kind, f"__{name}__", _method(f"__{name}__", operation))
        setattr(kind, f"__r{name}__", _method(f"__r{name}__", operation, reflected=True))
    for name in ("neg", "abs", "lt", "le", "gt", "ge", "eq", "ne"):
        setattr(kind, f"__{name}__", _method(f"__{name}__", getattr(operator, name)))
    for name in ("ceil", "floor", "trunc", "round"):
        setattr(kind, f"__{name}__", _method(f"__{name}__", getattr(math, name, round)))


_define_operators(ExactFloat)
_define_operators(ExactInt)
