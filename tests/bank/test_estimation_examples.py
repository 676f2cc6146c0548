"""The lectures' numbers, right and wrong, as answers to the bank's own problems."""

from dataclasses import replace
from fractions import Fraction

import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem
from pacgrade.course.variant import Question
from pacgrade.grading.judge import judge_questions
from pacgrade.theory.parameters import as_parameter, to_stored

TEN_HEADS = {"N1": 10, "N0": 2, "a": 2, "b": 5}
BAG = [40, 50, 80, 10, 20]


def pinned(name, **params):
    """The question that an assignment gets by fixing these parameters."""
    source = load_problem(Course(BUNDLED), f"estimation/{name}").source
    return draw_question(Problem(replace(source, params=stored(params))), "q", "seed").question


def stored(params):
    return {name: to_stored(as_parameter(value)) for name, value in params.items()}


def keys(question):
    return {task.id: task.key for task in question.tasks}


def marked(question, **answers):
    results = judge_questions([question], {f"q_{part}": answer for part, answer in answers.items()})
    return {part: results[f"q_{part}"] for part in answers}


def verdicts(question, **answers):
    return [result.verdict for result in marked(question, **answers).values()]


def fractions(text):
    return [Fraction(word) for word in text.split()]


def trick_coin(flips):
    return pinned("trick-coin", counts=BAG, flips=list(flips))


def test_ten_heads_and_two_tails():
    assert keys(pinned("bernoulli-mle", xs=[1] * 10 + [0] * 2))["mle"] == Fraction(10, 12)
    assert verdicts(pinned("beta-map", **TEN_HEADS), mle="10/12", map="11/17") == ["correct"] * 2
    priors = pinned("prior-strength", **TEN_HEADS, k=101)
    assert [keys(priors)[part] for part in ("flat", "weak", "strong")] == fractions("10/12 11/17 110/212")
    assert verdicts(priors, strong=0.5189) == ["correct"]
    assert verdicts(priors, strong=0.5) == ["wrong"]


def test_beta_constants():
    assert keys(pinned("beta-density", a=2, b=5))["constant"] == Fraction(1, 30)
    conjugacy = keys(pinned("beta-conjugacy", **TEN_HEADS))
    assert conjugacy == {"posterior": [12, 7], "evidence": Fraction(5, 37128), "predict": Fraction(12, 19)}


def test_the_beta_formula_can_leave_the_unit_interval():
    assert keys(pinned("boundary-estimates", N=3, side="tails", a=0.5, b=0.5))["stationary"] == Fraction(-1, 4)


@pytest.mark.parametrize(
    ("flips", "joint", "estimate", "belief"),
    [
        ("", ".2 .25 .4 .05 .1", ".5", "2/5"),
        ("H", "0 .05 .2 .04 .1", ".5", "20/39"),
        ("HT", "0 .04 .1 .008 0", ".5", "25/37"),
        ("HTT", "0 .032 .05 .0016 0", ".5", "125/209"),
        ("HTTTT", "0 .02048 .0125 .000064 0", ".2", "5120/8261"),
    ],
)
def test_the_trick_coin(flips, joint, estimate, belief):
    found = keys(trick_coin(flips))
    assert found["prior"] == fractions(".2 .25 .4 .05 .1")
    assert found["joint"] == fractions(joint)
    assert found["map"] == fractions(estimate)
    assert max(found["posterior"]) == Fraction(belief)


def test_the_mle_depends_on_the_domain():
    assert keys(trick_coin("H"))["mle"] == [1]
    assert keys(trick_coin("HTT"))["mle"] == fractions(".2")
    assert keys(pinned("few-flips", flips=list("HTT")))["mle"] == Fraction(1, 3)


@pytest.mark.parametrize(("flips", "tied"), [("T", [0, 0.2, 0.5]), ("HH", [0.5, 1])])
def test_any_tied_coin_is_accepted(flips, tied):
    question = trick_coin(flips)
    assert [phi for phi in (0, 0.2, 0.5, 0.8, 1) if verdicts(question, map=phi) == ["correct"]] == tied


@pytest.mark.parametrize(("tails", "height"), [(0, "1"), (1, "1/4"), (2, "4/27"), (4, "256/3125")])
def test_the_likelihoods_peak_falls(tails, height):
    problem = load_problem(Course(BUNDLED), "estimation/likelihood-peak")
    question = Question("q", problem, as_parameter({"N1": 1, "N0": tails, "M1": 1, "M0": 1}), "seed")
    assert keys(question)["before"] == Fraction(height)


@pytest.mark.parametrize(
    ("name", "params", "part", "key", "answer", "diagnosis"),
    [
        ("beta-map", TEN_HEADS, "map", "11/17", "12/19", "posterior_mean"),
        ("beta-map", TEN_HEADS, "map", "11/17", "5/6", "ignores_the_prior"),
        ("beta-map", TEN_HEADS, "map", "11/17", "1/5", "ignores_the_data"),
        ("beta-map", TEN_HEADS, "map", "11/17", "14/17", "swaps_the_prior"),
        ("beta-map", TEN_HEADS, "map", "11/17", "3/17", "swaps_the_counts"),
        ("beta-map", TEN_HEADS, "map", "11/17", "6/17", "swaps_both"),
        (
            "trick-coin",
            {"counts": BAG, "flips": list("HTT")},
            "posterior",
            [0, "80/209", "125/209", "4/209", 0],
            [0, 0.032, 0.05, 0.0016, 0],
            "does_not_normalise",
        ),
        ("exponential-mle", {"xs": [1, 2, 6]}, "rate", "1/3", 3, "mean_for_rate"),
        ("gaussian-mle", {"xs": [1, 2, 6]}, "variance", "14/3", 7, "divides_by_n_minus_one"),
        ("ridge", {"sigma": 2, "tau": 3}, "penalty", "4/9", "2/3", "standard_deviation_for_variance"),
        ("ridge", {"sigma": 2, "tau": 3}, "penalty", "4/9", "9/4", "inverts_the_ratio"),
    ],
)
def test_known_mistakes_are_diagnosed(name, params, part, key, answer, diagnosis):
    question = pinned(name, **params)
    assert verdicts(question, **{part: key}) == ["correct"]
    result = marked(question, **{part: answer})[part]
    assert list(result.mistakes) == [diagnosis]
    assert result.score < result.max_score
    assert result.message.endswith("?")


def test_an_early_slip_costs_only_its_own_part():
    ridge = pinned("ridge", sigma=2, tau=3, xs=[1, 2, 3], ys=[2, 3, 7])
    assert verdicts(ridge, penalty="2/3", averaged="2/9", weight="87/44") == ["partial", "correct", "correct"]
    derivation = pinned("exponential-derivation", count=5, total=20, shape=3, decay=4)
    steps = {
        "likelihood": "λ exp(-λ S)",
        "product": "λ^a exp(-(S + b) λ)",
        "objective": "-a ln(λ) + (S + b) λ",
        "derivative": "S + b - a/λ",
        "estimator": "a/(S + b)",
        "value": "3/24",
    }
    assert verdicts(derivation, **steps) == ["partial"] + ["correct"] * 5


def test_the_beta_function_can_be_typed_beside_the_variable_beta():
    product = "phi^N1 (1-phi)^N0 * phi^(alpha-1) (1-phi)^(beta-1) / B(alpha, beta)"
    assert verdicts(pinned("beta-derivation"), product=product) == ["correct"]
