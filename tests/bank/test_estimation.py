"""Every estimation reference against an independent solution."""

import numpy as np
import pytest
from scipy import stats

from bank.estimation_oracles import ORACLES
from bank.numerical import peak, slope
from bank.test_formulas import CHECKED
from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.theory.parameters import floats, written

VARIANTS = 4


def variants(name):
    problem = load_problem(Course(BUNDLED), f"estimation/{name}")
    return [draw_question(problem, "q", f"oracle {index}").question for index in range(VARIANTS)]


def assert_close(found, expected):
    np.testing.assert_allclose(np.array(found, float), expected, rtol=2e-5, atol=1e-6 * np.any(np.equal(found, 0)))


def assert_agrees(task, expected):
    if task.part.kind == "function":
        for case in task.part.hidden(task):
            assert_close(case.expected, expected(*case.arguments))
    elif task.part.kind == "checker":
        right, wrong = expected
        assert {task.judge(answer).verdict for answer in right} == {"correct"}
        assert all(task.judge(answer).credit < 1 for answer in wrong)
    elif task.part.kind == "choice":
        assert task.key == (sorted(expected) if task.part.many else expected)
    else:
        assert np.shape(task.key) == np.shape(expected)
        assert_close(task.key, expected)


@pytest.mark.parametrize("name", ORACLES)
def test_keys_agree_with_an_independent_solution(name):
    for question in variants(name):
        expected = ORACLES[name](**floats(question.params))
        tasks = [task for task in question.tasks if task.part.kind != "written"]
        assert [task.id for task in tasks] == list(expected)
        for task in tasks:
            assert_agrees(task, expected[task.id])


def flips(heads, tails):
    return lambda phi: stats.bernoulli.logpmf([1] * heads + [0] * tails, phi).sum()


def no_prior(_):
    return 0


# For a student's numbers: the formulas' variables, the log-likelihood and the log-prior.
DERIVATIONS = {
    "bernoulli-derivation": lambda heads, tails: ({"N1": heads, "N0": tails}, flips(heads, tails), no_prior),
    "beta-derivation": lambda heads, tails, a, b: (
        {"N1": heads, "N0": tails, "alpha": a, "beta": b},
        flips(heads, tails),
        stats.beta(a, b).logpdf,
    ),
    "exponential-derivation": lambda count, total, shape, decay: (
        {"N": count, "S": total, "a": shape, "b": decay},
        lambda rate: stats.expon.logpdf([total] + [0] * (count - 1), scale=1 / rate).sum(),
        stats.gamma(shape, scale=1 / decay).logpdf,
    ),
    "gaussian-derivation": lambda errors: (
        {"N": len(errors), "Q": written(str(np.dot(errors, errors)))},
        lambda variance: stats.norm.logpdf(errors, 0, variance**0.5).sum(),
        no_prior,
    ),
    "geometric-derivation": lambda rounds, throws: (
        {"N": rounds, "S": throws},
        lambda theta: stats.geom.logpmf([throws - rounds + 1] + [1] * (rounds - 1), theta).sum(),
        no_prior,
    ),
}


@pytest.mark.parametrize("name", DERIVATIONS)
def test_each_step_of_a_derivation_agrees_with_scipy(name):
    for question in variants(name):
        assert_derivation(question, *DERIVATIONS[name](**floats(question.params)))


def assert_derivation(question, data, log_likelihood, log_prior):
    tasks = {task.id: task for task in question.tasks}
    (estimated,) = question.tasks[0].part.wrt
    sign = 1 if tasks["objective"].part.step == "log" else -1

    def log_product(x):
        return log_likelihood(x) + log_prior(x)

    def at(part, x):
        values = data | {estimated: written(str(x))}
        return float(tasks[part].key(**{name: values[name] for name in tasks[part].key.domain.names}))

    for part, logarithm in {"likelihood": log_likelihood, "product": log_product}.items():
        if part in tasks:
            assert_close(np.log(at(part, 0.3) / at(part, 0.8)), logarithm(0.3) - logarithm(0.8))
            assert tasks[part].part.up_to or np.log(at(part, 0.3)) == pytest.approx(logarithm(0.3))
    assert_close(at("objective", 0.3) - at("objective", 0.8), sign * (log_product(0.3) - log_product(0.8)))
    assert_close(at("derivative", 0.37), sign * slope(log_product, 0.37))
    estimate = peak(log_product, 1e-3, 1 if estimated in ("phi", "theta") else 20)
    assert_close([at("estimator", 0), tasks["value"].key], [estimate, estimate])


def test_every_problem_has_an_independent_solution():
    bank = {name for name in Course(BUNDLED).problems() if name.startswith("estimation/")}
    assert bank - CHECKED == {f"estimation/{name}" for name in [*ORACLES, *DERIVATIONS]}
