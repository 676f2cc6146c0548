"""Every programming reference, against a student's solution that takes another route."""

import csv
import itertools
import math

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import Lasso
from sklearn.naive_bayes import BernoulliNB

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.release.checking import question_faults
from pacgrade.runtime.calls import fresh_arguments
from pacgrade.runtime.plain import Converter
from pacgrade.theory.parameters import floats


def interval_labellings(k):
    def labellings(points):
        """Tries every union of intervals that end at points."""
        covers = {frozenset(x for x in points if a <= x <= b) for a in points for b in points} | {frozenset()}
        unions = {frozenset().union(*some) for some in itertools.combinations_with_replacement(covers, k)}
        return {tuple(1 if x in union else -1 for x in points) for union in unions}

    def count(points):
        """Counts by the number of changes of label so far, starting from -1."""
        ways = [1] + [0] * (2 * k)
        for _ in set(points):
            ways = [stay + change for stay, change in zip(ways, [0, *ways])]
        return sum(ways)

    return {"labellings": labellings, "count": count}


def sine_classifier(base):
    def frequency(labels):
        """Nests intervals in exact arithmetic on the phase, by search."""
        candidates = [0, 1]
        for label in reversed(labels):
            whole = next(whole for whole in candidates[::-1] if (-1) ** whole == label)
            candidates = range(whole * base, (whole + 1) * base)
        return math.pi * (candidates[0] + 0.7)

    return {"frequency": frequency}


def rademacher():
    def finite(labels):
        """The agreement with a sign vector is 1 - 2 * (Hamming distance) / m."""
        m, codes = labels.shape[1], [int("".join("01"[int(x > 0)] for x in row), 2) for row in labels]
        return np.mean([1 - 2 * min((code ^ signs).bit_count() for code in codes) / m for signs in range(2**m)])

    def thresholds(m, trials):
        rows = np.where(np.arange(m) >= np.arange(m + 1)[:, None], 1, -1)
        return (np.random.default_rng(1).choice([-1.0, 1.0], (trials, m)) @ rows.T).max(axis=1).mean() / m

    return {"finite": finite, "thresholds": thresholds}


def lasso_descent(penalty):
    def objective(X, y, w):
        return np.linalg.norm(y - X @ w) ** 2 / 2 + penalty * np.linalg.norm(w, 1)

    def step(X, y, w, j):
        def along(value):
            return objective(X, y, np.where(np.arange(len(w)) == j, value, w))

        return optimize.minimize_scalar(along, bounds=(-50, 50), options={"xatol": 1e-10}).x

    def fit(X, y):
        w = Lasso(penalty / len(X), fit_intercept=False, tol=1e-10, max_iter=100_000).fit(X, y).coef_
        return w, objective(X, y, w)

    return {"step": step, "fit": fit}


def naive_bayes(first, last, a, b, size):
    with open(BUNDLED / "problems" / "code" / "messages.csv") as file:
        rows = np.array([list(map(int, row)) for row in list(csv.reader(file))[1:] if first <= int(row[0]) <= last])
    assert len(rows) == size
    fitted = BernoulliNB(alpha=1e-12, force_alpha=True).fit(rows[:, 2:], rows[:, 1])

    def with_made_up_messages(X, y):
        """The MAP estimate is the MLE once the prior's messages are added."""
        extra = np.repeat([1] * (a - 1) + [0] * (b - 1), X.shape[1]).reshape(-1, X.shape[1])
        model = BernoulliNB(alpha=1e-12, force_alpha=True, class_prior=np.clip([1 - y.mean(), y.mean()], 1e-9, 1))
        return model.fit(np.vstack([X, extra, extra]), [*y, *[0] * len(extra), *[1] * len(extra)])

    model = with_made_up_messages(rows[:, 2:], rows[:, 1])
    return {
        "mle": np.exp(fitted.feature_log_prob_).round(9).tolist(),
        "train": lambda X, y: (sum(y) / len(y), np.exp(with_made_up_messages(X, y).feature_log_prob_)),
        "classify": lambda words: model.predict_proba([words])[0, 1],
    }


def bound_simulation(delta):
    rng = np.random.default_rng(1)

    def epsilon(H, M):
        return optimize.brentq(lambda eps: 2 * H * math.exp(-2 * M * eps**2) - delta, 0, 9)

    def chance(H, M):
        one = 2 * stats.binom.sf(math.floor(M / 2 + M * epsilon(H, M)), M, 0.5)
        assert H * one < delta / 2  # as the worked solution says
        return epsilon(H, M), stats.binom.sf(0, H, one)

    return {
        "gap": lambda H, M: abs((rng.random((H, M)) < 0.5).mean(axis=1) - 0.5).max(),
        "ratio": lambda H, M, trials: abs(rng.binomial(M, 0.5, (trials, H)) / M - 0.5).max(1).mean() / epsilon(H, M),
        "chance": chance,
    }


def perceptron(margin):
    def separate(X, y):
        signed = np.column_stack([X, np.ones(len(X))]) * y[:, None]
        found = optimize.linprog(np.zeros(signed.shape[1]), -signed, [-margin] * len(X), bounds=(None, None)).x
        return found[:-1], found[-1]

    return {"separate": separate}


SOLVERS = [interval_labellings, sine_classifier, rademacher, lasso_descent, naive_bayes, bound_simulation, perceptron]
BY_ID = {f"code/{solver.__name__.replace('_', '-')}": solver for solver in SOLVERS}


def test_every_problem_has_a_solver():
    assert set(BY_ID) == {name for name in Course(BUNDLED).problems() if name.startswith("code/")}


@pytest.mark.parametrize("name", BY_ID)
def test_an_independent_solution_earns_full_marks(name):
    question = draw_question(load_problem(Course(BUNDLED), name), "q", "oracle").question
    assert question_faults(question) == []
    answers = BY_ID[name](**floats(dict(question.params)))
    for task in (task for task in question.tasks if task.part.kind != "choice"):
        ask, answer = task.part.ask(task), answers[task.id]
        if ask.calls:
            answer = [Converter().plain(answer(*fresh_arguments(call, ask.arrays))) for call in ask.calls]
        assert task.judge(answer)[:2] == (1, ""), task.id
