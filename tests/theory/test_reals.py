import math
import random
import subprocess
import sys
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from pacgrade.theory import (
    Real,
    beta,
    binom,
    ceil,
    e,
    exp,
    factorial,
    floor,
    gamma,
    least,
    ln,
    log2,
    log10,
    pi,
    sauer,
    sqrt,
    to_fraction,
)


@pytest.mark.parametrize(
    ("value", "whole"),
    [
        (log2(2**29), 29),
        (log2(Fraction(1, 8)), -3),
        (log10(10**400), 400),
        (ln(8) / ln(2), 3),
        (ln(3**200) / ln(3), 200),
        (2 * sqrt(Fraction(9, 4)), 3),
        (sqrt(2) * sqrt(8), 4),
        (exp(ln(7)), 7),
        (ln(e), 1),
        (ln(6) - ln(2) - ln(3), 0),
        (gamma(0.5) ** 2 / pi, 1),
        (1.1 * log2(1024), 11),
        ((-sqrt(2)) ** 2, 2),
        (Real(8) ** Fraction(1, 3), 2),
    ],
)
def test_a_disguised_integer_is_its_own_floor_and_ceiling(value, whole):
    assert (floor(value), ceil(value), to_fraction(value), float(value)) == (whole,) * 4
    assert value == whole and value <= whole and not value < whole


def test_a_near_miss_is_not_a_tie():
    assert (floor(log2(2**5000 - 1)), ceil(log2(2**5000 + 1))) == (4999, 5001)
    assert ceil(1 + exp(-10000)) == 2
    assert ceil(sqrt(10**600 + 1)) == 10**300 + 1
    assert 1 / (exp(Fraction(1, 10**200)) - 1) < 10**200


def test_ceilings_and_digits_agree_with_mpmath_at_any_size():
    rng = random.Random(1)
    with mpmath.workdps(300):
        for _ in range(300):
            size, scale = rng.randrange(2, 10**9), rng.randrange(1, 10 ** rng.randrange(1, 120))
            ours = (ln(size) + sqrt(log2(size))) * scale / pi
            theirs = (mpmath.log(size) + mpmath.sqrt(mpmath.log(size, 2))) * scale / mpmath.pi
            assert (floor(ours), ceil(-ours)) == (int(mpmath.floor(theirs)), int(mpmath.ceil(-theirs)))
            digits = to_fraction(ours)
            assert abs(mpmath.mpf(digits.numerator) / digits.denominator / theirs - 1) < 1e-45


def test_a_float_means_the_decimal_that_prints_it():
    assert Real(0.1) + 0.2 == Fraction(3, 10)
    assert [to_fraction(x) for x in (0.05, np.float64(0.05), np.float32(0.05))] == [Fraction(1, 20)] * 3
    assert ceil(np.int64(3) * log2(4)) == 6
    assert ln(2) < math.inf


def test_a_sum_of_thousands_of_terms_needs_no_recursion():
    assert sum(ln(k) - ln(k - 1) for k in range(2, 1500)) == ln(1499)


def test_counting_functions():
    assert (sauer(10, 3), sauer(3, 10), sauer(0, 0)) == (176, 8, 1)
    assert (binom(52, 5), binom(3, 4), factorial(20)) == (2598960, 0, math.factorial(20))
    assert beta(2, 5) == Fraction(1, 30)
    assert binom(0.5, 2) == Fraction(-1, 8)


def test_least_finds_the_first_integer():
    for start in (-3, 0, 1, 7):
        for first in range(start, 70):
            assert least(lambda n, first=first: n >= first, start) == first
    assert least(lambda n: n * n > 10**60) == 10**30 + 1
    with pytest.raises(ValueError, match="no integer"):
        least(lambda n: False)


@pytest.mark.parametrize(
    ("compute", "error"),
    [
        (lambda: ln(0), ValueError),
        (lambda: log2(-1), ValueError),
        (lambda: sqrt(1 - pi), ValueError),
        (lambda: gamma(-2), ValueError),
        (lambda: Real(-8) ** 0.5, ValueError),
        (lambda: Real(math.nan), ValueError),
        (lambda: 1 / (ln(8) / ln(2) - 3), ZeroDivisionError),
        (lambda: exp(10**9), OverflowError),
        (lambda: factorial(10**9), OverflowError),
        (lambda: to_fraction(exp(-(10**9))), OverflowError),
        (lambda: ln("2"), TypeError),
    ],
)
def test_what_has_no_value_raises(compute, error):
    with pytest.raises(error):
        compute()


def test_rational_arithmetic_does_not_import_flint():
    script = "import sys, pacgrade.theory as t; t.Expression('ceil(2^-3)').evaluate({}); print('flint' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
