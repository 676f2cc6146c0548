"""The reader for a formula answer. It says how the text reads, and whether it has a value, but never which."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from .algebra import decimals, notation, printing, words
from .algebra.parser import FormulaParser
from .algebra.shapes import Shape, checked
from .algebra.trees import free_names
from .algebra.words import Variables
from .answers import Invalid, Plain
from .forms import describe
from .grammar import ExpressionError, Node

MAX_LENGTH = 500

_RELATION = re.compile(r"[:~<>=]?=|[<>≥≤⩾⩽≳≲≈≃≡∝:]|\bproportional to\b")
_CASES = re.compile(r"(?i)\b(?:if|else|otherwise|when|where|piecewise)\b|cases\}|\?.*:")
_WITHOUT_CASES = (
    "it cannot have cases or conditions. Write one formula for all cases, with min, max or abs: "
    "'a if a < b else b' is min(a, b), and 'a if a > 0 else 0' is max(a, 0). Leave out a case that cannot occur in the "
    "stated ranges"
)
_CONDITION = re.compile(r"[,;]|(?i:\b(?:for|forall|if|when|where|with|given|since|as|because|assuming|and|so|or)\b)|∀")
_ARITHMETIC = re.compile(r"(?!.*(?:∂|partial|\bd))(?!\s*\w+\^\S{1,6}\s*$).*[*/@^]", re.S)  # not dJ/dx or x^*
_LOWER_LIMIT = re.compile(r"(?:sum|prod|[ΣΠ]) *_\w *$")
# These have one reading, as in Python, but people often mean another.
_CAUTIONS = {
    r"(?:\^|\*\*) *(?:-?1/[0-9]|- *(?!1\b)\w+(?:[(/]| *[*·×] *[\w(]))": (
        "Without brackets, an exponent is only one name or number; write x^(1/2) or e^(-2*x) for more."
    ),
    r"(?<![\w.])e[-−–](?![ 0-9])": "Here e is a number by itself; write e^(-x) for a power.",
    r"\)[23](?![\w.^!(*])": "A number after a bracket multiplies it; write ^ for a power.",
    r"^\s*(?:[2-9]\.|\([2-9a-d]\)) +[\w(]": "What stands first multiplies the rest; leave it out if it is a label.",
}
_NAME_WITH_ARGUMENTS = re.compile(r"\s*\|?\s*[^\W\d_][\w{}]*\s*\|?(?:\([\w\s,;|{}]*\))?\s*")


class ParsedFormula(NamedTuple):
    text: str  # as typed, with spaces in place of any label, so that positions stay the student's
    tree: Node
    shape: Shape

    @property
    def echo(self) -> str:
        return f"It reads as {printing.as_text(self.tree)}{self.caution and f'. {self.caution}'}"

    @property
    def caution(self) -> str:
        return " ".join(caution for pattern, caution in _CAUTIONS.items() if re.search(pattern, self.text))

    @property
    def latex(self) -> str:
        return printing.as_latex(self.tree)


def formula(
    value: Plain,
    variables: Variables,
    up_to: str | None = None,
    points: Sequence[Mapping[str, object]] = (),
    moving: Collection[str] = (),
) -> ParsedFormula:
    """If there are `points`, it must have a value at one of them. The `moving` variables go to their limits."""
    if type(value) in (int, float, Fraction):
        value = describe(value, MAX_LENGTH)
    if not isinstance(value, str):
        raise Invalid(f"Expected a formula as text in quotes, but got {describe(value)}.")
    try:
        reading = read(value, variables, up_to)
    except ExpressionError as problem:
        cause = _WITHOUT_CASES if _CASES.search(value[:MAX_LENGTH]) else problem
        raise Invalid(f"The formula cannot be read: {cause}.") from None
    ends = (end for node in reading.tree.walk() if node.kind == "series" for end in node.children[:2])
    if moving and (names := {name for end in ends for name in free_names(end) if name in moving}):
        raise Invalid(f"Give the order of growth in closed form, without a sum or product that runs to {min(names)}.")
    if points and (failure := decimals.failure_everywhere(reading.tree, variables, points)):
        raise without_value(failure)
    return reading


def without_value(failure: Exception) -> Invalid:
    return Invalid(f"The formula has no value: {failure}.")


def read(text: str, variables: Variables, up_to: str | None = None) -> ParsedFormula:
    """With `up_to`, the formula may name a free constant."""
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"it is longer than {MAX_LENGTH} characters")
    text = re.sub(r"(?<!\\)[.;,]([\s$]*)$", r"\1", notation.with_backslashes(text, variables))
    source = notation.plain(text)

    def parsed(start: int, end: int | None = None) -> tuple[Node, Shape]:
        tokens = words.tokens(notation.Plain(source.text[start:end], source.spans[start:end]), variables, up_to)
        return checked(FormulaParser(text, tokens, variables).whole(), variables)

    def is_formula(start: int, end: int) -> bool:
        try:
            parsed(start, end)
        except ExpressionError:
            return False
        return True

    def is_label(start: int, end: int) -> bool:
        """As in "theta_hat =", "dJ/dtheta =", "p(D | theta) =" and "M >=", but not the left of "N/theta - S = 0"."""
        label = source.text[start:end]
        if _NAME_WITH_ARGUMENTS.fullmatch(label):
            return True
        if any(label[at] in "+-" and label[:at].strip() for at in _outside_brackets(label)):
            return False
        return not is_formula(start, end)

    start, outside = 0, list(_outside_brackets(source.text))
    for at in outside:
        relation = _RELATION.match(source.text, at) if at >= start else None
        if relation and not _LOWER_LIMIT.search(source.text, 0, at):
            if relation[0] == ":" and is_formula(start, at):
                raise ExpressionError("write / to divide, or = after a label, and not ':'", source.spans[at][0])
            for word in _CONDITION.finditer(source.text, start, at):
                if word.start() in outside and is_formula(start, word.start()):
                    raise ExpressionError("leave out the words after the formula", source.spans[word.start()][0])
            # With a slip in it, the left of "N/theta = 0" or "ln(H)/eps <= M" is no formula, but no label either.
            is_backwards = _ARITHMETIC.match(source.text[start:at]) and source.text[relation.end() :].strip().isalnum()
            if is_backwards or not is_label(start, at):
                raise ExpressionError(f"write one formula alone, without '{relation[0]}'", source.spans[at][0])
            start = relation.end()
    cut = source.spans[start - 1][1] if start else 0
    return ParsedFormula(" " * cut + text[cut:].rstrip(), *parsed(start))


def _outside_brackets(text: str) -> Iterator[int]:
    depth = 0
    for at, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if not depth:
            yield at
