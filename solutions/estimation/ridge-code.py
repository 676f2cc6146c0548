import numpy as np

from pacgrade import mistake


def solve(X, y, penalty, intercept_penalty):
    design = np.column_stack([X, np.ones(len(X))])
    penalties = np.diag([penalty] * X.shape[1] + [intercept_penalty])
    return np.linalg.solve(design.T @ design + penalties, design.T @ y)


def fit(X, y, sigma, tau):
    r"""The MAP estimate minimises $\lVert \mathbf y - X\mathbf w - b \rVert^2 + \lambda \lVert \mathbf w \rVert^2$ with $\lambda = \sigma^2/\tau^2 \approx << (sigma ** 2 / tau ** 2) | sig >>$.
    Append a column of ones to $X$ to get $A$, and let $P$ be diagonal, with $\lambda$ for each weight and 0 for the intercept. Then solve $(A^\top A + P)\,\theta = A^\top \mathbf y$.
    The penalty makes that matrix invertible even when the columns of $X$ are dependent."""
    return solve(X, y, sigma**2 / tau**2, 0)


@mistake(of=fit, hint="Which parameters have a Gaussian prior?", credit=0.5)
def penalises_the_intercept(X, y, sigma, tau):
    return solve(X, y, sigma**2 / tau**2, sigma**2 / tau**2)


@mistake(of=fit, hint="What is in the denominator of a Gaussian's exponent?", credit=0.5)
def standard_deviation_for_variance(X, y, sigma, tau):
    return solve(X, y, sigma / tau, 0)


def intercept():
    r"""With a flat prior the intercept rises by exactly 100 and the weights do not change, since the residuals and the penalty are then as before.
    If $b$ were penalised it would rise by less, and the weights would in general shift to make up part of the rest. The fit would then depend on where the scale of $y$ has its zero."""
    return {
        "Says that the intercept rises by 100 and the weights stay the same": 1,
        "Says that a penalised intercept would rise by less and distort the fit": 1,
    }
