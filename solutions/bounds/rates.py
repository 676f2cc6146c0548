from pacgrade import mistake
from pacgrade.theory import ceil, log2

SETTING = "Which setting pays for epsilon squared?"


def realizable(C, d, inverse_eps, inverse_delta):
    r"""The realizable size is the one with $1/\epsilon$:
    $<< C >> \cdot (<< d >> \cdot << log2(inverse_eps) >> + << log2(inverse_delta) >>) \cdot << inverse_eps >> = << realizable >>$."""
    return ceil(C * (d * log2(inverse_eps) + log2(inverse_delta)) * inverse_eps)


def agnostic(C, d, inverse_eps, inverse_delta):
    r"""The agnostic size has $1/\epsilon^2$: $<< C >> \cdot (<< d >> + << log2(inverse_delta) >>) \cdot << inverse_eps >>^2 = << agnostic >>$."""
    return ceil(C * (d + log2(inverse_delta)) * inverse_eps**2)


@mistake(of=realizable, hint=SETTING, credit=0.25)
def uses_the_agnostic_size(C, d, inverse_eps, inverse_delta):
    return agnostic(C, d, inverse_eps, inverse_delta)


@mistake(of=realizable, hint="Which of epsilon and delta limits the error?")
def swaps_epsilon_and_delta(C, d, inverse_eps, inverse_delta):
    return realizable(C, d, inverse_delta, inverse_eps)


@mistake(of=agnostic, hint=SETTING, credit=0.25)
def uses_the_realizable_size(realizable):
    return realizable


@mistake(of=agnostic, hint="To what power is epsilon raised?", credit=0.25)
def epsilon_not_squared(C, d, inverse_eps, inverse_delta):
    return agnostic(C, d, inverse_eps, inverse_delta) / inverse_eps


def meaning():
    """Big-O hides a constant, so no number follows from it. It is an upper bound for the worst distribution: an easy
    one may need far fewer examples. It says nothing when $d$ is infinite."""
    return "suffices"


@mistake(of=meaning, hint="What does the O hide?")
def ignores_the_constant():
    return "exact"
