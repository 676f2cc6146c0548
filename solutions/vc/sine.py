from fractions import Fraction
from itertools import product

from pacgrade import mistake


def shatter(n, c):
    r"""Take $x_i = << c >> \cdot 2^i$ for $i = 0, \dots, n - 1$, and write $u = << c >> q$ in binary. Then $q x_i = 2^i u$,
    and $2^i u \bmod 2$ is below 1 exactly when the digit of $u$ worth $2^{-i}$ is 0. So set that digit to 1 for each
    negative point, and add $2^{-n}$ to stay off the zeros of the sine."""
    witnesses = [
        (sum(Fraction(1, 2**i) for i, label in enumerate(labels) if label == -1) + Fraction(1, 2**n)) / c
        for labels in product((1, -1), repeat=n)
    ]
    return {"points": [c * 2**i for i in range(n)], "witnesses": witnesses}


def lesson():
    """One real parameter can hold any number of bits, so this class has infinite VC dimension. It still fails on some
    sets, such as any that holds 0. And a useless parameter adds nothing, so the count is no lower bound either."""
    return "unrelated"


@mistake(of=lesson, hint="Which labels can the point 0 have?")
def thinks_every_set_is_shattered():
    return "every_set"
