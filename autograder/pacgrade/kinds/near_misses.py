"""Says how a wrong number is related to its key, without saying which way or how far it lies."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import eq
from typing import NamedTuple

from ..runtime.precision import Precision

NEAR = Fraction(1, 200)  # of the key: what rounding on the way can do
_FACTORS = [Fraction(2), *(Fraction(10**power) for power in range(1, 7))]

UNEXPLAINED = (
    "It is not close, nor a slip of sign or scale, so check the method, that you kept enough digits, and that you used "
    "the numbers in your own copy."
)


class NearMiss(NamedTuple):
    message: str
    is_close: bool  # the method was right, so it earns `close_credit`


def near_miss(given: Sequence[Fraction], key: Sequence[Fraction], precision: Precision) -> NearMiss | None:
    """A cause that accounts for every entry that is wrong."""
    wrong = [(mine, right) for mine, right in zip(given, key) if not precision.accepts(mine, right)]
    if not wrong:
        return None

    def scaled(change: Callable[[Fraction], Fraction]) -> bool:
        return all(mine and precision.accepts(change(mine), right) for mine, right in wrong)

    if precision != Precision():
        if all(_has_too_few_digits(*pair) for pair in wrong) or _has_too_few_places(given, key):
            return NearMiss("It is close, but has too few digits.", True)
        if all(_has_too_few_digits(*pair) or _is_near(*pair, precision) for pair in wrong):
            return NearMiss("It is close, but not close enough. Did you round on the way? Round only at the end.", True)
        if all(abs(right) <= 1 for right in key) and scaled(lambda mine: mine / 100):
            return NearMiss("It looks like a percentage. Give the number itself, so 0.5 for 50%.", True)
    if scaled(lambda mine: -mine):
        return NearMiss("Check the sign.", False)
    if any(scaled(factor.__mul__) for each in _FACTORS for factor in (each, 1 / each)):
        return NearMiss(
            "It is out by a simple factor. Has one been lost or added, or has the decimal point slipped?", False
        )
    return None


def _has_too_few_digits(given: Fraction, key: Fraction) -> bool:
    """Whether it is the key rounded or cut short. One digit is too easily guessed."""
    if abs(given - key) >= abs(key) / 10:
        return False
    shorter = [Precision(digits) for digits in range(2, 12)]
    if any(each.rounded(key) == given for each in shorter):
        return True
    units = (each.unit(key) for each in shorter)
    return Precision(1).rounded(given) != given and any(int(key / unit) * unit == given for unit in units)


def _has_too_few_places(given: Sequence[Fraction], key: Sequence[Fraction]) -> bool:
    """Whether a list is the key rounded to the same place throughout, which leaves its largest entry two digits."""
    if len(key) < 2:
        return False
    largest = max(key, key=abs)
    places = (Precision(places=count) for count in range(12))
    return any(
        each.unit(largest) * 10 <= abs(largest) and all(map(eq, map(each.rounded, key), given)) for each in places
    )


def _is_near(given: Fraction, key: Fraction, precision: Precision) -> bool:
    allowed, size = precision.allowance(key), abs(key)
    return abs(given - key) <= max(min(NEAR * size, 1000 * allowed), min(3 * allowed, 10 * NEAR * size))
