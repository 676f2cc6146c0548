import math

from pacgrade import mistake


def rate(xs):
    r"""The likelihood of $N$ gaps is $\lambda^N e^{-\lambda \sum x}$, so $\ell(\lambda) = N \ln\lambda - \lambda \sum x$.
    This is concave, and its derivative $N/\lambda - \sum x$ is zero at
    $\hat\lambda = \frac{N}{\sum x} = \frac{<< len(xs) >>}{<< sum(xs) >>} \approx << rate | sig >>$ calls a minute."""
    return len(xs) / sum(xs)


@mistake(of=rate, hint="Is your estimate in minutes, or in calls per minute?", credit=0.25)
def mean_for_rate(xs):
    return sum(xs) / len(xs)


@mistake(of=rate, hint="How many factors of lambda does the likelihood have?")
def one_factor_of_the_rate(xs):
    return 1 / sum(xs)


def loglik(rate, xs):
    r"""$\ell(\hat\lambda) = << len(xs) >> \ln\hat\lambda - << sum(xs) >>\,\hat\lambda \approx << loglik | sig >>$."""
    return len(xs) * math.log(rate) - rate * sum(xs)


def longer(rate, wait):
    r"""$P(X > t) = \int_t^\infty \lambda e^{-\lambda x}\,dx = e^{-\lambda t}$, which at $\hat\lambda$ and $t = << wait >>$ is about $<< longer | sig | tex >>$."""
    return math.exp(-rate * wait)


@mistake(of=longer, hint="Is that the probability of a longer gap, or of a shorter one?", credit=0.5)
def shorter_gap(rate, wait):
    return 1 - longer(rate, wait)


@mistake(of=longer, hint="Is that a probability, or the height of the density?")
def density_for_probability(rate, wait):
    return rate * longer(rate, wait)
