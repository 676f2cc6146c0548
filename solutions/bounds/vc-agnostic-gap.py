from pacgrade import mistake
from pacgrade.theory import e, ln, log2, sqrt


def bound(d, M, delta, log=ln):
    return sqrt((8 * d * log(2 * e * M / d) + 8 * log(4 / delta)) / M)


def gap(d, M, delta):
    r"""$\sqrt{\frac{8 \cdot << d >> \cdot << ln(2 * e * M / d) | sig(6) >> + 8 \cdot << ln(4 / delta) | sig(6) >>}{<< M >>}} \approx << gap | sig >>$."""
    return bound(d, M, delta)


@mistake(of=gap, hint="Did you take the square root?", credit=0.25)
def no_square_root(d, M, delta):
    return bound(d, M, delta) ** 2


@mistake(of=gap, hint="Which base does the logarithm have?", credit=0.25)
def base_two(d, M, delta):
    return bound(d, M, delta, log2)


def upper(gap, train):
    r"""Add the gap to the training error: $<< train >> + << gap | sig >> \approx << upper | sig >>$."""
    return train + gap


@mistake(of=upper, hint="Is this the gap, or a bound on the true error?")
def omits_the_training_error(gap):
    return gap


def more(d, M, delta):
    r"""With $M = << 4 * M >>$ the formula gives << more | sig >>. That is a little over half of << gap | sig >>,
    because $M$ also appears inside the logarithm."""
    return bound(d, 4 * M, delta)


@mistake(of=more, hint="Does M appear only in the denominator?", credit=0.25)
def halves_the_gap(gap):
    return gap / 2
