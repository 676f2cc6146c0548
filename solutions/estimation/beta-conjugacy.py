from fractions import Fraction
from math import comb, factorial

from pacgrade import mistake


def beta_function(a, b):
    return Fraction(factorial(a - 1) * factorial(b - 1), factorial(a + b - 1))


def posterior(N1, N0, a, b):
    r"""Likelihood times prior is proportional to $\phi^{<< N1 >> + << a >> - 1}(1-\phi)^{<< N0 >> + << b >> - 1}$, which is the shape of $\mathrm{Beta}(<< posterior | commas >>)$."""
    return [a + N1, b + N0]


@mistake(of=posterior, hint="Are those the distribution's parameters, or the exponents in its density?", credit=0.5)
def gives_the_exponents(N1, N0, a, b):
    return [a + N1 - 1, b + N0 - 1]


@mistake(of=posterior, hint="Which count goes with alpha?", credit=0.25)
def swaps_the_counts(N1, N0, a, b):
    return [a + N0, b + N1]


def evidence(posterior, a, b):
    r"""Both sides have the same powers of $\phi$ and $1-\phi$. The left divides them by $B(<< a >>, << b >>)$ and the right by $B(<< posterior | commas >>)$, so
    $c = \frac{B(<< posterior | commas >>)}{B(<< a >>, << b >>)} \approx << evidence | sig | tex >>$.
    This is $p(\mathcal D)$. It is far from 1: likelihood times prior is only proportional to the posterior."""
    return beta_function(*posterior) / beta_function(a, b)


@mistake(of=evidence, hint="Does likelihood times prior integrate to 1?")
def takes_them_as_equal():
    return 1


@mistake(of=evidence, hint="What became of the prior's own constant?", credit=0.25)
def unnormalised_prior(posterior):
    return beta_function(*posterior)


@mistake(of=evidence, hint="Is the data one particular sequence, or only the counts?", credit=0.5)
def counts_the_orders(posterior, N1, N0, a, b):
    return comb(N1 + N0, N1) * evidence(posterior, a, b)


def predict(posterior):
    r"""Given $\phi$ the probability is $\phi$, so its average is the posterior's mean:
    $\frac{B(\alpha'+1, \beta')}{B(\alpha', \beta')} = \frac{\alpha'}{\alpha'+\beta'} = \frac{<< posterior[0] >>}{<< sum(posterior) >>} \approx << predict | sig >>$.
    The mean counts the prior as $\alpha$ and $\beta$ earlier throws, where the mode counts $\alpha - 1$ and $\beta - 1$."""
    return posterior[0] / sum(posterior)


@mistake(of=predict, hint="Does averaging over the posterior give its peak?", credit=0.25)
def mode_for_mean(posterior):
    return (posterior[0] - 1) / (sum(posterior) - 2)
