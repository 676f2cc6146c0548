from pacgrade import mistake


def posterior(counts, alphas):
    r"""The likelihood is $\prod_k \pi_k^{N_k}$. Multiplying by the prior adds each count to its $\alpha_k$: << posterior >>."""
    return [count + alpha for count, alpha in zip(counts, alphas)]


@mistake(of=posterior, hint="Are those the distribution's parameters, or the exponents in its density?", credit=0.5)
def gives_the_exponents(counts, alphas):
    return [parameter - 1 for parameter in posterior(counts, alphas)]


def map(posterior):
    r"""The posterior's density has the exponents $N_k + \alpha_k - 1$, and like a likelihood it peaks where each $\pi_k$ is its exponent's share of their total, << sum(posterior) - 4 >>: << map | sig >>.
    The MLE would give "<< unseen >>" the probability 0."""
    return [(parameter - 1) / (sum(posterior) - len(posterior)) for parameter in posterior]


@mistake(of=map, hint="Is that where the posterior peaks, or its mean?", credit=0.5)
def posterior_mean(posterior):
    return [parameter / sum(posterior) for parameter in posterior]


@mistake(of=map, hint="Where does the prior enter your estimates?")
def ignores_the_prior(counts):
    return [count / sum(counts) for count in counts]


@mistake(of=map, hint="Do your estimates sum to 1?", credit=0.25)
def subtracts_two_as_for_a_coin(posterior):
    return [(parameter - 1) / (sum(posterior) - 2) for parameter in posterior]


def factor(posterior, map, counts):
    r"""<% set parameter = posterior[counts.index(0)] %>
    The mean is $\frac{<< parameter >>}{<< sum(posterior) >>}$ and the MAP estimate is $\frac{<< parameter - 1 >>}{<< sum(posterior) - 4 >>}$, so the ratio is about << factor | sig >>."""
    word = counts.index(0)
    return posterior[word] / sum(posterior) / map[word]
