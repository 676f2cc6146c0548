from pacgrade import mistake
from pacgrade.theory import e, least, ln, log2


def bound(d, M, delta, log=log2):
    return 2 * (d * log(2 * e * M / d) + log(2 / delta)) / M


def error(d, M, delta):
    r"""$\frac{2}{<< M >>}\left(<< d >> \cdot << log2(2 * e * M / d) | sig(6) >> + << log2(2 / delta) | sig(6) >>\right) \approx << error | sig >>$."""
    return bound(d, M, delta)


@mistake(of=error, hint="Which base does the logarithm have?", credit=0.25)
def natural_log(d, M, delta):
    return bound(d, M, delta, ln)


@mistake(of=error, hint="Did you keep the factor e inside the logarithm?", credit=0.5)
def drops_the_e(d, M, delta):
    return bound(d, M, delta) - 2 * d * log2(e) / M


def m(d, eps, delta):
    r"""$M$ is both inside and outside a logarithm, but the bound falls as $M$ grows, so bisect. It is
    << bound(d, m - 1, delta) | sig(7) >> at $M = << m - 1 >>$ and << bound(d, m, delta) | sig(7) >> at $M = << m >>$."""
    return least(lambda size: bound(d, size, delta) <= eps, d)


@mistake(of=m, hint="Is the bound at your M really at most the target?", credit=0.5)
def last_failure(d, eps, delta):
    return m(d, eps, delta) - 1


@mistake(of=m, hint="Which base does the logarithm have?", credit=0.25)
def m_with_natural_log(d, eps, delta):
    return least(lambda size: bound(d, size, delta, ln) <= eps, d)
