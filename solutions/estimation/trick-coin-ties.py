import math

from pacgrade import mistake


def tied_counts(rng, biases, N1, N0):
    # Two types get counts in inverse proportion to their likelihoods, and the others too few to catch up.
    weights = [int(10 * phi) ** N1 * (10 - int(10 * phi)) ** N0 for phi in biases]
    first, second, *_ = rng.shuffled(range(len(biases)))
    top = math.lcm(weights[first], weights[second])
    top *= math.ceil(4 * max(weights) / top) + rng.integer(0, 3)
    return [
        top // weight if index in (first, second) else rng.integer(1, min(90, (top - 1) // weight))
        for index, weight in enumerate(weights)
    ]


def scores(biases, counts, N1, N0):
    return [count * phi**N1 * (1 - phi) ** N0 for phi, count in zip(biases, counts)]


def map(biases, counts, N1, N0):
    r"""The posterior is proportional to the number of coins times the likelihood $\phi^{<< N1 >>}(1-\phi)^{<< N0 >>}$, which gives << scores(biases, counts, N1, N0) >>.
    The largest value is at $\phi = << map | commas >>$. Where types tie, each of them is a MAP estimate."""
    products = scores(biases, counts, N1, N0)
    return [phi for phi, product in zip(biases, products) if product == max(products)]


def belief(biases, counts, N1, N0):
    r"""<% set products = scores(biases, counts, N1, N0) %>
    Divide the largest product by the sum of all four: $\frac{<< max(products) >>}{<< sum(products) >>} \approx << belief | sig >>$.
    The MAP estimate is the most probable value, which does not make it more probable than not."""
    products = scores(biases, counts, N1, N0)
    return max(products) / sum(products)


@mistake(of=belief, hint="Would your four posterior probabilities sum to 1?", credit=0.25)
def does_not_normalise(biases, counts, N1, N0):
    return max(scores(biases, counts, N1, N0)) / sum(counts)


@mistake(of=belief, hint="Is that the probability of one value of phi, or of several together?", credit=0.5)
def adds_the_tied_types(biases, counts, N1, N0):
    return len(map(biases, counts, N1, N0)) * belief(biases, counts, N1, N0)


def later(biases, counts, N1, N0, extra):
    r"""Multiply each product by $<< "\\phi" if extra == "H" else "1 - \\phi" >>$ to get << scores(biases, counts, N1 + (extra == "H"), N0 + (extra == "T")) >>.
    The largest is now at $\phi = << later | commas >>$."""
    return map(biases, counts, N1 + (extra == "H"), N0 + (extra == "T"))
