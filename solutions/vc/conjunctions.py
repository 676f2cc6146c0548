from itertools import product

from pacgrade import mistake


def dimension():
    """There are $2^n$ conjunctions, too few for $n + 1$ points, and the lower bound below reaches $n$. So it is $n$."""
    return "n"


@mistake(of=dimension, hint="Is that the VC dimension, or the number of hypotheses?")
def counts_the_hypotheses():
    return "2^n"


def example(pin):
    """Each point needs a zero of its own, at a position where the others have a 1. Take << example.points | points >>.
    To reject a point, pick its own position:

    << example.table >>"""
    ones = [position for position, bit in enumerate(pin) if bit]
    return [pin, *([int(position != own) for position in range(12)] for own in ones[:2])]


def lower(n):
    """Let point $i$ have its only zero at position $i$. Picking position $i$ rejects that point and no other, so pick
    the positions of the negative points."""
    points = [[int(position != i) for position in range(n)] for i in range(n)]
    witnesses = [[i for i, label in enumerate(labels) if label == -1] for labels in product((1, -1), repeat=n)]
    return {"points": points, "witnesses": witnesses}


def upper(points):
    """To reject one point and accept the rest, a conjunction needs a position where that point alone has a zero. There
    are $n$ positions and $n + 1$ points, so some point has none. Label it $-1$ and the others $+1$."""
    owners = {column.index(0) for column in zip(*points) if column.count(0) == 1}
    stuck = min(set(range(len(points))) - owners)
    return [-1 if i == stuck else 1 for i in range(len(points))]


@mistake(of=upper, hint="Can a point with many ones still have a zero of its own?")
def rejects_the_point_with_most_ones(points):
    fullest = max(range(len(points)), key=lambda i: sum(points[i]))
    return [-1 if i == fullest else 1 for i in range(len(points))]
