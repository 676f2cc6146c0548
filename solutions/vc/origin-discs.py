from pacgrade import mistake


def plain():
    r"""Only $\|x\|^2$ matters, so these are rays on a line. The nearer of two points cannot be $-1$ while the further
    is $+1$, so it is 1."""
    return 1


@mistake(of=plain, hint="Can these discs move their centre?")
def moves_the_centre():
    return 3


def signed():
    r"""With the sign they are two-sided thresholds on $\|x\|^2$, whose VC dimension is 2."""
    return 2


@mistake(of=signed, hint="Which labelling of two points was impossible without the sign? Is it still?")
def counts_the_radius_only():
    return 1


def lower(px, py):
    """Any two points at different distances from the origin will do. Take << lower.points | points >>:

    << lower.table >>"""
    return [(px, py), (px + 2, py)]


def upper(points):
    """Sort the three points by their distance from the origin, and alternate the labels. Going outwards, a signed disc
    changes its label once, and it gives one label to points at the same distance."""
    middle = sorted(range(3), key=lambda i: points[i][0] ** 2 + points[i][1] ** 2)[1]
    return [-1 if i == middle else 1 for i in range(3)]


@mistake(of=upper, hint="Which order of the points do these discs see?")
def sorts_by_coordinates(points):
    middle = sorted(range(3), key=lambda i: points[i])[1]
    return [-1 if i == middle else 1 for i in range(3)]
