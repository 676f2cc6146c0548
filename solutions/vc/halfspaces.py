from itertools import product

import numpy as np

from pacgrade import mistake


def dimension():
    """The $d + 1$ corners of a simplex are shattered, and any $d + 2$ points have an affine dependence, which rules out
    one labelling. So it is $d + 1$."""
    return "d + 1"


@mistake(of=dimension, hint="Did you use the bias b?")
def forgets_the_bias():
    return "d"


@mistake(of=dimension, hint="Is that the largest size that can be shattered, or the first that cannot?")
def gives_the_break_point():
    return "d + 2"


@mistake(of=dimension, hint="Three points on a line are not shattered, but must every set be?")
def wants_every_set_shattered():
    return "2"


def lower(d, c):
    r"""Call the given point $p = (<< c >>, << c + 1 >>, \dots)$, and add the points $p + e_1, \dots, p + e_d$. For the
    labels $y_0, \dots, y_d$, take $w_i = y_i - y_0$ and $b = y_0 - w \cdot p$. Then $w \cdot x + b$ equals $y_0$ at $p$
    and $y_i$ at $p + e_i$."""
    base = [c + i for i in range(d)]
    points = [base] + [[x + (axis == i) for axis, x in enumerate(base)] for i in range(d)]
    witnesses = []
    for first, *others in product((1, -1), repeat=d + 1):
        w = [label - first for label in others]
        witnesses.append((w, first - sum(weight * x for weight, x in zip(w, base))))
    return {"points": points, "witnesses": witnesses}


def null_vector(rows):
    return np.linalg.svd(np.array(rows, dtype=float).T)[2][-1]


def upper(points):
    r"""The dependence has $d + 1$ equations in $d + 2$ unknowns, so one exists. Label point $i$ as $+1$ if
    $\lambda_i > 0$ and as $-1$ otherwise. If $f(x) = w \cdot x + b$ gave those labels, every term of
    $\sum_i \lambda_i f(x_i)$ would be at least 0, and those with $\lambda_i < 0$ would be positive. But the sum is 0."""
    return [1 if weight > 0 else -1 for weight in null_vector([[*point, 1] for point in points])]


@mistake(of=upper, hint="Do your coefficients sum to zero?")
def finds_a_linear_dependence(points):
    return [1 if weight > 0 else -1 for weight in null_vector(points)]
