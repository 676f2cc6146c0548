import math

from pacgrade import mistake


def separators(d):
    """The corners of a simplex are shattered, and Radon's theorem rules out one more point. That gives
    $d + 1 = << separators >>$, which here is also the number of parameters."""
    return d + 1


@mistake(of=separators, hint="Did you use the bias b?")
def forgets_the_bias(d):
    return d


@mistake(of=separators, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point(d):
    return d + 2


@mistake(of=separators, hint="Three points on a line are not shattered, but must every set be?")
def wants_every_set_shattered():
    return 2


def redundant():
    """The << k >> parameters act only through their sum, so these are positive rays, whose VC dimension is 1."""
    return 1


@mistake(of=redundant, hint="Do all those parameters give more classifiers than one would?")
def counts_the_terms(k):
    return k


def polygons(k):
    r"""Put the points in a ring. Each side can cut off one run of $-1$ labels, and a ring of $2k + 1$ points has at most
    $k$ such runs. With one more point, alternating labels need another side. So it is $2k + 1 = << polygons >>$."""
    return 2 * k + 1


@mistake(of=polygons, hint="Is the VC dimension always the number of parameters? Try one more point, in a ring.")
def counts_the_corners_coordinates(k):
    return 2 * k


def waves():
    r"""At the points $1, 2, 4, \dots, 2^{n-1}$ the labels read off the first $n$ binary digits of $\omega/\pi$. Those
    can be anything, for every $n$, so the VC dimension is infinite."""
    return math.inf


@mistake(of=waves, hint="Is the VC dimension always the number of parameters?")
def counts_one_parameter():
    return 1
