"""The references over data, in matrix form and in big-O, against SciPy, NumPy and a direct search."""

import itertools
import math

import numpy as np
import pytest
from scipy import optimize, stats

from bank.numerical import peak, slope, summit
from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.theory.parameters import floats


def variants(name):
    """Each one's parameters, and its keys: numbers as they are, and formulas as functions that return floats."""
    problem = load_problem(Course(BUNDLED), name)
    for seed in range(3):
        question = draw_question(problem, "q", f"oracle {seed}").question
        yield floats(question.params), {task.id: as_floats(task.key) for task in question.tasks}


def as_floats(key):
    return (lambda **values: np.array(key(**values), float)) if callable(key) else np.array(key, float)


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=2e-5, atol=1e-6)


# The data's parameter, the estimated variable and its largest value, the objective's sign, and the log-density.
FROM_DATA = {
    "bernoulli-from-data": ("flips", "phi", 1, 1, stats.bernoulli.logpmf),
    "exponential-from-data": ("waits", "lambda", 9, -1, lambda x, rate: stats.expon.logpdf(x, scale=1 / rate)),
    "poisson-from-data": ("counts", "lambda", 50, 1, stats.poisson.logpmf),
    "poisson-map-from-data": ("counts", "lambda", 50, 1, stats.poisson.logpmf),
}


@pytest.mark.parametrize("name", FROM_DATA)
def test_a_derivation_from_data_agrees_with_scipy(name):
    for params, keys in variants(f"estimation/{name}"):
        assert_derivation(params, keys, *FROM_DATA[name])


def assert_derivation(params, keys, data, estimated, largest, sign, log_density):
    prior = {"a": params["shape"], "b": params["decay"]} if "shape" in params else {}

    def log_product(value):
        log_prior = stats.gamma.logpdf(value, prior["a"], scale=1 / prior["b"]) if prior else 0
        return log_density(params[data], value).sum() + log_prior

    def at(part, value):
        return keys[part](x=params[data], **prior, **{estimated: value})

    if prior:
        assert_close(np.log(at("product", 0.3) / at("product", 0.8)), log_product(0.3) - log_product(0.8))
    else:
        assert_close(np.log(at("likelihood", 0.3)), log_product(0.3))
    assert_close(at("objective", 0.3) - at("objective", 0.8), sign * (log_product(0.3) - log_product(0.8)))
    assert_close(at("derivative", 0.37), sign * slope(log_product, 0.37))
    assert_close([at("estimator", 0), keys["value"]], [peak(log_product, 1e-3, largest)] * 2)


def test_the_gaussian_derivation_agrees_with_scipy():
    for params, keys in variants("estimation/gaussian-from-data"):
        x = params["heights"]

        def cost(mu, v, x=x):
            return -stats.norm.logpdf(x, mu, v**0.5).sum()

        assert_close(-np.log(keys["likelihood"](x=x, mu=25, v=30)), cost(25, 30))
        change = keys["objective"](x=x, mu=25, v=30) - keys["objective"](x=x, mu=20, v=9)
        assert_close(change, cost(25, 30) - cost(20, 9))
        assert_close(keys["by_mean"](x=x, mu=25, v=30), slope(lambda mu: cost(mu, 30), 25))
        assert_close(keys["by_variance"](x=x, mu=25, v=30), slope(lambda v: cost(25, v), 30))
        assert_close(keys["variance"](x=x, mu=25), peak(lambda v: -cost(25, v), 0.1, 400))
        mean, deviation = stats.norm.fit(x)
        assert_close([keys["mean"](x=x), keys["value"]], [mean, deviation**2])


def least_squares(inputs, targets):
    X = np.column_stack([np.ones(4), inputs])
    return {"X": X, "y": targets}, lambda w: sum((target - row @ w) ** 2 for row, target in zip(X, targets))


def ridge(rows, targets, penalty):
    def cost(w):
        return -stats.norm.logpdf(targets, np.dot(rows, w)).sum() - stats.norm.logpdf(w, 0, penalty**-0.5).sum()

    return {"X": rows, "y": targets, "lambda": penalty}, cost


