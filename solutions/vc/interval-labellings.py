from itertools import product
from math import comb

from pacgrade import mistake
from pacgrade.theory import hypothesis_class


def three():
    """The only impossible labelling makes the middle point $-1$ and the outer two $+1$, so 7 of the 8 occur."""
    return 7


@mistake(of=three, hint="Can an interval miss all three points?")
def forgets_the_empty_set():
    return 6


@mistake(of=three, hint="Can an interval hold the outer two points and not the middle one?")
def counts_all_labellings():
    return 8


def impossible(xs):
    """From left to right the points are << xs | sort | commas >>. A labelling is impossible when a $-1$ lies between two
    $+1$ labels. In the order of the points as given, those are << impossible | sort | map("signs") | join(", ") >>."""
    return set(product((1, -1), repeat=4)) - hypothesis_class("intervals").labellings(xs)


@mistake(of=impossible, hint="Are your labels in the order of the points as they were given?", credit=0.5)
def sorts_the_points(xs):
    return impossible(sorted(xs))


def many(m):
    r"""An interval that holds some point has its ends in two different ones of the << m + 1 >> gaps. Add the labelling
    with no $+1$: $\binom{<< m + 1 >>}{2} + 1 = << many >>$."""
    return comb(m + 1, 2) + 1


@mistake(of=many, hint="Can an interval miss all the points?", credit=0.5)
def forgets_the_empty_labelling(m):
    return comb(m + 1, 2)


@mistake(of=many, hint="Can an interval hold exactly one point?")
def forgets_single_points(m):
    return comb(m, 2) + 1
