from pacgrade import mistake


def centred_products(us, vs):
    return sum(u * v for u, v in zip(us, vs)) - sum(us) * sum(vs) / len(us)


def squared_error(line, xs, ys):
    return sum((y - line[0] * x - line[1]) ** 2 for x, y in zip(xs, ys))


def loss():
    r"""The negative log-likelihood is $\frac N2 \ln 2\pi\sigma^2 + \frac{1}{2\sigma^2}\sum_i r_i^2$, and only the sum depends on $w$ and $b$. Gaussian noise gives least squares."""
    return "squares"


@mistake(of=loss, hint="Does maximum likelihood use a prior on w?")
def adds_a_penalty():
    return "penalised"


def line(xs, ys):
    r"""The averages are $\bar x = << sum(xs) / len(xs) >>$ and $\bar y = << sum(ys) / len(ys) >>$. Setting both derivatives of the squared error to zero gives
    $$\hat w = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2} = \frac{<< centred_products(xs, ys) >>}{<< centred_products(xs, xs) >>} \approx << line[0] | sig >>, \qquad \hat b = \bar y - \hat w \bar x \approx << line[1] | sig >>.$$"""
    w = centred_products(xs, ys) / centred_products(xs, xs)
    return [w, (sum(ys) - w * sum(xs)) / len(xs)]


@mistake(of=line, hint="Which of your numbers is the slope?", credit=0.5)
def swaps_slope_and_intercept(xs, ys):
    return line(xs, ys)[::-1]


def variance(line, xs, ys):
    r"""The squared residuals of that line add up to about << squared_error(line, xs, ys) | sig(5) >>. As for any Gaussian, the MLE of the variance is their average: $\hat\sigma^2 \approx << variance | sig >>$."""
    return squared_error(line, xs, ys) / len(xs)


@mistake(of=variance, hint="Is that the maximum likelihood estimate, or the unbiased one?", credit=0.5)
def divides_by_n_minus_two(line, xs, ys):
    return squared_error(line, xs, ys) / (len(xs) - 2)


@mistake(of=variance, hint="What divisor does maximising the likelihood give?", credit=0.5)
def divides_by_n_minus_one(line, xs, ys):
    return squared_error(line, xs, ys) / (len(xs) - 1)
