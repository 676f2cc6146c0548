"""Named distributions for drawn data. Each takes a stream, the grid's points per unit and its own settings, and
returns a function that draws one exact value."""

import bisect
import itertools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from .stream import Stream

Draw = Callable[[], int | Fraction]


def _positive(value: Any, name: str) -> float:
    if value <= 0:
        raise ValueError(f"{name} must be positive, not {value}")
    return float(value)


def _on_grid(draw: Callable[[], float], per_unit: int) -> Draw:
    return lambda: Fraction(round(draw() * per_unit), per_unit)


def _unit_exponential(stream: Stream) -> float:
    return -math.log(1 - stream.random())


def bernoulli(stream: Stream, per_unit: int, p: Any) -> Draw:
    if not 0 <= p <= 1:
        raise ValueError(f"p must lie between 0 and 1, not {p}")
    chance = float(p)
    return lambda: int(stream.random() < chance)


def categorical(stream: Stream, per_unit: int, weights: Sequence[Any]) -> Draw:
    if min(weights) < 0:
        raise ValueError("weights cannot be negative")
    totals = list(itertools.accumulate(map(float, weights)))
    whole = _positive(totals[-1], "the weights' sum")
    return lambda: bisect.bisect_right(totals, stream.random() * whole)


def exponential(stream: Stream, per_unit: int, rate: Any) -> Draw:
    mean = per_unit / _positive(rate, "rate")
    return lambda: Fraction(math.floor(_unit_exponential(stream) * mean) + 1, per_unit)


def laplace(stream: Stream, per_unit: int, mean: Any, scale: Any) -> Draw:
    centre, width = float(mean), _positive(scale, "scale")
    return _on_grid(lambda: centre + width * (_unit_exponential(stream) - _unit_exponential(stream)), per_unit)


def normal(stream: Stream, per_unit: int, mean: Any, sd: Any) -> Draw:
    centre, width = float(mean), _positive(sd, "sd")

    def box_muller() -> float:
        return centre + width * math.sqrt(2 * _unit_exponential(stream)) * math.cos(math.tau * stream.random())

    return _on_grid(box_muller, per_unit)


def poisson(stream: Stream, per_unit: int, rate: Any) -> Draw:
    if _positive(rate, "rate") > 1000:
        raise ValueError("a Poisson rate can be at most 1,000")

    def arrivals() -> int:
        count, left = 0, float(rate)
        while (left := left - _unit_exponential(stream)) > 0:
            count += 1
        return count

    return arrivals


def uniform(stream: Stream, per_unit: int, low: Any, high: Any) -> Draw:
    first, last = math.ceil(low * per_unit), math.floor(high * per_unit)
    return lambda: Fraction(stream.integer(first, last), per_unit)


DISTRIBUTIONS: dict[str, Callable[..., Draw]] = {
    sample.__name__: sample for sample in (bernoulli, categorical, exponential, laplace, normal, poisson, uniform)
}
