from pacgrade import mistake


def count(m):
    r"""Each of the << m - 1 >> inner gaps gives two labellings, one for each sign, and there are two constant
    labellings: $2 \cdot << m - 1 >> + 2 = << count >>$."""
    return 2 * m


@mistake(of=count, hint="Have you counted the two constant labellings twice?", credit=0.5)
def counts_hypotheses_not_labellings(m):
    return 2 * (m + 1)


def dimension():
    """There are $2m$ labellings of $m$ points. That equals $2^m$ up to $m = 2$ and no further, so it is 2."""
    return 2


@mistake(of=dimension, hint="Does the choice of sign let you shatter more than rays do?")
def ignores_the_sign():
    return 1


def lower(pin):
    """Any two different points will do. Take << lower.points | commas >>:

    << lower.table >>"""
    return [pin, pin + 2]


def upper(points):
    """Going from left to right, a threshold's label changes at most once. Labels that alternate change twice."""
    middle = sorted(range(3), key=lambda i: points[i])[1]
    return [-1 if i == middle else 1 for i in range(3)]


@mistake(of=upper, hint="Can the threshold face the other way?")
def reuses_the_proof_for_rays(points):
    leftmost = points.index(min(points))
    return [1 if i == leftmost else -1 for i in range(3)]
