from pacgrade import mistake


def separators():
    r"""Here $d = n + 1$. Constant factors, the base of a logarithm and a constant inside one all leave the order as it is."""
    return "(n * ln(1 / eps) + ln(1 / delta)) / eps"


@mistake(of=separators, hint="Does the logarithm beside d stay bounded as epsilon shrinks?", credit=0.5)
def drops_the_logarithm():
    return "(n + ln(1 / delta)) / eps"


def quadratics():
    r"""Such a polynomial is a linear separator on its monomials, of which there are $d = \binom{n+2}{2}$, and that is of the order $n^2$."""
    return "(n^2 * ln(1 / eps) + ln(1 / delta)) / eps"


@mistake(of=quadratics, hint="Did you count the products of two different features?", credit=0.25)
def counts_only_the_squares():
    return separators()


def coupled():
    r"""Putting them in gives the order $n\,(n \ln n + n)$, in which the first term is the larger."""
    return "n^2 * ln(n)"


@mistake(of=coupled, hint="What becomes of the logarithm of 1/epsilon?", credit=0.25)
def keeps_the_smaller_term():
    return "n^2"
