from pacgrade import mistake


def examples(b, c):
    r"""Square both sides, then let $M$ and $\epsilon^2$ trade places: $M = \frac{<< c >>(\ln H + \ln(<< b >>/\delta))}{\epsilon^2}$."""
    return f"{c} * (ln(H) + ln({b} / delta)) / eps^2"


@mistake(of=examples, hint="What happens to epsilon when you remove the square root?", credit=0.25)
def epsilon_not_squared(b, c):
    return f"{c} * (ln(H) + ln({b} / delta)) / eps"


def risk(b, c):
    r"""$M\epsilon^2/<< c >> = \ln(<< b >>H/\delta)$, so $\delta = << b >>He^{-M\epsilon^2/<< c >>}$."""
    return f"{b} * H * exp(-M * eps^2 / {c})"


@mistake(of=risk, hint="Should more examples make failure more likely, or less?")
def wrong_sign(b, c):
    return f"{b} * H * exp(M * eps^2 / {c})"


def hypotheses(b, c):
    r"""The same equation gives $H = \frac{\delta}{<< b >>}e^{M\epsilon^2/<< c >>}$: the class may grow exponentially with the data."""
    return f"delta / {b} * exp(M * eps^2 / {c})"


@mistake(of=hypotheses, hint="Have you found H, or its logarithm?", credit=0.5)
def gives_the_logarithm(b, c):
    return f"M * eps^2 / {c} - ln({b} / delta)"
