from itertools import combinations

from pacgrade import mistake

RANKS = {2: [(0, 1), (1, 0), (2, 2)], 3: [(0, 2, 0), (1, 0, 2), (2, 3, 3), (3, 1, 1)]}


def dimension(d):
    r"""Along one axis a stump can pick out only two subsets of each size: the lowest points and the highest. So stumps
    give at most << 2 * d >> subsets of size two, while << d + 2 >> points have $\binom{<< d + 2 >>}{2} = << calc("binom(d + 2, 2)") >>$.
    The next part shatters << d + 1 >> points."""
    return len(RANKS[d])


@mistake(of=dimension, hint="Does the choice of coordinate let you shatter more than on a line?")
def uses_one_coordinate():
    return 2


def lower(d, low):
    """Order the points differently along each axis, so that between them the axes offer every split. Take
    << lower.points | points >>:

    << lower.table >>"""
    return [[low + rank for rank in ranks] for ranks in RANKS[d]]


def upper(points):
    """Whichever way ties are broken, a stump that picks out two points picks the lowest two or the highest two on its
    axis. There are more pairs than that, so label some other pair $+1$."""
    orders = [sorted(range(len(points)), key=axis.__getitem__) for axis in zip(*points)]
    possible = [set(end) for order in orders for end in (order[:2], order[-2:])]
    pair = next(pair for pair in combinations(range(len(points)), 2) if set(pair) not in possible)
    return [1 if i in pair else -1 for i in range(len(points))]


@mistake(of=upper, hint="Could a stump on another coordinate give your labelling?")
def checks_one_coordinate(points):
    second = sorted(range(len(points)), key=lambda i: points[i][0])[1]
    return [1 if i == second else -1 for i in range(len(points))]
