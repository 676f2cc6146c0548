from math import comb

from pacgrade import mistake


def intervals():
    r"""Choose two of the $m + 1$ gaps for the ends, or label every point $-1$: $\binom{m+1}{2} + 1$."""
    return "m*(m + 1)/2 + 1"


@mistake(of=intervals, hint="Can an interval miss all the points?", credit=0.5)
def forgets_the_empty_set():
    return "m*(m + 1)/2"


def signed():
    r"""Choose the first label, and at most two of the $m - 1$ inner gaps for changes:
    $2\left(1 + (m - 1) + \binom{m-1}{2}\right) = m^2 - m + 2$."""
    return "m^2 - m + 2"


@mistake(of=signed, hint="Can a labelling come both from an interval and from a complement?")
def doubles_the_count():
    return "m^2 + m + 2"


def unions(M, k):
    r"""A labelling with exactly $j$ runs of $+1$ is a choice of $2j$ of the << M + 1 >> gaps. So the count is
    $\sum_{j=0}^{<< k >>} \binom{<< M + 1 >>}{2j} = << unions >>$. That equals Sauer's bound for VC dimension << 2 * k >>."""
    return sum(comb(M + 1, 2 * runs) for runs in range(k + 1))


@mistake(of=unions, hint="Can a union use fewer intervals than it is allowed?", credit=0.25)
def uses_every_interval(M, k):
    return comb(M + 1, 2 * k)
