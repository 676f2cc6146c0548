from pacgrade import mistake


def count(m):
    """The labelling depends only on which gap holds $t$. There are << m - 1 >> gaps between the points and one at each
    end, which makes << count >>."""
    return m + 1


@mistake(of=count, hint="Can the threshold lie outside all the points, on either side?")
def counts_only_inner_gaps(m):
    return m - 1


@mistake(of=count, hint="Can a ray give every labelling?")
def counts_all_labellings(m):
    return 2**m


def dimension():
    """One point has both its labellings, but two points have only 3 of their 4, so it is 1."""
    return 1


@mistake(of=dimension, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point():
    return 2


def lower(pin):
    """Put the threshold on either side of the point << pin >>:

    << lower.table >>"""
    return [pin]


def upper(points):
    """Label the left point $+1$ and the right one $-1$. A ray that holds a point holds all points from there on."""
    return [1, -1] if points[0] <= points[1] else [-1, 1]


@mistake(of=upper, hint="Do the points arrive in order?")
def assumes_sorted_points(points):
    return [1, -1]