IN_MATRIX_FORM = {"least-squares-matrix": least_squares, "ridge-matrix": ridge}


@pytest.mark.parametrize("name", IN_MATRIX_FORM)
def test_a_matrix_derivation_agrees_with_a_numerical_search(name):
    w, zero = np.array([0.7, -1.3]), np.zeros(2)
    for params, keys in variants(f"estimation/{name}"):
        data, cost = IN_MATRIX_FORM[name](**params)
        assert_close(keys["objective"](**data, w=w) - keys["objective"](**data, w=zero), cost(w) - cost(zero))
        assert_close(keys["gradient"](**data, w=w), optimize.approx_fprime(w, cost, 1e-7))
        best = summit(lambda w, cost=cost: -cost(w), w)
        assert_close([keys["estimator"](**data), keys["value"]], [best, best])


def solved(excess, high):
    """Where a decreasing function of a positive number reaches zero."""
    return math.exp(optimize.brentq(lambda power: excess(math.exp(power)), -60, math.log(high)))


def realizable(log_size, eps, delta):
    return solved(lambda m: log_size - eps * m - math.log(delta), 1e99)


def agnostic(log_size, eps, delta):
    return solved(lambda m: math.log(2) + log_size - 2 * m * eps**2 - math.log(delta), 1e99)


def gap(log_size, m, log_delta):
    return solved(lambda eps: math.log(2) + log_size - 2 * m * eps**2 - log_delta, 1e9)


def vc_size(p, d, eps, bits):
    return p["outer"] / eps * (d * math.log2(p["inner"] / eps) + 1 + bits)


# What the statement gives exactly, from the parameters and the variables.
ORDERS = {
    "big-o-finite": {
        "realizable": lambda p, H, eps, delta: realizable(math.log(H), eps, delta),
        "agnostic": lambda p, H, eps, delta: agnostic(math.log(H), eps, delta),
        "rules": lambda p, n, eps, delta: realizable(math.log(p["values"] ** n), eps, delta),
        "orderings": lambda p, n, eps, delta: agnostic(math.log(math.factorial(n)), eps, delta),
    },
    "big-o-vc": {
        "separators": lambda p, n, eps, delta: vc_size(p, n + 1, eps, -math.log2(delta)),
        "quadratics": lambda p, n, eps, delta: vc_size(p, math.comb(n + 2, 2), eps, -math.log2(delta)),
        "coupled": lambda p, m: vc_size(p, m + 1, 1 / m, m),
    },
    "big-o-gap": {
        "gap": lambda p, m, H, delta: gap(math.log(H), m, math.log(delta)),
        "surer": lambda p, m: gap(math.log(5), m, -p["scale"] * math.log(m)),
        "richer": lambda p, m: gap(m**0.5 * math.log(p["scale"]), m, math.log(0.05)),
    },
}
# Far enough apart that a stray logarithm changes the ratio at least threefold.
SCALES = {"H": (50, 10**200), "n": (12, 5000), "m": (1000, 10**16), "eps": (1e-3, 1e-20), "delta": (0.01, 1e-200)}


@pytest.mark.parametrize("name", ORDERS)
def test_an_order_stays_in_proportion_to_the_exact_value(name):
    params, keys = next(variants(f"bounds/{name}"))
    assert list(keys) == list(ORDERS[name])
    for part, exact in ORDERS[name].items():
        names = exact.__code__.co_varnames[1 : exact.__code__.co_argcount]
        points = [dict(zip(names, values)) for values in itertools.product(*map(SCALES.get, names))]
        ratios = [exact(params, **point) / keys[part](**{"n": point.get("m"), **point}) for point in points]
        assert max(ratios) < 2.5 * min(ratios), part


CHECKED = {f"estimation/{name}" for name in [*FROM_DATA, "gaussian-from-data", *IN_MATRIX_FORM]}
CHECKED |= {f"bounds/{name}" for name in ORDERS}
