from pacgrade import mistake


def dot(us, vs):
    return sum(u * v for u, v in zip(us, vs))


def penalty(sigma, tau):
    r"""Up to a constant, the negative log-posterior is $\frac{1}{2\sigma^2}\sum_i (y_i - w x_i)^2 + \frac{w^2}{2\tau^2}$. Multiplying by $2\sigma^2$ keeps its minimiser, and gives
    $\lambda = \frac{\sigma^2}{\tau^2} = \frac{<< sigma ** 2 >>}{<< tau ** 2 >>} \approx << penalty | sig >>$."""
    return sigma**2 / tau**2


@mistake(of=penalty, hint="What is in the denominator of a Gaussian's exponent?", credit=0.5)
def standard_deviation_for_variance(sigma, tau):
    return sigma / tau


@mistake(of=penalty, hint="Should a wider prior penalise the weight more, or less?", credit=0.25)
def inverts_the_ratio(sigma, tau):
    return tau**2 / sigma**2


@mistake(of=penalty, hint="What stands in front of the squared error in the negative log-likelihood?", credit=0.25)
def ignores_the_noise(tau):
    return 1 / (2 * tau**2)


def averaged(penalty, xs):
    r"""Divide the whole objective by $N$: $\lambda' = \lambda/<< len(xs) >> \approx << averaged | sig >>$. With an averaged loss, a fixed prior is a penalty that fades as the data grow."""
    return penalty / len(xs)


@mistake(of=averaged, hint="If you rescale only one term, does the minimiser stay where it was?")
def keeps_the_penalty(penalty):
    return penalty


@mistake(of=averaged, hint="Did you multiply or divide the objective by N?", credit=0.25)
def multiplies_by_n(penalty, xs):
    return penalty * len(xs)


def weight(penalty, xs, ys):
    r"""The derivative $-2\sum_i x_i(y_i - w x_i) + 2\lambda w$ is zero at
    $\hat w = \frac{\sum_i x_i y_i}{\sum_i x_i^2 + \lambda} = \frac{<< dot(xs, ys) >>}{<< dot(xs, xs) >> + << penalty >>} \approx << weight | sig >>$."""
    return dot(xs, ys) / (dot(xs, xs) + penalty)


@mistake(of=weight, hint="Where does the prior enter your estimate?")
def ignores_the_prior(xs, ys):
    return weight(0, xs, ys)
