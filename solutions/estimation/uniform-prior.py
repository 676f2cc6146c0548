from pacgrade import mistake


def full(heads, N):
    r"""A prior that is constant over the whole range cannot move the peak, so each MAP estimate is the MLE, heads divided by << N >>: << full | sig >>."""
    return [count / N for count in heads]


@mistake(of=full, hint="Can a constant prior move the peak?", credit=0.25)
def posterior_means(heads, N):
    return [(count + 1) / (N + 2) for count in heads]


def narrow(full, low, high):
    r"""The posterior is zero outside $[<< low >>, << high >>]$ and has the likelihood's shape inside. An MLE in that range stays. For one outside, the likelihood rises all the way to the nearer end, which is then the estimate: << narrow | sig >>."""
    return [min(max(estimate, low), high) for estimate in full]


@mistake(of=narrow, hint="What is the posterior where the prior is zero?")
def ignores_the_support(full):
    return full


def squared(heads, N):
    r"""Likelihood times prior is proportional to $\phi^{<< heads[0] >> + 1}(1-\phi)^{<< N - heads[0] >>}$, which peaks at $\frac{<< heads[0] + 1 >>}{<< N + 1 >>} \approx << squared | sig >>$.
    A prior that is flat in one parametrisation is not flat in another."""
    return (heads[0] + 1) / (N + 1)


@mistake(of=squared, hint="Is this prior flat as a function of phi?")
def ignores_the_prior(heads, N):
    return heads[0] / N
