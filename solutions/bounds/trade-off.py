from pacgrade import mistake
from pacgrade.theory import ln, sqrt


def penalties(dims, M, delta):
    return [sqrt((d + ln(1 / delta)) / M) for d in dims]


def scores(dims, errors, M, delta):
    """The penalties are << penalties(dims, M, delta) | sig >>. Adding the training errors gives << scores | sig >>."""
    return [error + penalty for error, penalty in zip(errors, penalties(dims, M, delta))]


@mistake(of=scores, hint="Does each score include the training error?", credit=0.25)
def omits_the_training_error(dims, M, delta):
    return penalties(dims, M, delta)


@mistake(of=scores, hint="Did you take the square root?", credit=0.25)
def no_square_root(dims, errors, M, delta):
    return [error + penalty**2 for error, penalty in zip(errors, penalties(dims, M, delta))]


def best(scores, dims):
    """The lowest score, << min(scores) | sig >>, is at $d = << best >>$. Smaller classes fit too badly, and larger ones
    pay more in penalty than they gain in fit."""
    return min(zip(scores, dims))[1]


@mistake(of=best, hint="Is the best fit to the training set also the best score?")
def lowest_training_error(dims):
    return dims[-1]


@mistake(of=best, hint="Is the lowest penalty also the best score?")
def lowest_penalty(dims):
    return dims[0]


def trends():
    """A larger class contains the smaller one's best hypothesis, so the lowest training error cannot rise. The penalty
    rises with $d$ and falls with $M$. The true error can go either way, and so can the score."""
    return ["training", "penalty", "data"]
