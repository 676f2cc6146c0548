from pacgrade import mistake


def gap():
    r"""Solving $2He^{-2m\epsilon^2} = \delta$ gives $\epsilon = \sqrt{\frac{\ln H + \ln(2/\delta)}{2m}}$."""
    return "sqrt((ln(H) + ln(1 / delta)) / m)"


@mistake(of=gap, hint="Did you solve for epsilon, or for its square?", credit=0.25)
def leaves_the_square():
    return "(ln(H) + ln(1 / delta)) / m"


def surer():
    r"""Now $\ln(1/\delta) = << scale >> \ln m$, which outgrows the constant $\ln H$."""
    return "sqrt(ln(m) / m)"


@mistake(of=surer, hint="Is the logarithm of 1/delta still a constant?", credit=0.25)
def keeps_delta_fixed():
    return "1 / sqrt(m)"


def richer():
    r"""Now $\ln H = \sqrt m \ln << scale >>$, so $\epsilon$ is of the order $\sqrt{\sqrt m / m} = m^{-1/4}$. It still goes to zero."""
    return "m^(-1 / 4)"


@mistake(of=richer, hint="Did you take the outer square root?", credit=0.25)
def forgets_the_root():
    return "m^(-1 / 2)"
