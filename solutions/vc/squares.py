from pacgrade import mistake


def dimension():
    """A triangle of points is shattered. The diamond that serves for rectangles is not, and nor is any other set of
    four, so it is 3."""
    return 3


@mistake(of=dimension, hint="Can a square hold both the left and the right point of a diamond, and neither other?")
def treats_them_as_rectangles():
    return 4


def lower(px, py):
    """Take << lower.points | points >>:

    << lower.table >>"""
    return [(px, py), (px + 4, py), (px + 2, py + 4)]


def boxed_in(points):
    for i, point in enumerate(points):
        if all(min(axis) <= x <= max(axis) for x, axis in zip(point, zip(*points[:i], *points[i + 1 :]))):
            return [-1 if j == i else 1 for j in range(4)]
    return None


def ends_of(axis):
    return [1 if x in (min(axis), max(axis)) else -1 for x in axis]


def upper(points):
    """If one point lies in the bounding box of the others, label it $-1$ and them $+1$. Otherwise the points form a
    diamond: one is leftmost, one rightmost, one lowest and one highest. Say that its width is at least its height, and
    label the left and right points $+1$. A square that holds both is at least as tall as the diamond, so it cannot fit
    strictly between the top and bottom points."""
    return boxed_in(points) or ends_of(max(zip(*points), key=lambda axis: max(axis) - min(axis)))


@mistake(of=upper, hint="Does it matter whether the diamond is wider or taller?")
def always_takes_left_and_right(points):
    return boxed_in(points) or ends_of([x for x, _ in points])
