from pacgrade import mistake
from pacgrade.theory import ceil, ln, log2


def terms(d, eps, delta, log=log2):
    return [4 / eps * log(2 / delta), 8 * d / eps * log(13 / eps)]


def m(d, eps, delta):
    r"""The terms are $\frac{4}{<< eps >>}\log_2\frac{2}{<< delta >>} \approx << terms(d, eps, delta)[0] | sig(6) >>$ and
    $\frac{8 \cdot << d >>}{<< eps >>}\log_2\frac{13}{<< eps >>} \approx << terms(d, eps, delta)[1] | sig(8) >>$.
    Add them and round up: $M = << m >>$."""
    return ceil(sum(terms(d, eps, delta)))


@mistake(of=m, hint="Which base does the logarithm have?", credit=0.25)
def natural_log(d, eps, delta):
    return ceil(sum(terms(d, eps, delta, ln)))


@mistake(of=m, hint="Does your M satisfy the inequality when you put it back in?", credit=0.5)
def rounds_to_nearest(d, eps, delta):
    return round(sum(terms(d, eps, delta)))


@mistake(of=m, hint="Can a number of examples have a fractional part?", credit=0.5)
def does_not_round(d, eps, delta):
    return sum(terms(d, eps, delta))


@mistake(of=m, hint="Which of epsilon and delta limits the error?")
def swaps_epsilon_and_delta(d, eps, delta):
    return ceil(sum(terms(d, delta, eps)))


def sharper(d, eps, delta):
    r"""The larger term is about << max(terms(d, eps, delta)) | sig(8) >>, which rounds up to << sharper >>.
    Confidence is cheap: nearly all the examples pay for $d$ and $\epsilon$."""
    return ceil(max(terms(d, eps, delta)))


@mistake(of=sharper, hint="Which base does the logarithm have?", credit=0.25)
def sharper_with_natural_log(d, eps, delta):
    return ceil(max(terms(d, eps, delta, ln)))


@mistake(of=sharper, hint="Is your M at least as large as the term?", credit=0.5)
def sharper_rounded_down(d, eps, delta):
    return int(max(terms(d, eps, delta)))
