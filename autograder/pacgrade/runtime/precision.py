"""How near a number must be to its key. The judge and the kit's checks share the rule."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from .forms import last_place, number

# A billionth of slack keeps a float key's own rounding from deciding a tie.
_SLACK = Fraction(1_000_000_001, 10**9)


class Precision(NamedTuple):
    """A number passes if it meets any rule that is set, so `Precision()` asks for equality. In JSON it is a list."""

    digits: int | None = None
    places: int | None = None
    absolute: float = 0
    relative: float = 0
    zero: float = 0  # the error allowed where the key is 0, which has no significant digits
    rounding_alike: bool = True  # whether a number passes that rounds to the same digits as the key

    def accepts(self, given: Any, key: Any) -> bool:
        """Lists are compared entry by entry, and values that are not numbers for equality."""
        if given == key:
            return True
        if isinstance(key, list):
            return isinstance(given, list) and len(given) == len(key) and all(map(self.accepts, given, key))
        if type(key) is bool or type(given) is bool or not (isinstance(key, _REAL) and isinstance(given, _REAL)):
            return False
        if (verdict := self._roughly(given, key)) is not None:
            return verdict
        if any(isinstance(value, float) and not math.isfinite(value) for value in (given, key)):
            return False
        given, key = _as_fraction(given), _as_fraction(key)
        if abs(given - key) <= self.allowance(key) * _SLACK:
            return True
        return self.rounding_alike and self.rounded(given) == self.rounded(key)

    def _roughly(self, given: Any, key: Any) -> bool | None:
        """Significant digits allow between two shares of the key, so most pairs need no exact arithmetic."""
        try:
            size, error = abs(float(key)), abs(float(given) - float(key))
        except OverflowError:
            return None
        if self.digits is None or not size > 1e-290:
            return None
        units = error / size * 10**self.digits
        if units <= 0.49:
            return True
        return False if units > 20 and not (self.absolute or self.relative or self.places is not None) else None

    def unit(self, value: Fraction) -> Fraction:
        """The place value of the last digit that is asked for, or 0 if none is."""
        if self.places is not None:
            return Fraction(1, 10**self.places)
        return last_place(value, self.digits) if self.digits and value else Fraction(0)

    def allowance(self, key: Fraction) -> Fraction:
        """The error that always passes."""
        tolerance = (
            max(number(self.absolute), number(self.relative) * abs(key)) if self.absolute or self.relative else 0
        )
        return max(self.unit(key) / 2, Fraction(tolerance if key else max(tolerance, number(self.zero))))

    def rounded(self, value: Fraction) -> Fraction:
        """To the digits that are asked for. Halves round away from zero, as they do by hand."""
        unit = self.unit(value)
        return math.floor(abs(value) / unit + Fraction(1, 2)) * (unit if value > 0 else -unit) if unit else value

    def at_scale(self, size: Any) -> "Precision":
        """The same, where a key of 0 allows the error that a key of this size does."""
        if not 1e-300 < abs(size) < 1e300:
            return self
        return self._replace(zero=max(self.zero, float(self.allowance(_as_fraction(size)))))


_REAL = (int, float, Fraction)


def _as_fraction(value: int | float | Fraction) -> Fraction:
    return number(float(value)) if isinstance(value, float) else Fraction(value.numerator, value.denominator)
