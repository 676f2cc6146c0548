"""Numerical tools for checking estimators without their closed forms."""

import itertools

import numpy as np
from scipy import integrate, optimize, special, stats


def peak(function, low=0, high=1):
    found = optimize.minimize_scalar(lambda x: -function(x), bounds=(low, high), options={"xatol": 1e-11}).x
    with np.errstate(all="ignore"):
        return max([found, low, high], key=lambda x: np.nan_to_num(function(x), nan=-np.inf))


def summit(function, start):
    options = {"xatol": 1e-8, "fatol": 1e-13, "maxfev": 20_000}
    return optimize.minimize(lambda x: -function(x), start, method="Nelder-Mead", options=options).x


def slope(function, x, h=1e-5):
    return (function(x + h) - function(x - h)) / (2 * h)


def area(function):
    return integrate.quad(function, 0, 1, epsabs=0)[0]


def coin(heads, tails):
    return lambda phi: special.xlogy(heads, phi) + special.xlog1py(tails, -phi)


def coin_map(heads, tails, a=1, b=1):
    return peak(lambda phi: coin(heads, tails)(phi) + coin(a - 1, b - 1)(phi))


def simplex_peak(counts):
    """The probabilities that make the counts most likely. An unseen outcome gets none."""
    seen, estimate = np.flatnonzero(counts), np.zeros(len(counts))
    logits = summit(lambda z: np.take(counts, seen) @ special.log_softmax(z) - z[0] ** 2, np.ones(len(seen)))
    estimate[seen] = special.softmax(logits)
    return estimate


def bag(counts, biases, flips):
    """Each type's joint probability with the flips, added up coin by coin."""
    flips = [flip in ("H", 1) for flip in flips]
    coins = np.repeat(range(len(counts)), counts)
    chances = stats.bernoulli.pmf(np.array(flips, int), np.take(biases, coins)[:, None]).prod(axis=1)
    return np.bincount(coins, chances, len(counts)) / len(coins)


def scaled(scores):
    return np.divide(scores, sum(scores))


def best(values, scores):
    return [value for value, score in zip(values, scores) if np.isclose(score, max(scores), rtol=1e-11, atol=0)]


def first(predicate):
    return next(filter(predicate, itertools.count(1)))


def gaussian_classifier(groups):
    shares, (means, widths) = scaled(list(map(len, groups))), np.transpose(list(map(stats.norm.fit, groups)))
    fitted = {"shares": shares, "means": means, "variances": widths**2}
    return fitted, lambda x: scaled(shares * stats.norm.pdf(x, means, widths))


def regression_map(xs, ys, sigma, log_prior):
    return peak(lambda w: stats.norm.logpdf(ys, np.multiply(w, xs), sigma).sum() + log_prior(w), -30, 30)


def balancing_penalty(w, xs, ys, penalty):
    """The factor on `penalty` that makes w a stationary point of the penalised squared error."""
    return -slope(lambda w: np.square(ys - np.multiply(w, xs)).sum(), w) / slope(penalty, w)
