import math

from pacgrade import mistake


def objective(w, xs, ys, tau):
    r"""With $z = w x_i$, an example costs $\ln(1 + e^{z}) - y_i z$ for either label. The prior adds $\frac{w^2}{2\tau^2} = \frac{w^2}{<< 2 * tau ** 2 >>}$, once."""
    return w**2 / (2 * tau**2) + sum(math.log1p(math.exp(w * x)) - y * w * x for x, y in zip(xs, ys))


@mistake(of=objective, hint="What is in the denominator of a Gaussian's exponent?", credit=0.5)
def standard_deviation_for_variance(w, xs, ys, tau):
    return objective(w, xs, ys, math.sqrt(tau))


@mistake(of=objective, hint="Where does the prior enter your objective?", credit=0.25)
def ignores_the_prior(w, xs, ys):
    return objective(w, xs, ys, math.inf)


def gradient(w, xs, ys, tau):
    r"""The derivative of $\ln(1 + e^{z})$ is the predicted probability $p_i = 1/(1 + e^{-z})$, so $\frac{dJ}{dw} = \frac{w}{<< tau ** 2 >>} + \sum_i (p_i - y_i)\,x_i$."""
    return w / tau**2 + sum((1 / (1 + math.exp(-w * x)) - y) * x for x, y in zip(xs, ys))


@mistake(of=gradient, hint="Is J the logarithm, or its negative?", credit=0.5)
def drops_the_minus(w, xs, ys, tau):
    return -gradient(w, xs, ys, tau)


def descend(w, xs, ys, eta, steps, tau):
    r"""Repeat $w \leftarrow w - \eta\,\frac{dJ}{dw}$, taking the derivative afresh at each new $w$. The prior's term shrinks $w$ a little at every step, which is why it is called weight decay."""
    for _ in range(steps):
        w -= eta * gradient(w, xs, ys, tau)
    return w


@mistake(of=descend, hint="Do your steps make J smaller or larger?", credit=0.25)
def climbs(w, xs, ys, eta, steps, tau):
    return descend(w, xs, ys, -eta, steps, tau)
