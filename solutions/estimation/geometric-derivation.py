from pacgrade import mistake


def likelihood():
    r"""The rounds are independent, so $L(\theta) = \prod_i (1-\theta)^{x_i-1}\,\theta = \theta^N (1-\theta)^{S-N}$."""
    return "theta^N * (1 - theta)^(S - N)"


@mistake(of=likelihood, hint="What is the sum of x - 1 over all the rounds?", credit=0.5)
def subtracts_one_only_once():
    return "theta^N * (1 - theta)^(S - 1)"


@mistake(of=likelihood, hint="Is every throw a miss?", credit=0.25)
def counts_every_throw_as_a_miss():
    return "theta^N * (1 - theta)^S"


def objective():
    r"""$J(\theta) = -N \ln\theta - (S-N)\ln(1-\theta)$."""
    return "-N * ln(theta) - (S - N) * ln(1 - theta)"


@mistake(of=objective, hint="Is J the log-likelihood, or its negative?", credit=0.5)
def drops_the_minus():
    return f"-({objective()})"


def derivative():
    r"""The chain rule changes the second term's sign: $\frac{dJ}{d\theta} = -\frac{N}{\theta} + \frac{S-N}{1-\theta}$."""
    return "-N / theta + (S - N) / (1 - theta)"


@mistake(of=derivative, hint="Did you apply the chain rule to every term?", credit=0.25)
def forgets_the_chain_rule():
    return "-N / theta - (S - N) / (1 - theta)"


def estimator():
    r"""Solving $(S-N)\theta = N(1-\theta)$ gives $\hat\theta = N/S$, which is hits divided by throws. $J$ is convex, so this is its minimum."""
    return "N / S"


@mistake(of=estimator, hint="Can your estimate be larger than 1?")
def gives_the_mean():
    return "S / N"


def value(estimator, rounds, throws):
    r"""$\hat\theta = \frac{<< rounds >>}{<< throws >>} \approx << value | sig >>$."""
    return estimator(N=rounds, S=throws)
