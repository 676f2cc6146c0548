from pacgrade import mistake
from pacgrade.theory import ln, log2, sqrt


def gap(H, M, delta):
    r"""$\sqrt{\frac{\ln << H >> + \ln(2/<< delta >>)}{2 \cdot << M >>}} \approx << gap | sig >>$."""
    return sqrt((ln(H) + ln(2 / delta)) / (2 * M))


@mistake(of=gap, hint="Did you take the square root?", credit=0.25)
def no_square_root(H, M, delta):
    return gap(H, M, delta) ** 2


@mistake(of=gap, hint="Which base does the logarithm have?", credit=0.25)
def base_two(H, M, delta):
    return sqrt(log2(2 * H / delta) / (2 * M))


@mistake(of=gap, hint="How many tails does the bound count?", credit=0.5)
def one_tail(H, M, delta):
    return gap(H, M, 2 * delta)


@mistake(of=gap, hint="What is in the denominator?", credit=0.25)
def drops_the_two_below(H, M, delta):
    return gap(H, M / 2, delta)


def upper(gap, train):
    r"""Add the gap to the training error: $<< train >> + << gap | sig >> \approx << upper | sig >>$."""
    return train + gap


@mistake(of=upper, hint="Is this the gap, or a bound on the true error?")
def omits_the_training_error(gap):
    return gap


def best(gap, train):
    r"""The bound holds for all hypotheses at once, and none has training error below << train >>. So each has
    $R(h) \ge << train >> - << gap | sig >> \approx << best | sig >>$, and $\hat h$ is within twice the gap of the best."""
    return train - gap


@mistake(of=best, hint="How many times must you cross the gap to get from a training error to a true error?")
def crosses_the_gap_twice(gap, train):
    return train - 2 * gap
