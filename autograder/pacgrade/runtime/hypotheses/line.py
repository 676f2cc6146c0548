"""Hypotheses on the real line."""

from ..answers import Plain
from ..wording import counted
from .base import Exact, Hypotheses, Point, Witness, is_empty, show, show_sum, whole


class OnTheLine(Hypotheses):
    bare_points = True


class PositiveRays(OnTheLine):
    noun = "ray"
    full_name = "positive ray"
    witness_help = "a number t, for the ray that labels x as +1 when `x >= t`"

    def read(self, written: Plain) -> Witness:
        return self.ends(written, 1)[0]

    def contains(self, witness: Witness, point: Point) -> bool:
        return point[0] >= witness

    def describe(self, witness: Witness) -> str:
        return f"the ray x >= {show(witness)}"


class Thresholds(OnTheLine):
    noun = "threshold"
    full_name = "threshold of either sign"
    witness_help = "`(s, t)` with s = +1 or -1, which labels x as +1 when `s * (x - t) >= 0`"

    def read(self, written: Plain) -> Witness:
        sign, threshold = self.ends(written, 2)
        if abs(sign) != 1:
            raise self.malformed(written)
        return sign, threshold

    def contains(self, witness: Witness, point: Point) -> bool:
        return witness[0] * (point[0] - witness[1]) >= 0

    def describe(self, witness: Witness) -> str:
        return f"the threshold x {'>=' if witness[0] > 0 else '<='} {show(witness[1])}"


class Intervals(OnTheLine):
    noun = "interval"
    witness_help = "`(a, b)`, which labels x as +1 when `a <= x <= b`, or `None` for the empty set"

    def read(self, written: Plain) -> Witness:
        return None if is_empty(written) else self.ends(written, 2)

    def contains(self, witness: Witness, point: Point) -> bool:
        return witness is not None and witness[0] <= point[0] <= witness[1]

    def describe(self, witness: Witness) -> str:
        return "the empty set" if witness is None else f"the interval {show_interval(*witness)}"


class SignedIntervals(OnTheLine):
    noun = "signed interval"
    witness_help = "`(s, a, b)` with s = +1 or -1, which labels x as s when `a <= x <= b` and as -s elsewhere"

    def read(self, written: Plain) -> Witness:
        witness = self.ends(written, 3)
        if abs(witness[0]) != 1:
            raise self.malformed(written)
        return witness

    def contains(self, witness: Witness, point: Point) -> bool:
        return (witness[1] <= point[0] <= witness[2]) == (witness[0] > 0)

    def describe(self, witness: Witness) -> str:
        return f"the {'inside' if witness[0] > 0 else 'outside'} of the interval {show_interval(*witness[1:])}"


class IntervalUnions(OnTheLine):
    noun = "union of intervals"

    def __init__(self, k: int) -> None:
        self.k = whole("k", k)
        self.witness_help = (
            f"a list of at most {counted(self.k, 'pair')} `(a, b)`, "
            "which labels x as +1 when `a <= x <= b` for some pair"
        )

    @property
    def full_name(self) -> str:
        return f"union of at most {counted(self.k, 'interval')}"

    def read(self, written: Plain) -> Witness:
        return [self.ends(pair, 2) for pair in self.items(written, self.k)]

    def contains(self, witness: Witness, point: Point) -> bool:
        return any(low <= point[0] <= high for low, high in witness)

    def describe(self, witness: Witness) -> str:
        return "the set " + " U ".join(show_interval(*pair) for pair in witness) if witness else "the empty set"


class PolynomialThresholds(OnTheLine):
    noun = "polynomial"

    def __init__(self, k: int) -> None:
        self.k = whole("k", k, least=0)
        self.witness_help = (
            f"a list `[c0, c1, ...]` of at most {counted(self.k + 1, 'coefficient')}, constant first, "
            "which labels x as +1 when `c0 + c1 * x + ... >= 0`"
        )

    @property
    def full_name(self) -> str:
        return f"polynomial of degree at most {self.k}"

    def read(self, written: Plain) -> Witness:
        coefficients = self.items(written, self.k + 1)
        return self.numbers(coefficients, len(coefficients))

    def contains(self, witness: Witness, point: Point) -> bool:
        value = 0
        for coefficient in reversed(witness):
            value = value * point[0] + coefficient
        return value >= 0

    def describe(self, witness: Witness) -> str:
        powers = ["", "x", *(f"x^{power}" for power in range(2, len(witness)))]
        return f"the rule {show_sum(list(zip(witness, powers)))} >= 0"


class Sines(OnTheLine):
    noun = "sine wave"
    witness_help = "a number q, which labels x as +1 when `sin(pi * q * x) >= 0`"

    def read(self, written: Plain) -> Witness:
        return self.numbers(written, 1)[0]

    def contains(self, witness: Witness, point: Point) -> bool:
        return witness * point[0] % 2 <= 1

    def describe(self, witness: Witness) -> str:
        return f"the rule sin(pi * {show(witness)} * x) >= 0"


def show_interval(low: Exact, high: Exact) -> str:
    return f"[{show(low)}, {show(high)}]"
