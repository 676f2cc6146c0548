from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_assignment, load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.course.release import Release
from pacgrade.course.variant import Question
from pacgrade.errors import AuthorError
from pacgrade.grading.judge import judge_questions
from pacgrade.runtime.checks import run_check
from pacgrade.runtime.plain import Converter


def task(settings, key, rules=2):
    problem = Problem(Source("t", f"title: T\nparts:\n  a: {{{settings}}}", f"def a():\n    return {key}", rules=rules))
    problem.check()
    return draw_question(problem, "q", "seed").question.tasks[0]


@pytest.mark.parametrize(
    ("settings", "key", "words", "right", "wrong"),
    [
        ("kind: number", 0.00598527, "right to 4 significant digits", [0.00598475, 0.005985], [0.005984]),
        ("kind: number, places: 2", 1234.5678, "right to 2 decimal places", [1234.57], [1234.6, 1235]),
        ("kind: number, tolerance: {absolute: 0.01}", 2, "right to within 0.01,", [2.01, 1.99], [2.011]),
        ("kind: vector, tolerance: {relative: 0.1}", [10, 1], "within 10%", [[11, 0.9]], [[10, 1.2]]),
        ("kind: table, places: 1", [[1, 0], [0, 1]], "1 decimal place,", [[[1, 0.04], [0, 1]]], [[[1, 0.1], [0, 1]]]),
        ("kind: vector", [0.5, 0], "2 numbers", [[0.5, 5.7e-11], np.array([[0.5], [0]]), [[0.5, 0]]], [[0.5, 0.001]]),
        ("kind: number", -1.4658, "", [np.array([-1.4658]), np.array([[-1.4658]]), "−1.465 8", "-14.658 x 10^-1"], []),
        ("kind: number", 0.375, "", ["0.375 000", "0.375\u202f000", "3.75×10^(-1)"], []),
        ("kind: integer", 1250000, "", ["1 250 000", "1,250,000", "1_250_000", np.array([1250000])], []),
        ("kind: optimum", [0.25, 0.75], "", [0.75, (0.25, 0.75), {0.25, 0.75}], [[0.25, 0.5], [0.25, 0.5, 0.75]]),
        ("kind: choice, options: {t: 'True', f: 'False'}", '"t"', "", [True, np.True_, "true"], [False, "False"]),
        ("kind: choice, options: {y: 'Yes', n: 'No.'}", '"n"', "", [False, "no"], [True]),
    ],
)
def test_the_rule_is_what_the_stub_says(settings, key, words, right, wrong):
    asked = task(settings, key)
    answers = [Converter().plain(answer) for answer in right + wrong]
    assert words in asked.part.instructions(asked)
    assert [asked.judge(answer).verdict for answer in answers] == ["correct"] * len(right) + ["wrong"] * len(wrong)
    assert all(run_check(asked.part.public_check(asked), answer).passed for answer in answers)


@pytest.mark.parametrize("answer", ["1 2", "1,250", "0.37 5", "3 1/2", [1, 2], [], True])
def test_what_could_be_another_number_is_refused(answer):
    assert task("kind: number", 12).judge(answer).verdict == "invalid"


def test_a_lone_comma_is_named_as_the_cause():
    assert "without a comma" in task("kind: integer", 28405).judge("28,405").message


def test_one_precision_at_a_time():
    with pytest.raises(AuthorError, match="`digits` or `places`, not both"):
        task("kind: number, digits: 3, places: 3", 1)


def test_an_issued_release_keeps_its_rule():
    assert [task("kind: number", 0.00598527, rules).judge(0.00598475).credit for rules in (1, 2)] == [0, 1]


