from pacgrade import mistake


def product():
    r"""The likelihood is $\phi^{N_1}(1-\phi)^{N_0}$. Multiplying by the prior adds the exponents:
    $\phi^{N_1+\alpha-1}(1-\phi)^{N_0+\beta-1} / B(\alpha, \beta)$. The divisor does not depend on $\phi$ and may be left out."""
    return "phi^(N1 + alpha - 1) * (1 - phi)^(N0 + beta - 1)"


@mistake(of=product, hint="What are the exponents in the prior's density?", credit=0.5)
def drops_the_minus_ones():
    return "phi^(N1 + alpha) * (1 - phi)^(N0 + beta)"


@mistake(of=product, hint="Which of the prior's parameters goes with heads?", credit=0.25)
def swaps_the_prior():
    return "phi^(N1 + beta - 1) * (1 - phi)^(N0 + alpha - 1)"


def objective():
    r"""$\ell(\phi) = (N_1+\alpha-1)\ln\phi + (N_0+\beta-1)\ln(1-\phi) - \ln B(\alpha, \beta)$.
    This is the log-posterior except for the constant $-\ln p(\mathcal D)$."""
    return "(N1 + alpha - 1) * ln(phi) + (N0 + beta - 1) * ln(1 - phi)"


@mistake(of=objective, hint="Were you asked for the logarithm, or its negative?", credit=0.5)
def negates_it():
    return f"-({objective()})"


def derivative():
    r"""Constants vanish, and the chain rule puts a minus on the second term: $\frac{d\ell}{d\phi} = \frac{N_1+\alpha-1}{\phi} - \frac{N_0+\beta-1}{1-\phi}$."""
    return "(N1 + alpha - 1) / phi - (N0 + beta - 1) / (1 - phi)"


@mistake(of=derivative, hint="Did you apply the chain rule to every term?", credit=0.25)
def forgets_the_chain_rule():
    return "(N1 + alpha - 1) / phi + (N0 + beta - 1) / (1 - phi)"


def estimator():
    r"""Solving $(N_1+\alpha-1)(1-\phi) = (N_0+\beta-1)\phi$ gives $\hat\phi = \frac{N_1+\alpha-1}{N_1+N_0+\alpha+\beta-2}$.
    Both coefficients in $\ell$ are positive, so $\ell$ is concave and this is its maximum."""
    return "(N1 + alpha - 1) / (N1 + N0 + alpha + beta - 2)"


@mistake(of=estimator, hint="Is that where the posterior peaks, or its mean?", credit=0.25)
def posterior_mean():
    return "(N1 + alpha) / (N1 + N0 + alpha + beta)"


def value(estimator, heads, tails, a, b):
    r"""$\hat\phi = \frac{<< heads >> + << a >> - 1}{<< heads >> + << tails >> + << a >> + << b >> - 2} = \frac{<< heads + a - 1 >>}{<< heads + tails + a + b - 2 >>} \approx << value | sig >>$."""
    return estimator(N1=heads, N0=tails, alpha=a, beta=b)
