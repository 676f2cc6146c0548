"""Reads an answer that staff typed from paper. Nothing is evaluated as code, and what has two readings is refused."""

import contextlib
import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from ..course.task import Task
from ..runtime import forms
from ..runtime.answers import Invalid, Plain
from ..theory import to_fraction
from ..theory.expressions import Expression, ExpressionError

MAX_DEPTH = 10

_MONTH = (
    r"(?:jan|ene|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nli]|aug|a[og][ûo]|sep|o[ck]t|nov|d[eéi][cz])"
    r"(?:[a-z]{0,2}|r?uary|ust|t?ember|ober)\.?"
)
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}|\d{{1,2}}[-/. ]+{_MONTH}(?:[-/ ]+\d{{2,4}})?"
    rf"|{_MONTH}[-/ ]+\d{{1,4}}(?:, \d{{4}})?)(?:[ T]\d\d?:\d\d.*)?",
    re.IGNORECASE,
)
# What a date from 2020 to 2050 shows once its cell is formatted as text or as a number.
_DAY_COUNTS = range(43_831, 55_153)
# A spreadsheet keeps 15 digits of a number.
_ROUNDED = re.compile(r"-?(?:\d(?:[.,]\d+)?[eE]\+\d\d+|\d{15}0+(?:\.0)?)")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?|#+|Err:\d+")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")
_MIXED = re.compile(r"(-?)(\d{1,9}) (\d{1,9})/([1-9]\d{0,8})")
_SPACED_NUMBERS = re.compile(r"[-+]?[\d./]+(?:\s+[-+]?[\d./]+)+")
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?")
_POINTED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+")
# Dashes, fixed spaces, and the full-width forms of East Asian keyboards.
_PLAIN_CHARACTERS = str.maketrans("−–\xa0\u202f\u3000", "--   ") | {0xFEE0 + code: code for code in range(0x21, 0x7F)}
_NOTHING = {"none", "empty", "∅", "ø"}
_LABELS_FIRST = re.compile(r"""^[-+1,()"'\s]+:""")


class Damaged(Exception):
    """A spreadsheet changed the cell, so what was typed is not known. The message is a predicate."""


def typed_value(task: Task, text: str) -> Plain:
    """The plain value that the judge takes. Raises Damaged, or Invalid with a sentence."""
    if len(text) > forms.MAX_TEXT:
        raise Invalid(f"It has over {forms.MAX_TEXT:,} characters.")
    form = task.part.public_check(task)["form"]
    if form["reader"] == "forms.text":
        return text
    text = text.translate(_PLAIN_CHARACTERS).strip("\"'“”‘’ ")
    if _DATE.fullmatch(text) or (text.isascii() and text.isdigit() and _is_day_count(task, text)):
        raise Damaged("looks like a date, which is what a spreadsheet makes of a fraction such as 3/4")
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise Damaged("is a spreadsheet's error message")
    if form["reader"] == "forms.integer" and _ROUNDED.fullmatch(text) and number(text) != task.key:
        raise Damaged("looks like a long number that a spreadsheet has rounded")
    return _READERS.get(form["reader"], lambda task, text: text)(task, text)


def _is_day_count(task: Task, digits: str) -> bool:
    return len(digits) == 5 and int(digits) in _DAY_COUNTS and isinstance(task.key, Fraction) and abs(task.key) < 100


