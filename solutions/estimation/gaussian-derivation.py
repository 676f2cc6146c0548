from pacgrade import mistake


def likelihood():
    r"""The densities multiply and their exponents add: $L(v) = (2\pi v)^{-N/2}\,e^{-Q/(2v)}$."""
    return "(2 * pi * v)^(-N / 2) * exp(-Q / (2 * v))"


@mistake(of=likelihood, hint="Is v the variance, or the standard deviation?", credit=0.25)
def treats_v_as_the_standard_deviation():
    return "v^(-N) * exp(-Q / (2 * v^2))"


@mistake(of=likelihood, hint="How many times does the factor in front of the exponential appear?", credit=0.25)
def one_normalising_factor():
    return "v^(-1 / 2) * exp(-Q / (2 * v))"


def objective():
    r"""$J(v) = \frac N2 \ln 2\pi + \frac N2 \ln v + \frac{Q}{2v}$, and the first term does not depend on $v$."""
    return "(N / 2) * ln(v) + Q / (2 * v)"


@mistake(of=objective, hint="Is J the log-likelihood, or its negative?", credit=0.5)
def drops_the_minus():
    return f"-({objective()})"


def derivative():
    r"""$\frac{dJ}{dv} = \frac{N}{2v} - \frac{Q}{2v^2}$."""
    return "N / (2 * v) - Q / (2 * v^2)"


@mistake(of=derivative, hint="What sign does the derivative of 1/v have?", credit=0.25)
def wrong_sign_for_the_reciprocal():
    return "N / (2 * v) + Q / (2 * v^2)"


def estimator():
    r"""Multiplying by $2v^2$ leaves $Nv = Q$, so $\hat v = Q/N$. The derivative is negative below that and positive above, so this is the minimum."""
    return "Q / N"


@mistake(of=estimator, hint="Does that value make your derivative zero?", credit=0.25)
def divides_by_n_minus_one():
    return "Q / (N - 1)"


def value(estimator, errors):
    r"""The squares add up to $Q = << calc("sum(x^2 for x in errors)") >>$, and $N = << len(errors) >>$, so $\hat v \approx << value | sig >>$."""
    return estimator(N=len(errors), Q=sum(x**2 for x in errors))