@pytest.mark.parametrize(
    ("kind", "key", "answer", "credit", "cause"),
    [
        ("number", "139 / 259", 0.537, 0.5, "too few digits"),
        ("number", "139 / 259", 0.54, 0.5, "too few digits"),
        ("number", "-2 / 3", -0.66, 0.5, "too few digits"),
        ("number", 0.6081, 0.6, 0, "enough digits"),
        ("vector", "[5 / 14, 1 / 14]", [0.36, 0.07], 0.5, "too few digits"),
        ("vector", "[5 / 14, 1 / 14]", [0.4, 0.1], 0, "check the method"),
        ("number", 0.00125, "≈ 1.25×10⁻³", 1, ""),
        ("number", -0.375, r"$-\frac{3}{8}$", 1, ""),
        ("number", 0.10035, 0.1002, 0.5, "round on the way"),
        ("number", "139 / 259", 53.67, 0.5, "percentage"),
        ("number", "139 / 259", -0.5367, 0, "sign"),
        ("number", "139 / 259", Fraction(278, 259), 0, "factor"),
        ("number", "139 / 259", 0.05367, 0, "decimal point"),
        ("number", "139 / 259", 0.5, 0, "check the method"),
        ("number", "139 / 259", 0.545, 0, "check the method"),
        ("number", 0, 0.001, 0, "check the method"),
        ("number", 0, 1e-9, 0, "check the method"),
        ("number, places: 2", 0.004, 0.01, 0, "check the method"),
        ("table", [[0.5, 0]], [[0.5, 1e-4]], 0, "check the method"),
        ("number, places: 2", 1234.567, 1234.56, 0.5, "round on the way"),
        ("number", "139 / 259", 53.7, 0.5, "percentage"),
        ("number", "139 / 259", -0.54, 0, "Check the sign"),
        ("vector", [0.357142, 0.0714285], [0.357, 0.07], 0.5, "too few digits"),
        ("vector", [0.12345, 0.6789], [0.123, 0.6789], 0.5, "Right entries: 1 of 2. It is close"),
        ("vector", [0.12345, 0.6789], [0.123, 0.9], 0, "Right entries: 0 of 2."),
        ("vector", [0.12345, 0.6789], [0.6789, 0.12345], 0, "order"),
        ("vector, entrywise: true", [0.12345, 0.6789], [0.123, 0.6789], 0.75, "too few digits"),
        ("vector, whole: true", [1000, 7], [1001, 7], 0, "Right entries: 1 of 2."),
        ("optimum", [0.12345, 0.6789], 0.679, 0.5, "too few digits"),
    ],
)
def test_a_near_miss_is_told_its_cause(kind, key, answer, credit, cause):
    judgement = task(f"kind: {kind}, close_credit: 0.5", key).judge(answer)
    assert judgement.credit == credit and cause in judgement.message
    assert task(f"kind: {kind}", key).judge(answer).credit == (0.5 if "entrywise" in kind else credit // 1)


def test_a_small_whole_number_gets_no_clue():
    assert len({task("kind: integer", 3).judge(answer).message for answer in (2, 4, 6, -3, 30, 17)} - {""}) == 1
    assert "close" in task("kind: integer", 738).judge(737).message


def credits(name, params, rules=2, **answers):
    problem = Problem(replace(load_problem(Course(BUNDLED), f"estimation/{name}").source, rules=rules))
    results = judge_questions([Question("q", problem, params, "seed")], {f"q_{k}": v for k, v in answers.items()})
    return [results[f"q_{part}"].score / results[f"q_{part}"].max_score for part in answers]


@pytest.mark.parametrize(
    ("posterior", "carries"),
    [
        *[([2, 2, 2, 2], False), ([12, 12, 12, 12], False), ([2, 2, 2, 3], False), ([11, 21, 31, 41], False)],
        *[([15, 9, 22, 3], True), ([16, 10, 23, 5], True), ([12, 6, 20, 1], True), ([9, 15, 23, 4], True)],
    ],
)
def test_a_throwaway_vector_carries_nothing(posterior, carries):
    params = {"counts": [Fraction(n) for n in (12, 6, 20, 0)], "alphas": [Fraction(n) for n in (3, 3, 3, 4)]}
    peak = [Fraction(n - 1, sum(posterior) - 4) for n in posterior]
    assert credits("dirichlet-map", params, posterior=posterior, map=peak) == [0, carries]
    assert credits("dirichlet-map", params, 1, posterior=posterior, map=peak) == [0, 1]


@pytest.mark.parametrize(("mean", "carries"), [(53, False), (49, True), (62.5, True), (48.6, True)])
def test_a_later_parts_number_is_no_slip(mean, carries):
    xs = [41, 47, 50, 52, 60]
    params = {"xs": [Fraction(x) for x in xs], "known": Fraction(53)}
    variance = float(np.mean((np.array(xs) - mean) ** 2))
    assert credits("gaussian-mle", params, mean=mean, variance=variance) == [0, carries]


def two_parts(first, second, kinds=("number", "number"), params="{}", rules=2):
    parts = f"{{a: {{kind: {kinds[0]}}}, b: {{kind: {kinds[1]}}}}}"
    solution = f"import math\nfrom pacgrade import mistake\n{first}\n{second}"
    problem = Problem(Source("t", f"title: T\nparams: {params}\nparts: {parts}", solution, rules=rules))
    return draw_question(problem, "q", "seed").question


def second_score(question, a, b):
    return judge_questions([question], {"q_a": a, "q_b": b})["q_b"].score


@pytest.mark.parametrize(
    ("key", "slips", "throwaways"),
    [
        (0.01447, [0.02894, 1.447, 0.02, 0.0731], [0.5, 0.1, 2, -1, 1.0001]),
        (0.7241, [0.7, 0.2759], [0.5, 10]),
        (27, [3, 9, 50], [2, 1000]),
        ([0.23, 0.41, 0.36], [[0.24, 0.4, 0.36], [23, 41, 36]], [[0.2, 0.3, 0.4], [2, 1, 1]]),
    ],
)
def test_a_round_guess_carries_nothing(key, slips, throwaways):
    kinds = ("vector" if isinstance(key, list) else "number", "number")
    question = two_parts(
        f"def a(): return {key}", "def b(a): return 0.2317 + sum(a if type(a) is list else [a])", kinds
    )
    scores = [second_score(question, own, 0.2317 + float(np.sum(own))) for own in slips + throwaways]
    assert scores == [1] * len(slips) + [0] * len(throwaways)


def test_a_real_slip_carries_even_to_zero():
    first = "def a(): return 2.137\n@mistake(of=a, hint='?')\ndef huge(): return 9137.5"
    question = two_parts(first, "def b(a): return max(3.5 - a, 0)")
    assert [second_score(question, own, 0) for own in (4.274, 9137.5, 3.9)] == [1, 1, 0]
    first, second = "def a(): return [6.31, 7.02, 5.97]", "def b(a): return a.index(min(a))"
    question = two_parts(first, second, ("vector", "optimum"))
    assert [second_score(question, own, 0) for own in ([5.31, 6.52, 5.97], [1.2, 9, 90])] == [1, 0]


@pytest.mark.parametrize(
    ("key", "is_zero"),
    [
        ("math.log(n * p) - math.log(n) - math.log(p)", True),
        ("k / a - (n - k) / (1 - a)", True),
        ("math.comb(n, k) * 0.001**n", False),
        ("math.exp(-3 * math.ceil(n * p))", False),
        ("p**n / 10**20", False),
    ],
)
def test_a_key_that_is_rounding_error_is_zero(key, is_zero):
    functions = "def a(n, k): return float(k / n)", f"def b(a, n, k, p): return {key}"
    issued, today = (two_parts(*functions, params="{n: 70, k: 30, p: 0.3}", rules=rules) for rules in (1, 2))
    assert 0 < abs(issued.tasks[1].key) < 1e-12
    assert today.tasks[1].key == (0 if is_zero else issued.tasks[1].key)
    assert second_score(today, Fraction(3, 7), 0) == is_zero


def test_verify_doubts_a_tiny_key_that_no_parameter_moves():
    doubted = [task("kind: number", key) for key in ("0.1 + 0.2 - 0.3", "2.7 ** -35")]
    assert [bool(each.part.blind_spots(each, None)) for each in doubted] == [True, False]


def test_the_banks_homeworks_give_half_marks_and_its_exam_none():
    for name, credit in (("hw1", 0.5), ("exam", 0)):
        release = Release.from_stored(load_assignment(Course(BUNDLED), name).to_stored())
        parts = [part for edition in release.editions for part in release.problem(edition).parts.values()]
        assert {part.close_credit for part in parts if part.kind == "number"} == {credit}


@pytest.mark.parametrize(
    ("settings", "key", "digits"),
    [
        ("kind: number, digits: 3", 1234.5678, 3),
        ("kind: number, places: 2", 1234.5678, 6),
        ("kind: number, places: 2", 0.0567, 1),
        ("kind: number, tolerance: {absolute: 0.01}", 2.345, 3),
        ("kind: number, tolerance: {relative: 0.1}", 1.49, 2),
        ("kind: vector, places: 1", [0, 0.5, 123.45], 4),
        ("kind: vector, whole: true", [1, 2], None),
    ],
)
def test_the_digits_asked_are_those_that_the_rule_needs_for_this_key(settings, key, digits):
    asked = task(settings, key)
    assert asked.part.digits_asked(asked) == digits
