from pacgrade import mistake


def mle():
    r"""The MLE makes the observed data as probable as possible. The draws are independent, so that probability is the product $\prod_i p(x_i \mid \theta)$."""
    return "product"


@mistake(of=mle, hint="How do the probabilities of independent events combine?")
def adds_the_probabilities():
    return "total"


def map():
    r"""The MAP estimate is the most probable parameter given the data. By Bayes' rule the posterior is $p(\theta) \prod_i p(x_i \mid \theta)$ divided by $p(\mathcal D)$, which does not depend on $\theta$.
    The parameter is drawn once for the whole data set, so the prior appears once."""
    return "once"


@mistake(of=map, hint="How many times is the parameter drawn?", credit=0.25)
def prior_for_every_example():
    return "each"


def purpose():
    r"""The MLE is 0 out of << visitors >>, so it says that nobody will ever click, although so few showings would probably give no click at any ordinary rate.
    MAP estimation multiplies the likelihood by a prior, which can hold what is known from other adverts and pulls the estimate to a small positive rate.
    After a million showings the likelihood outweighs any fixed prior that allows the true rate, and the two estimates nearly agree."""
    return {
        "Says that the MLE is 0, which is overconfident on so little data": 1,
        "Says that a prior brings in outside knowledge and moves the estimate off 0": 1,
        "Says that the estimates come together as the data outweigh the prior": 1,
    }
