from itertools import combinations

from pacgrade import mistake


def dimension():
    """The corners of a triangle are shattered and no four points are, as the next parts show, so it is 3."""
    return 3


@mistake(of=dimension, hint="Can discs pick out each diagonal of a quadrilateral?")
def gives_the_break_point():
    return 4


def lower(px, py):
    """Any three points that are not on one line will do. Take << lower.points | points >>:

    << lower.table >>"""
    return [(px, py), (px + 2, py), (px + 1, py + 2)]


def area(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def dependence(points):
    return [(-1) ** i * area(*points[:i], *points[i + 1 :]) for i in range(4)]


def upper(points):
    r"""A disc is convex, so if three points lie on a line, label the middle one $-1$ and all others $+1$.

    Otherwise find $\lambda \ne 0$ with $\sum_i \lambda_i = 0$ and $\sum_i \lambda_i x_i = 0$, and choose its sign so that
    $S = \sum_i \lambda_i \|x_i\|^2 \ge 0$. Label each point by the sign of $\lambda_i$. A disc is the set where
    $f(x) = u \cdot x + t - \|x\|^2 \ge 0$. If it gave those labels, $\sum_i \lambda_i f(x_i)$ would be positive, but it
    equals $-S$."""
    for three in combinations(range(4), 3):
        if area(*(points[i] for i in three)) == 0:
            middle = sorted(three, key=lambda i: points[i])[1]
            return [-1 if i == middle else 1 for i in range(4)]
    weights = dependence(points)
    sign = 1 if sum(weight * (x * x + y * y) for weight, (x, y) in zip(weights, points)) >= 0 else -1
    return [1 if sign * weight > 0 else -1 for weight in weights]


@mistake(of=upper, hint="For lines, either side of the split may be +1. Is that so for discs?")
def reuses_the_proof_for_lines(points):
    return [1 if weight > 0 else -1 for weight in dependence(points)]
