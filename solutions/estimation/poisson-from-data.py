from pacgrade import mistake


def likelihood():
    r"""The counts are independent, so $L(\lambda) = \prod_i \frac{\lambda^{x_i} e^{-\lambda}}{x_i!}$."""
    return "prod_{i=1}^{N} lambda^x_i * exp(-lambda) / x_i!"


@mistake(of=likelihood, hint="How many times does the exponential appear in the product?", credit=0.25)
def one_exponential():
    return "exp(-lambda) * prod_i lambda^x_i / x_i!"


@mistake(of=likelihood, hint="Is that the probability itself, or only proportional to it?", credit=0.5)
def drops_the_factorials():
    return "prod_i lambda^x_i * exp(-lambda)"


def objective():
    r"""$\ell(\lambda) = \ln\lambda \sum_i x_i - N\lambda - \sum_i \ln x_i!$, and the last sum does not depend on $\lambda$."""
    return "ln(lambda) * (sum_{i=1}^{N} x_i) - N * lambda"


@mistake(of=objective, hint="What is the sum of N copies of lambda?", credit=0.25)
def subtracts_lambda_once():
    return "ln(lambda) * (sum_i x_i) - lambda"


def derivative():
    r"""$\frac{d\ell}{d\lambda} = \frac{1}{\lambda}\sum_i x_i - N$."""
    return "(sum_{i=1}^{N} x_i) / lambda - N"


def estimator():
    r"""The derivative is zero at the mean count, $\hat\lambda = \frac1N \sum_i x_i$. $\ell$ is concave, so this is its maximum."""
    return "(sum_{i=1}^{N} x_i) / N"


@mistake(of=estimator, hint="If the counts are high, should lambda be high or low?")
def inverts_the_mean():
    return "N / sum_i x_i"


def value(estimator, counts):
    r"""$\hat\lambda = \frac{<< sum(counts) >>}{<< len(counts) >>} \approx << value | sig >>$."""
    return estimator(x=counts)
