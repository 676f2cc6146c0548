from pacgrade import mistake
from pacgrade.theory import ceil, ln


def single(eps, delta):
    r"""$M \ge \frac{\ln(2/<< delta >>)}{2 \cdot << eps >>^2} \approx << (ln(2 / delta) / (2 * eps**2)) | sig(7) >>$, so $M = << single >>$.
    The class that the classifier came from plays no part."""
    return ceil(ln(2 / delta) / (2 * eps**2))


@mistake(of=single, hint="How many tails does the bound count?", credit=0.5)
def one_tail(eps, delta):
    return single(eps, 2 * delta)


@mistake(of=single, hint="Does your M satisfy the inequality when you put it back in?", credit=0.5)
def rounds_down(eps, delta):
    return single(eps, delta) - 1


def several(eps, delta, K):
    r"""Give each classifier the failure probability $<< delta >>/<< K >>$:
    $M \ge \frac{\ln(2 \cdot << K >>/<< delta >>)}{2 \cdot << eps >>^2}$, so $M = << several >>$."""
    return single(eps, delta / K)


@mistake(of=several, hint="Does the union bound multiply the sample size, or the failure probability?")
def multiplies_the_size(eps, delta, K):
    return K * single(eps, delta)


def reuse():
    """The winner was not fixed before the examples were drawn, so the bound for one classifier does not apply to it.
    A bound that holds for all << K >> at once covers whichever wins."""
    return "several"


@mistake(of=reuse, hint="Was the winner fixed before the held-out set was drawn?")
def ignores_the_selection():
    return "single"
