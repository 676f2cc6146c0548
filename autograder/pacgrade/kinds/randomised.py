"""Judges a function whose result is random, by bounds that hold for every distribution."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import Field, model_validator

from ..course.samplers import Rule
from ..course.schema import Model, fault_at
from ..errors import AuthorError
from ..theory.parameters import as_parameter
from ..theory.stream import Stream
from .noise import leaves

FAILURE = 1e-9  # the most that right code risks, over all of a part's cases
PROMISE = "Right code fails this test with a chance below one in a billion."


class Randomised(Model):
    """For a function whose result is random. Give `average_of` or `draws`."""

    average_of: Rule | None = Field(
        None, description="The result is a mean of this many independent values. The reference gives its expectation."
    )
    between: tuple[Rule, Rule] | None = Field(None, description="The least and greatest that each such value can be.")
    draws: int | None = Field(
        None, ge=500, le=20_000, description="Compare this many results with as many of the reference's, on each case."
    )

    @model_validator(mode="after")
    def _one_method(self) -> "Randomised":
        if (self.average_of is None) == (self.draws is None):
            raise ValueError("give either `average_of` or `draws`")
        if (self.average_of is None) != (self.between is None):
            raise fault_at("between", "`average_of` and `between` go together, as in between: [0, 1].")
        return self

    def names(self) -> set[str]:
        return {name for rule in (self.average_of, *(self.between or ())) if rule for name in rule.names}

    def margin(self, values: Mapping[str, object], comparisons: int) -> float:
        """By Hoeffding's inequality, and a union bound over all the numbers that are compared."""
        rules = (self.average_of, *(self.between or ()))
        try:
            given = {name: as_parameter(values[name]) for name in self.names() if name in values}
            count, low, high = (float(rule.evaluate(given)) for rule in rules if rule)
        except (ValueError, TypeError) as error:
            raise AuthorError(f"`random` cannot be worked out: {error}") from error
        if count < 1 or high <= low:
            raise AuthorError(f"`random` came to an average of {count:g} values between {low:g} and {high:g}.")
        return (high - low) * math.sqrt(math.log(2 * comparisons / FAILURE) / (2 * count))


def same_distribution(first: Sequence[object], second: Sequence[object], cases: int) -> bool:
    """A Kolmogorov-Smirnov test on each entry of two samples of equal size n.

    If they share a distribution, their gap reaches t with a chance of at most e * exp(-n * t^2).
    """
    columns = list(itertools.zip_longest(*map(leaves, [*first, *second])))
    size = len(first)
    allowed = math.sqrt(size * math.log(math.e * max(len(columns), 1) * cases / FAILURE))
    for column in columns:
        excess = Counter(map(_rank, column[:size]))
        excess.subtract(map(_rank, column[size:]))
        ranks, blur = sorted(excess), _blur(column[size:])
        # Outcomes that differ only by rounding, as in float32, are passed as one.
        gaps = zip(itertools.accumulate(excess[rank] for rank in ranks), ranks, ranks[1:])
        if any(abs(gap) >= allowed and not _is_near(at[1], after[1], blur) for gap, at, after in gaps):
            return False
    return True


def _blur(sample: Sequence[object]) -> float:
    """A small share of the range between the quartiles."""
    numbers = sorted(leaf for leaf in sample if isinstance(leaf, float))
    return (numbers[len(numbers) * 3 // 4] - numbers[len(numbers) // 4]) / 10_000 if numbers else 0


def _is_near(low: object, high: object, blur: float) -> bool:
    return isinstance(low, float) and isinstance(high, float) and high - low <= blur


def _rank(leaf: Any) -> tuple[int, Any]:
    """Rounded, so that 0.1 * 3 and 3 / 10 are one outcome."""
    if leaf is None or isinstance(leaf, str):
        return (1, leaf) if leaf else (2, 0)
    return 0, leaf if abs(leaf) > 1e300 else float(f"{round(float(leaf), 12):.9g}")


@contextmanager
def seeded(*labels: object) -> Iterator[None]:
    """Makes a reference's draws from `random` and `numpy.random` the same at every regrade."""
    import numpy

    states, seed = (random.getstate(), numpy.random.get_state()), Stream(*labels).integer(1, 2**32 - 1)
    random.seed(seed)
    numpy.random.seed(seed // 2)
    try:
        yield
    finally:
        random.setstate(states[0])
        numpy.random.set_state(states[1])
