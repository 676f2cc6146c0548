from fractions import Fraction
from math import factorial

from pacgrade import mistake


def constant(a, b):
    r"""$B(<< a >>, << b >>) = \frac{<< a - 1 >>!\,<< b - 1 >>!}{<< a + b - 1 >>!} = \frac{1}{<< constant.denominator >>}$."""
    return Fraction(factorial(a - 1) * factorial(b - 1), factorial(a + b - 1))


@mistake(of=constant, hint="Is the gamma function of n equal to n!?", credit=0.25)
def gamma_as_factorial(a, b):
    return Fraction(factorial(a) * factorial(b), factorial(a + b))


@mistake(of=constant, hint="Does the density divide by B, or multiply by it?", credit=0.5)
def gives_the_reciprocal(a, b):
    return 1 / constant(a, b)


def height(constant, a, b, spot):
    r"""$f(<< spot >>) = << constant.denominator >> \cdot << spot >>^{<< a - 1 >>} \cdot << 1 - spot >>^{<< b - 1 >>} \approx << height | sig | tex >>$."""
    return spot ** (a - 1) * (1 - spot) ** (b - 1) / constant


@mistake(of=height, hint="What are the exponents in the density?", credit=0.25)
def exponents_too_large(constant, a, b, spot):
    return height(constant, a + 1, b + 1, spot)


def mode(a, b):
    r"""The derivative of $\ln f$ is $\frac{<< a - 1 >>}{\phi} - \frac{<< b - 1 >>}{1-\phi}$, which is zero at $\phi = \frac{<< a - 1 >>}{<< a + b - 2 >>} \approx << mode | sig >>$."""
    return (a - 1) / (a + b - 2)


@mistake(of=mode, hint="Is that where the density peaks, or its mean?", credit=0.25)
def gives_the_mean(a, b):
    return a / (a + b)


def curve(shapes, c, d):
    r"""$\mathrm{Beta}(<< c >>, << d >>)$ peaks at $\frac{<< c - 1 >>}{<< c + d - 2 >>}$, where its density is about << calc("m^(c - 1) * (1 - m)^(d - 1) / beta(c, d)", m=(c - 1) / (c + d - 2)) | sig(2) >>. That is Curve << curve[-1] >>.
    The taller curve that peaks at the same place has larger parameters, $\mathrm{Beta}(<< 5 * c - 4 >>, << 5 * d - 4 >>)$."""
    return f"curve{shapes.index([c, d]) + 1}"


@mistake(of=curve, hint="Does a larger alpha move the peak towards 0 or towards 1?")
def mirror_image(shapes, c, d):
    return curve(shapes, d, c)
