"""Worked examples of the bounds, right and wrong, whose values were computed elsewhere."""

import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.variant import Question
from pacgrade.theory.parameters import as_parameter


def pinned(name, **params):
    problem = load_problem(Course(BUNDLED), f"bounds/{name}")
    drawn = draw_question(problem, "q", "seed").question.params
    return {task.id: task for task in Question("q", problem, {**drawn, **as_parameter(params)}, "seed").tasks}


TEXTBOOK = {"H": 1000, "d": 3, "eps": 0.1, "delta": 0.05, "M": 10_000, "available": 10_000}


@pytest.mark.parametrize(
    ("name", "part", "published"),
    [
        ("finite-realizable", "m", 100),
        ("finite-realizable", "error", 0.000990),
        ("finite-agnostic", "m", 530),
        ("finite-gap", "gap", 0.023018),
        ("vc-sample-size", "sharper", 1686),
        ("vc-sample-size", "m", 1899),
        ("vc-realizable-error", "error", 0.009552),
        ("vc-realizable-error", "m", 729),
        ("vc-agnostic-gap", "gap", 0.164430),
        ("vc-least-sample", "two_sided", 29_646),
        ("vc-least-sample", "one_sided", 7197),
        ("sauer-in-bounds", "m", 29_903),
        ("vc-agnostic-sample-size", "m", 383_845),
    ],
)
def test_known_values(name, part, published):
    assert round(float(pinned(name, **TEXTBOOK)[part].key), 6) == published


def test_known_values_of_the_code_parts_and_sauer():
    code, sauer = pinned("bounds-in-code", delta=0.05), pinned("sauer-in-bounds", n=10, d=3)
    assert code["sample_size"].reference(3, 0.1, 0.05) == 3212
    assert round(code["true_error"].reference(0, 3, 10_000, 0.05), 6) == 0.086178
    assert (sauer["labellings"].key, round(float(sauer["polynomial"].key), 1)) == (176, 743.9)


@pytest.mark.parametrize(
    ("name", "part", "answer", "diagnosis"),
    [
        ("finite-realizable", "m", 333, "base_two"),
        ("finite-realizable", "m", 100, "base_ten"),
        ("finite-realizable", "m", 230, "rounds_to_nearest"),
        ("finite-realizable", "m", 230.26, "does_not_round"),
        ("finite-realizable", "m", 139, "confidence_as_delta"),
        ("finite-realizable", "m", 991, "swaps_epsilon_and_delta"),
        ("finite-realizable", "m", 2442, "agnostic_bound"),
        ("finite-realizable", "m", 20_093, "size_without_its_log"),
        ("finite-agnostic", "m", 231, "realizable_bound"),
        ("finite-agnostic", "m", 123, "epsilon_not_squared"),
        ("finite-agnostic", "m", 2303, "one_tail"),
        ("finite-agnostic", "m", 4883, "drops_the_two_in_the_exponent"),
        ("vc-sample-size", "m", 3093, "natural_log"),
        ("conjunctions", "m", 231, "m_with_two_choices"),
        ("conjunctions", "m", 370, "m_with_four_choices"),
        ("finite-gap", "gap", 0.003052, "no_square_root"),
        ("finite-gap", "upper", 0.05524, "omits_the_training_error"),
        ("sauer-in-bounds", "labellings", 175, "misses_the_first_term"),
        ("sauer-in-bounds", "labellings", 120, "top_term_only"),
    ],
)
def test_known_wrong_values_are_diagnosed(name, part, answer, diagnosis):
    judgement = pinned(name, H=1000, eps=0.05, delta=0.01, M=2000, d=3, n=10)[part].judge(answer)
    assert judgement.mistakes == (diagnosis,) and judgement.credit < 1 and judgement.message.endswith("?")


@pytest.mark.parametrize(
    ("regions", "credit", "reason"),
    [
        ([15, 25, 34, 1, 2, 2, 2], 1, ""),
        ([11, 21, 40, 9, 0, 0, 0], 0, "cannot happen together"),
        ([19, 29, 39, 0, 0, 0, 1], 0, "by 2/150"),
        ([15, 25, 35, 1, 2, 2, 2], 0, "C has 41"),
        ([16, 26, 35, -1, 0, 0, 5], 0, "negative"),
    ],
)
def test_any_valid_three_events_pass(regions, credit, reason):
    judgement = pinned("union-bound-example", a=20, b=30, c=40, slack=9)["regions"].judge(regions)
    assert judgement.credit == credit and reason in judgement.message
