from pacgrade import mistake


def realizable():
    r"""Taking logarithms, the condition is $m \ge \frac1\epsilon\left(\ln H + \ln\frac1\delta\right)$."""
    return "(ln(H) + ln(1 / delta)) / eps"


@mistake(of=realizable, hint="What does taking logarithms do to H?")
def keeps_the_class_size():
    return "(H + ln(1 / delta)) / eps"


@mistake(of=realizable, hint="Is the logarithm of a product a product?", credit=0.25)
def multiplies_the_logarithms():
    return "ln(H) * ln(1 / delta) / eps"


def agnostic():
    r"""Here $m \ge \frac{1}{2\epsilon^2}\left(\ln H + \ln\frac2\delta\right)$, and both twos vanish into the constant."""
    return "(ln(H) + ln(1 / delta)) / eps^2"


@mistake(of=agnostic, hint="What power of epsilon is in the agnostic exponent?", credit=0.25)
def does_not_square():
    return realizable()


def rules():
    r"""$H = << values >>^n$, so $\ln H = n \ln << values >>$, which is of the order $n$."""
    return "(n + ln(1 / delta)) / eps"


@mistake(of=rules, hint="Do the choices for the features add, or multiply?", credit=0.25)
def adds_the_choices():
    return "(ln(n) + ln(1 / delta)) / eps"


def orderings():
    r"""$H = n!$, and $\ln n!$ lies between $\frac n2 \ln\frac n2$ and $n \ln n$."""
    return "(n * ln(n) + ln(1 / delta)) / eps^2"


@mistake(of=orderings, hint="Does n! grow like a fixed number to the power n?", credit=0.25)
def takes_the_factorial_as_exponential():
    return "(n + ln(1 / delta)) / eps^2"
