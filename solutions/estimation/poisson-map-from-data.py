from pacgrade import mistake


def product():
    r"""Without the factorials, which do not depend on $\lambda$, it is $\lambda^{a - 1 + \sum_i x_i} e^{-(N + b)\lambda}$: a Gamma density again."""
    return "lambda^(a - 1 + sum_{i=1}^{N} x_i) * exp(-(N + b) * lambda)"


@mistake(of=product, hint="Does the prior appear once, or once for each page?", credit=0.25)
def one_prior_for_each_page():
    return "prod_i lambda^(x_i + a - 1) * exp(-(1 + b) * lambda)"


def objective():
    r"""$\ell(\lambda) = \left(a - 1 + \sum_i x_i\right)\ln\lambda - (N + b)\lambda$, up to a constant."""
    return "(a - 1 + sum_{i=1}^{N} x_i) * ln(lambda) - (N + b) * lambda"


def derivative():
    r"""$\frac{d\ell}{d\lambda} = \frac{a - 1 + \sum_i x_i}{\lambda} - (N + b)$."""
    return "(a - 1 + sum_{i=1}^{N} x_i) / lambda - (N + b)"


def estimator():
    r"""$\hat\lambda = \frac{a - 1 + \sum_i x_i}{N + b}$, as if there had been $b$ more pages with $a - 1$ misprints."""
    return "(a - 1 + sum_{i=1}^{N} x_i) / (N + b)"


@mistake(of=estimator, hint="Is that where the posterior peaks, or its mean?", credit=0.5)
def posterior_mean():
    return "(a + sum_i x_i) / (N + b)"


def value(estimator, counts, shape, decay):
    r"""$\hat\lambda = \frac{<< shape - 1 >> + << sum(counts) >>}{<< len(counts) >> + << decay >>} \approx << value | sig >>$."""
    return estimator(x=counts, a=shape, b=decay)
