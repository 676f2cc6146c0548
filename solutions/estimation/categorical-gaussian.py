import math

from pacgrade import mistake


def squares(xs, mean):
    return sum((x - mean) ** 2 for x in xs)


def joint(shares, means, variances, x):
    return [
        share * math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)
        for share, mean, variance in zip(shares, means, variances)
    ]


def doubtful_mass(finches, sparrows):
    # About as many standard deviations from each mean, so that neither species is all but certain.
    centres = [float(sum(xs) / len(xs)) for xs in (finches, sparrows)]
    widths = [math.sqrt(squares(xs, centre) / len(xs)) for xs, centre in zip((finches, sparrows), centres)]
    return round((centres[0] * widths[1] + centres[1] * widths[0]) / sum(widths))


def shares(finches, sparrows):
    r"""The log-likelihood splits into a term for the species and a Gaussian term for each species' masses, so each is maximised alone.
    The first gives the shares $\frac{<< len(finches) >>}{<< len(birds) >>}$ and $\frac{<< len(sparrows) >>}{<< len(birds) >>}$."""
    total = len(finches) + len(sparrows)
    return [len(finches) / total, len(sparrows) / total]


def means(finches, sparrows):
    r"""Average each species' own masses: $\frac{<< sum(finches) >>}{<< len(finches) >>}$ and $\frac{<< sum(sparrows) >>}{<< len(sparrows) >>}$, or << means | sig >>."""
    return [sum(xs) / len(xs) for xs in (finches, sparrows)]


@mistake(of=means, hint="By how many birds did you divide each sum?")
def divides_by_all_birds(finches, sparrows):
    return [sum(xs) / len(finches + sparrows) for xs in (finches, sparrows)]


def variances(means, finches, sparrows):
    r"""Average the squared distances from the species' own mean, dividing by its number of birds:
    $\frac{<< squares(finches, means[0]) | sig(6) >>}{<< len(finches) >>}$ and $\frac{<< squares(sparrows, means[1]) | sig(6) >>}{<< len(sparrows) >>}$, or << variances | sig >>."""
    return [squares(xs, mean) / len(xs) for xs, mean in zip((finches, sparrows), means)]


@mistake(of=variances, hint="Are those the maximum likelihood estimates, or the unbiased ones?", credit=0.5)
def divides_by_n_minus_one(means, finches, sparrows):
    return [squares(xs, mean) / (len(xs) - 1) for xs, mean in zip((finches, sparrows), means)]


@mistake(of=variances, hint="Are those variances, or standard deviations?", credit=0.5)
def gives_standard_deviations(means, finches, sparrows):
    return [math.sqrt(variance) for variance in variances(means, finches, sparrows)]


def finch(shares, means, variances, new):
    r"""Multiply each share by its Gaussian density at << new >>, $\frac{1}{\sqrt{2\pi\sigma_y^2}}\,e^{-(<< new >> - \mu_y)^2/(2\sigma_y^2)}$, to get << joint(shares, means, variances, new) | sig >>.
    The finch's part of their sum is about $<< finch | sig | tex >>$."""
    products = joint(shares, means, variances, new)
    return products[0] / sum(products)


@mistake(of=finch, hint="Do your probabilities of finch and of sparrow sum to 1?", credit=0.25)
def does_not_normalise(shares, means, variances, new):
    return joint(shares, means, variances, new)[0]


@mistake(of=finch, hint="Are the two species equally common?", credit=0.5)
def ignores_the_shares(means, variances, new):
    return finch([1, 1], means, variances, new)
