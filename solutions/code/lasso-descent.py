import numpy as np

from pacgrade import mistake


def step(X, y, w, j, penalty):
    r"""Let $\mathbf x$ be column $j$, and $\mathbf r$ the residual without that column's share. With
    $\rho = \mathbf x^\top \mathbf r$, the minimum is at 0 if $|\rho| \le << penalty >>$. Otherwise move $\rho$ towards 0
    by << penalty >>, and divide by $\lVert \mathbf x \rVert^2$."""
    column = X[:, j]
    rho = column @ (y - X @ w + column * w[j])
    return np.sign(rho) * max(abs(rho) - penalty, 0) / (column @ column)


@mistake(of=step, hint="Do the columns have length 1?", credit=0.5)
def assumes_unit_columns(X, y, w, j, penalty):
    return step(X, y, w, j, penalty) * (X[:, j] @ X[:, j])


@mistake(of=step, hint="Does the squared error have a factor in front?", credit=0.5)
def drops_the_half(X, y, w, j, penalty):
    return step(X, y, w, j, penalty / 2)


def fit(X, y, penalty):
    r"""Start from $\mathbf w = 0$ and sweep through the coordinates until no weight moves by more than about $10^{-9}$.
    $J$ is convex and its kinks lie along the axes, so a point that no single coordinate can improve is the minimum."""
    w, before = np.zeros(X.shape[1]), np.inf
    while np.max(np.abs(w - before)) > 1e-9:
        before = w.copy()
        for j in range(len(w)):
            w[j] = step(X, y, w, j, penalty)
    return w, np.sum((y - X @ w) ** 2) / 2 + penalty * np.sum(np.abs(w))


@mistake(of=fit, hint="Does your J include the penalty?", credit=0.5)
def reports_only_the_error(X, y, penalty):
    w, _ = fit(X, y, penalty)
    return w, np.sum((y - X @ w) ** 2) / 2
