"""Plain text that may hold formulas: a student's written answer, a hint or a comment."""

import re

from markupsafe import Markup, escape

from .maths import mathml
from .plain_maths import plain_formula

MAX_FORMULAS = 100

_FORMULA = re.compile(r"(\$\$[^$]{1,600}\$\$|\$[^$]{1,300}\$)")
# A few nested macros can expand without bound.
_MACRO = re.compile(r"\\(def|new|renew|Declare)")


def typeset(text: str) -> Markup:
    """Formulas between dollars become MathML. All else stays as it was typed: it is not read as Markdown."""
    pieces = _FORMULA.split(text, MAX_FORMULAS)
    return Markup().join(_formula(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces))


def spelt(text: str) -> str:
    """The same, for a place that shows only plain text."""
    return _FORMULA.sub(lambda found: _plain(found[0]), text, MAX_FORMULAS) if "$" in text else text


def _plain(source: str) -> str:
    try:
        return source if _MACRO.search(source) else plain_formula(source.strip("$"))
    except RecursionError:
        return source


def _formula(source: str) -> Markup:
    try:
        return escape(source) if _MACRO.search(source) else Markup(mathml(source.strip("$"), source.startswith("$$")))
    except RecursionError:
        return escape(source)
