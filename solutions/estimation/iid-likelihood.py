import math

from pacgrade import mistake


def densities(xs, theta):
    return [theta * x ** (theta - 1) for x in xs]


def place():
    r"""The density says how probable one measurement is for a given $\theta$. The measurements are independent, so $p(\mathcal D \mid \theta) = \prod_i f(x_i \mid \theta)$."""
    return "factors"


def value(xs, power):
    r"""$L(\theta) = \theta^3 (x_1 x_2 x_3)^{\theta - 1}$, so $L(<< power >>) = << power >>^3 \cdot << xs[0] * xs[1] * xs[2] >>^{<< power - 1 >>} \approx << value | sig | tex >>$.
    It is a product of densities, so nothing stops it from exceeding 1."""
    return math.prod(densities(xs, power))


@mistake(of=value, hint="How do independent measurements combine?")
def adds_the_densities(xs, power):
    return sum(densities(xs, power))


@mistake(of=value, hint="How many times does the factor theta appear?", credit=0.25)
def one_factor_of_theta(xs, power):
    return power * math.prod(xs) ** (power - 1)


def ratio(value, xs, rival):
    r"""In the same way $L(<< rival >>) = << rival >>^3 \cdot << xs[0] * xs[1] * xs[2] >>^{<< rival - 1 >>}$, and the ratio is about $<< ratio | sig | tex >>$.
    The data favour $\theta = << power if ratio > 1 else rival >>$."""
    return value / math.prod(densities(xs, rival))


@mistake(of=ratio, hint="Which likelihood is on top?", credit=0.5)
def inverts_the_ratio(value, xs, rival):
    return 1 / ratio(value, xs, rival)


def recipe():
    r"""The data are fixed and $\theta$ varies. The logarithm is increasing, so maximising $L$ is minimising $J = -\ln L$, and a convex $J$ is lowest where its derivative in $\theta$ is zero."""
    return "right"


@mistake(of=recipe, hint="Which quantity is fixed, and which are you free to choose?")
def differentiates_the_data():
    return "data"
