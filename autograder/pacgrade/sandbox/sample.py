"""The submission that a server rehearses on. It does what most do, and draws no random numbers."""

import math
from fractions import Fraction

table = {"points": [(0, 1), (-2.5, Fraction(1, 2))], "labels": {(0, 1): True}}
size = math.ceil(math.log(2 / 0.05) / (2 * 0.1**2))


def ratio(top: float, bottom: float) -> float:
    return math.sqrt(top) / bottom
