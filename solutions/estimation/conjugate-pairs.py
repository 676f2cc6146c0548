from pacgrade import mistake


def coin():
    r"""The likelihood $\phi^{N_1}(1-\phi)^{N_0}$ has the form of a Beta density, so it turns $\mathrm{Beta}(\alpha, \beta)$ into $\mathrm{Beta}(\alpha + N_1, \beta + N_0)$."""
    return "beta"


def die():
    r"""The likelihood $\prod_k \pi_k^{N_k}$ has the form of a Dirichlet density, and adds each count $N_k$ to the prior's $\alpha_k$."""
    return "dirichlet"


@mistake(of=die, hint="Is the prior a distribution over rolls, or over vectors of probabilities?")
def names_the_likelihood():
    return "categorical"


def scale():
    r"""As a function of the mean, the log-likelihood is a quadratic. So is the logarithm of a Gaussian prior, and their sum is again one. This needs the variance to be known."""
    return "gaussian"


def meaning():
    r"""With a conjugate prior, seeing data only changes the prior's parameters. Likelihood times prior still has to be normalised."""
    return "family"


@mistake(of=meaning, hint="Is likelihood times prior equal to the posterior, or proportional to it?")
def equal_for_proportional():
    return "normalised"
