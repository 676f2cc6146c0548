from pacgrade import mistake


def dimension():
    """A signed interval gives exactly the labellings that change sign at most twice from left to right. Three points
    cannot change more often than that and four can, so it is 3."""
    return 3


@mistake(of=dimension, hint="Which labelling was impossible for plain intervals? Is it still?")
def ignores_the_sign():
    return 2


def lower(low):
    """Take << lower.points | commas >>. The one labelling that plain intervals miss now comes from $s = -1$:

    << lower.table >>"""
    return [low, low + 2, low + 4]


@mistake(of=lower, hint="Have you used the sign?", credit=0.25)
def stops_at_two_points(low):
    return [low, low + 2]


def upper(points):
    """Sort the four points and alternate the labels. That makes three changes of sign, and an interval has two ends."""
    order = sorted(range(4), key=lambda i: points[i])
    return [(-1) ** order.index(i) for i in range(4)]


@mistake(of=upper, hint="Do the points arrive in order?")
def assumes_sorted_points(points):
    return [1, -1, 1, -1]
