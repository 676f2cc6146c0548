"""The operators and functions of expressions. Numbers stay exact, and nothing can grow without limit."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from . import functions
from .reals import Real, affordable, bit_size, ceil, floor, real, to_fraction

MAX_ITEMS = 100_000
_SEQUENCES = (list, str)


def operand(value: Any) -> Any:
    """A caller's value as the interpreter holds it: no floats, tuples or arrays."""
    if isinstance(value, (int, str, Real, Fraction)) or value is None:
        return value
    if isinstance(value, (list, tuple)):
        return [operand(item) for item in value]
    if isinstance(value, Mapping):
        return {key: operand(item) for key, item in value.items()}
    return operand(value.tolist()) if hasattr(value, "tolist") else to_fraction(value)


def _tidy(value: Any) -> Any:
    """A rational as an int or Fraction while it is small enough to compute with, and beyond that as a Real."""
    rational = value.rational if isinstance(value, Real) else value
    if rational is None or not affordable(bit_size(rational)):
        return real(value)
    return rational.numerator if rational.denominator == 1 else rational


def number(value: object) -> Any:
    if not isinstance(value, (int, Real, Fraction)):
        raise TypeError(f"expected a number, not {_described(value)}")
    return value


def integer(value: object) -> int:
    whole = floor(number(value))
    if whole != value:
        raise TypeError("expected a whole number")
    return whole


def items(value: object) -> Sequence[Any]:
    if not isinstance(value, _SEQUENCES):
        raise TypeError(f"expected a list, not {_described(value)}")
    return value


def _described(value: object) -> str:
    if isinstance(value, str):
        return "text"
    return "a list" if isinstance(value, list) else "a table row" if isinstance(value, dict) else "a number"


def _check_length(length: int) -> None:
    if length > MAX_ITEMS:
        raise OverflowError(f"a list is limited to {MAX_ITEMS:,} items")


def _add(a: object, b: object) -> Any:
    if isinstance(a, _SEQUENCES) and isinstance(b, _SEQUENCES):
        _check_length(len(a) + len(b))
        return operator.add(a, b)
    return _tidy(number(a) + number(b))


def _multiply(a: object, b: object) -> Any:
    if isinstance(b, _SEQUENCES):
        a, b = b, a
    if isinstance(a, _SEQUENCES):
        _check_length(size(a) * integer(b))
        return a * integer(b)
    return _tidy(number(a) * number(b))


def size(value: object) -> int:
    """How many items a value holds, at every level."""
    if isinstance(value, list):
        return len(value) + sum(size(item) for item in value if isinstance(item, _SEQUENCES))
    return len(value) if isinstance(value, str) else 0


def _divide(a: object, b: object) -> Any:
    if not number(b):
        raise ZeroDivisionError("division by zero")
    return _tidy(Fraction(a, b) if isinstance(a, int) and isinstance(b, int) else number(a) / b)


def subscript(value: object, *keys: object) -> Any:
    if len(keys) > 1:
        return items(value)[slice(*(key if key is None else integer(key) for key in keys))]
    if isinstance(value, dict):
        if keys[0] not in value:
            raise ValueError(f"there is no entry '{keys[0]}', only {', '.join(map(str, value))}")
        return value[keys[0]]
    return items(value)[integer(keys[0])]


def _range(*bounds: object) -> list[int]:
    values = range(*map(integer, bounds))
    _check_length(len(values[: MAX_ITEMS + 1]))
    return list(values)


def _hashable(value: object) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def _unique(values: object) -> list[Any]:
    return list({_hashable(value): value for value in items(values)}.values())


def _count(values: object, *wanted: object) -> int:
    return items(values).count(*wanted) if wanted else sum(map(bool, items(values)))


def _spread(arguments: tuple[Any, ...]) -> Sequence[Any]:
    return items(arguments[0]) if len(arguments) == 1 else arguments


def _sum(values: object) -> Any:
    return reduce(_add, map(number, items(values)), 0)


def _round(value: Any, digits: Any = 0) -> Any:
    """Halves round away from zero, as they do by hand."""
    scale = OPERATORS["^"](10, integer(digits))
    return _divide(real(value).sign() * floor(abs(value) * scale + Fraction(1, 2)), scale)


def _numeric(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: _tidy(function(*map(number, arguments)))


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": _add,
    "-": lambda a, b: _tidy(number(a) - number(b)),
    "*": _multiply,
    "/": _divide,
    "//": lambda a, b: floor(_divide(a, b)),
    "%": lambda a, b: _tidy(number(a) - number(b) * floor(_divide(a, b))),
    "^": lambda a, b: _tidy(real(number(a)) ** number(b)),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "in": lambda a, b: a in items(b),
    "not in": lambda a, b: a not in items(b),
}

_MATHEMATICS = ("ln", "log", "log2", "log10", "exp", "sqrt", "gamma", "beta", "factorial", "binom", "sauer")
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _numeric(getattr(functions, name)) for name in _MATHEMATICS},
    "abs": _numeric(abs),
    "floor": _numeric(floor),
    "ceil": _numeric(ceil),
    "round": _numeric(_round),
    "gcd": lambda *values: math.gcd(*map(integer, _spread(values))),
    "min": lambda *values: min(_spread(values)),
    "max": lambda *values: max(_spread(values)),
    "sum": _sum,
    "prod": lambda values: reduce(_multiply, map(number, items(values)), 1),
    "mean": lambda values: _divide(_sum(values), len(values)),
    "len": lambda values: len(items(values)),
    "all": lambda values: all(items(values)),
    "any": lambda values: any(items(values)),
    "count": _count,
    "distinct": lambda *values: len(_unique(list(_spread(values)))) == len(_spread(values)),
    "unique": _unique,
    "sorted": lambda values: sorted(items(values)),
    "reversed": lambda values: list(reversed(items(values))),
    "range": _range,
    "zip": lambda *lists: [list(row) for row in zip(*map(items, lists))],
    "enumerate": lambda values: [list(pair) for pair in enumerate(items(values))],
    "index": lambda values, wanted: items(values).index(wanted),
    "join": lambda values, separator="": str(separator).join(map(str, items(values))),
}
