from pacgrade import mistake
from pacgrade.theory import ceil, e, ln, log2


def threshold(d, eps, delta, log=ln):
    return (128 * d * log(64 * d / eps**2) + 8 * (8 * d * log(e / d) + 2 * log(4 / delta))) / eps**2


def m(d, eps, delta):
    r"""With $d = << d >>$, $\epsilon = << eps >>$ and $\delta = << delta >>$ the right-hand side is about
    << threshold(d, eps, delta) | sig(10) >>, so $M = << m >>$. Note that $\ln(e/d)$ is negative."""
    return ceil(threshold(d, eps, delta))


@mistake(of=m, hint="Does your M satisfy the inequality when you put it back in?", credit=0.5)
def rounds_to_nearest(d, eps, delta):
    return round(threshold(d, eps, delta))


@mistake(of=m, hint="Which base does the logarithm have?", credit=0.25)
def base_two(d, eps, delta):
    return ceil(threshold(d, eps, delta, log2))


def excess(d, eps, delta):
    r"""For the learner's $\hat h$ and the best $h^*$,
    $R(\hat h) \le \hat R(\hat h) + \epsilon \le \hat R(h^*) + \epsilon \le R(h^*) + 2\epsilon$.
    So take $\epsilon = << eps / 2 >>$, which gives $M = << excess >>$."""
    return m(d, eps / 2, delta)


@mistake(of=excess, hint="For how many hypotheses must you cross the gap between training and true error?")
def crosses_the_gap_once(m):
    return m


@mistake(of=excess, hint="Does epsilon appear only in the denominators?", credit=0.5)
def four_times_as_many(m):
    return 4 * m
