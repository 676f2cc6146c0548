import math

from pacgrade import mistake
from pacgrade.theory import ceil, ln, log2


def threshold(H, eps, delta, log=ln):
    return (log(H) + log(2 / delta)) / (2 * eps**2)


def m(H, eps, delta):
    r"""Take logarithms and solve for $M$:
    $$M \ge \frac{\ln|\mathcal H| + \ln(2/\delta)}{2\epsilon^2} = \frac{\ln << H >> + \ln(2/<< delta >>)}{2 \cdot << eps >>^2} \approx << threshold(H, eps, delta) | sig(7) >>.$$
    Rounding down would break the inequality, so $M = << m >>$."""
    return ceil(threshold(H, eps, delta))


@mistake(of=m, hint="Which base does the logarithm have?", credit=0.25)
def base_two(H, eps, delta):
    return ceil(threshold(H, eps, delta, log2))


@mistake(of=m, hint="Does your M satisfy the inequality when you put it back in?", credit=0.5)
def rounds_to_nearest(H, eps, delta):
    return round(threshold(H, eps, delta))


@mistake(of=m, hint="Can a number of examples have a fractional part?", credit=0.5)
def does_not_round(H, eps, delta):
    return threshold(H, eps, delta)


@mistake(of=m, hint="Is delta the confidence, or the chance of failure?", credit=0.25)
def confidence_as_delta(H, eps, delta):
    return ceil(threshold(H, eps, 1 - delta))


@mistake(of=m, hint="Is zero training error guaranteed here?")
def realizable_bound(H, eps, delta):
    return ceil((ln(H) + ln(1 / delta)) / eps)


@mistake(of=m, hint="To what power is epsilon raised?", credit=0.25)
def epsilon_not_squared(H, eps, delta):
    return ceil(threshold(H, eps, delta) * eps)


@mistake(of=m, hint="How many tails does the bound count?", credit=0.5)
def one_tail(H, eps, delta):
    return ceil(threshold(H, eps, 2 * delta))


@mistake(of=m, hint="Did you keep every factor in the exponent?", credit=0.25)
def drops_the_two_in_the_exponent(H, eps, delta):
    return ceil(2 * threshold(H, eps, delta))


def gap(m, H, delta):
    r"""Solve the same inequality for $\epsilon$, with $2M = << 2 * m >>$ examples:
    $\epsilon = \sqrt{\frac{\ln(2 \cdot << H >>/<< delta >>)}{2 \cdot << 2 * m >>}} \approx << gap | sig >>$.
    Twice the data divides the gap by $\sqrt 2$, not by 2."""
    return bound(2 * m, H, delta)


@mistake(of=gap, hint="Does the gap fall like 1/M, or more slowly?")
def halves_the_gap(eps):
    return eps / 2


def bound(n, H, delta):
    r"""Setting $2|\mathcal H|e^{-2n\epsilon^2} = \delta$ gives $\epsilon = \sqrt{\frac{\ln(2 \cdot << H >>/<< delta >>)}{2n}}$."""
    return math.sqrt(math.log(2 * H / delta) / (2 * n))


@mistake(of=bound, hint="Have you found epsilon, or its square?", credit=0.25)
def no_square_root(n, H, delta):
    return math.log(2 * H / delta) / (2 * n)
