from pacgrade import mistake


def dimension(k):
    """A polynomial of degree at most << k >> can change sign up to << k >> times, wherever we like. That is enough for
    every labelling of << k + 1 >> points, but not of << k + 2 >>."""
    return k + 1


@mistake(of=dimension, hint="How many points can that many sign changes serve?")
def counts_the_roots(k):
    return k


@mistake(of=dimension, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point(k):
    return k + 2


def lower(k, pin):
    """Take << lower.points | commas >>. Put a root between each two neighbours whose labels differ, multiply the factors
    together, and choose the overall sign to suit the last point:

    << lower.table >>"""
    return [pin + 2 * i for i in range(k + 1)]


def upper(points):
    """Sort the << k + 2 >> points and alternate the labels. If $p$ gave them, then so would $p + c$ for a small enough
    $c > 0$, and it would be zero at none of them. It would then have << k + 1 >> roots, which is more than its degree."""
    order = sorted(range(len(points)), key=lambda i: points[i])
    return [(-1) ** order.index(i) for i in range(len(points))]


@mistake(of=upper, hint="Do the points arrive in order?")
def assumes_sorted_points(points):
    return [(-1) ** i for i in range(len(points))]
