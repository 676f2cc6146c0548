"""Parameter values: exact numbers that print as written, and their stored and floating-point forms."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any


class Written(Fraction):
    """A fraction that prints as its author wrote it."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, text: str) -> "Written":
        self = super().__new__(cls, text)
        self.text = text
        return self

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[object, ...]:
        return Written, (self.text,)

    def __copy__(self) -> "Written":
        return self

    def __deepcopy__(self, memo: object) -> "Written":
        return self

    # Fraction's comparisons with floats build the other operand through the subclass.
    @classmethod
    def from_float(cls, f: float) -> "Written":
        return cls(repr(float(f)))


def _stays_whole(operation: Callable[..., Any]) -> Any:
    def method(*operands: object) -> Any:
        result = operation(*operands)
        return Whole(result) if type(result) is int else result

    return method


class Whole(int):
    """An integer whose quotients are exact, so `heads / flips` is a Fraction while `range(flips)` still works."""

    __slots__ = ()
    __add__ = __radd__ = _stays_whole(int.__add__)
    __mul__ = __rmul__ = _stays_whole(int.__mul__)
    __sub__, __rsub__ = _stays_whole(int.__sub__), _stays_whole(int.__rsub__)
    __floordiv__, __mod__ = _stays_whole(int.__floordiv__), _stays_whole(int.__mod__)
    __neg__, __abs__ = _stays_whole(int.__neg__), _stays_whole(int.__abs__)

    def __truediv__(self, other: object) -> Any:
        return Fraction(int(self), int(other)) if isinstance(other, int) else NotImplemented

    def __rtruediv__(self, other: object) -> Any:
        return Fraction(int(other), int(self)) if isinstance(other, int) else NotImplemented

    def __pow__(self, exponent: Any, modulus: Any = None) -> Any:
        if not isinstance(exponent, int):
            return NotImplemented
        if exponent < 0 and modulus is None:
            return Fraction(int(self)) ** int(exponent)
        return Whole(pow(int(self), int(exponent), modulus))

    def __rpow__(self, base: object, modulus: object = None) -> Any:
        return Whole(base).__pow__(self) if isinstance(base, int) else NotImplemented


written = lru_cache(maxsize=4096)(Written)


def number_text(number: Fraction | int) -> str:
    """As written; else a decimal if it ends within twelve places; else p/q."""
    if isinstance(number, Written) or number.denominator == 1:
        return str(number)
    if 10**12 % number.denominator:
        return f"{number.numerator}/{number.denominator}"
    whole, rest = divmod(abs(number.numerator) * 10**12 // number.denominator, 10**12)
    return f"{'-' if number < 0 else ''}{whole}.{rest:012d}".rstrip("0")


def as_parameter(value: object) -> Any:
    """The parameter form of a value: Whole, Written, bool, str, None, or lists and dicts of these."""
    if value is None or isinstance(value, bool | str | Whole | Written):
        return value
    if hasattr(value, "tolist"):
        return as_parameter(value.tolist())
    if isinstance(value, float):
        return as_parameter(Fraction(repr(value)))
    if isinstance(value, int | Fraction):
        return Whole(value) if value.denominator == 1 else written(number_text(value))
    if isinstance(value, list | tuple):
        return [as_parameter(item) for item in value]
    if isinstance(value, dict):
        return {str(name): as_parameter(item) for name, item in value.items()}
    raise ValueError("its value is not an exact number, text or a list; round it, as in round(x, 3)")


def floats(value: Any) -> Any:
    """What code parts get: plain integers, and floats for everything written as a non-integer."""
    kind = type(value)
    if kind is int:
        return value
    if kind is list:
        return [floats(item) for item in value]
    if kind is Whole or (kind is Fraction and value.denominator == 1):
        return int(value)
    if kind is Written or kind is Fraction:
        return value.numerator / value.denominator
    return {name: floats(item) for name, item in value.items()} if kind is dict else value


def to_stored(value: object) -> Any:
    if isinstance(value, Fraction):
        return {"number": number_text(value)}
    if isinstance(value, list):
        return [to_stored(item) for item in value]
    return {"mapping": {name: to_stored(item) for name, item in value.items()}} if isinstance(value, dict) else value


def from_stored(value: Any) -> Any:
    kind = type(value)
    if kind is int:
        return Whole(value)
    if kind is list:
        return [from_stored(item) for item in value]
    if kind is not dict:
        return value
    if "number" in value:
        return written(value["number"])
    return {name: from_stored(item) for name, item in value["mapping"].items()}
