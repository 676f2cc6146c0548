from pacgrade import mistake
from pacgrade.theory import ceil, ln, log2, log10


def threshold(H, eps, delta, log=ln):
    return (log(H) + log(1 / delta)) / eps


def m(H, eps, delta):
    r"""Confidence << confidence >> means $\delta = << delta >>$, so
    $$M \ge \frac{\ln << H >> + \ln(1/<< delta >>)}{<< eps >>} \approx << threshold(H, eps, delta) | sig(6) >>.$$
    The least whole number that large is << m >>."""
    return ceil(threshold(H, eps, delta))


@mistake(of=m, hint="Which base does the logarithm have?", credit=0.25)
def base_two(H, eps, delta):
    return ceil(threshold(H, eps, delta, log2))


@mistake(of=m, hint="Which base does your calculator's log key use?", credit=0.25)
def base_ten(H, eps, delta):
    return ceil(threshold(H, eps, delta, log10))


@mistake(of=m, hint="Does your M satisfy the inequality when you put it back in?", credit=0.5)
def rounds_to_nearest(H, eps, delta):
    return round(threshold(H, eps, delta))


@mistake(of=m, hint="Can a number of examples have a fractional part?", credit=0.5)
def does_not_round(H, eps, delta):
    return threshold(H, eps, delta)


@mistake(of=m, hint="Is delta the confidence, or the chance of failure?", credit=0.25)
def confidence_as_delta(H, eps, delta):
    return ceil(threshold(H, eps, 1 - delta))


@mistake(of=m, hint="Which of epsilon and delta limits the error?")
def swaps_epsilon_and_delta(H, eps, delta):
    return ceil(threshold(H, delta, eps))


@mistake(of=m, hint="Is zero training error guaranteed here?")
def agnostic_bound(H, eps, delta):
    return ceil((ln(H) + ln(2 / delta)) / (2 * eps**2))


@mistake(of=m, hint="How does M grow with the size of the class?")
def size_without_its_log(H, eps, delta):
    return ceil((H + ln(1 / delta)) / eps)


def error(H, delta, available):
    r"""$M$ and $\epsilon$ trade places: $\epsilon = \frac{\ln << H >> + \ln(1/<< delta >>)}{<< available >>} \approx << error | sig >>$."""
    return (ln(H) + ln(1 / delta)) / available


@mistake(of=error, hint="Which base does the logarithm have?", credit=0.25)
def error_in_base_two(H, delta, available):
    return log2(H / delta) / available


@mistake(of=error, hint="Is delta the confidence, or the chance of failure?", credit=0.25)
def error_with_confidence_as_delta(H, delta, available):
    return error(H, 1 - delta, available)