def number(text: str, whole: bool = False) -> Plain:
    """A decimal, a fraction, or arithmetic such as sqrt(2)/3."""
    if whole and _POINTED_THOUSANDS.fullmatch(text):
        raise Invalid(f"It could be {text.replace('.', '')} or a decimal.")
    if _SPACED_THOUSANDS.fullmatch(text):
        text = text.replace(" ", "").replace(",", ".")
    elif _THOUSANDS.fullmatch(text):
        if not whole and _DECIMAL_COMMA.fullmatch(text):
            raise Invalid(f"It could be {text.replace(',', '')} or {text.replace(',', '.')}.")
        text = text.replace(",", "")
    elif _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if mixed := _MIXED.fullmatch(text):
        text = "{}({} + {}/{})".format(*mixed.groups())
    with contextlib.suppress(Invalid):
        value = forms.integer(text, infinite=True)
        return value if isinstance(value, int) else "inf"
    with contextlib.suppress(Invalid):
        return forms.number(text)
    try:
        return to_fraction(Expression(text, ()).evaluate({}))
    except (ExpressionError, ArithmeticError, ValueError) as problem:
        raise Invalid(f"{forms.describe(text)} is not a number: {problem}.") from None


def _split(text: str, separators: str) -> list[str]:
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


def _inside(text: str) -> str | None:
    """What one pair of brackets around the whole text holds."""
    if len(text) > 1 and text[0] in "([{" and text[-1] in ")]}":
        with contextlib.suppress(Invalid):
            _split(text[1:-1], "")
            return text[1:-1].strip()
    return None


def _items(text: str) -> list[str]:
    """The entries of a list that has no brackets of its own."""
    for separators in (";\n", ","):
        if len(items := _split(text, separators)) > 1:
            return items
    spaced = _split(text, " \t")
    return spaced if _SPACED_NUMBERS.fullmatch(text) or all(_inside(item) is not None for item in spaced) else items


def _nested(text: str) -> Plain:
    items = _items(text)
    if len(items) != 1:
        return [_nested(item) for item in items]
    item = items[0].strip("\"'")
    inside = _inside(item)
    if inside is None:
        return None if item.lower() in _NOTHING else number(item)
    entries = _items(inside)
    # Round brackets around one number are arithmetic.
    return _nested(inside) if len(entries) == 1 and item[0] == "(" else [_nested(entry) for entry in entries]


def _array(task: Task, text: str) -> Plain:
    value = _nested(text)
    value = value if isinstance(value, list) else [value]
    shape = forms.shape_of(task.key)
    if len(shape) == 2 and not any(isinstance(entry, list) for entry in value):
        return [[entry] for entry in value] if shape[1] == 1 else [value]
    return value


def _labellings(task: Task, text: str) -> Plain:
    length = len(next(iter(task.key)))

    def separated(text: str, separators: Sequence[str]) -> list[str]:
        """Cuts at the strongest separator first, and stops at pieces that are short enough to be one labelling."""
        if len(re.findall(r"[-+]1?|1", text)) <= length or not separators:
            return [text]
        return [item for piece in _split(text, separators[0]) for item in separated(piece, separators[1:])]

    inside = _inside(text)
    items = separated(text if inside is None else inside, [";\n", ",", " \t"])
    # A bare 1 is +1.
    return [re.sub(r"(?<![-+])1", "+", re.sub(r"""[][(){}"'\s]""", "", item)) for item in items]


def _certificate(task: Task, text: str) -> Plain:
    first, *rest = _split(text, ";\n") or [""]
    if not rest:
        raise Invalid("Type the points, a semicolon, then the witnesses.")
    points = _nested(re.sub(r"(?i)^points?\s*[:=]?", "", first).strip())
    rest[0] = re.sub(r"(?i)^witness(es)?\s*[:=]?", "", rest[0]).strip()
    written = [_LABELS_FIRST.sub("", item).strip() for piece in rest for item in _split(piece, ",")]
    witnesses = [_nested(item) for item in written]
    if len(witnesses) == 1 and isinstance(witnesses[0], list):
        witnesses = witnesses[0]
    return {"points": points if isinstance(points, list) else [points], "witnesses": witnesses}


_READERS: dict[str, Callable[[Task, str], Plain]] = {
    "forms.integer": lambda task, text: number(text, whole=True),
    "forms.number": lambda task, text: number(text),
    "forms.array": _array,
    "forms.labellings": _labellings,
    "certificates.shattering": _certificate,
}
