"""Random draws that never move: hidden cases are stored as a seed, so these methods are part of the stored format."""

import hashlib
import random
from collections.abc import Iterable, Sequence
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

    def choice(self, items: Sequence[T]) -> T:
        return items[self.integer(0, len(items) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.integer(0, last)
            result[last], result[other] = result[other], result[last]
        return result
