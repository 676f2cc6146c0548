"""Readers that turn a plain answer into the form a part expects, or say what is wrong with it.

A form is JSON: {"reader": "<module of this package>.<function>", <its keyword arguments>}. The judge and the kit's
checks read answers through the same form.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from importlib import import_module
from typing import Any

from .answers import Invalid, Plain
from .wording import counted

MAX_DIGITS = 4000
MAX_TEXT = 20_000

_DECIMAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)
_PLAIN_SIGNS = str.maketrans("−–⁄÷⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "--//-+0123456789")
_INFINITY = {"inf", "+inf", "infinity", "infinite", "∞"}
_SIGNS = {"+": 1, "-": -1, "−": -1, "+1": 1, "1": 1, "-1": -1, "−1": -1}


@cache
def _function(path: str) -> Callable[..., Any]:
    module, _, function = path.partition(".")
    return getattr(import_module(f".{module}", __package__), function)


def reader(form: Mapping[str, object]) -> Callable[[Plain], Any]:
    return partial(_function(form["reader"]), **{name: option for name, option in form.items() if name != "reader"})


def read(form: Mapping[str, object], value: Plain) -> Any:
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


def _as_python(text: str) -> str:
    """A number as it is printed, such as 0.375 000, 12 500, 1,250,000 or 1.5 x 10^-3, as it is typed in code."""
    text = re.sub(r"\A(-?)(?:\\[dt]?f|\f)rac\{([^{}]*)\}\{([^{}]*)\}\Z", r"\1\2/\3", text.strip(" $≈")).strip()
    text = re.sub("[⁻⁺⁰¹²³⁴-⁹]+", r"^\g<0>", text).translate(_PLAIN_SIGNS)
    text = re.sub(r"\s*[x×*·]\s*10\s*(?:\^|\*\*)\s*[({]?([-+]?\d+)[)}]?$", r"e\1", text)
    grouped = r"[-+]?(?:\d{1,3}(?:[\s_]\d{3})*|\d+)(?:\.(?:\d{3}[\s_])*\d+)?(?:e[-+]?\d+)?"
    # A lone comma could be a decimal point.
    with_commas = r"[-+]?[1-9]\d{0,2}(?:(?:,\d{3}){2,}|(?:,\d{3})+\.\d+)"
    return re.sub(r"[\s_,]", "", text) if re.fullmatch(f"{grouped}|{with_commas}", text) else text


def real(value: Plain) -> int | float | Fraction:
    """A finite number, left as a float if it is one."""
    kind = type(value)
    if kind is int or kind is Fraction or (kind is float and math.isfinite(value)):
        return value
    if kind is list and len(value) == 1:
        return real(value[0])
    if kind is str and len(value) <= MAX_DIGITS and (match := _NUMBER.fullmatch(_as_python(value))):
        divisor = Fraction(match[2] or 1)
        if divisor:
            return Fraction(match[1]) / divisor
    if kind is float:
        raise Invalid(f"Expected a finite number, but got {value}.")
    if kind is str and value.rstrip().endswith("%"):
        raise Invalid(f"Expected a number without %, but got {describe(value)}. Write 0.5 for 50%.")
    if kind is str and re.fullmatch(r"[-+]?\d+,\d+", value.strip()):
        raise Invalid(f"Expected a number without a comma, but got {describe(value)}. A decimal point is a full stop.")
    raise Invalid(f"Expected a number, but got {describe(value)}.")


def number(value: Plain) -> Fraction:
    """An exact number; a float means the shortest decimal that prints it."""
    found = real(value)
    return Fraction(repr(found)) if isinstance(found, float) else Fraction(found)


def numbers(value: Plain) -> Fraction | list[Fraction]:
    """One number, or several that are all meant."""
    return list(map(number, value)) if isinstance(value, list) and len(value) > 1 else number(value)


def integer(value: Plain, infinite: bool = False) -> int | float:
    if type(value) is int:
        return value
    if isinstance(value, list) and len(value) == 1:
        return integer(value[0], infinite)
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
        return f"a table of {counted(shape[0], 'row')} and {counted(shape[1], 'column')}"
    if len(shape) == 1:
        return f"a list of {counted(shape[0], 'number')}"
    return f"an array of shape {tuple(shape)}" if shape else "a single value"


def _entries(value: Plain, shape: Sequence[int] | None, entry: Callable[[Plain], Any]) -> list[Any]:
    found = shape_of(value)
    if shape is not None and len(shape) == 1 and sorted(found) == [1, shape[0]]:  # a column or a row
        value, found = [item for row in value for item in row], list(shape)
    if not found and shape is not None and list(shape) == [1]:
        value, found = [value], [1]
    if not found or (shape is not None and found != list(shape)):
        got = describe(value) if isinstance(value, dict | str) else shape_words(found)
        raise Invalid(f"Expected {'a list' if shape is None else shape_words(shape)}, but got {got}.")

    def convert(item: Plain) -> Any:
        return [convert(inner) for inner in item] if isinstance(item, list) else entry(item)

    return convert(value)


def array(value: Plain, shape: Sequence[int] | None = None, whole: bool = False) -> list[Any]:
    """Nested lists of exact numbers. The shape is checked first, so nothing is ever broadcast."""
    return _entries(value, shape, integer if whole else number)


def reals(value: Plain) -> list[Any]:
    return _entries(value, None, real)


def letters(
    value: Plain, count: int, many: bool = False, words: Mapping[str, str] = {}, alone: Sequence[str] = ()
) -> list[str]:
    """The ticked options of a choice, as sorted capital letters. `words` has the letters of "true" and "false"."""
    if isinstance(value, bool | str):
        value = words.get(str(value).strip(" .").lower(), value)
    items = value if isinstance(value, list) else [value]
    allowed = [chr(ord("A") + index) for index in range(count)]
    wanted = f"{'letters' if many else 'one letter'} from A to {allowed[-1]}, in quotes"
    ticked = set(re.sub(r"\bAND\b|[\s,;.()]", "", " ".join(map(str, items)).upper()))
    if not all(isinstance(item, str) for item in items) or not ticked <= set(allowed):
        raise Invalid(f"Expected {wanted}, but got {describe(value)}.")
    if not many and len(ticked) != 1:
        raise Invalid(f"Expected {wanted}, but got {len(ticked)} letters.")
    if len(ticked) > 1 and (lone := ticked.intersection(alone)):
        raise Invalid(f"Option {min(lone)} rules out the others, so give it alone or leave it out.")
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


def last_place(value: Fraction, digits: int) -> Fraction:
    """The place value of the last of a non-zero number's first `digits` significant digits."""
    size = abs(value)
    exponent = math.floor(math.log10(size.numerator) - math.log10(size.denominator))
    exponent += (size >= _ten_to(exponent + 1)) - (size < _ten_to(exponent))
    return _ten_to(exponent + 1 - digits)


@lru_cache(maxsize=256)
def _ten_to(exponent: int) -> Fraction:
    return Fraction(10) ** exponent
