from pacgrade import mistake


def likelihood():
    r"""The flips are independent, so their probabilities multiply: $L(\phi) = \phi^{N_1}(1-\phi)^{N_0}$.
    The order of the flips is known, so there is no binomial coefficient."""
    return "phi^N1 * (1 - phi)^N0"


@mistake(of=likelihood, hint="Is the data one particular sequence, or only the number of heads?", credit=0.5)
def counts_the_orders():
    return "binom(N1 + N0, N1) * phi^N1 * (1 - phi)^N0"


@mistake(of=likelihood, hint="Which count goes with the probability of heads?")
def swaps_the_counts():
    return "phi^N0 * (1 - phi)^N1"


def objective():
    r"""The logarithm turns the product into a sum: $J(\phi) = -N_1 \ln\phi - N_0 \ln(1-\phi)$."""
    return "-N1 * ln(phi) - N0 * ln(1 - phi)"


@mistake(of=objective, hint="Is J the log-likelihood, or its negative?", credit=0.5)
def drops_the_minus():
    return "N1 * ln(phi) + N0 * ln(1 - phi)"


def derivative():
    r"""The chain rule gives $\ln(1-\phi)$ the derivative $-1/(1-\phi)$, so
    $\frac{dJ}{d\phi} = -\frac{N_1}{\phi} + \frac{N_0}{1-\phi}$."""
    return "-N1 / phi + N0 / (1 - phi)"


@mistake(of=derivative, hint="What does the chain rule give for ln(1 - phi)?", credit=0.25)
def forgets_the_chain_rule():
    return "-N1 / phi - N0 / (1 - phi)"


def estimator():
    r"""The derivative is zero when $N_0\phi = N_1(1-\phi)$, that is at $\hat\phi = \frac{N_1}{N_1 + N_0}$.
    $J$ is convex, so this is its minimum."""
    return "N1 / (N1 + N0)"


@mistake(of=estimator, hint="Can your estimate be larger than 1?")
def gives_the_odds():
    return "N1 / N0"


def value(estimator, heads, tails):
    r"""$\hat\phi = \frac{<< heads >>}{<< heads >> + << tails >>} \approx << value | sig >>$."""
    return estimator(N1=heads, N0=tails)


@mistake(of=value, hint="Is phi the probability of heads or of tails?")
def estimates_tails(heads, tails):
    return tails / (heads + tails)
