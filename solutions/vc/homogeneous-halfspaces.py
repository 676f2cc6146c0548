from fractions import Fraction
from itertools import product

import numpy as np

from pacgrade import mistake


def dimension():
    """Any $d$ independent vectors are shattered, and any $d + 1$ vectors are dependent, which rules out one labelling.
    So it is $d$."""
    return "d"


@mistake(of=dimension, hint="Do these separators have a bias?")
def counts_a_bias():
    return "d + 1"


def lower(d, c):
    r"""Call the given point $p = (<< c >>, << c + 1 >>, \dots)$, and add the unit vectors $e_2, \dots, e_d$. For the labels
    $y_1, \dots, y_d$, take $w_i = y_i$ for $i \ge 2$, and solve $w \cdot p = y_1$ for $w_1$."""
    given = [c + i for i in range(d)]
    points = [given] + [[int(axis == i) for axis in range(d)] for i in range(1, d)]
    witnesses = [
        [Fraction(first - sum(label * x for label, x in zip(others, given[1:])), c), *others]
        for first, *others in product((1, -1), repeat=d)
    ]
    return {"points": points, "witnesses": witnesses}


def null_vector(rows):
    return np.linalg.svd(np.array(rows, dtype=float).T)[2][-1]


def upper(points):
    r"""Find $\lambda \ne 0$ with $\sum_i \lambda_i x_i = 0$, and flip its sign if need be so that some entry is negative.
    Label point $i$ as $-1$ exactly when $\lambda_i < 0$. If $w$ gave those labels, $\sum_i \lambda_i \, w \cdot x_i$
    would be positive, but it is 0. The negative entry matters, since $w = 0$ labels every point $+1$."""
    weights = null_vector(points)
    weights = -weights if weights[np.argmax(abs(weights))] > 0 else weights
    return [-1 if weight < 0 else 1 for weight in weights]


@mistake(of=upper, hint="What if all your coefficients are positive? Which w labels every point +1?")
def may_label_everything_plus(points):
    weights = null_vector(points)
    weights = -weights if weights[np.argmax(abs(weights))] < 0 else weights
    return [-1 if weight < 0 else 1 for weight in weights]
