from pacgrade import mistake


def likelihood():
    r"""Each lifetime gives one factor, and the exponents add: $\prod_i \lambda e^{-\lambda x_i} = \lambda^N e^{-\lambda S}$."""
    return "lambda^N * exp(-lambda * S)"


@mistake(of=likelihood, hint="How many factors of lambda does the product have?", credit=0.25)
def one_factor_of_the_rate():
    return "lambda * exp(-lambda * S)"


@mistake(of=likelihood, hint="Is lambda the rate, or the mean?", credit=0.25)
def mean_for_rate():
    return "lambda^(-N) * exp(-S / lambda)"


def product(likelihood):
    r"""The prior appears once, so the product is proportional to $\lambda^{N+a-1} e^{-(S+b)\lambda}$."""
    return f"{likelihood} * lambda^(a - 1) * exp(-b * lambda)"


@mistake(of=product, hint="The rate is drawn once. How many times should its prior appear?", credit=0.25)
def prior_for_every_example():
    return "lambda^(N * a) * exp(-(S + N * b) * lambda)"


def objective():
    r"""Up to a constant, $J(\lambda) = -(N+a-1)\ln\lambda + (S+b)\lambda$."""
    return "-(N + a - 1) * ln(lambda) + (S + b) * lambda"


@mistake(of=objective, hint="Is J the logarithm, or its negative?", credit=0.5)
def drops_the_minus():
    return "(N + a - 1) * ln(lambda) - (S + b) * lambda"


def derivative():
    r"""$\frac{dJ}{d\lambda} = -\frac{N+a-1}{\lambda} + S + b$."""
    return "-(N + a - 1) / lambda + S + b"


def estimator():
    r"""The derivative is zero at $\hat\lambda = \frac{N+a-1}{S+b}$, and $J$ is convex, so this is its minimum. The prior acts as $a - 1$ extra fuses that lasted $b$ in all."""
    return "(N + a - 1) / (S + b)"


@mistake(of=estimator, hint="Should longer lifetimes give a larger rate or a smaller one?", credit=0.25)
def inverts_the_estimate():
    return "(S + b) / (N + a - 1)"


def value(estimator, count, total, shape, decay):
    r"""$\hat\lambda = \frac{<< count >> + << shape >> - 1}{<< total >> + << decay >>} \approx << value | sig >>$ failures a month."""
    return estimator(N=count, S=total, a=shape, b=decay)
