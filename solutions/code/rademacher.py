import itertools
import math

import numpy as np

from pacgrade import mistake


def correlations(labels):
    m = labels.shape[1]
    return np.array(list(itertools.product((1, -1), repeat=m))) @ labels.T / m


def finite(labels):
    r"""List all $2^m$ sign vectors. For each, take the largest of its mean products with the rows. Then average."""
    return correlations(labels).max(axis=1).mean()


@mistake(of=finite, hint="Does this definition have an absolute value?", credit=0.5)
def takes_absolute_values(labels):
    return np.abs(correlations(labels)).max(axis=1).mean()


@mistake(of=finite, hint="Is the sum over the points divided by anything?", credit=0.25)
def omits_the_mean(labels):
    return finite(labels) * labels.shape[1]


def thresholds(m):
    r"""For each draw of $\sigma$, a threshold that labels the last $j$ points positive scores $2S_j - S_m$, where $S_j$
    is the sum of the last $j$ signs. Take the largest over $j = 0, \dots, m$, divide by $m$, and average over the draws.

    The key gives the value that this average tends to. $S_m$ has mean 0, and by reflection the largest $S_j$ equals $r$
    with the chance $\binom{m}{\lceil (m + r)/2 \rceil} 2^{-m}$."""
    return 2 / m * sum(r * math.comb(m, (m + r + 1) // 2) for r in range(m + 1)) / 2**m
