from itertools import product

from pacgrade import mistake


def shatter(n, px, py):
    r"""Put the points on a parabola: $(<< px >> + i, << py >> + i^2)$ for $i = 0, \dots, n - 1$. None of them lies in the
    convex hull of the others, so the hull of the positive points misses all the negative ones."""
    points = [(px + i, py + i * i) for i in range(n)]
    witnesses = [[point for point, label in zip(points, labels) if label == 1] for labels in product((1, -1), repeat=n)]
    return {"points": points, "witnesses": witnesses}


def learning():
    """Sets of every size are shattered, so the VC dimension is infinite, and no sample size serves for all distributions.
    Some sets, such as three points on a line, are still not shattered, and some distributions are still easy."""
    return "no_bound"


@mistake(of=learning, hint="Are three points on a line shattered?")
def thinks_every_set_is_shattered():
    return "every_set"
