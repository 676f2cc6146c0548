from itertools import combinations

from pacgrade import mistake


def dimension():
    """The corners of a triangle are shattered and no four points are, as the next parts show, so it is 3."""
    return 3


@mistake(of=dimension, hint="Did you use the bias b? And must every set of that size be shattered, or only one?")
def forgets_the_bias_or_wants_every_set():
    return 2


@mistake(of=dimension, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point():
    return 4


def lower(px, py):
    """Any three points that are not on one line will do, because a line can cut any corner off a triangle. Take
    << lower.points | points >>:

    << lower.table >>"""
    return [(px, py), (px + 2, py), (px, py + 2)]


def area(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def upper(points):
    r"""No line separates two groups whose convex hulls meet, and four points always split into two such groups.

    - If three of them lie on a line, label the middle one $-1$ and all others $+1$.
    - If one lies inside the triangle of the others, give it one label and the corners the other.
    - Otherwise they form a convex quadrilateral, whose diagonals cross: give each diagonal its own label.

    One formula covers the last two cases. Let $A_i$ be the signed area of the triangle that leaves out point $i$.
    Then $\lambda_i = (-1)^i A_i$ satisfies $\sum_i \lambda_i = 0$ and $\sum_i \lambda_i x_i = 0$, and the signs of
    $\lambda$ are the labelling."""
    for three in combinations(range(4), 3):
        if area(*(points[i] for i in three)) == 0:
            middle = sorted(three, key=lambda i: points[i])[1]
            return [-1 if i == middle else 1 for i in range(4)]
    return [1 if (-1) ** i * area(*points[:i], *points[i + 1 :]) > 0 else -1 for i in range(4)]


@mistake(of=upper, hint="What if all four points lie on one line?", credit=0.5)
def forgets_four_on_a_line(points):
    return [1 if (-1) ** i * area(*points[:i], *points[i + 1 :]) > 0 else -1 for i in range(4)]
