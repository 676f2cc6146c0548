import math
from fractions import Fraction

import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.problem import Problem, Source
from pacgrade.grading.judge import judge_questions
from pacgrade.runtime.answers import Failure


def question(parts, solution, params="{}", seed="1"):
    yaml = f"title: T\nparams: {params}\nparts: {parts}"
    problem = Problem(Source("t", yaml, f"import math\nfrom pacgrade import mistake\n{solution}"))
    problem.check()
    return draw_question(problem, "q", seed).question


def judged(asked, **answers):
    return judge_questions([asked], {f"q_{name}": answer for name, answer in answers.items()})


def verdict(part, key, answer):
    return judged(question(f"{{x: {{kind: {part}}}}}", f"def x(): return {key}"), x=answer)["q_x"].verdict


@pytest.mark.parametrize(
    ("part", "key", "answer", "expected"),
    [
        ("integer", 1686, 1685, "wrong"),
        ("integer", 1686, 1686.0, "correct"),
        ("integer", 1686, " 1686 ", "correct"),
        ("integer", 1686, 1685.9999, "invalid"),
        ("integer", 266091888964068747054476, 266091888964068747054477, "wrong"),
        ("integer", 266091888964068747054476, 2.6609188896406875e23, "wrong"),
        ("integer", 1, True, "invalid"),
        ("integer, infinite: true", "math.inf", "inf", "correct"),
        ("integer, infinite: true", 3, math.inf, "wrong"),
        ("number", 0, 5e-17, "correct"),
        ("number", 0, 2e-12, "wrong"),
        ("number", 8.5e-18, 0, "wrong"),
        ("number", "11 / 17", "22/34", "correct"),
        ("number", "11 / 17", 0.6471, "correct"),
        ("number", "11 / 17", 0.647, "wrong"),
        ("number", 0.12345, 0.1234, "correct"),
        ("number", 0.12345, 0.1235, "correct"),
        ("number", 0.12345, 0.123551, "wrong"),
        ("number", 1000, 999.5, "correct"),
        ("number", 999.9, 999.8, "wrong"),
        ("number, digits: 2", -0.647, -0.65, "correct"),
        ("number", 0.5, math.nan, "invalid"),
        ("number", 0.5, "1/0", "invalid"),
        ("number", 0.5, "1e999999999", "invalid"),
        ("number", 0.5, 10**3000, "wrong"),
        ("number", 0.5, [0.5, 0.5], "invalid"),
        ("vector", [0.5, 0.5], ["1/2", Fraction(1, 2)], "correct"),
        ("vector", [0.5, 0.5], 0.5, "invalid"),
        ("vector", [0.5, 0.5], [[0.5, 0.5], [0.5, 0.5]], "invalid"),
        ("vector", [0.5, 0.25], [0.5, 0.5], "wrong"),
        ("vector, entrywise: true", [0.5, 0.25], [0.5, 0.5], "partial"),
        ("vector, whole: true", [100000, 2], [100001, 2], "wrong"),
        ("table", [[1, 2], [3, 4]], [[1, 3], [2, 4]], "wrong"),
        ("table", [[1, 2], [3, 4]], [[1, 2], [3]], "invalid"),
        ("optimum", [0.2, 0.5], "1/2", "correct"),
        ("optimum", [0.2, 0.5], 0.8, "wrong"),
        ("optimum", [0.2, 0.5], [0.2, 0.5, 0.8], "wrong"),
        ("labellings", {(1, -1), (1, 1)}, ["++", [1, -1], "+ -"], "correct"),
        ("labellings", {(1, -1), (1, 1)}, ["++", "+-", "--"], "wrong"),
        ("labellings", {(1, -1), (1, 1)}, [[1, 0]], "invalid"),
        ("written", {"Says why": 1}, "Because.", "pending"),
        ("written", {"Says why": 1}, " \n", "unanswered"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_values(part, key, answer, expected):
    assert verdict(part, key, answer) == expected


@pytest.mark.parametrize("key", ["None", "math.nan", "1 / 0", "'MARKER'", "[][MARKER]", "exit()"])
@pytest.mark.parametrize("answer", [1, Failure("error", "It raised.")])
def test_a_faulty_reference_is_our_fault_and_stays_unseen(key, answer):
    result = judged(question("{x: {kind: number}}", f"def x(): return {key}"), x=answer)["q_x"]
    assert (result.verdict, result.score) == ("error" if isinstance(answer, Failure) else "grader_error", 0)
    assert "MARKER" not in result.message


def test_a_reference_that_spins_is_stopped(monkeypatch):
    monkeypatch.setattr("pacgrade.grading.judge.JUDGE_SECONDS", 0.1)
    solution = "def x():\n    while True:\n        try: pass\n        except Exception: pass\ndef y(): return 2"
    results = judged(question("{x: {kind: number}, y: {kind: number}}", solution), x=1, y=2)
    assert [result.verdict for result in results.values()] == ["grader_error", "correct"]


def test_known_mistakes_earn_their_credit_and_coinciding_ones_get_no_hint():
    solution = "def x(): return 231\n" + "".join(
        f"@mistake(of=x, hint='{name}?', credit={credit})\ndef {name}(): return {value}\n"
        for name, credit, value in [("a", 0.25, 333), ("b", 0.1, 2), ("c", 0.5, 2), ("d", 0.75, 230.2585)]
    )
    asked = question("{x: {kind: integer, points: 2}}", solution)
    results = [judged(asked, x=answer)["q_x"] for answer in (333, 2, 230.26, 7)]
    assert [(r.score, r.message[:9]) for r in results] == [(0.5, "a?"), (1, "More than"), (1.5, "d?"), (0, "It is not")]


@pytest.mark.parametrize(
    ("m", "gap", "scores"),
    [
        (400, 0.05, (1, 1)),
        (100, 0.1, (0, 1)),
        (100, 0.05, (0, 1)),
        (100, 0.2, (0, 0)),
        (1, 1, (0, 0)),
        (0, 0, (0, 0)),
        (-4, 0.5, (0, 0)),
        (10**400, 1e-200, (0, 0)),
        (Failure("unanswered", ""), 0.1, (0, 0)),
    ],
    ids=lambda value: str(value)[:8],
)
def test_errors_carry_forward_unless_they_make_the_step_trivial(m, gap, scores):
    asked = question("{m: {kind: integer}, gap: {kind: number}}", "def m(): return 400\ndef gap(m): return m ** -0.5")
    assert tuple(result.score for result in judged(asked, m=m, gap=gap).values()) == scores


def test_choices_are_shuffled_and_ticking_everything_earns_nothing():
    part = "{x: {kind: choice, many: true, options: {p: right1, q: right2, r: wrong1, s: wrong2, t: wrong3}}}"
    orders = set()
    for seed in "12345":
        asked = question(part, "def x(): return ['p', 'q']", seed=seed)
        listing = asked.tasks[0].part.instructions(asked.tasks[0]).splitlines()[:5]
        letter = {line.split()[-1]: line[4] for line in listing}
        orders.add("".join(letter))
        right = [letter["right1"], letter["right2"]]
        for ticked, credit in [
            (right, 1),
            (", ".join(right).lower(), 1),
            (right[:1], 0.5),
            ([*right, letter["wrong1"]], 2 / 3),
            ("ABCDE", 0),
            ([], 0),
        ]:
            assert judged(asked, x=ticked)["q_x"].score == pytest.approx(credit, abs=1e-6)
    assert len(orders) > 1


@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        ("answer[0] * answer[1] == 12", "correct"),
        ("0.5, 'Half'", "partial"),
        ("2", "grader_error"),
        ("None", "grader_error"),
    ],
)
def test_a_checker_judges_any_example(returned, expected):
    solution = f"def x(): return [3, 4]\ndef check_x(answer): return {returned}"
    assert judged(question("{x: {kind: checker, answer: numbers}}", solution), x=[0.1, 120])["q_x"].verdict == expected


def function_result(part, solution, student):
    asked = question(f"{{f: {{kind: function, {part}}}}}", solution)
    calls = asked.tasks[0].part.ask(asked.tasks[0]).calls
    return judged(asked, f=[student(*arguments) for arguments in calls])["q_f"]


def test_a_function_needs_every_case_and_edges_cost_their_stated_share():
    part = "inputs: {n: {integer: [1, 99]}}, edges: [{n: 0}], edge_credit: 0.75"
    solution = (
        "def f(n): return 1 / n if n else 0\n@mistake(of=f, hint='Off?', credit=0.25)\ndef g(n): return 1 / (n + 1)"
    )
    assert function_result(part, solution, lambda n: n and round(1 / n, 7)).score == 1
    assert function_result(part, solution, lambda n: 1 / n if n else Failure("error", "")).score == 0.75
    assert function_result(part, solution, lambda n: 1 / (n + 1))[::3][:2] == (0.25, "Off?")
    assert function_result(part, solution, lambda n: 1 / n if n > 50 else 0).score == 0


def test_array_results_are_not_broadcast():
    part, solution = "inputs: {n: {integer: [1, 99]}}, returns: array", "def f(n): return [n / 7, n / 7]"
    assert function_result(part, solution, lambda n: [n / 7, n / 7]).verdict == "correct"
    result = function_result(part, solution, lambda n: [n / 7])
    assert result.score == 0
    assert "not a list of 2 numbers" in result.message


def test_hidden_cases_avoid_inputs_where_floats_and_exact_arithmetic_round_differently():
    part = "returns: integer, cases: 300, inputs: {a: {decimal: [0.1, 3], step: 0.1}, b: {choice: [0.1, 0.3, 0.7]}}"
    assert math.ceil(2.1 / 0.7) == 4

    def exactly(a, b):
        return math.ceil(Fraction(str(a)) / Fraction(str(b)))

    assert function_result(part, "def f(a, b): return math.ceil(a / b)", exactly).verdict == "correct"


def test_hidden_cases_avoid_zeros_that_floats_blur():
    part = "cases: 200, inputs: {a: {integer: [1, 3]}, b: {integer: [1, 4]}}"
    solution = "def f(a, b): return 0.1 * a + 0.1 * b - 0.3"
    assert function_result(part, solution, lambda a, b: (a + b - 3) / 10).verdict == "correct"


def test_an_error_carries_into_a_function():
    parts = "{m: {kind: number}, f: {kind: function, inputs: {x: {integer: [1, 99]}}}}"
    asked = question(parts, "def m(): return 4\ndef f(x, m): return m * x")
    fives = [5 * x for (x,) in asked.tasks[1].part.ask(asked.tasks[1]).calls]
    assert [judged(asked, m=m, f=fives)["q_f"].score for m in (5, 4, 6)] == [1, 0, 0]
