import itertools
import math

from pacgrade import mistake


def runs(signs):
    return sum(sign == 1 for sign, _ in itertools.groupby(signs))


def labellings(points, k):
    r"""Equal points share a label, so label the distinct values from left to right. Each unbroken run of $+1$ needs an
    interval of its own. Keep the patterns with at most << k >> runs, and look up each point's label."""
    values = sorted(set(points))
    patterns = [signs for signs in itertools.product((1, -1), repeat=len(values)) if runs(signs) <= k]
    return [[signs[values.index(point)] for point in points] for signs in patterns]


@mistake(of=labellings, hint="Does the order of a list say which points are neighbours on the line?", credit=0.25)
def ignores_positions(points, k):
    return labellings(list(range(len(points))), k)


@mistake(of=labellings, hint="Can a hypothesis label every point negative?", credit=0.5)
def omits_the_empty_union(points, k):
    return [signs for signs in labellings(points, k) if 1 in signs]


def count(points, k):
    r"""With $m$ distinct values there are $m + 1$ gaps, counting the two outer ones. A labelling with exactly $j$ runs
    is a choice of the $2j$ gaps in which runs begin and end, so there are $\sum_{j=0}^{<< k >>} \binom{m+1}{2j}$."""
    gaps = len(set(points)) + 1
    return sum(math.comb(gaps, 2 * j) for j in range(k + 1))


@mistake(of=count, hint="Can two equal points get different labels?", credit=0.5)
def counts_repeats(points, k):
    return count(range(len(points)), k)
