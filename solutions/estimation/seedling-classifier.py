import csv
import functools
import math

from pacgrade import mistake

SPECIES = ("basil", "chive", "dill")


@functools.cache
def rows():
    with open("seedlings.csv") as file:
        return [(int(row["tray"]), row["species"], int(row["height_mm"])) for row in csv.DictReader(file)]


def heights(trays):
    return [[height for tray, species, height in rows() if species == name and tray in trays] for name in SPECIES]


def shares(trays):
    r"""Your trays hold << heights(trays) | map("length") | commas >> seedlings of the three species. Each count's share of the total is its estimate: << shares | sig >>."""
    counts = [len(group) for group in heights(trays)]
    return [count / sum(counts) for count in counts]


@mistake(of=shares, hint="Did you keep only the rows from your trays?", credit=0.5)
def uses_every_tray():
    return shares({tray for tray, _, _ in rows()})


def means(trays):
    r"""The heights of each species add up to << heights(trays) | map("sum") | commas >>. Dividing by the counts gives << means | sig >>."""
    return [sum(group) / len(group) for group in heights(trays)]


def variances(means, trays):
    r"""Average the squared distances from each species' own mean, dividing by its count $N_y$: << variances | sig >>. NumPy's `var` does this, while pandas divides by $N_y - 1$ unless you pass `ddof=0`."""
    return [spread(group, float(mean)) / len(group) for group, mean in zip(heights(trays), means)]


def spread(group, mean):
    return sum((height - mean) ** 2 for height in group)


@mistake(of=variances, hint="What does your library's variance divide by?", credit=0.5)
def divides_by_n_minus_one(means, trays):
    return [spread(group, float(mean)) / (len(group) - 1) for group, mean in zip(heights(trays), means)]


def classify(height, shares, means, variances):
    r"""For each species, multiply $\hat\pi_y$ by the Gaussian density $\frac{1}{\sqrt{2\pi\hat\sigma_y^2}}\,e^{-(x - \hat\mu_y)^2/(2\hat\sigma_y^2)}$ at the given height $x$. Then divide the three products by their sum."""
    products = [
        share * math.exp(-((height - mean) ** 2) / (2 * variance)) / math.sqrt(variance)
        for share, mean, variance in zip(shares, means, variances)
    ]
    return [product / sum(products) for product in products]


@mistake(of=classify, hint="The method is right. What do the variances that you used divide by?", credit=0.75)
def uses_unbiased_variances(height, shares, means, trays):
    unbiased = [spread(group, mean) / (len(group) - 1) for group, mean in zip(heights(trays), means)]
    return classify(height, shares, means, unbiased)


@mistake(of=classify, hint="Are the three species equally common?", credit=0.5)
def ignores_the_shares(height, means, variances):
    return classify(height, [1, 1, 1], means, variances)


@mistake(of=classify, hint="Is the factor in front of the exponential the same for every species?", credit=0.25)
def drops_the_normalising_factor(height, shares, means, variances):
    return classify(height, [share * math.sqrt(v) for share, v in zip(shares, variances)], means, variances)
