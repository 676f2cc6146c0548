"""A student's written answer, for the person who marks it."""

import re

from markupsafe import Markup, escape

from .maths import mathml

MAX_FORMULAS = 100

_FORMULA = re.compile(r"(\$\$[^$]{1,600}\$\$|\$[^$]{1,300}\$)")
# A few nested macros can expand without bound.
_MACRO = re.compile(r"\\(def|new|renew|Declare)")


def typeset(text: str) -> Markup:
    """Formulas between dollars become MathML. All else stays as it was typed: it is not read as Markdown."""
    pieces = _FORMULA.split(text, MAX_FORMULAS)
    return Markup().join(_formula(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces))


def _formula(source: str) -> Markup:
    try:
        return escape(source) if _MACRO.search(source) else Markup(mathml(source.strip("$"), source.startswith("$$")))
    except RecursionError:
        return escape(source)
