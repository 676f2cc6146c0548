"""The reader for a formula answer. It says whether the text parses, and evaluates nothing."""

import re
from collections.abc import Sequence
from fractions import Fraction

from .answers import Invalid, Plain
from .forms import describe
from .grammar import MAX_FORMULA_LENGTH, ExpressionError, parse

# As in "theta_hat = ..." or "dJ/dtheta = ..." or "f(M) = ...".
_LABEL = re.compile(r"\s*[^\W\d][\w'/\u0302]{0,30}(?:\([\w, ]{1,30}\))? *=(?!=)")


def formula(value: Plain, variables: Sequence[str]) -> str:
    if type(value) in (int, float, Fraction):
        value = describe(value, MAX_FORMULA_LENGTH)
    if not isinstance(value, str):
        raise Invalid(f"Expected a formula as text in quotes, but got {describe(value)}.")
    if label := _LABEL.match(value):
        value = " " * label.end() + value[label.end() :]  # positions in messages stay the student's
    try:
        parse(value, variables)
    except ExpressionError as problem:
        raise Invalid(f"The formula cannot be read: {problem}.") from None
    return value.strip()
