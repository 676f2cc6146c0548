import math

from pacgrade import mistake


def products(priors, chances):
    return [prior * math.prod(row) for prior, row in zip(priors, chances)]


def objective(priors, chances):
    r"""For each row, multiply the three probabilities and the prior, which appears once: << products(priors, chances) >>.
    Their negative logarithms are << objective | sig >>."""
    return [-math.log(product) for product in products(priors, chances)]


@mistake(of=objective, hint="How many times does the prior appear?", credit=0.25)
def prior_for_every_example(priors, chances):
    return objective([prior**3 for prior in priors], chances)


@mistake(of=objective, hint="Did you use both terms of J?", credit=0.25)
def ignores_the_prior(chances):
    return objective([1, 1, 1], chances)


@mistake(of=objective, hint="What sign does the logarithm of a probability have?", credit=0.5)
def drops_the_minus(priors, chances):
    return [-value for value in objective(priors, chances)]


def best(objective, thetas):
    r"""The posterior is proportional to $e^{-J}$, so it is largest where $J$ is smallest, at $\theta = << best | commas >>$."""
    return [theta for theta, value in zip(thetas, objective) if value == min(objective)]


@mistake(of=best, hint="Does a probable parameter have a large J or a small one?")
def maximises_the_objective(objective, thetas):
    return thetas[objective.index(max(objective))]


def offset(objective):
    r"""Bayes' rule gives $-\ln p(\theta \mid \mathcal D) = J(\theta) + \ln p(\mathcal D)$. The evidence is the sum of the three products, $<< sum(products(priors, chances)) | tex >>$,
    so $c \approx << offset | sig >>$. It is the same for every $\theta$, which is why MAP estimation can leave it out."""
    return math.log(sum(math.exp(-value) for value in objective))


@mistake(of=offset, hint="Does normalising make these probabilities larger or smaller?", credit=0.5)
def wrong_sign(objective):
    return -offset(objective)


def harmless():
    r"""Adding a constant or multiplying all of $J$ by a positive number keeps the order of its values, and a change of base is such a multiplication.
    Scaling or dropping one term changes the balance between data and prior, and negating $J$ turns its minimum into a maximum."""
    return ["shift", "average", "base"]
