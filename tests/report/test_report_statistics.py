"""The report's statistics against SciPy's, and on data whose answer is known."""

import random
from types import SimpleNamespace

import pytest
from scipy import stats

from pacgrade.report.effects import EffectFinder
from pacgrade.report.measures import correlation, holm, kruskal_wallis
from pacgrade.report.plots import histogram


@pytest.mark.parametrize("seed", range(5))
def test_statistics_equal_scipys(seed):
    rng = random.Random(seed)
    groups = [[rng.choice([0, 0.25, 1, 1, rng.random()]) for _ in range(rng.randint(5, 60))] for _ in range(2 + seed)]
    assert kruskal_wallis(groups) == pytest.approx(stats.kruskal(*groups).pvalue)
    rests = [score * 3 + rng.gauss(0, 1) for score in groups[0]]
    assert correlation(groups[0], rests) == pytest.approx(stats.pearsonr(groups[0], rests).statistic)


def test_a_constant_has_no_correlation():
    assert correlation([0.1] * 7, range(7)) is None


def test_holm_on_a_worked_example():
    # Sorted: 4 x 0.005, 3 x 0.01, 2 x 0.03, and 1 x 0.04 raised to the one before it.
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize(
    ("scores", "most", "counts"),
    [([0, 2.5, 3, 3], 3, [1, 0, 1, 2]), ([0, 1.9, 2, 20], 20, [2, 1, *[0] * 7, 1]), ([0], 0, [1])],
)
def test_the_histogram_holds_every_score(scores, most, counts):
    assert histogram(scores, most)["bars"][0]["values"] == counts


def effects(seed, failing, size=400):
    rng, finder = random.Random(seed), EffectFinder()
    for _ in range(size):
        params = {"k": rng.randrange(12), "n": rng.randrange(10_000), "way": rng.choice(["up", "down"])}
        params["xs"] = [0] * rng.randint(20, 23)
        problem = SimpleNamespace(title="Sums", id=rng.choice(["easy", "other"]))
        share = float(rng.random() > failing(SimpleNamespace(problem=problem.id, **params)))
        finder.add("q1", SimpleNamespace(problem=problem, params=params), share)
    return finder.effects()[0]


@pytest.mark.parametrize(
    ("hard", "cause", "label"),
    [
        (lambda draw: draw.k == 7, "k", "7"),
        (lambda draw: draw.way == "up", "way", "up"),
        (lambda draw: len(draw.xs) == 23, "length of xs", "23"),
        (lambda draw: draw.problem == "other", "the problem drawn", "Sums (other)"),
    ],
)
def test_a_harder_value_is_found_and_nothing_else(hard, cause, label):
    found = effects(1, lambda draw: 0.85 if hard(draw) else 0.25)
    assert [(effect.cause, effect.hardest.label) for effect in found] == [(cause, label)]


def test_a_harder_range_is_found():
    (effect,) = effects(2, lambda draw: 0.7 if draw.n > 7500 else 0.2)
    assert effect.cause == "n" and 7000 < int(effect.hardest.label.split()[0]) < 8000


@pytest.mark.parametrize("failing", [0.02, 0.3])
def test_noise_is_seldom_reported(failing):
    # The limit is 1 class in 100; without the correction it would be about 6.
    assert sum(bool(effects(seed, lambda _: failing, size=200)) for seed in range(150)) <= 4
