"""A second solution to each estimation problem, by optimisation, integration, scipy.stats or brute force.

Each takes the parameters as floats and returns every part's answer: a number or list, a function for a `function`
part, and for a `checker` part a pair of right and wrong examples.
"""

import itertools
from fractions import Fraction

import numpy as np
from scipy import optimize, special, stats

from bank.numerical import (
    area,
    bag,
    balancing_penalty,
    best,
    coin,
    coin_map,
    first,
    gaussian_classifier,
    peak,
    regression_map,
    scaled,
    simplex_peak,
    slope,
    summit,
)
from helpers import ROOT

ORACLES = {}


def oracle(function):
    ORACLES[function.__name__.replace("_", "-")] = function
    return function


@oracle
def bayes_terms(unknown, base, hit, alarm, **_):
    likelihood, posterior = {"u": ("v_given_u", "u_given_v"), "v": ("u_given_v", "v_given_u")}[unknown]
    worn = scaled(bag([round(100 * base), round(100 - 100 * base)], [hit, alarm], "H"))[0]
    return {"likelihood": likelihood, "prior": unknown, "posterior": posterior, "worn": worn}


@oracle
def bernoulli_mle(xs, guess, **_):
    def loglik(phi):
        return stats.bernoulli.logpmf(xs, phi).sum()

    mle = peak(loglik)
    return {"loglik": loglik(guess), "slope": slope(loglik, guess), "mle": mle, "peak": loglik(mle)}


@oracle
def beta_conjugacy(N1, N0, a, b):
    def product(phi):
        return phi**N1 * (1 - phi) ** N0 * stats.beta.pdf(phi, a, b)

    evidence = area(product)
    mean, square = (area(lambda phi, k=k: phi**k * product(phi)) / evidence for k in (1, 2))
    size = mean * (1 - mean) / (square - mean**2) - 1
    return {"posterior": [mean * size, (1 - mean) * size], "evidence": evidence, "predict": mean}


@oracle
def beta_density(a, b, spot, c, d, shapes):
    return {
        "constant": area(lambda phi: phi ** (a - 1) * (1 - phi) ** (b - 1)),
        "height": stats.beta.pdf(spot, a, b),
        "mode": peak(stats.beta(a, b).logpdf),
        "curve": next(f"curve{number}" for number, shape in enumerate(shapes, 1) if shape == [c, d]),
    }


@oracle
def beta_map(N1, N0, a, b):
    return {"mle": coin_map(N1, N0), "map": peak(stats.beta(a + N1, b + N0).logpdf), "estimate": coin_map}


@oracle
def boundary_estimates(N1, N0, guess, a, b, **_):
    density = stats.beta(a + N1, b + N0).pdf
    # The derivative times phi (1 - phi) is a line, so two points of it give its root.
    ends = [slope(stats.beta(a + N1, b + N0).logpdf, phi) * phi * (1 - phi) for phi in (0.3, 0.7)]
    return {
        "slope": slope(coin(N1, N0), guess),
        "mle": coin_map(N1, N0),
        "stationary": np.roots(np.polyfit([0.3, 0.7], ends, 1))[0],
        "shape": "left" if density(1e-12) > density(1e-6) else "right",
    }


@oracle
def categorical_gaussian(birds, new, **_):
    fitted, posterior = gaussian_classifier([[x for y, x in birds if y == name] for name in ("finch", "sparrow")])
    return fitted | {"finch": posterior(new)[0]}


@oracle
def categorical_mle(counts, following, **_):
    mle = simplex_peak(counts)
    return {"mle": mle, "chance": mle[following].prod(), "fit": lambda xs, K: simplex_peak(np.bincount(xs, None, K))}


@oracle
def conjugate_pairs():
    return {"coin": "beta", "die": "dirichlet", "scale": "gaussian", "meaning": "family"}


