import math

from pacgrade import mistake


def log_likelihood(phi, N1, N0):
    return N1 * math.log(phi) + N0 * math.log(1 - phi)


def loglik(guess, N1, N0):
    r"""The data hold $N_1 = << N1 >>$ ones and $N_0 = << N0 >>$ zeros. Independent probabilities multiply, so their logarithms add:
    $$\ell(\phi) = N_1 \ln\phi + N_0 \ln(1-\phi).$$
    Here that is $<< N1 >> \ln << guess >> + << N0 >> \ln << 1 - guess >> \approx << loglik | sig >>$."""
    return log_likelihood(guess, N1, N0)


@mistake(of=loglik, hint="Which base does the logarithm have?", credit=0.5)
def base_ten(guess, N1, N0):
    return log_likelihood(guess, N1, N0) / math.log(10)


@mistake(of=loglik, hint="Is the data one particular sequence, or only the number of ones?", credit=0.5)
def counts_the_orders(guess, N1, N0):
    return log_likelihood(guess, N1, N0) + math.log(math.comb(N1 + N0, N1))


@mistake(of=loglik, hint="Can the logarithm of a probability be positive?", credit=0.5)
def negates_it(guess, N1, N0):
    return -log_likelihood(guess, N1, N0)


def slope(guess, N1, N0):
    r"""$\frac{d\ell}{d\phi} = \frac{N_1}{\phi} - \frac{N_0}{1-\phi} = \frac{<< N1 >>}{<< guess >>} - \frac{<< N0 >>}{<< 1 - guess >>} \approx << slope | sig >>$.
    The slope is << "positive" if slope > 0 else "negative" >>, so the maximum lies << "above" if slope > 0 else "below" >> << guess >>."""
    return N1 / guess - N0 / (1 - guess)


@mistake(of=slope, hint="Did you apply the chain rule to every term?", credit=0.25)
def forgets_the_chain_rule(guess, N1, N0):
    return N1 / guess + N0 / (1 - guess)


def mle(N1, N0):
    r"""The derivative is zero when $N_1(1-\phi) = N_0\phi$, and $\ell$ is concave, so its maximum is at
    $\hat\phi = \frac{N_1}{N_1 + N_0} = \frac{<< N1 >>}{<< N1 + N0 >>} \approx << mle | sig >>$."""
    return N1 / (N1 + N0)


@mistake(of=mle, hint="Which outcome has the probability that you are estimating?")
def swaps_the_outcomes(N1, N0):
    return N0 / (N1 + N0)


@mistake(of=mle, hint="Is that a probability, or the odds?")
def gives_the_odds(N1, N0):
    return N1 / N0


def peak(mle, N1, N0):
    r"""$\ell(\hat\phi) = << N1 >> \ln\frac{<< N1 >>}{<< N1 + N0 >>} + << N0 >> \ln\frac{<< N0 >>}{<< N1 + N0 >>} \approx << peak | sig >>$.
    No other $\phi$ gives more."""
    return log_likelihood(mle, N1, N0)
