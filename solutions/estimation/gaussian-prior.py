from pacgrade import mistake


def blend(average, count, nu, noise, spread):
    return (count * average / noise + nu / spread) / (count / noise + 1 / spread)


def mle(xs):
    r"""The likelihood alone peaks at the average reading, $\bar x = \frac{<< sum(xs) >>}{<< len(xs) >>} = << mle | tex >>$."""
    return sum(xs) / len(xs)


def map(mle, xs, nu, sigma, tau):
    r"""Up to a constant, the objective is $J(\mu) = \sum_i \frac{(x_i - \mu)^2}{2\sigma^2} + \frac{(\mu - \nu)^2}{2\tau^2}$. Its derivative is zero at
    $$\hat\mu = \frac{\sum_i x_i/\sigma^2 + \nu/\tau^2}{N/\sigma^2 + 1/\tau^2} = \frac{<< sum(xs) >>/<< sigma ** 2 >> + << nu >>/<< tau ** 2 >>}{<< len(xs) >>/<< sigma ** 2 >> + 1/<< tau ** 2 >>} \approx << map | sig >>.$$"""
    return blend(mle, len(xs), nu, sigma**2, tau**2)


@mistake(of=map, hint="What is in the denominator of a Gaussian's exponent?", credit=0.5)
def standard_deviation_for_variance(mle, xs, nu, sigma, tau):
    return blend(mle, len(xs), nu, sigma, tau)


@mistake(of=map, hint="Should a more uncertain source get more weight, or less?", credit=0.25)
def swaps_the_variances(mle, xs, nu, sigma, tau):
    return blend(mle, len(xs), nu, tau**2, sigma**2)


@mistake(of=map, hint="Should several readings count for more than one?", credit=0.5)
def counts_one_reading(mle, nu, sigma, tau):
    return blend(mle, 1, nu, sigma**2, tau**2)


@mistake(of=map, hint="Where does the prior enter your estimate?")
def ignores_the_prior(mle):
    return mle


def wider():
    r"""The MAP estimate is an average of $\bar x$ and $\nu$, with weights in the ratio $N/\sigma^2$ to $1/\tau^2$. The data gain weight when $N$ or $\tau$ grows or $\sigma$ shrinks.
    Doubling both $\sigma$ and $\tau$ leaves the ratio as it was."""
    return ["vague", "precise", "more"]
