"""Plain text that may hold formulas: a student's written answer, a hint or a comment."""

import re

from markupsafe import Markup, escape

from .maths import mathml
from .plain_maths import plain_formula

MAX_FORMULAS = 100

# An escaped dollar is taken first, so that it opens nothing. Nor does the first of two prices, as in "$5 and $6".
_FORMULA = re.compile(
    r"(\\\$|\$\$[^$]{1,600}\$\$|\$(?![0-9][^$]{0,300}[ (-]\$[0-9])[^$]{1,300}(?<!\\)\$"
    r"|\\\(.{1,300}?\\\)|\\\[.{1,600}?\\\])",
    re.S,
)
# A few nested macros can expand without bound.
_MACRO = re.compile(r"\\(def|new|renew|Declare)")


def typeset(text: str) -> Markup:
    r"""Formulas between dollars, or in \( \) or \[ \], become MathML. The rest is not read as Markdown."""
    pieces = _FORMULA.split(text, MAX_FORMULAS)
    return Markup().join(_formula(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces))


def spelt(text: str) -> str:
    """The same, for a place that shows only plain text."""
    return _FORMULA.sub(lambda found: _plain(found[0]), text, MAX_FORMULAS) if "$" in text or "\\" in text else text


def _latex(source: str) -> str:
    return source.strip("$") if source[0] == "$" else source[2:-2]


def _plain(source: str) -> str:
    if source == "\\$":
        return "$"
    try:
        return source if _MACRO.search(source) else plain_formula(_latex(source))
    except RecursionError:
        return source


def _formula(source: str) -> Markup:
    if source == "\\$":
        return escape("$")
    try:
        is_display = source.startswith(("$$", "\\["))
        return escape(source) if _MACRO.search(source) else Markup(mathml(_latex(source), is_display))
    except RecursionError:
        return escape(source)
