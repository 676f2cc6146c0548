from pacgrade import mistake


def dimension():
    """Two points can be shattered and no three can, as the next parts show, so it is 2."""
    return 2


@mistake(of=dimension, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point():
    return 3


@mistake(of=dimension, hint="An interval has two ends. Have you used both?")
def uses_one_end():
    return 1


def lower(pin):
    """Any two different points will do. Take << lower.points | commas >>, and cover neither, one or both:

    << lower.table >>"""
    return [pin, pin + 2]


def upper(points):
    """Sort the three points and label them $+1, -1, +1$. An interval that holds the outer two holds everything
    between them, so it cannot leave out the middle one. That remains true when points coincide."""
    middle = sorted(range(3), key=lambda i: points[i])[1]
    return [-1 if i == middle else 1 for i in range(3)]


@mistake(of=upper, hint="Do the points arrive in order?")
def assumes_sorted_points(points):
    return [1, -1, 1]
