from itertools import product

from pacgrade import mistake


def dimension():
    """A box has $2d$ faces, and each can decide the label of one point, so it is $2d$."""
    return "2*d"


@mistake(of=dimension, hint="Does a box have more freedom in its corners than in its faces?")
def counts_the_corners():
    return "2^d"


@mistake(of=dimension, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point():
    return "2*d + 1"


def lower(d, low):
    r"""Let $c$ have every coordinate equal to << low + 1 >>, and take the $2d$ points $c \pm e_i$. Each is alone in being
    extreme in its direction, so the bounding box of the positive points misses the negative ones."""
    points = [[low + 1 + step * (axis == i) for axis in range(d)] for i in range(d) for step in (-1, 1)]
    witnesses = []
    for labels in product((1, -1), repeat=2 * d):
        inside = [point for point, label in zip(points, labels) if label == 1]
        witnesses.append([(min(axis), max(axis)) for axis in zip(*inside)] or None)
    return {"points": points, "witnesses": witnesses}


def upper(points):
    """On each axis pick one point with the least coordinate and one with the greatest, and label those $+1$. They are
    at most $2d$ of the $2d + 1$ points, and their bounding box holds the rest, which we label $-1$."""
    picked = {axis.index(end(axis)) for axis in zip(*points) for end in (min, max)}
    return [1 if i in picked else -1 for i in range(len(points))]


@mistake(of=upper, hint="When coordinates tie, is there always a point strictly inside the bounding box?", credit=0.5)
def looks_for_an_interior_point(points):
    spans = [(min(axis), max(axis)) for axis in zip(*points)]
    return [-1 if all(low < x < high for x, (low, high) in zip(point, spans)) else 1 for point in points]
