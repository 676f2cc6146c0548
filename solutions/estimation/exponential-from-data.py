from pacgrade import mistake


def likelihood():
    r"""The densities multiply and their exponents add: $L(\lambda) = \lambda^N e^{-\lambda \sum_i x_i}$."""
    return "lambda^N * exp(-lambda * sum_{i=1}^{N} x_i)"


@mistake(of=likelihood, hint="How many times does the factor in front of the exponential appear?", credit=0.25)
def one_factor_of_the_rate():
    return "lambda * exp(-lambda * sum_i x_i)"


@mistake(of=likelihood, hint="When exponentials multiply, what happens to their exponents?", credit=0.25)
def multiplies_the_exponents():
    return "lambda^N * exp(-lambda * prod_i x_i)"


def objective():
    r"""$J(\lambda) = -N \ln\lambda + \lambda \sum_i x_i$."""
    return "-N * ln(lambda) + lambda * sum_{i=1}^{N} x_i"


@mistake(of=objective, hint="Is J the log-likelihood, or its negative?", credit=0.5)
def drops_the_minus():
    return f"-({objective()})"


def derivative():
    r"""$\frac{dJ}{d\lambda} = -\frac{N}{\lambda} + \sum_i x_i$."""
    return "-N / lambda + sum_{i=1}^{N} x_i"


def estimator():
    r"""The derivative is zero at $\hat\lambda = N / \sum_i x_i$, which is one over the mean gap. $J$ is convex, so this is its minimum."""
    return "N / sum_{i=1}^{N} x_i"


@mistake(of=estimator, hint="If the gaps are long, should the rate be high or low?", credit=0.25)
def gives_the_mean():
    return "mean(x)"


def value(estimator, waits):
    r"""$\hat\lambda = \frac{<< len(waits) >>}{<< sum(waits) >>} \approx << value | sig >>$."""
    return estimator(x=waits)
