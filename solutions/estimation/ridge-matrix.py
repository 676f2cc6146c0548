from pacgrade import mistake


def objective():
    r"""Each Gaussian factor adds its squared deviation over twice its variance, so $J(w) = \frac12\|Xw - y\|^2 + \frac\lambda2\|w\|^2$, up to a constant."""
    return "||X w - y||^2 / 2 + lambda * ||w||^2 / 2"


@mistake(of=objective, hint="What stands under the square in a Gaussian's exponent?", credit=0.5)
def drops_the_halves():
    return "||X w - y||^2 + lambda * ||w||^2"


@mistake(of=objective, hint="Is lambda the prior's variance, or one over it?", credit=0.25)
def takes_lambda_as_the_variance():
    return "||X w - y||^2 / 2 + ||w||^2 / (2 * lambda)"


def gradient():
    r"""The two terms give $X^\top(Xw - y) + \lambda w$."""
    return "X^T (X w - y) + lambda * w"


def estimator():
    r"""A zero gradient means $(X^\top X + \lambda I)\,w = X^\top y$. That matrix is positive definite, so it has an inverse even when $N < d$."""
    return "(X^T X + lambda * I)^-1 X^T y"


@mistake(of=estimator, hint="Should the prior shrink the weights, or enlarge them?", credit=0.25)
def subtracts_the_penalty():
    return "(X^T X - lambda * I)^-1 X^T y"


def value(estimator, rows, targets, penalty):
    r"""Here $X^\top X + \lambda I = << calc("[[sum(r[i] * r[j] for r in rows) + penalty * (i == j) for j in range(2)] for i in range(2)]") | tex >>$ and $X^\top y = << calc("[sum(r[j] * y for r, y in zip(rows, targets)) for j in range(2)]") | tex >>$, so $\hat w$ is about << value | sig >>."""
    return estimator(X=rows, y=targets, **{"lambda": penalty})
