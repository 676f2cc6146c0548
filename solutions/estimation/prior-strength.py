from pacgrade import mistake


def posterior_mode(N1, N0, alpha, beta):
    return (N1 + alpha - 1) / (N1 + N0 + alpha + beta - 2)


def flat(N1, N0):
    r"""The posterior peaks at $\frac{N_1 + \alpha - 1}{N + \alpha + \beta - 2}$. A flat prior adds nothing, which leaves the MLE, $\frac{<< N1 >>}{<< N1 + N0 >>} \approx << flat | sig >>$."""
    return posterior_mode(N1, N0, 1, 1)


@mistake(of=flat, hint="Can a constant prior move the peak?", credit=0.25)
def adds_one_to_each_count(N1, N0):
    return posterior_mode(N1, N0, 2, 2)


def weak(N1, N0, a, b):
    r"""This prior adds << a - 1 >> to the heads and << b - 1 >> to the tails: $\frac{<< N1 + a - 1 >>}{<< N1 + N0 + a + b - 2 >>} \approx << weak | sig >>$."""
    return posterior_mode(N1, N0, a, b)


@mistake(of=weak, hint="Is that where the posterior peaks, or its mean?", credit=0.5)
def posterior_mean(N1, N0, a, b):
    return posterior_mode(N1, N0, a + 1, b + 1)


def strong(N1, N0, k):
    r"""This prior adds << k - 1 >> to each count: $\frac{<< N1 + k - 1 >>}{<< N1 + N0 + 2 * k - 2 >>} \approx << strong | sig >>$. The flips move it only a little from one half."""
    return posterior_mode(N1, N0, k, k)


@mistake(of=strong, hint="Does a strong prior stop the flips from counting at all?")
def ignores_the_data():
    return 0.5


@mistake(of=strong, hint="Is that where the posterior peaks, or its mean?", credit=0.5)
def strong_posterior_mean(N1, N0, k):
    return posterior_mode(N1, N0, k + 1, k + 1)


def weight(N1, N0, k):
    r"""The estimate pools << N1 + N0 >> real flips, whose share of heads is the MLE, with << 2 * k - 2 >> imaginary ones, whose share is one half.
    So $w = \frac{<< N1 + N0 >>}{<< N1 + N0 + 2 * k - 2 >>} \approx << weight | sig >>$."""
    return (N1 + N0) / (N1 + N0 + 2 * k - 2)


@mistake(of=weight, hint="Is that the weight on the data, or on the prior?", credit=0.5)
def weight_on_the_prior(N1, N0, k):
    return 1 - weight(N1, N0, k)
