from fractions import Fraction
from itertools import groupby, product

from pacgrade import mistake


def dimension():
    """A labelling needs one interval for each run of neighbouring $+1$ labels. $2k$ points have at most $k$ runs and
    $2k + 1$ points can have $k + 1$, so it is $2k$."""
    return "2*k"


@mistake(of=dimension, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point():
    return "2*k + 1"


@mistake(of=dimension, hint="Can one interval cover several points?")
def spends_an_interval_on_each_point():
    return "k"


def lower(k, low):
    """Spread $2k$ points between << low >> and << low + 10 >>. For each labelling, cover every run of $+1$ labels with
    one interval. Runs are kept apart by $-1$ labels, so there are at most $k$ of them."""
    points = [low + Fraction(10 * i, 2 * k) for i in range(2 * k)]
    witnesses = []
    for labels in product((1, -1), repeat=2 * k):
        runs = [list(run) for label, run in groupby(zip(points, labels), key=lambda pair: pair[1]) if label == 1]
        witnesses.append([(run[0][0], run[-1][0]) for run in runs])
    return {"points": points, "witnesses": witnesses}


def upper(points):
    """Sort the $2k + 1$ points and alternate the labels, starting with $+1$. No interval can hold two of the $k + 1$
    positive points, because a negative point lies between them."""
    order = sorted(range(len(points)), key=lambda i: points[i])
    return [(-1) ** order.index(i) for i in range(len(points))]


@mistake(of=upper, hint="How many runs of +1 does your labelling have?")
def starts_with_minus(points):
    order = sorted(range(len(points)), key=lambda i: points[i])
    return [-((-1) ** order.index(i)) for i in range(len(points))]