@oracle
def dirichlet_map(counts, alphas, words, unseen, **_):
    def product(z):
        return stats.multinomial.logpmf(counts, sum(counts), p := special.softmax([0, *z])) + prior.logpdf(p)

    prior, posterior = stats.dirichlet(alphas), np.add(counts, alphas)
    mode = special.softmax([0, *summit(product, [0.1, 0.1, 0.1])])
    factor = (stats.dirichlet.mean(posterior) / mode)[words.index(unseen)]
    return {"posterior": posterior, "map": mode, "factor": factor}


@oracle
def exponential_mle(xs, wait, **_):
    fitted = stats.expon(*stats.expon.fit(xs, floc=0))
    return {"rate": 1 / fitted.mean(), "loglik": fitted.logpdf(xs).sum(), "longer": fitted.sf(wait)}


@oracle
def few_flips(N1, N, fewest, M, k, **_):
    pairs = [[heads, total - heads] for total in range(fewest - 1, fewest + 2 * N + 2) for heads in range(total + 1)]
    same = [pair for pair in pairs if Fraction(pair[0], sum(pair)) == Fraction(N1, N)]
    right = [pair for pair in same if fewest <= sum(pair) <= fewest + 2 * N]
    options = {"zero": 0, "one": M, "share": k, "between": k - 0.5, "irrational": np.pi, "large": M + 1}
    estimates = [coin_map(heads, M - heads) for heads in range(M + 1)]
    return {
        "mle": coin_map(N1, N - N1),
        "same": (right, [[N1, N - N1], [right[0][0] + 1, right[0][1]], *(pair for pair in same if pair not in right)]),
        "possible": [name for name, value in options.items() if np.isclose(estimates, value / M).any()],
    }


@oracle
def gaussian_mle(xs, known, **_):
    mean, width = stats.norm.fit(xs)
    return {"mean": mean, "variance": width**2, "fixed": stats.norm.fit(xs, floc=known)[1] ** 2}


@oracle
def gaussian_prior(xs, nu, sigma, tau, **_):
    def estimate(xs=xs, sigma=sigma, tau=tau):
        return peak(lambda mu: stats.norm.logpdf(xs, mu, sigma).sum() + stats.norm.logpdf(mu, nu, tau), -50, 150)

    mle, before = stats.norm.fit(xs)[0], estimate()
    changed = {
        "vague": estimate(tau=2 * tau),
        "precise": estimate(sigma=sigma / 2),
        "more": estimate(xs=xs * 2),
        "confident": estimate(tau=tau / 2),
        "noisy": estimate(sigma=2 * sigma),
        "both": estimate(sigma=2 * sigma, tau=2 * tau),
    }
    wider = [name for name, after in changed.items() if abs(after - mle) < 0.99 * abs(before - mle)]
    return {"mle": mle, "map": before, "wider": wider}


@oracle
def gradient_descent(xs, noise, spread, nu, start, eta):
    def objective(mu):
        return -stats.norm.logpdf(xs, mu, noise**0.5).sum() - stats.norm.logpdf(mu, nu, spread**0.5)

    def step(mu, size=eta):
        return mu - size * slope(objective, mu, 0.5)

    # At the limit a step lands as high up the other side as it began.
    limit = optimize.brentq(lambda size: objective(step(-9, size)) - objective(-9), 1e-3, 100)
    return {"gradient": slope(objective, start), "first": step(start), "second": step(step(start)), "limit": limit}


@oracle
def iid_likelihood(xs, power, rival):
    value, other = (stats.powerlaw.pdf(xs, theta).prod() for theta in (power, rival))
    return {"place": "factors", "value": value, "ratio": value / other, "recipe": "right"}


@oracle
def laplace_mle(xs, **_):
    location, scale = stats.laplace.fit(xs)
    grid = np.arange(min(xs), max(xs), 0.5).tolist()
    right = best(grid, [stats.laplace.pdf(xs, mu, scale).prod() for mu in grid])
    return {"location": ([float(location), *right], [mu for mu in grid if mu not in right]), "scale": scale}


