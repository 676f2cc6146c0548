import math

from pacgrade import mistake
from pacgrade.theory import e, least, ln, log2, sqrt


def first(d, M, delta, log=ln):
    return sqrt((8 * d * log(2 * e * M / d) + 8 * log(4 / delta)) / M)


def second(d, M, delta):
    return sqrt(2 * d * ln(e * M / d) / M) + sqrt(ln(1 / delta) / (2 * M))


def two_sided(d, eps, delta):
    r"""The bound falls as $M$ grows, so double $M$ until it is met and then bisect. It is
    << first(d, two_sided - 1, delta) | sig(9) >> at $M = << two_sided - 1 >>$ and
    << first(d, two_sided, delta) | sig(9) >> at $M = << two_sided >>$."""
    return least(lambda size: first(d, size, delta) <= eps, d)


@mistake(of=two_sided, hint="Is the bound at your M really at most the target?", credit=0.5)
def last_failure(d, eps, delta):
    return two_sided(d, eps, delta) - 1


@mistake(of=two_sided, hint="Which base does the logarithm have?", credit=0.25)
def base_two(d, eps, delta):
    return least(lambda size: first(d, size, delta, log2) <= eps, d)


def one_sided(d, eps, delta):
    r"""The same search finds << second(d, one_sided - 1, delta) | sig(9) >> at $M = << one_sided - 1 >>$ and
    << second(d, one_sided, delta) | sig(9) >> at $M = << one_sided >>$. These are sizes that a bound certifies; the
    class may need far fewer examples."""
    return least(lambda size: second(d, size, delta) <= eps, d)


@mistake(of=one_sided, hint="Is the bound at your M really at most the target?", credit=0.5)
def one_sided_last_failure(d, eps, delta):
    return one_sided(d, eps, delta) - 1


def search(dimension, target, delta):
    """Keep one size that fails and one that works. Double the second until it works, then halve the distance between them."""

    def works(size):
        return 8 * dimension * math.log(2 * math.e * size / dimension) + 8 * math.log(4 / delta) <= size * target**2

    low, high = dimension, 2 * dimension
    while not works(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if works(middle) else (middle, high)
    return high


@mistake(of=search, hint="Which end of the final interval meets the target?", credit=0.5)
def returns_the_failing_end(dimension, target, delta):
    return search(dimension, target, delta) - 1
