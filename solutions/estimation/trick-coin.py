from pacgrade import mistake


def likelihoods(biases, N1, N0):
    return [phi**N1 * (1 - phi) ** N0 for phi in biases]


def maximisers(biases, scores):
    return [phi for phi, score in zip(biases, scores) if score == max(scores)]


def prior(counts):
    r"""Each coin is equally likely, so divide each count by the << sum(counts) >> coins in the bag: << prior | sig >>."""
    return [count / sum(counts) for count in counts]


@mistake(of=prior, hint="Is each type equally likely, or each coin?")
def uniform_over_types(counts):
    return [1 / len(counts)] * len(counts)


def joint(prior, biases, N1, N0):
    r"""The sequence has the likelihood $\phi^{<< N1 >>}(1-\phi)^{<< N0 >>}$, which for the five types is << likelihoods(biases, N1, N0) >>.
    Multiplying each by its prior gives << joint | sig >>."""
    return [p * likelihood for p, likelihood in zip(prior, likelihoods(biases, N1, N0))]


@mistake(of=joint, hint="The coin is drawn once. How many times should its prior appear?", credit=0.25)
def prior_for_every_flip(prior, biases, N1, N0):
    return joint([p ** (N1 + N0) for p in prior], biases, N1, N0)


@mistake(of=joint, hint="Does it matter how many coins of each type the bag holds?", credit=0.25)
def ignores_the_prior(biases, N1, N0):
    return likelihoods(biases, N1, N0)


def posterior(joint):
    r"""The products add up to $p(\mathcal D) \approx << sum(joint) | sig | tex >>$. Dividing each by that sum gives << posterior | sig >>."""
    return [score / sum(joint) for score in joint]


@mistake(of=posterior, hint="Do your values sum to 1?", credit=0.25)
def does_not_normalise(joint):
    return joint


def map(joint, biases):
    r"""Normalising changes no ranking, so look for the largest product. It is at $\phi = << map | commas >>$."""
    return maximisers(biases, joint)


def mle(biases, N1, N0):
    r"""Leave the prior out. The largest of the likelihoods << likelihoods(biases, N1, N0) >> is at $\phi = << mle | commas >>$.
    If $\phi$ could be anything in $[0, 1]$, the MLE would be the share of heads, << N1 >> out of << N1 + N0 >>."""
    return maximisers(biases, likelihoods(biases, N1, N0))