@oracle
def lasso(xs, ys, sigma, b, sign, **_):
    def gain_on_leaving_zero(b):
        at = [
            stats.norm.logpdf(ys, np.multiply(w, xs), sigma).sum() + stats.laplace.logpdf(w, 0, b)
            for w in (0, sign * 1e-6)
        ]
        return at[1] - at[0]

    w = regression_map(xs, ys, sigma, stats.laplace(0, b).logpdf)
    cutoff = optimize.brentq(gain_on_leaving_zero, 1e-4, b)
    return {"penalty": balancing_penalty(w, xs, ys, abs), "weight": w, "cutoff": cutoff}


@oracle
def likelihood_curve(N, N1, rival, a, b):
    height = stats.binom.pmf(N1, N, rival) / stats.binom.pmf(N1, N, coin_map(N1, N - N1))
    return {"heads": N * coin_map(N1, N - N1), "height": height, "map": coin_map(N1, N - N1, a, b)}


@oracle
def likelihood_peak(N1, N0, M1, M0):
    def height(heads, tails):
        return np.exp(coin(heads, tails)(coin_map(heads, tails)))

    trend = "falls" if max(height(N1 + 1, N0), height(N1, N0 + 1)) < height(N1, N0) else "rises"
    return {"before": height(N1, N0), "after": height(N1 + M1, N0 + M0), "trend": trend}


@oracle
def logistic_descent(tau):
    def objective(w, xs, ys):
        prior = stats.norm.logpdf(w, 0, tau) - stats.norm.logpdf(0, 0, tau)
        return -prior - stats.bernoulli.logpmf(ys, special.expit(np.multiply(w, xs))).sum()

    def gradient(w, xs, ys):
        return slope(lambda w: objective(w, xs, ys), w)

    def descend(w, xs, ys, eta, steps):
        return descend(w - eta * gradient(w, xs, ys), xs, ys, eta, steps - 1) if steps else w

    return {"objective": objective, "gradient": gradient, "descend": descend}


@oracle
def map_objective(thetas, priors, chances):
    objective = -np.log(chances).sum(axis=1) - np.log(priors)
    posterior = special.softmax(-objective)
    return {
        "objective": objective,
        "best": best(thetas, posterior),
        "offset": -np.log(posterior[0]) - objective[0],
        "harmless": ["shift", "average", "base"],
    }


@oracle
def more_data(N1, N0, a, b, close, biases, truth):
    def exact_gap(k):
        return Fraction(N1, N1 + N0) - Fraction(k * N1 + a - 1, k * (N1 + N0) + a + b - 2)

    return {
        "gap": coin_map(N1, N0) - coin_map(N1, N0, a, b),
        "batches": first(lambda k: abs(exact_gap(k)) <= Fraction(str(close))),
        "trends": ["normalised", "fades", "narrows"],
        "stuck": [biases[stats.binom.logpmf(round(truth * 10_000), 10_000, biases).argmax()]],
    }


@oracle
def principles(**_):
    return {"mle": "product", "map": "once"}


@oracle
def prior_strength(N1, N0, a, b, k):
    flat, strong = coin_map(N1, N0), peak(stats.beta(N1 + k, N0 + k).logpdf)
    return {"flat": flat, "weak": coin_map(N1, N0, a, b), "strong": strong, "weight": (strong - 0.5) / (flat - 0.5)}


@oracle
def pseudocounts(a, b, level, N1, N0, target):
    # Pooled with h imaginary heads and t tails, no flips and one head give the estimates h/(h+t) and (h+1)/(h+t+1).
    before, after = peak(stats.beta(a, b).logpdf), peak(stats.beta(a + 1, b).logpdf)
    total = (1 - after) / (after - before)
    grid = [[alpha, beta] for alpha in range(1, 110) for beta in range(1, 110)]
    level_at_target = [pair for pair in grid if abs(slope(coin(N1 + pair[0] - 1, N0 + pair[1] - 1), target)) < 1e-4]
    right = [pair for pair in level_at_target if min(pair) >= 2]
    return {
        "imagined": [before * total, (1 - before) * total],
        "run": first(lambda n: coin_map(n, 0, a, b) >= level - 1e-7),
        "design": (right, [pair for pair in grid[::97] + level_at_target if pair not in right]),
    }


