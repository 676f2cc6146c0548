import numpy as np

from pacgrade import mistake


def separable_labels(X, rng):
    w = [rng.choice([-2, -1, 1, 2]) for _ in X[0]]
    scores = [sum(weight * value for weight, value in zip(w, row)) for row in X]
    middle = sorted(scores)[len(scores) // 2]
    return [1 if score >= middle else -1 for score in scores]


def separate(X, y, margin):
    r"""Append a 1 to each point, so that $b$ is one more weight. While some point has $y_i \mathbf w^\top \mathbf x_i \le 0$,
    add $y_i \mathbf x_i$ to the weights. This is the perceptron, which stops because the points can be separated. Then
    scale the weights up until the smallest value reaches << margin >>. A linear program works too."""
    signed = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    weights = np.zeros(signed.shape[1])
    while (values := signed @ weights).min() <= 0:
        weights += signed[values.argmin()]
    weights *= margin / values.min()
    return weights[:-1], weights[-1]


def check_separate(answer, X, y, margin):
    w, b = answer
    if w.shape != X.shape[1:]:
        return False, f"w needs {X.shape[1]} entries, one for each column."
    values = y * (X @ w.astype(float) + float(b))
    if (least := values.min()) >= margin * (1 - 1e-4):
        return True
    return 0.5 * (least > 0), f"Row {values.argmin()} has the value {least:.4g}, which is below {margin}."


@mistake(of=separate, hint="On which side of the separator do the positive points lie?", credit=0.25)
def flips_the_sides(X, y, margin):
    return separate(X, -y, margin)
