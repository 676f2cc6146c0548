"""The steps of a derivation, as operations on the values of formulas."""

import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce

from ...runtime.algebra.compiler import NO_VALUE, Arithmetic, Scope, Value
from ...runtime.algebra.matrices import Matrix, Scalar, entries
from .domain import Pair, pairs
from .evaluation import EXACT, balls
from .formula import Formula, Function, Profile, agree, comparing, is_zero

_STEP = Fraction(1, 10**25)  # a central difference is then right to about 50 digits


@lru_cache(maxsize=512)
def is_step(step: str, result: Formula, sources: tuple[Formula, ...], wrt: str) -> bool:
    """`step` is log, negative-log, derivative, gradient or root."""
    dimensions = sources[0].domain.dimensions.get(wrt, ())
    like_wrt = (*dimensions, 1)[:2] if dimensions else ()
    if step == "root":
        return result.shape == like_wrt and _is_root(result, sources[0], wrt)
    if step in ("derivative", "gradient"):
        # A vector's derivative by a number is a vector, and so is a number's gradient.
        if result.shape != (like_wrt or sources[0].shape) or (like_wrt and sources[0].shape):
            return False
        expected = _derivative(sources[0], wrt)
    elif any(each.shape for each in (result, *sources)):
        return False
    else:
        expected = _logarithm(sources, 1 if step == "log" else -1)
    up_to = result.domain.up_to
    return agree(result.profile(up_to), Profile(expected, up_to), result.domain)


def _logarithm(factors: Sequence[Formula], sign: int) -> Function:
    def logarithm(scope: Scope, arithmetic: Arithmetic) -> Value:
        return sign * arithmetic.functions["ln"](reduce(operator.mul, (each.at(scope, arithmetic) for each in factors)))

    return logarithm


def _derivative(of: Formula, name: str) -> Function:
    def derivative(scope: Scope, arithmetic: Arithmetic) -> Value:
        step, here = arithmetic.number(_STEP), scope[name]

        def slope(place: int, entry: Scalar) -> Value:
            moved = [here.with_entry(place, x) if type(here) is Matrix else x for x in (entry + step, entry - step)]
            above, below = (of.at(scope | {name: value}, arithmetic) for value in moved)
            return (above - below) / (2 * step)

        slopes = [slope(place, entry) for place, entry in enumerate(entries(here))]
        return Matrix([slopes]) if type(here) is Matrix else slopes[0]

    return derivative


def _is_root(candidate: Formula, of: Formula, name: str) -> bool:
    """Whether putting `candidate` for `name` makes `of` zero wherever it has a value."""
    residual = Profile(lambda scope, arithmetic: of.at(scope | {name: candidate.at(scope, arithmetic)}, arithmetic))

    def vanishes(pair: Pair) -> bool | None:
        rough = residual.at(pair, balls())
        if isinstance(rough, list) and (all(map(is_zero, rough)) or any(abs(ball) > 0 for ball in rough)):
            return all(map(is_zero, rough))
        try:
            return not any(exact) if isinstance(exact := residual.at(pair, EXACT), list) else None
        except NO_VALUE:
            return None

    found = 0
    with comparing():
        for verdict in map(vanishes, pairs(of.domain)):
            if verdict is False:
                return False
            found += bool(verdict)
    return 2 * found >= len(pairs(of.domain))
