from pacgrade import mistake


def likelihood():
    r"""The factor $\phi^{x_i}(1-\phi)^{1-x_i}$ is $\phi$ when $x_i = 1$ and $1 - \phi$ when $x_i = 0$, and independent factors multiply."""
    return "prod_{i=1}^{N} phi^x_i * (1 - phi)^(1 - x_i)"


@mistake(of=likelihood, hint="How do the probabilities of independent events combine?")
def adds_the_probabilities():
    return "sum_i phi^x_i * (1 - phi)^(1 - x_i)"


@mistake(of=likelihood, hint="What does your formula give for a single flip that is 0?", credit=0.25)
def leaves_out_the_zeros():
    return "prod_i phi^x_i"


def objective():
    r"""The logarithm turns the product into a sum: $\ell(\phi) = \sum_i \left(x_i \ln\phi + (1-x_i)\ln(1-\phi)\right)$."""
    return "sum_{i=1}^{N} (x_i * ln(phi) + (1 - x_i) * ln(1 - phi))"


def derivative():
    r"""Term by term, $\frac{d\ell}{d\phi} = \sum_i \left(\frac{x_i}{\phi} - \frac{1-x_i}{1-\phi}\right)$."""
    return "sum_{i=1}^{N} (x_i / phi - (1 - x_i) / (1 - phi))"


@mistake(of=derivative, hint="What does the chain rule give for ln(1 - phi)?", credit=0.25)
def forgets_the_chain_rule():
    return "sum_i (x_i / phi + (1 - x_i) / (1 - phi))"


def estimator():
    r"""Multiplying by $\phi(1-\phi)$ leaves $\sum_i x_i - N\phi = 0$, so $\hat\phi$ is the mean of the data. $\ell$ is concave, so this is its maximum."""
    return "(sum_{i=1}^{N} x_i) / N"


@mistake(of=estimator, hint="Can your estimate be larger than 1?")
def gives_the_odds():
    return "(sum_i x_i) / (N - sum_i x_i)"


def value(estimator, flips):
    r"""$\hat\phi = \frac{<< sum(flips) >>}{<< len(flips) >>} \approx << value | sig >>$."""
    return estimator(x=flips)
