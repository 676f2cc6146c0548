"""Random draws that never move: hidden cases are stored as a seed, so these methods are part of the stored format."""

import copy
import hashlib
import math
import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

T = TypeVar("T")


class Stream:
    """Built only on the Mersenne Twister's raw output, since NumPy's and Python's distributions may change."""

    def __init__(self, *labels: object) -> None:
        digest = hashlib.sha256("\0".join(map(str, labels)).encode()).digest()
        generator = random.Random(int.from_bytes(digest, "big"))
        self._bits = generator.getrandbits
        self.random = generator.random

    def integer(self, low: int, high: int) -> int:
        """Uniform, with both ends included."""
        span = int(high) - int(low)
        if span < 0:
            raise ValueError(f"no integer lies between {low} and {high}")
        width = span.bit_length()
        offset = self._bits(width)
        while offset > span:
            offset = self._bits(width)
        return int(low) + offset

    def point(self, start: int, stride: int, last: int, per_unit: int = 1) -> int:
        """The index, from 0 to `last`, of one of the numbers (start + stride * index) / per_unit."""
        return self.integer(0, last)

    def entry(self) -> "Stream":
        """The stream for one entry of a list."""
        return self

    def choice(self, items: Sequence[T]) -> T:
        return items[self.integer(0, len(items) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.integer(0, last)
            result[last], result[other] = result[other], result[last]
        return result


class AimedStream(Stream):
    """Draws each range's point near one `aim`, so that a few draws can cover every scale.

    An aim is a share of the way from the lower end (0) to the upper (1), counted in orders of magnitude. Uniform draws
    from 1 to a million would hardly ever be below 1,000.
    """

    def __init__(self, aim: tuple[float, float] | None, *labels: object) -> None:
        super().__init__(*labels)
        self._aim = aim

    def point(self, start: int, stride: int, last: int, per_unit: int = 1) -> int:
        if self._aim is None:
            return self.integer(0, last)
        low, high = self._aim
        if low == high:
            return last if low else 0
        share = low + (high - low) * self.random()
        # The ends, half a step out, on an axis that is logarithmic either side of 0.
        first, final = (_magnitude(2 * start + stride * end, 2 * stride) for end in (-1, 2 * last + 1))
        position = first + (final - first) * share
        # Six digits, so that no platform's last bit of `exp` can move a draw.
        steps = Fraction(f"{math.copysign(math.expm1(min(abs(position), 700)), position):.6g}")
        blur = self.integer(0, int(abs(steps)) // 10**5)
        return min(max(round(steps - Fraction(start, stride)) + blur, 0), last)

    def entry(self) -> Stream:
        """Half of a list's entries are drawn as usual, or they would all be alike."""
        if self._aim is None or self.random() < 0.5:
            return self
        plain = copy.copy(self)
        plain._aim = None
        return plain


def _magnitude(number: int, stride: int) -> float:
    return (math.log(abs(number) + stride) - math.log(stride)) * (1 if number > 0 else -1)
