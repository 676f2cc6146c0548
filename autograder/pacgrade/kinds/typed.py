"""Readers for answers that a person typed. Nothing is evaluated as code, and what has two readings is refused."""

import contextlib
import re
from fractions import Fraction

from ..course.task import Box, Task
from ..course.web_input import Verbatim
from ..runtime import forms
from ..runtime.answers import Invalid, Plain

MAX_DEPTH = 10

_MONTH = (
    r"(?:jan|ene|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nli]|aug|a[og][ûo]|sep|o[ck]t|nov|d[eéi][cz])"
    r"(?:[a-z]{0,2}|r?uary|ust|t?ember|ober)\.?"
)
# Patterns are compiled when first used, since grading code imports this module and needs none of them.
_DATE = (
    rf"(?i)(?:\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}|\d{{1,2}}[-/. ]+{_MONTH}(?:[-/ ]+\d{{2,4}})?"
    rf"|{_MONTH}[-/ ]+\d{{1,4}}(?:, \d{{4}})?)(?:[ T]\d\d?:\d\d.*)?"
)
# What a date from 2020 to 2050 shows once its cell is formatted as text or as a number.
_DAY_COUNTS = range(43_831, 55_153)
# A spreadsheet keeps 15 digits of a number.
_ROUNDED = r"-?(?:\d(?:[.,]\d+)?[eE]\+\d\d+|\d{15}0+(?:\.0)?)"
_SPREADSHEET_ERROR = r"#[A-Z/0]+[!?]?|#+|Err:\d+"
_THOUSANDS = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"
_DECIMAL_COMMA = r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?"
_MIXED = r"(-?)(\d{1,9}) (\d{1,9})/([1-9]\d{0,8})"
_SPACED_NUMBERS = r"[-+]?[\d./]+(?:\s+[-+]?[\d./]+)+"
_SPACED_THOUSANDS = r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?"
_POINTED_THOUSANDS = r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+"
# Dashes, fixed spaces, and the full-width forms of East Asian keyboards.
_PLAIN_CHARACTERS = str.maketrans("−–\xa0\u202f\u3000", "--   ") | {0xFEE0 + code: code for code in range(0x21, 0x7F)}
_NOTHING = {"none", "empty", "∅", "ø"}


class Damaged(Exception):
    """A spreadsheet changed the cell, so what was typed is not known. The message is a predicate."""


def tidied(task: Task, text: str) -> str:
    """With plain characters and no quotes around it. Raises Damaged."""
    text, is_verbatim = text.translate(_PLAIN_CHARACTERS).strip("\"'“”‘’ "), isinstance(text, Verbatim)
    if is_verbatim:
        return Verbatim(text)
    if re.fullmatch(_DATE, text) or (text.isascii() and text.isdigit() and _is_day_count(task, text)):
        raise Damaged("looks like a date, which is what a spreadsheet makes of a fraction such as 3/4")
    if re.fullmatch(_SPREADSHEET_ERROR, text):
        raise Damaged("is a spreadsheet's error message")
    return text


def whole_number(task: Task, text: str) -> Plain:
    text = tidied(task, text)
    if not isinstance(text, Verbatim) and re.fullmatch(_ROUNDED, text) and number(text) != task.key:
        raise Damaged("looks like a long number that a spreadsheet has rounded")
    return number(text, whole=True)


def _is_day_count(task: Task, digits: str) -> bool:
    return len(digits) == 5 and int(digits) in _DAY_COUNTS and isinstance(task.key, Fraction) and abs(task.key) < 100


def number(text: str, whole: bool = False) -> Plain:
    """A decimal, a fraction, a percentage, or arithmetic such as sqrt(2)/3."""
    if percentage := re.fullmatch(r"([-+]?[\d.,]+) ?%", text):
        return Fraction(number(percentage[1])) / 100
    if whole and re.fullmatch(_POINTED_THOUSANDS, text):
        raise Invalid(f"It could be {text.replace('.', '')} or a decimal.")
    if re.fullmatch(_SPACED_THOUSANDS, text):
        text = text.replace(" ", "").replace(",", ".")
    elif re.fullmatch(_THOUSANDS, text):
        if not whole and re.fullmatch(_DECIMAL_COMMA, text):
            raise Invalid(f"It could be {text.replace(',', '')} or {text.replace(',', '.')}.")
        text = text.replace(",", "")
    elif re.fullmatch(_DECIMAL_COMMA, text):
        text = text.replace(",", ".")
    if mixed := re.fullmatch(_MIXED, text):
        text = "{}({} + {}/{})".format(*mixed.groups())
    with contextlib.suppress(Invalid):
        value = forms.integer(text, infinite=True)
        return value if isinstance(value, int) else "inf"
    if re.fullmatch(r"(?i)- ?(inf|infinity|∞)", text):
        return "-inf"
    with contextlib.suppress(Invalid):
        return forms.number(text)
    from ..theory.formulas.formula import constant

    try:
        return constant(text)
    except (ArithmeticError, ValueError) as problem:
        raise Invalid(f"{forms.describe(text)} is not a number: {problem}.") from None


def split(text: str, separators: str) -> list[str]:
    """The pieces between separators that lie outside all brackets."""
    pieces, depth, start = [], 0, 0
    for at, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if not 0 <= depth <= MAX_DEPTH:
            break
        if not depth and character in separators:
            pieces.append(text[start:at])
            start = at + 1
    if depth:
        raise Invalid("Its brackets do not match, or are nested too deeply.")
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def bracketed(text: str) -> str | None:
    """What one pair of brackets around the whole text holds."""
    if len(text) > 1 and text[0] in "([{" and text[-1] in ")]}":
        with contextlib.suppress(Invalid):
            split(text[1:-1], "")
            return text[1:-1].strip()
    return None


def _items(text: str) -> list[str]:
    """The entries of a list that has no brackets of its own."""
    for separators in (";\n", ","):
        if len(items := split(text, separators)) > 1:
            return items
    spaced = split(text, " \t")
    return (
        spaced if re.fullmatch(_SPACED_NUMBERS, text) or all(bracketed(item) is not None for item in spaced) else items
    )


def nested(text: str) -> Plain:
    items = _items(text)
    if len(items) != 1:
        return [nested(item) for item in items]
    item = items[0].strip("\"'")
    inside = bracketed(item)
    if inside is None:
        return None if item.lower() in _NOTHING else number(item)
    entries = _items(inside)
    # Round brackets around one number are arithmetic.
    return nested(inside) if len(entries) == 1 and item[0] == "(" else [nested(entry) for entry in entries]


def array(task: Task, text: str) -> Plain:
    value = nested(tidied(task, text))
    value = value if isinstance(value, list) else [value]
    shape = forms.shape_of(task.key)
    if len(shape) == 2 and not any(isinstance(entry, list) for entry in value):
        return [[entry] for entry in value] if shape[1] == 1 else [value]
    return value


def array_box(rows: int) -> Box:
    return Box(min(5 + 10 * rows, Box().height))
