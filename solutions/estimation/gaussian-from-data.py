from pacgrade import mistake


def likelihood():
    r"""The densities multiply and their exponents add: $L = (2\pi v)^{-N/2}\,e^{-\sum_i (x_i-\mu)^2/(2v)}$."""
    return "(2 * pi * v)^(-N / 2) * exp(-(sum_{i=1}^{N} (x_i - mu)^2) / (2 * v))"


@mistake(of=likelihood, hint="Is v the variance, or the standard deviation?", credit=0.25)
def treats_v_as_the_standard_deviation():
    return "v^(-N) * exp(-(sum_i (x_i - mu)^2) / (2 * v^2))"


def objective():
    r"""$J = \frac N2 \ln v + \frac{1}{2v}\sum_i (x_i-\mu)^2$, up to the constant $\frac N2 \ln 2\pi$."""
    return "(N / 2) * ln(v) + (sum_{i=1}^{N} (x_i - mu)^2) / (2 * v)"


@mistake(of=objective, hint="Is J the log-likelihood, or its negative?", credit=0.5)
def drops_the_minus():
    return f"-({objective()})"


def by_mean():
    r"""Each square has the derivative $2(\mu - x_i)$, so $\frac{\partial J}{\partial\mu} = \frac1v \sum_i (\mu - x_i)$."""
    return "(sum_{i=1}^{N} (mu - x_i)) / v"


@mistake(of=by_mean, hint="What does the chain rule give for the inside of the square?", credit=0.25)
def forgets_the_chain_rule():
    return "(sum_i (x_i - mu)) / v"


def mean():
    r"""$N\mu = \sum_i x_i$, whatever $v$ is."""
    return "(sum_{i=1}^{N} x_i) / N"


def by_variance():
    r"""$\frac{\partial J}{\partial v} = \frac{N}{2v} - \frac{1}{2v^2}\sum_i (x_i-\mu)^2$."""
    return "N / (2 * v) - (sum_{i=1}^{N} (x_i - mu)^2) / (2 * v^2)"


def variance():
    r"""Multiplying by $2v^2$ leaves $Nv = \sum_i (x_i-\mu)^2$."""
    return "(sum_{i=1}^{N} (x_i - mu)^2) / N"


@mistake(of=variance, hint="Does that value make your derivative zero?", credit=0.25)
def divides_by_n_minus_one():
    return "(sum_i (x_i - mu)^2) / (N - 1)"


def value(mean, variance, heights):
    r"""The mean is $\hat\mu = \frac{<< sum(heights) >>}{<< len(heights) >>}$, and the squared deviations from it average about << value | sig >>."""
    return variance(x=heights, mu=mean(x=heights))
