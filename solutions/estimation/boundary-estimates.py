from pacgrade import mistake


def slope(N1, N0, guess):
    r"""<% if N1 %>
    Here $\ell(\phi) = << N >> \ln\phi$, whose derivative is $<< N >>/\phi$.
    <% else %>
    Here $\ell(\phi) = << N >> \ln(1-\phi)$, whose derivative is $-<< N >>/(1-\phi)$.
    <% endif %>
    At << guess >> that is about $<< slope | sig >>$."""
    return N1 / guess - N0 / (1 - guess)


@mistake(of=slope, hint="Does the likelihood rise or fall as phi grows?", credit=0.25)
def wrong_sign(N1, N0, guess):
    return -slope(N1, N0, guess)


def mle(N1, N):
    r"""The derivative is never zero: it is << "positive" if N1 else "negative" >> throughout. So the maximum is at the end of the range, $\hat\phi = << mle >>$."""
    return N1 / N


def stationary(N1, N, a, b):
    r"""The log-posterior is $<< N1 + a - 1 >> \ln\phi + (<< N0 + b - 1 >>) \ln(1-\phi)$ plus a constant. Its derivative is zero at
    $\frac{N_1 + \alpha - 1}{N + \alpha + \beta - 2} = \frac{<< N1 + a - 1 >>}{<< N + a + b - 2 >>} \approx << stationary | sig >>$.
    That is outside $[0, 1]$, so it is no estimate. The usual formula needs $N_1 + \alpha \ge 1$ and $N_0 + \beta \ge 1$."""
    return (N1 + a - 1) / (N + a + b - 2)


@mistake(of=stationary, hint="What are the exponents in the prior's density?", credit=0.25)
def posterior_mean(N1, N, a, b):
    return (N1 + a) / (N + a + b)


def shape(N1):
    r"""The density is proportional to $\phi^{<< N1 + a - 1 >>}(1-\phi)^{<< N0 + b - 1 >>}$. The factor with the negative exponent grows without bound as $\phi$ approaches << 1 if N1 else 0 >>.
    That exponent is above $-1$, so the integral is still finite."""
    return "right" if N1 else "left"
