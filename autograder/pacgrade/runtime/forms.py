"""Readers that turn a plain answer into the form a part expects, or say what is wrong with it.

A form is JSON: {"reader": "<module of this package>.<function>", <its keyword arguments>}. The judge and the kit's
checks read answers through the same form.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from importlib import import_module
from typing import Any

from .answers import Invalid, Plain

MAX_DIGITS = 4000
MAX_TEXT = 20_000
ZERO_TOLERANCE = Fraction(1, 10**12)

_DECIMAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)
_INFINITY = {"inf", "+inf", "infinity", "infinite", "∞"}
_SIGNS = {"+": 1, "-": -1, "−": -1, "+1": 1, "1": 1, "-1": -1, "−1": -1}


@cache
def _function(path: str) -> Callable[..., Any]:
    module, _, function = path.partition(".")
    return getattr(import_module(f".{module}", __package__), function)


def reader(form: Mapping[str, Any]) -> Callable[[Plain], Any]:
    return partial(_function(form["reader"]), **{name: option for name, option in form.items() if name != "reader"})


def read(form: Mapping[str, Any], value: Plain) -> Any:
    return reader(form)(value)


def describe(value: Plain, width: int = 80) -> str:
    """A value as a student would type it, cut to `width`."""
    if isinstance(value, list):
        text = "[" + ", ".join(describe(item, width) for item in value[: width // 2]) + "]"
    elif isinstance(value, dict):
        text = "{" + ", ".join(f"{name!r}: {describe(item, width)}" for name, item in value.items()) + "}"
    elif isinstance(value, int | Fraction) and not isinstance(value, bool):
        huge = max(abs(value.numerator), value.denominator).bit_length() > 3 * MAX_DIGITS
        text = "a number with thousands of digits" if huge else str(value)
    else:
        text = repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def real(value: Plain) -> int | float | Fraction:
    """A finite number, left as a float if it is one."""
    kind = type(value)
    if kind is int or kind is Fraction or (kind is float and math.isfinite(value)):
        return value
    if kind is str and len(value) <= MAX_DIGITS and (match := _NUMBER.fullmatch(value.strip().replace("−", "-"))):
        divisor = Fraction(match[2] or 1)
        if divisor:
            return Fraction(match[1]) / divisor
    if kind is float:
        raise Invalid(f"Expected a finite number, but got {value}.")
    raise Invalid(f"Expected a number, but got {describe(value)}.")


def number(value: Plain) -> Fraction:
    """An exact number; a float means the shortest decimal that prints it."""
    found = real(value)
    return Fraction(repr(found)) if isinstance(found, float) else Fraction(found)


def integer(value: Plain, infinite: bool = False) -> int | float:
    if type(value) is int:
        return value
    if infinite and (value == math.inf or (isinstance(value, str) and value.strip().lower() in _INFINITY)):
        return math.inf
    found = number(value)
    if found.denominator != 1:
        raise Invalid(f"Expected a whole number, but got {describe(value)}.")
    return found.numerator


def boolean(value: Plain) -> bool:
    if not isinstance(value, bool):
        raise Invalid(f"Expected True or False, but got {describe(value)}.")
    return value


def text(value: Plain) -> str:
    if not isinstance(value, str):
        raise Invalid(f"Expected text in quotes, but got {describe(value)}.")
    if len(value) > MAX_TEXT:
        raise Invalid(f"The text has {len(value):,} characters; the limit is {MAX_TEXT:,}.")
    return value.strip()


def shape_of(value: Plain) -> list[int]:
    if not isinstance(value, list):
        return []
    inner = [shape_of(item) for item in value]
    if any(shape != inner[0] for shape in inner):
        raise Invalid("The rows are not all the same length.")
    return [len(value), *(inner[0] if inner else [])]


def shape_words(shape: Sequence[int]) -> str:
    if len(shape) == 2:
        return f"a table of {shape[0]} row{'s' * (shape[0] != 1)} and {shape[1]} column{'s' * (shape[1] != 1)}"
    if len(shape) == 1:
        return f"a list of {shape[0]} number{'s' * (shape[0] != 1)}"
    return f"an array of shape {tuple(shape)}" if shape else "a single value"


def _entries(value: Plain, shape: Sequence[int] | None, entry: Callable[[Plain], Any]) -> list[Any]:
    found = shape_of(value)
    if not found or (shape is not None and found != list(shape)):
        raise Invalid(f"Expected {'a list' if shape is None else shape_words(shape)}, but got {shape_words(found)}.")

    def convert(item: Plain) -> Any:
        return [convert(inner) for inner in item] if isinstance(item, list) else entry(item)

    return convert(value)


def array(value: Plain, shape: Sequence[int] | None = None, whole: bool = False) -> list[Any]:
    """Nested lists of exact numbers. The shape is checked first, so nothing is ever broadcast."""
    return _entries(value, shape, integer if whole else number)


def reals(value: Plain) -> list[Any]:
    return _entries(value, None, real)


def letters(value: Plain, count: int, many: bool = False) -> list[str]:
    """The ticked options of a choice, as sorted capital letters."""
    items = value if isinstance(value, list) else [value]
    allowed = [chr(ord("A") + index) for index in range(count)]
    wanted = f"{'letters' if many else 'one letter'} from A to {allowed[-1]}, in quotes"
    ticked = set(re.sub(r"\bAND\b|[\s,;.()]", "", " ".join(map(str, items)).upper()))
    if not all(isinstance(item, str) for item in items) or not ticked <= set(allowed):
        raise Invalid(f"Expected {wanted}, but got {describe(value)}.")
    if not many and len(ticked) != 1:
        raise Invalid(f"Expected {wanted}, but got {len(ticked)} letters.")
    return sorted(ticked)


def labelling(value: Plain, length: int) -> tuple[int, ...]:
    """One label per point: +1 and -1 in a list, or a string such as "+-+"."""
    items = list(re.sub(r"[\s,1]", "", value)) if isinstance(value, str) else value
    if not isinstance(items, list) or len(items) != length:
        raise Invalid(f"Expected a labelling of {length} points, but got {describe(value)}.")
    labels = [_SIGNS.get(item) if isinstance(item, str) else item for item in items]
    if any(isinstance(label, bool) or label not in (1, -1) for label in labels):
        raise Invalid(f"Each label must be +1 or -1, but got {describe(value)}.")
    return tuple(1 if label == 1 else -1 for label in labels)


def labellings(value: Plain, length: int) -> frozenset[tuple[int, ...]]:
    if not isinstance(value, list):
        raise Invalid(f"Expected a list of labellings, but got {describe(value)}.")
    return frozenset(labelling(item, length) for item in value)


def close(given: Any, key: Any, digits: int) -> bool:
    """Whether `given` is within half a unit in the last of `key`'s first `digits` significant digits.

    Lists are compared entry by entry, and values that are not numbers for equality.
    """
    if given == key:
        return True
    if isinstance(key, list):
        return isinstance(given, list) and len(given) == len(key) and all(map(close, given, key, [digits] * len(key)))
    if isinstance(key, str | bool) or isinstance(given, str | bool | list):
        return False
    # The tolerance lies between two shares of the key, so most pairs need no exact arithmetic.
    try:
        rough = float(key)
        if abs(rough) > 1e-290 and not 0.49 < (error := abs(float(given) - rough) / abs(rough) * 10**digits) < 5.1:
            return error <= 0.49
    except OverflowError:
        pass
    given, key = number(given), number(key)
    # The billionth of slack keeps a float key's own rounding from deciding a tie.
    return abs(given - key) <= (last_place(key, digits) * Fraction(500_000_001, 10**9) if key else ZERO_TOLERANCE)


def last_place(value: Fraction, digits: int) -> Fraction:
    """The place value of the last of a non-zero number's first `digits` significant digits."""
    size = abs(value)
    exponent = math.floor(math.log10(size.numerator) - math.log10(size.denominator))
    exponent += (size >= Fraction(10) ** (exponent + 1)) - (size < Fraction(10) ** exponent)
    return Fraction(10) ** (exponent + 1 - digits)
