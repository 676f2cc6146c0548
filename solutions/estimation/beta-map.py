from pacgrade import mistake


def mle(N1, N0):
    r"""The MLE ignores the prior. It is the share of heads, $\frac{<< N1 >>}{<< N1 + N0 >>} \approx << mle | sig >>$."""
    return N1 / (N1 + N0)


@mistake(of=mle, hint="Which side of the coin has the probability that you are estimating?")
def estimates_tails(N1, N0):
    return N0 / (N1 + N0)


def map(N1, N0, a, b):
    r"""Likelihood times prior is proportional to
    $\phi^{<< N1 >>}(1-\phi)^{<< N0 >>} \cdot \phi^{<< a - 1 >>}(1-\phi)^{<< b - 1 >>} = \phi^{<< N1 + a - 1 >>}(1-\phi)^{<< N0 + b - 1 >>}$.
    That is the likelihood of << N1 + a - 1 >> heads and << N0 + b - 1 >> tails, so it peaks at
    $\frac{<< N1 + a - 1 >>}{<< N1 + N0 + a + b - 2 >>} \approx << map | sig >>$."""
    return estimate(N1, N0, a, b)


@mistake(of=map, hint="Is that where the posterior peaks, or its mean?", credit=0.5)
def posterior_mean(N1, N0, a, b):
    return (N1 + a) / (N1 + N0 + a + b)


@mistake(of=map, hint="Where does the prior enter your estimate?")
def ignores_the_prior(N1, N0):
    return N1 / (N1 + N0)


@mistake(of=map, hint="Where do the flips enter your estimate?")
def ignores_the_data(a, b):
    return estimate(0, 0, a, b)


@mistake(of=map, hint="Which of the prior's parameters goes with heads?", credit=0.25)
def swaps_the_prior(N1, N0, a, b):
    return estimate(N1, N0, b, a)


@mistake(of=map, hint="Which count goes with alpha?", credit=0.25)
def swaps_the_counts(N1, N0, a, b):
    return estimate(N0, N1, a, b)


@mistake(of=map, hint="Did you estimate the probability of heads or of tails?", credit=0.25)
def swaps_both(N1, N0, a, b):
    return estimate(N0, N1, b, a)


def estimate(heads, tails, alpha, beta):
    r"""The prior acts as $\alpha - 1$ extra heads and $\beta - 1$ extra tails:
    $$\hat\phi = \frac{N_1 + \alpha - 1}{N_1 + N_0 + \alpha + \beta - 2}.$$
    With $\alpha, \beta \ge 1$ and at least one flip the denominator is positive, and the formula also holds when the peak is at 0 or 1."""
    return (heads + alpha - 1) / (heads + tails + alpha + beta - 2)


@mistake(of=estimate, hint="Does your function return the posterior's peak, or its mean?", credit=0.25)
def returns_the_mean(heads, tails, alpha, beta):
    return (heads + alpha) / (heads + tails + alpha + beta)


@mistake(of=estimate, hint="Is every symmetric prior flat?", credit=0.5)
def ignores_a_symmetric_prior(heads, tails, alpha, beta):
    return heads / (heads + tails) if alpha == beta else estimate(heads, tails, alpha, beta)


@mistake(of=estimate, hint="Which of the prior's parameters goes with heads?", credit=0.25)
def swaps_alpha_and_beta(heads, tails, alpha, beta):
    return estimate(heads, tails, beta, alpha)
