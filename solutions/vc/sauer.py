from fractions import Fraction
from math import comb

from pacgrade import mistake
from pacgrade.theory import e, sauer


def terms(M, d):
    return " + ".join(str(comb(M, i)) for i in range(d + 1))


def bound(M, d):
    r"""The sum starts at $i = 0$ and ends at $i = << d >>$: $<< terms(M, d) >> = << bound >>$."""
    return sauer(M, d)


@mistake(of=bound, hint="Where does the sum start?", credit=0.5)
def misses_the_first_term(M, d):
    return sauer(M, d) - 1


@mistake(of=bound, hint="Is the bound one binomial coefficient, or a sum of them?")
def keeps_only_the_top_term(M, d):
    return comb(M, d)


@mistake(of=bound, hint="Where does the sum end?", credit=0.25)
def misses_the_last_term(M, d):
    return sauer(M, d - 1)


def simpler(M, d):
    r"""$(<< M >> e / << d >>)^{<< d >>} \approx << simpler | sig(6) >>$. It is looser, but plainly a polynomial in $M$."""
    return (e * M / d) ** d


@mistake(of=simpler, hint="Is the factor e inside the power?")
def leaves_e_outside(M, d):
    return e * (M / d) ** d


def share(bound, M):
    r"""There are $2^{<< M >>}$ labellings in all, so the share is $<< bound >> / 2^{<< M >>}$, about << share | sig >>."""
    return Fraction(bound, 2**M)
