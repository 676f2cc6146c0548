from pacgrade import mistake


def marginal(positive, total):
    r"""Add the row for $Y = 1$: $<< sum(positive) >>/<< total >> \approx << marginal | sig >>$."""
    return sum(positive) / total


@mistake(of=marginal, hint="Is that a probability, or the odds?")
def gives_the_odds(negative, positive):
    return sum(positive) / sum(negative)


def conditional(negative, positive, x):
    r"""Keep only the column for $X = << x >>$:
    $<< positive[x - 1] >>/(<< negative[x - 1] >> + << positive[x - 1] >>) \approx << conditional | sig >>$."""
    return positive[x - 1] / (negative[x - 1] + positive[x - 1])


@mistake(of=conditional, hint="Which of the two events is given?")
def reverses_the_condition(positive, x):
    return positive[x - 1] / sum(positive)


@mistake(of=conditional, hint="Is that the conditional probability, or the joint one?")
def gives_the_joint(positive, x, total):
    return positive[x - 1] / total


def mean(negative, positive, total):
    r"""Weight each value by its column's total:
    $(1 \cdot << negative[0] + positive[0] >> + 2 \cdot << negative[1] + positive[1] >> + 3 \cdot << negative[2] + positive[2] >>)/<< total >> \approx << mean | sig >>$."""
    return sum(value * (a + b) for value, a, b in zip((1, 2, 3), negative, positive)) / total


@mistake(of=mean, hint="Are the three values equally likely?")
def unweighted():
    return 2


def twice(marginal):
    r"""Neither has $Y = 1$ with probability $(1 - P(Y = 1))^2$, so the answer is
    $1 - (<< sum(negative) >>/<< total >>)^2 \approx << twice | sig >>$."""
    return 1 - (1 - marginal) ** 2


@mistake(of=twice, hint="Is the sum exact, or only an upper bound?")
def adds_the_probabilities(marginal):
    return 2 * marginal


@mistake(of=twice, hint="Were you asked for both, or for at least one?")
def gives_both(marginal):
    return marginal**2
