import math

from pacgrade import mistake


def squares(xs, centre):
    return sum((x - centre) ** 2 for x in xs)


def mean(xs):
    r"""The negative log-likelihood is $\frac N2 \ln 2\pi\sigma^2 + \frac{1}{2\sigma^2}\sum_i (x_i - \mu)^2$. Whatever $\sigma^2$ is, the sum is smallest at the average, $\hat\mu = \frac{<< sum(xs) >>}{<< len(xs) >>} = << mean | tex >>$."""
    return sum(xs) / len(xs)


def variance(mean, xs):
    r"""The derivative in $\sigma^2$ is zero at $\hat\sigma^2 = \frac1N \sum_i (x_i - \hat\mu)^2 = \frac{<< squares(xs, mean) >>}{<< len(xs) >>} = << variance | tex >>$.
    The divisor is $N$. Dividing by $N - 1$ gives the unbiased estimate, which is not the MLE."""
    return squares(xs, mean) / len(xs)


@mistake(of=variance, hint="Is that the maximum likelihood estimate, or the unbiased one?", credit=0.5)
def divides_by_n_minus_one(mean, xs):
    return squares(xs, mean) / (len(xs) - 1)


@mistake(of=variance, hint="Is that a variance, or a standard deviation?", credit=0.5)
def gives_the_standard_deviation(mean, xs):
    return math.sqrt(variance(mean, xs))


def fixed(xs, known):
    r"""The same step holds with the given mean: $\frac1N \sum_i (x_i - << known >>)^2 = \frac{<< squares(xs, known) >>}{<< len(xs) >>} = << fixed | tex >>$."""
    return squares(xs, known) / len(xs)


@mistake(of=fixed, hint="From which mean did you measure the deviations?")
def uses_the_average(xs):
    return variance(mean(xs), xs)


@mistake(of=fixed, hint="What divisor does maximising the likelihood give?", credit=0.5)
def loses_a_degree_of_freedom(xs, known):
    return squares(xs, known) / (len(xs) - 1)
