import math

from pacgrade import mistake


def gap(N1, N0, a, b):
    r"""The MLE is $\frac{<< N1 >>}{<< N1 + N0 >>}$ and the MAP estimate is $\frac{<< N1 + a - 1 >>}{<< N1 + N0 + a + b - 2 >>}$. They differ by about << gap | sig >>."""
    return N1 / (N1 + N0) - (N1 + a - 1) / (N1 + N0 + a + b - 2)


@mistake(of=gap, hint="Did you use the posterior's peak, or its mean?", credit=0.5)
def posterior_mean(N1, N0, a, b):
    return gap(N1, N0, a + 1, b + 1)


def pull(N1, N0, a, b):
    return abs((a + b - 2) * N1 / (N1 + N0) - (a - 1))


def batches(N1, N0, a, b, close):
    r"""After $k$ batches the MLE is unchanged, and the gap is
    $$\frac{<< N1 >>}{<< N1 + N0 >>} - \frac{<< N1 >>k + << a - 1 >>}{<< N1 + N0 >>k + << a + b - 2 >>} = \frac{<< pull(N1, N0, a, b) | frac >>}{<< N1 + N0 >>k + << a + b - 2 >>}.$$
    It shrinks like $1/k$, and is first at most << close >> when $k = << batches >>$."""
    return max(1, math.ceil((pull(N1, N0, a, b) / close - (a + b - 2)) / (N1 + N0)))


@mistake(of=batches, hint="What is the gap after that many batches?", credit=0.5)
def rounds_down(N1, N0, a, b, close):
    return batches(N1, N0, a, b, close) - 1


def trends():
    r"""The log-likelihood gains a term with every flip while the log-prior stays as it is. The likelihood narrows around the true $\phi$, and across so narrow a range any continuous, positive prior is nearly constant.
    So the posterior takes the shape of the normalised likelihood, whichever such prior you chose."""
    return ["normalised", "fades", "narrows"]


def average_log_likelihood(phi, truth):
    return truth * math.log(phi) + (1 - truth) * math.log(1 - phi)


def stuck(biases, truth):
    r"""No amount of data lifts a value whose prior is zero, so the estimate cannot reach << truth >>. The values 0 and 1 drop out once both sides have come up.
    Among the rest, the log-likelihood per flip tends to $<< truth >> \ln\phi + << 1 - truth >> \ln(1-\phi)$, which is
    <% for phi in biases[1:-1] %><< average_log_likelihood(phi, truth) | sig >> at << phi >><< "." if loop.last else ", " >><% endfor %> The largest is at $\phi = << stuck | commas >>$."""
    return [max(biases[1:-1], key=lambda phi: average_log_likelihood(phi, truth))]


@mistake(of=stuck, hint="What is the posterior probability of a value whose prior is zero?")
def reaches_the_truth(truth):
    return truth
