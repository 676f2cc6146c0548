from pacgrade import mistake


def dimension():
    """A diamond of four points is shattered and no five points are, as the next parts show, so it is 4."""
    return 4


@mistake(of=dimension, hint="The corners of a square are not shattered, but must every set be? Try turning them.")
def tries_only_a_square():
    return 3


@mistake(of=dimension, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point():
    return 5


def lower(px, py):
    """Take the diamond << lower.points | points >>. Each point sticks out furthest in one direction, so the bounding
    box of any subset misses the others:

    << lower.table >>"""
    return [(px, py), (px + 1, py + 1), (px + 2, py), (px + 1, py - 1)]


def upper(points):
    """Pick **one** leftmost, one rightmost, one lowest and one highest point, and label them $+1$. That uses at most
    four of the five, so label the rest $-1$. A rectangle that holds the picked points holds the bounding box of all
    five. The point left over may lie on that box's edge: with ties, no point need be strictly inside."""
    xs, ys = zip(*points)
    picked = {xs.index(min(xs)), xs.index(max(xs)), ys.index(min(ys)), ys.index(max(ys))}
    return [1 if i in picked else -1 for i in range(5)]


@mistake(of=upper, hint="When coordinates tie, is there always a point strictly inside the bounding box?", credit=0.5)
def looks_for_an_interior_point(points):
    xs, ys = zip(*points)
    return [-1 if min(xs) < x < max(xs) and min(ys) < y < max(ys) else 1 for x, y in points]
