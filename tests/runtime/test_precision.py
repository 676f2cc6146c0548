import json
import random
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest

from pacgrade.runtime.precision import Precision


@pytest.mark.parametrize(
    ("precision", "key", "right", "wrong"),
    [
        (Precision(4), 0.00598527, [0.00598475, 0.005985, 0.0059857], [0.0059844, 0.005986, 0.00599]),
        (Precision(4, rounding_alike=False), 0.00598527, [0.005985], [0.00598475]),
        (Precision(4), Fraction(12345, 10**5), [0.1234, 0.1235], [0.1236, -0.1235, "0.1235", [0.1235], None]),
        (Precision(4), 0.99996, [1, 0.99992], [0.9999, 1.001, True, float("inf"), float("nan")]),
        (Precision(4), 10**400, [10**400 + 10**396], [10**400 + 10**397, 1e308]),
        (Precision(places=2), 1234.5678, [1234.57, 1234.574, 1234.563], [1234.56, 1235]),
        (Precision(places=2), 0, [0.004, -0.005], [0.006]),
        (Precision(absolute=0.01), 2, [1.99, 2.01], [2.0101]),
        (Precision(absolute=0.01, relative=0.1), [2, 0], [[2.2, -0.01]], [[2.21, 0], [2, 0.02], [2], 2]),
        (Precision(4, zero=1e-12), 0, [1e-13], [5.7e-11]),
        (Precision(4).at_scale(0.5), [0, 1e-9], [[5.7e-11, 1e-9]], [[1e-4, 1e-9], [0, 0]]),
        (Precision(), 0.3, [Fraction(3, 10)], [0.1 + 0.2]),
    ],
)
def test_what_passes(precision, key, right, wrong):
    precision = Precision(*json.loads(json.dumps(precision)))
    assert [precision.accepts(given, key) for given in right + wrong] == [True] * len(right) + [False] * len(wrong)


def test_significant_digits_agree_with_decimal_arithmetic():
    rng = random.Random(1)
    for _ in range(3000):
        digits = rng.randrange(1, 7)
        key = Decimal(rng.choice([rng.randrange(10**8, 10**9), 10**8 + 3, 10**9 - 3])).scaleb(rng.randrange(-20, 9))
        unit = Decimal(1).scaleb(key.adjusted() + 1 - digits)
        given = key + unit * rng.randrange(-1200, 1200) / 199
        rounded = Context(digits, ROUND_HALF_UP).plus
        expected = abs(given - key) <= unit / 2 or rounded(given) == rounded(key)
        assert Precision(digits).accepts(Fraction(given), Fraction(key)) == expected, (given, key, digits)
