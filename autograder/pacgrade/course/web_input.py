"""How a kind's answer is entered in a web page. Whatever the widget, its state is one text."""

import math
from collections.abc import Mapping, Sequence
from decimal import Context
from fractions import Fraction
from typing import Literal, NamedTuple

from ..runtime.answers import Plain

# The text of `options` and `steps` is letters, as "C, A"; that of a `grid` is "[1; 2]" or "[[1; 2]; [3; 4]]".
Widget = Literal["line", "lines", "code", "options", "steps", "grid", "board"]


class WebInput(NamedTuple):
    """All of it is sent to the student, so it holds no secret."""

    widget: Widget
    instructions: str  # Markdown, as are the options and the help
    options: Mapping[str, str] = {}  # by letter
    settings: Mapping[str, Plain] = {}  # JSON for the widget's script
    help: Sequence[str] = ()  # folded away until it is wanted


class Echo(NamedTuple):
    """How a text was read, shown while it is typed. It may tell no more than the kit's checks do."""

    message: str = ""
    latex: str = ""
    prose: str = ""  # text with formulas between dollars
    drawing: Mapping[str, Plain] | None = None  # JSON for the widget's script


class Verbatim(str):
    """Text straight from a keyboard. No spreadsheet has changed it, so no reader need ask the key whether one did."""


def python_literal(value: Plain) -> str:
    """Source that gives the same answer without needing any import."""
    if isinstance(value, list):
        return f"[{', '.join(map(python_literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{python_literal(key)}: {python_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Fraction):
        if value.denominator == 1:
            return str(value)
        if not 1e-300 < abs(value) < 1e15:
            return f'"{value}"'
        if Fraction(repr(float(value))) == value:
            return repr(float(value))
        decimal = Context(prec=60).divide(value.numerator, value.denominator)
        return f'"{decimal if Fraction(decimal) == value else value}"'
    if isinstance(value, float) and not math.isfinite(value):
        return f'"{value}"'
    # A header inside an answer's text must not be taken for the script's own.
    return repr(value).replace("pacgrade:", r"pacgrade\x3a")
