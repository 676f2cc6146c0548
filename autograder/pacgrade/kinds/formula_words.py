"""What students read about a formula part: what it may use, how to type it, and why an answer is wrong."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from ..course.templates import significant
from ..runtime.algebra.printing import as_text, latex_name
from ..runtime.algebra.shapes import shape_words
from ..runtime.algebra.trees import free_names
from ..theory.formulas import growth
from ..theory.formulas.domain import Domain, Pair, Variable, pairs
from ..theory.formulas.formula import Formula, Profile, agree, first_difference, special_difference
from ..theory.parameters import number_text

NEARLY = Fraction(1, 1000)

_CARD = (
    "**Typing a formula.** Use `+ - * / ^`, `ln(x)`, `log2(x)`, `exp(x)`, `sqrt(x)`, `abs(x)`, `floor(x)`, `ceil(x)`, "
    "`min(a, b)`, `max(a, b)`, `n!`, `binom(n, k)`, `gamma(x)`, `e` and `pi`. `log` is natural. Put brackets around a "
    "whole denominator or exponent, as in `a/(2*b)` and `e^(-2*x)`, and keep constants exact, so `1/3` and not `0.33`. "
    'LaTeX works too, between `r"` and `"`. The check prints how it read each formula.'
)
_SUMS = (
    "Write entries as `x_i`, counting from 1, sums as `sum_{i=1}^{n} x_i` or just `sum_i x_i`, and products with "
    "`prod`. A sum or product runs to the next `+` or `-` outside brackets."
)
_MATRICES = (
    "Vectors are columns. For them and for matrices there are `A^T`, `A^-1`, `||v||`, `det(A)`, `trace(A)` and the "
    "identity `I`; write a matrix product as `A B`."
)


def syntax_card(domain: Domain) -> list[str]:
    ranks = {len(variable.dimensions) for variable in domain.variables}
    return [_CARD, *[_SUMS] * (ranks > {0} or 1 in ranks), *[_MATRICES] * (2 in ranks)]


@lru_cache(maxsize=256)
def rules(domain: Domain, on_paper: bool) -> str:
    def spelt(name: str) -> str:
        return f"${latex_name(name)}$" if on_paper else f"`{name}`"

    def described(variable: Variable) -> str:
        sizes = [spelt(size) if isinstance(size, str) else str(size) for size in variable.dimensions]
        matrix = f"a {'positive definite ' * variable.positive_definite}matrix of size {' by '.join(sizes)}"
        shape = [matrix if len(sizes) == 2 else f"a vector of length {sizes[0]}"] if sizes else []
        low, high = number_text(variable.low), number_text(variable.high)
        values = f"whole, {low} to {high}" if variable.whole else f"between {low} and {high}"
        # On paper, and for an order of growth, a range would only distract.
        is_shown = not (on_paper or variable.positive_definite or variable.name in dict(domain.limits))
        facts = "; entries ".join([*shape, *[values] * is_shown])
        return spelt(variable.name) + (f" ({facts})" if facts else "")

    text = f"It may use {_listed([*map(described, domain.variables)])}" if domain.variables else "It has no variables"
    if domain.conditions and (domain.limits or not on_paper):  # an order of growth can turn on them
        text += f", where {_listed([f'`{condition}`' for condition in domain.conditions])}"
    if domain.limits:
        goals = _listed([f"{spelt(name)} goes to {_place(limit)}" for name, limit in domain.limits])
        return f"{text}. Give its order of growth as {goals}: constant factors and lower terms may be left out."
    if not domain.up_to:
        return f"{text}."
    noun = "terms" if domain.up_to == "constant" else "positive factors"
    what = f"{noun} that do not depend on {_listed([*map(spelt, domain.wrt)])}" if domain.wrt else f"constant {noun}"
    return f"{text}. You may leave out {what}."


def _place(limit: Fraction | float) -> str:
    return "infinity" if limit == math.inf else number_text(Fraction(limit))


def _listed(names: Sequence[str]) -> str:
    *rest, last = names
    return f"{', '.join(rest)} and {last}" if rest else last


@lru_cache(maxsize=512)
def with_reading(given: Formula, reason: str) -> str:
    return f"It reads as {as_text(given.tree)}. {reason} {given.caution}".rstrip()


@lru_cache(maxsize=512)
def why_wrong(given: Formula, key: Formula) -> str:
    """It names the kind of error and never its size, which would give the key away."""
    domain, up_to = key.domain, key.domain.up_to
    if given.shape != key.shape:
        return f"That is {shape_words(given.shape)}, but the answer is {shape_words(key.shape)}."
    if domain.limits:
        return _wrong_order(given, key)
    mine, theirs = given.profile(up_to), key.profile(up_to)
    place = first_difference(given, key, pairs(domain))
    if not place and (place := special_difference(given, key)):
        where, used = _at(place, given, key), free_names(given.tree) | free_names(key.tree)
        if any(type(value) is not int for name, value in place[0].values.items() if name in used):
            where = where.replace("at", "at or just beside", 1)  # the values are shown rounded
        return f"That is right for most values, but not {where or 'for all'}."
    if not place:
        return "At too many of the allowed values, it has no value or too many digits cancel. Simplify it."
    if failure := given.profile().failure(place):
        return f"For some allowed values it has no value: {failure}."
    has_decimal = any(isinstance(node.value, Fraction) for node in given.tree.walk())
    if has_decimal and agree(mine, theirs, domain, NEARLY):
        return "That is close but not equal. Did you round a constant?"
    if agree(Profile(lambda scope, arithmetic: -given.at(scope, arithmetic), up_to), theirs, domain):
        return "Check its sign."
    used = free_names(given.tree) & set(domain.names) - domain.sizes
    if missing := sorted((key.dependencies - used) & set(domain.wrt if up_to and domain.wrt else domain.names)):
        return f"That does not depend on {_listed(missing)}. Should it?"
    if up_to:
        noun = "term" if up_to == "constant" else "positive factor"
        return f"That differs from the answer by more than a {noun} that may be left out."
    if used - key.dependencies and (extra := sorted(given.dependencies - key.dependencies)):
        return f"That depends on {_listed(extra)}. Should it?"
    free = f"that does not depend on {_listed(domain.wrt)}" if domain.wrt else "that is constant"
    for kind, noun in (("factor", "factor"), ("constant", "term")):
        if key.dependencies and agree(given.profile(kind), key.profile(kind), domain):
            return f"That is off by a {noun} {free}. Has one been lost or added?"
    example = _at(place, given, key)
    return f"That has the wrong value{example and f', for example {example}'}. Try a small case by hand."


def _at(place: Pair, *formulas: Formula) -> str:
    """The values of the variables that they use, unless those are too many to list."""
    used = set().union(*(free_names(each.tree) for each in formulas))
    values = {name: value for name, value in place[0].values.items() if name in used}
    if not values or any(isinstance(value, list) for value in values.values()):
        return ""
    return "at " + ", ".join(f"{name} = {significant(value, 6)}" for name, value in values.items())


def _wrong_order(given: Formula, key: Formula) -> str:
    names, direction = growth.drift(given, key) or growth.Drift((), 0)
    goals = _listed([f"{name} goes to {_place(limit)}" for name, limit in key.domain.limits if name in names])
    fault = {1: "is of too large an order", -1: "is of too small an order", 0: "is not positive, or has no value,"}
    return f"That {fault[direction]} as {goals}."
