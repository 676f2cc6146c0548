from pacgrade import mistake
from pacgrade.theory import binom, e, least, ln, sauer, sqrt


def bound(growth, M, delta):
    return sqrt(8 * ln(4 * growth / delta) / M)


def labellings(n, d):
    r"""$<% for i in range(d + 1) %><< binom(n, i) >><< " + " if i < d else "" >><% endfor %> = << labellings >>$, against $2^{<< n >>}$ labellings in all."""
    return sauer(n, d)


@mistake(of=labellings, hint="Where does the sum start?", credit=0.5)
def misses_the_first_term(n, d):
    return sauer(n, d) - 1


@mistake(of=labellings, hint="How many terms does the sum have?")
def top_term_only(n, d):
    return binom(n, d)


def polynomial(n, d):
    r"""$(<< n >>e/<< d >>)^{<< d >>} \approx << polynomial | sig >>$."""
    return (e * n / d) ** d


@mistake(of=polynomial, hint="Is e inside the power?")
def e_outside_the_power(n, d):
    return e * (n / d) ** d


def gap(d, M, delta):
    r"""The growth function is taken at $2M = << 2 * M >>$, where $\ln\Phi_d \approx << ln(sauer(2 * M, d)) | sig(6) >>$. So the gap is
    $\sqrt{\frac{8}{<< M >>}\left(<< ln(sauer(2 * M, d)) | sig(6) >> + \ln\frac{4}{<< delta >>}\right)} \approx << gap | sig >>$."""
    return bound(sauer(2 * M, d), M, delta)


@mistake(of=gap, hint="At how many points is the growth function taken?", credit=0.5)
def growth_at_m(d, M, delta):
    return bound(sauer(M, d), M, delta)


@mistake(of=gap, hint="Did you use the sum itself, or the simpler bound on it?", credit=0.5)
def uses_the_polynomial(d, M, delta):
    return bound(polynomial(2 * M, d), M, delta)


def m(d, eps, delta):
    r"""Search for the least $M$ with $\sqrt{\frac{8}{M}\ln\frac{4((2M)^{<< d >>} + 1)}{<< delta >>}} \le << eps >>$. The left-hand side is
    << bound((2 * m - 2)**d + 1, m - 1, delta) | sig(9) >> at $M = << m - 1 >>$ and << bound((2 * m)**d + 1, m, delta) | sig(9) >> at $M = << m >>$."""
    return least(lambda size: bound((2 * size) ** d + 1, size, delta) <= eps)


@mistake(of=m, hint="Is the bound at your M really at most the target?", credit=0.5)
def last_failure(d, eps, delta):
    return m(d, eps, delta) - 1
