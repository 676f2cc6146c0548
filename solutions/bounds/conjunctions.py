from pacgrade import mistake
from pacgrade.theory import ceil, floor, ln

CHOICES = "How many choices does a conjunction have for each variable?"


def log_size(n):
    r"""Each variable is plain, negated or absent, so $|\mathcal H| = 3^{<< n >>}$ and
    $\ln|\mathcal H| = << n >>\ln 3 \approx << log_size | sig(6) >>$."""
    return n * ln(3)


@mistake(of=log_size, hint=CHOICES)
def two_choices(n):
    return n * ln(2)


@mistake(of=log_size, hint="Can a variable appear both plain and negated?", credit=0.25)
def four_choices(n):
    return n * ln(4)


def m(log_size, eps, delta):
    r"""$M \ge \frac{<< log_size | sig(6) >> + \ln(1/<< delta >>)}{<< eps >>} \approx << ((log_size + ln(1 / delta)) / eps) | sig(6) >>$,
    so $M = << m >>$. The class is exponentially large, but the sample size is linear in $n$."""
    return ceil((log_size + ln(1 / delta)) / eps)


@mistake(of=m, hint=CHOICES, credit=0.5)
def m_with_two_choices(n, eps, delta):
    return m(two_choices(n), eps, delta)


@mistake(of=m, hint="Can a variable appear both plain and negated?", credit=0.5)
def m_with_four_choices(n, eps, delta):
    return m(four_choices(n), eps, delta)


@mistake(of=m, hint="Does your M satisfy the inequality when you put it back in?", credit=0.5)
def rounds_down(log_size, eps, delta):
    return m(log_size, eps, delta) - 1


def variables(log_size, n, eps, delta, budget):
    r"""Each variable adds $\ln 3$ to $\ln|\mathcal H|$, so
    $n \le \frac{<< eps >> \cdot << budget >> - \ln(1/<< delta >>)}{\ln 3} \approx << ((eps * budget + ln(delta)) / ln(3)) | sig(6) >>$.
    Round down to << variables >>."""
    return floor((eps * budget - ln(1 / delta)) / (log_size / n))


@mistake(of=variables, hint="Are the examples still enough for your n?", credit=0.5)
def rounds_up(log_size, n, eps, delta, budget):
    return variables(log_size, n, eps, delta, budget) + 1
