from fractions import Fraction

from pacgrade import mistake
from pacgrade.theory import sauer


def count(M, d):
    r"""$2\sum_{i=0}^{<< d >>} \binom{<< M - 1 >>}{i} = 2 \cdot << count // 2 >> = << count >>$."""
    return 2 * sauer(M - 1, d)


@mistake(of=count, hint="Where does the sum start?", credit=0.5)
def misses_the_first_term(M, d):
    return 2 * (sauer(M - 1, d) - 1)


@mistake(of=count, hint="Is the top of each binomial coefficient M, or one less?")
def uses_all_the_points(M, d):
    return 2 * sauer(M, d)


def chance(count, M):
    """All $2^{<< M >>}$ labellings are equally likely, so it is $<< count >> / 2^{<< M >>}$, about << chance | sig >>."""
    return Fraction(count, 2**M)


def half():
    r"""The sum must cover exactly half of row $M - 1$ of Pascal's triangle. That row is symmetric and has $M$ entries, of
    which the sum takes $n + 1$. So $M = 2n + 2$."""
    return "2*n + 2"


@mistake(of=half, hint="Did you count the bias?", credit=0.25)
def forgets_the_bias():
    return "2*n"
