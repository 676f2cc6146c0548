from pacgrade import mistake
from pacgrade.theory import ceil


def one():
    r"""It gets each example right with probability $1 - \epsilon$, independently: $(1 - \epsilon)^M$."""
    return "(1 - eps)^M"


@mistake(of=one, hint="Is epsilon the chance of getting an example right, or wrong?")
def always_wrong():
    return "eps^M"


def loose():
    r"""Raise both sides to the power $M$: $(1 - \epsilon)^M \le e^{-\epsilon M}$. A larger error only makes survival
    less likely, so this covers every bad hypothesis."""
    return "exp(-eps * M)"


@mistake(of=loose, hint="What happens to an exponent when you raise a power to a power?")
def power_of_the_exponent():
    return "exp(-eps^M)"


def excess(loose):
    r"""The union bound adds at most $H$ such terms, so $f(M) = He^{-\epsilon M} - \delta$."""
    return f"H * {loose} - delta"


@mistake(of=excess, hint="Does the union bound add the probabilities, or multiply them?")
def multiplies(loose):
    return f"{loose}^H - delta"


@mistake(of=excess, hint="Did you subtract delta?", credit=0.5)
def leaves_out_delta(loose):
    return f"H * {loose}"


def size():
    r"""$He^{-\epsilon M} = \delta$ gives $M = \frac{1}{\epsilon}\left(\ln H + \ln\frac{1}{\delta}\right)$."""
    return "(ln(H) + ln(1 / delta)) / eps"


@mistake(of=size, hint="Should a smaller delta need more examples, or fewer?")
def wrong_sign_of_delta():
    return "(ln(H) + ln(delta)) / eps"


def m(size, hypotheses, error, risk):
    r"""The formula gives about << size(H=hypotheses, eps=error, delta=risk) | sig(6) >>, which rounds up to << m >>."""
    return ceil(size(H=hypotheses, eps=error, delta=risk))


@mistake(of=m, hint="Is f at your M really at most zero?", credit=0.5)
def rounds_down(size, hypotheses, error, risk):
    return m(size, hypotheses, error, risk) - 1