@oracle
def regression_mle(xs, ys, **_):
    w, b, log_sd = summit(lambda p: stats.norm.logpdf(ys, np.multiply(p[0], xs) + p[1], np.exp(p[2])).sum(), [1, 20, 1])
    return {"loss": "squares", "line": [w, b], "variance": np.exp(2 * log_sd)}


@oracle
def ridge(xs, ys, sigma, tau):
    w = regression_map(xs, ys, sigma, stats.norm(0, tau).logpdf)
    averaged = balancing_penalty(w, xs, ys, lambda w: len(xs) * w**2)
    return {"penalty": balancing_penalty(w, xs, ys, np.square), "averaged": averaged, "weight": w}


@oracle
def ridge_code(sigma, tau):
    def fit(X, y):
        def z_scores(p):
            return np.concatenate([(y - np.dot(X, p[:-1]) - p[-1]) / sigma, p[:-1] / tau])

        return optimize.least_squares(z_scores, np.ones(len(X[0]) + 1), "3-point", xtol=1e-14, ftol=1e-14).x

    return {"fit": fit}


@oracle
def seedling_classifier(trays):
    table = np.loadtxt(ROOT / "problems" / "estimation" / "seedlings.csv", str, delimiter=",", skiprows=1)
    rows = [row for row in table if int(row[0]) in trays]
    groups = [[float(row[2]) for row in rows if row[1] == name] for name in ("basil", "chive", "dill")]
    fitted, posterior = gaussian_classifier(groups)
    return fitted | {"classify": posterior}


@oracle
def sequential_updating(fair, bent, bias, rest):
    def belief(flips):
        return scaled(bag([bent, fair], [bias, 0.5], flips))[0]

    return {
        "first": belief("H"),
        "then": belief("H" + rest),
        "streak": first(lambda n: belief("H" * n) > 0.5 + 1e-12),
        "update": lambda *arguments: scaled(bag(*arguments)),
    }


@oracle
def target_distribution(shares, chances, **_):
    errors = [np.dot(shares, abs(np.subtract(labels, chances))) for labels in itertools.product((0, 1), repeat=3)]
    return {"contrast": ["repeats", "special"], "late": errors[0], "floor": min(errors)}


@oracle
def trick_coin(biases, counts, flips, **_):
    joint = bag(counts, biases, flips)
    return {
        "prior": bag(counts, biases, ""),
        "joint": joint,
        "posterior": scaled(joint),
        "map": best(biases, joint),
        "mle": best(biases, bag([1] * 5, biases, flips)),
    }


@oracle
def trick_coin_ties(biases, counts, flips, extra, **_):
    joint, later = bag(counts, biases, flips), bag(counts, biases, flips + extra)
    assert len(best(biases, joint)) == 2
    return {"map": best(biases, joint), "belief": max(scaled(joint)), "later": best(biases, later)}


@oracle
def uniform_mle(xs, wide, **_):
    def likelihood(theta):
        return stats.uniform.pdf(xs, 0, theta).prod()

    mle = max(np.arange(0.25, 200, 0.25), key=likelihood)
    return {"mle": mle, "ratio": likelihood(mle) / likelihood(wide)}


@oracle
def uniform_prior(heads, N, low, high, **_):
    return {
        "full": [coin_map(count, N - count) for count in heads],
        "narrow": [peak(coin(count, N - count), low, high) for count in heads],
        "squared": peak(lambda phi: stats.binom.pmf(heads[0], N, phi) * 2 * phi),
    }
