"""Says how a wrong number is related to its key, without saying which way or how far it lies."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ..runtime.precision import Precision

NEAR = Fraction(1, 200)  # of the key: what rounding on the way can do
_FACTORS = [Fraction(2), *(Fraction(10**power) for power in range(1, 7))]

UNEXPLAINED = (
    "It is not near enough, nor a slip of sign or scale, so check the method, that you kept enough digits, and that "
    "you used the numbers in your own copy."
)


class NearMiss(NamedTuple):
    message: str
    is_close: bool  # the method was right, so it earns `close_credit`


def near_miss(given: Sequence[Fraction], key: Sequence[Fraction], precision: Precision) -> NearMiss | None:
    """A cause that accounts for every entry that is wrong."""
    wrong = [(mine, right) for mine, right in zip(given, key) if not precision.accepts(mine, right)]
    if not wrong:
        return None

    is_rounded = precision != Precision()

    def scaled(factor: Fraction | int) -> bool:
        # Anything passes for a key near 0 once it is divided enough, so it must also be of the key's size.
        return all(
            abs(mine - factor * right) < abs(factor * right) / 10
            and (precision.accepts(mine / factor, right) or (is_rounded and _has_too_few_digits(mine, factor * right)))
            for mine, right in wrong
        )

    def is_short(mine: Fraction, right: Fraction) -> bool:
        unit = precision.unit(right)
        return _has_too_few_digits(mine, right) and not (unit and mine % (10 * unit))

    if is_rounded:
        if all(is_short(*pair) for pair in wrong) or _has_too_few_places(given, key):
            return NearMiss("It is close, but has too few digits.", True)
        if all(_has_too_few_digits(*pair) or _is_near(*pair, precision) for pair in wrong):
            return NearMiss("It is close, but not close enough. Did you round on the way? Round only at the end.", True)
        if all(abs(right) <= 1 for right in key) and scaled(100):
            return NearMiss("It looks like a percentage. Give the number itself, so 0.5 for 50%.", True)
    if scaled(-1):
        return NearMiss("Check the sign.", False)
    if any(scaled(factor) for each in _FACTORS for factor in (each, 1 / each)):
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
    """Whether a list is the key rounded to decimal places, none so few that its largest entry would keep one digit."""
    if len(key) < 2:
        return False
    largest = max(key, key=abs)
    places = [Precision(places=count) for count in range(12) if abs(largest) * 10**count >= 10]
    return all(mine == right or any(each.rounded(right) == mine for each in places) for mine, right in zip(given, key))


def _is_near(given: Fraction, key: Fraction, precision: Precision) -> bool:
    allowed, size = precision.allowance(key), abs(key)
    return abs(given - key) <= max(min(NEAR * size, 1000 * allowed), min(3 * allowed, 10 * NEAR * size))
