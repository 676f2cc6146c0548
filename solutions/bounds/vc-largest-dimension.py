from pacgrade import mistake
from pacgrade.theory import e, floor, least, ln, log2, sqrt


def room(eps, delta, M, log=log2):
    return (eps * M - 4 * log(2 / delta)) / (8 * log(13 / eps))


def gap(d, N, delta):
    return sqrt((8 * d * ln(2 * e * N / d) + 8 * ln(4 / delta)) / N)


def realizable(eps, delta, M):
    r"""The condition is linear in $d$:
    $d \le \frac{<< eps >> \cdot << M >> - 4\log_2(2/<< delta >>)}{8\log_2(13/<< eps >>)} \approx << room(eps, delta, M) | sig(6) >>$.
    Round down to << realizable >>."""
    return floor(room(eps, delta, M))


@mistake(of=realizable, hint="Are the examples still enough for your d?", credit=0.5)
def rounds_up(eps, delta, M):
    return realizable(eps, delta, M) + 1


@mistake(of=realizable, hint="Which base does the logarithm have?", credit=0.25)
def natural_log(eps, delta, M):
    return floor(room(eps, delta, M, ln))


def agnostic(eps, delta, N):
    r"""The left-hand side grows with $d$. It is << gap(agnostic, N, delta) | sig(6) >> at $d = << agnostic >>$ and
    << gap(agnostic + 1, N, delta) | sig(6) >> at $d = << agnostic + 1 >>$."""
    return least(lambda d: d > N or gap(d, N, delta) > eps) - 1


@mistake(of=agnostic, hint="Does your d meet the condition, or is it the first that fails?", credit=0.5)
def first_failure(eps, delta, N):
    return agnostic(eps, delta, N) + 1
