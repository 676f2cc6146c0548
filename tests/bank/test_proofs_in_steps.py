"""The numbers by search, and the steps' claims on cases. Which step needs which is model-labelled."""

import math
import re
from fractions import Fraction
from functools import cache
from itertools import combinations, count, product
from random import Random

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.optimize import linprog

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem

NAMES = [name.removeprefix("proofs/") for name in Course(BUNDLED).problems() if name.startswith("proofs/")]


@cache
def variants(name):
    problem = load_problem(Course(BUNDLED), f"proofs/{name}")
    questions = [draw_question(problem, "q", str(seed)).question for seed in range(6)]
    return [(question.params, {task.id: task for task in question.tasks}) for question in questions]


def first(holds, start=1):
    return next(n for n in count(start) if holds(n))


def dimension(labellings, points):
    subsets = (some for size in range(points + 1) for some in combinations(range(points), size))
    return max(
        (len(s) for s in subsets if len({tuple(y[i] for i in s) for y in labellings}) == 2 ** len(s)), default=-1
    )


def random_class(random, points):
    return set(random.sample(list(product((0, 1), repeat=points)), random.randint(1, 2**points)))


@pytest.mark.parametrize("name", NAMES)
def test_each_proof_ends_in_one_conclusion_and_cannot_be_guessed(name):
    task, random = variants(name)[0][1]["proof"], Random(0)
    (proof,) = task.key
    assert proof.after[-1] == set(proof.order[:-1]) and len(task.part.steps) >= len(proof.order) + 2
    letters = list(task.part.lettered(task))
    assert np.mean([task.judge(random.sample(letters, len(proof.order))).credit for _ in range(200)]) < 0.08
    assert 0.45 < task.judge(re.findall("[A-Z]", task.part.literal(task, task.key))[:-1]).credit < 1


def test_sample_sizes():
    for p, tasks in variants("finite-realizable"):
        H, eps, delta = (float(p[name]) for name in ("H", "eps", "delta"))
        assert tasks["size"].key == first(lambda m: H * math.exp(-eps * m) <= delta)  # noqa: B023
    for p, tasks in variants("finite-agnostic"):
        H, eps, delta = (float(p[name]) for name in ("H", "eps", "delta"))
        assert tasks["size"].key == first(lambda m: 2 * H * math.exp(-2 * m * eps**2) <= delta)  # noqa: B023


def test_the_worst_error_of_erm():
    for p, tasks in variants("erm-near-best"):
        eps, best = float(p["eps"]), float(p["best"])
        # The unknowns are the chosen hypothesis's true and training errors, and the best one's training error.
        found = linprog([-1, 0, 0], [[1, -1, 0], [0, 1, -1], [0, 0, 1]], [eps, 0, best + eps])
        assert float(tasks["worst"].key) == pytest.approx(-found.fun)


def test_the_steps_about_dimension_hold_on_random_classes():
    random = Random(0)
    for _ in range(60):
        labellings, other = random_class(random, 5), random_class(random, 5)
        d, rest = dimension(labellings, 5), {y[:-1] for y in labellings}
        both = {y for y in rest if {(*y, 0), (*y, 1)} <= labellings}
        assert len(labellings) == len(rest) + len(both) and dimension(rest, 4) <= d and dimension(both, 4) < d
        assert 2**d <= len(labellings)
        assert max(d, dimension(other, 5)) <= dimension(labellings | other, 5) <= d + dimension(other, 5) + 1


def test_counts():
    @cache
    def phi(d, m):
        return phi(d, m - 1) + phi(d - 1, m - 1) if d and m else 1

    assert all(tasks["most"].key == phi(p["d"], p["m"]) for p, tasks in variants("sauer"))
    for p, tasks in variants("finite-dimension"):
        assert 2 ** tasks["most"].key <= p["H"] < 2 ** (tasks["most"].key + 1)
    for p, tasks in variants("unions"):
        a, b, m = p["a"], p["b"], p["a"] + p["b"] + 2
        assert phi(a, m) + phi(b, m) == 2**m - math.comb(m, a + 1) and tasks["least"].key == sorted([a, b])[1]


def test_radons_labelling_is_impossible():
    for points in np.random.default_rng(0).normal(size=(10, 5, 3)):
        lifted = np.c_[points, np.ones(5)]
        labels = np.sign(null_space(lifted.T)[:, 0])
        assert linprog(np.zeros(4), -labels[:, None] * lifted, -np.ones(5), bounds=(None, None)).status == 2


def test_flips_until_the_estimates_agree():
    def gap(a, b, n):
        return max(abs(Fraction(k + a - 1, n + a + b - 2) - Fraction(k, n)) for k in {0, 1, n // 2, n - 1, n})

    for p, tasks in variants("map-tends-to-mle"):
        a, b, n = int(p["a"]), int(p["b"]), int(tasks["flips"].key)
        assert gap(a, b, n) <= p["tolerance"] < gap(a, b, n - 1)


def test_the_spare_point_lies_in_the_box_of_the_extremes():
    for points in np.random.default_rng(0).integers(0, 4, size=(200, 5, 2)):
        extremes = points[[*points.argmin(0), *points.argmax(0)]]
        assert (extremes.min(0) <= points).all() and (points <= extremes.max(0)).all()
