"""Function parts: which inputs are hidden, and how each form of result is judged."""

import itertools
import json
import math
import random
import statistics

import numpy as np
import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError
from pacgrade.release.checking import question_faults
from pacgrade.runtime.calls import fresh_arguments
from pacgrade.runtime.checks import ask_for, run_check
from pacgrade.runtime.plain import Converter

N = "inputs: {n: {integer: [2, 99]}}"


def question_of(part, solution, seed="1", params="", **source):
    yaml = f"title: T\nparams: {{{params}}}\nparts: {{f: {{kind: function, {part}}}}}"
    head = "import math, random\nimport numpy as np\nfrom pacgrade import mistake\n"
    problem = Problem(Source("t", yaml, head + solution, **source))
    problem.check()
    return draw_question(problem, "q", seed).question


def task_of(*arguments, **options):
    return question_of(*arguments, **options).tasks[0]


def from_bank(name, part, seed="1"):
    question = draw_question(load_problem(Course(BUNDLED), name), "q", seed).question
    return next(task for task in question.tasks if task.id == part)


def results(student, ask):
    return [Converter().plain(student(*fresh_arguments(arguments, ask.arrays))) for arguments in ask.calls]


def judged(task, student):
    judgement = task.judge(results(student, task.part.ask(task)))
    assert judgement.credit == 1 or judgement.message
    return judgement


def kit_passes(task, student):
    check = json.loads(json.dumps(task.part.public_check(task)))
    return run_check(check, results(student, ask_for(check))).passed


def inputs_of(task):
    return [case.arguments for case in task.part.hidden(task)]


@pytest.mark.parametrize(
    ("sampler", "low", "high", "decades"),
    [
        ("{integer: [1, 1000000]}", 1, 10**6, range(6)),
        ("{decimal: [0.0001, 0.5], step: 0.0001}", 0.0001, 0.5, range(-4, 0)),
        ("{integer: [-10000, 10000]}", -10_000, 10_000, range(4)),
        ("{list: 1, length: {integer: [1, 1000]}}", 1, 1000, range(3)),
    ],
)
def test_hidden_inputs_reach_both_ends_and_every_scale(sampler, low, high, decades):
    task = task_of(f"inputs: {{x: {sampler}}}", "def f(x): return np.sum(x) / 7")
    drawn = [np.sum(x) for (x,) in inputs_of(task)]
    assert (min(drawn), max(drawn)) == (low, high)
    assert {math.floor(math.log10(abs(x))) for x in drawn if x} >= set(decades)


def test_each_input_is_highest_where_each_other_is_lowest():
    part = "inputs: {a: {integer: [1, 9999]}, b: {integer: [1, 9999]}, c: {integer: [1, 9999]}}"
    columns = zip(*inputs_of(task_of(part, "def f(a, b, c): return a / (b + c)")))
    assert all((9999, 1) in zip(first, second) for first, second in itertools.permutations(columns, 2))


def test_each_end_is_reached_even_where_a_rule_forbids_the_corner():
    part = "inputs: {a: {integer: [1, 9999]}, b: {integer: [1, 9999]}}, require: [a != b]"
    for column in zip(*inputs_of(task_of(part, "def f(a, b): return 1 / (a - b)"))):
        assert (min(column), max(column)) == (1, 9999)


def test_a_small_range_is_tried_in_full_and_a_rare_result_is_looked_for():
    assert sorted(inputs_of(task_of("inputs: {n: {integer: [1, 4]}}", "def f(n): return 1 / n"))) == [
        [1],
        [2],
        [3],
        [4],
    ]
    task = task_of("returns: boolean, cases: 2, inputs: {n: {integer: [1, 999]}}", "def f(n): return n % 23 == 5")
    assert judged(task, lambda n: False).credit == 0


def test_a_known_mistake_gets_an_input_that_tells_it_from_the_key():
    solution = "def f(n): return n / 7\n@mistake(of=f, hint='Odd?')\ndef g(n): return n / 7 * (n % 23 != 5)"
    task = task_of("cases: 2, inputs: {n: {integer: [1, 999]}}", solution)
    assert judged(task, lambda n: n / 7 * (n % 23 != 5))[:2] == (0, "Odd?")


@pytest.mark.parametrize("seed", "123")
def test_slips_at_small_inputs_lose_their_marks_in_the_bank(seed):
    task = from_bank("bounds/finite-agnostic", "bound", seed)
    size = math.log(40 * task.params["H"])
    assert judged(task, lambda n: math.sqrt(size / (2 * n))).credit == 1
    assert judged(task, lambda n: math.sqrt(size / (2 * (n + 1)))).credit == 0
    task = from_bank("bounds/bounds-in-code", "true_error", seed)

    def bound(train, d, M, least):
        gaps = 2 * d * (1 + math.log(M / d)), -math.log(task.params["delta"]) / 2
        return 1 if least * d > M else min(1, train + sum(math.sqrt(gap / M) for gap in gaps))

    assert [judged(task, lambda *given, k=k: bound(*given, k)).credit for k in (1, 50)] == [1, 0]


def test_inputs_that_read_no_parameter_are_the_same_for_all_unless_already_issued():
    part = "inputs: {x: {integer: [1, 9999]}, y: {integer: [1, a]}}"
    options = {"solution": "def f(x, y): return x / y", "params": "a: {integer: [50, 9999]}"}
    (x1, y1), (x2, y2) = (zip(*inputs_of(task_of(part, seed=seed, **options))) for seed in "12")
    assert x1 == x2 and y1 != y2
    (x1, _), (x2, _) = (zip(*inputs_of(task_of(part, seed=seed, rules=1, **options))) for seed in "12")
    assert x1 != x2 and len(x1) == 20


def test_real_inputs_arrive_as_floats_even_when_whole():
    part = "arrays: true, inputs: {w: {list: {decimal: [1, 3], step: 0.5}, length: 2}}, edges: [{w: [4, 4]}]"

    def in_place(w):
        w /= 7
        return w.sum()

    assert judged(task_of(part, "def f(w): return w.sum() / 7"), in_place).credit == 1


def test_zero_is_judged_at_the_scale_of_the_other_results():
    task = from_bank("estimation/beta-map", "estimate")
    for error, credit in ((5.7e-11, 1), (3e-6, 1), (1e-3, 0.5)):
        assert judged(task, lambda h, t, a, b, e=error: (h + a - 1) / (h + t + a + b - 2) or e).credit == credit
    tiny = task_of(f"{N}, edges: [{{n: 0}}]", "def f(n): return n * 1e-8")
    assert judged(tiny, lambda n: n * 1e-8 or 1e-9).credit == 0.5


@pytest.mark.parametrize("edge", ["0.1, 0.1, 0.1", "1000.1, 1000.1, 1000.1", "0.7, 0.7, 0.7"])
@pytest.mark.parametrize("reference", ["np.var(xs)", "np.std(xs) ** 2", "np.mean(np.square(xs)) - np.mean(xs) ** 2"])
def test_float_noise_in_a_key_is_zero(reference, edge):
    listed = f"[{{xs: [{edge}]}}]"
    part = f"inputs: {{xs: {{data: normal, mean: 0, sd: 2, size: 5}}}}, edges: {listed}, examples: {listed}"
    task = task_of(part, f"def f(xs): return {reference}")
    for student in (statistics.pvariance, np.var):
        assert judged(task, student).credit == 1 and kit_passes(task, student)
    assert task.part.instructions(task).endswith("gives `0.0`")


def test_a_tiny_key_that_is_no_noise_keeps_its_digits():
    task = task_of("inputs: {p: {decimal: [0.1, 0.9], step: 0.1}}", "def f(p): return p ** 40")
    assert judged(task, lambda p: p**40).credit == 1
    assert judged(task, lambda p: round(p**40, 12)).credit == 0


@pytest.mark.parametrize(
    ("keys", "reference", "right", "wrong", "reason"),
    [
        ("tolerance: {absolute: 0.01}", "n / 7", lambda n: n / 7 + 0.009, lambda n: n / 7 + 0.011, "within 0.01"),
        ("tolerance: {relative: 0.01}", "n / 7", lambda n: n / 7 * 1.009, lambda n: n / 7 * 1.011, "within 1%"),
        ("places: 2", "n / 7", lambda n: round(n / 7, 2), lambda n: round(n / 7, 1), "2 decimal places"),
        ("returns: integer, tolerance: {absolute: 1}", "n", lambda n: n + 1, lambda n: n + 2, "not right"),
        ("returns: array", "[1 / n, n]", lambda n: np.array([1 / n, n]), lambda n: [n, 1 / n], "wrong order"),
        ("returns: integers, unordered: true", "[n, 1, 1]", lambda n: (1, n, 1), lambda n: [1, n, n], "not right"),
        (
            "returns: array, unordered: true, tolerance: {absolute: 0.01}",
            "[[1.0, n], [1.001, -n]]",
            lambda n: [[1.002, n], [0.999, -n]],
            lambda n: [[n, 1.0], [-n, 1.0]],
            "not right",
        ),
        (
            "returns: {w: array, b: number, steps: integer}",
            "np.ones(2) / n, 1 / n, 10**6 + n",
            lambda n: {"steps": 10**6 + n, "w": [1 / n] * 2, "b": 1.00001 / n},
            lambda n: ([1 / n] * 2, 1 / n, 10**6 + n + 1),
            "For steps, ",
        ),
        ("returns: {w: array, b: number}", "[n], n", lambda n: ([n], n), lambda n: (n, [n, n]), "The result w has"),
        ("returns: {w: array, b: number}", "[n], n", lambda n: ([n], n), lambda n: n, "the 2 results (w, b)"),
        (
            "returns: {a: integers, b: integers}, unordered: [a]",
            "[1, n], [1, n]",
            lambda n: ({n, 1}, [1, n]),
            lambda n: ([1, n], [n, 1]),
            "For b, ",
        ),
        (
            "returns: any",
            "{'rows': [[1 / n], [10**6 + n, 'x']], 'log': -math.inf}",
            lambda n: {"log": -math.inf, "rows": [(1.00001 / n,), (10**6 + n, "x")]},
            lambda n: {"log": -math.inf, "rows": [(1 / n,), (10**6 + n + 1, "x")]},
            "not right",
        ),
        ("returns: any, unordered: true", "{1: n, 2: 0}", lambda n: {2: 0, 1: n}, lambda n: {1: 0, 2: n}, "not right"),
    ],
)
def test_forms_of_result(keys, reference, right, wrong, reason):
    question = question_of(f"{N}, examples: [{{n: 3}}], {keys}", f"def f(n): return {reference}")
    task = question.tasks[0]
    assert question_faults(question) == []
    assert judged(task, right).credit == 1 and kit_passes(task, right)
    assert judged(task, wrong).credit == 0 and not kit_passes(task, wrong)
    assert reason in judged(task, wrong).message


SPLIT = """
def f(n, a): return [1, a * n - 1]
def check_f(answer, n, a):
    first, second = answer
    if first + second != a * n:
        return False, "The sum is off."
    return min(answer) > 0 or 0.5
"""


@pytest.mark.parametrize(
    ("student", "credit", "reason"),
    [
        (lambda n: (n, 2 * n), 1, ""),
        (lambda n: [n, n], 0, "The sum is off."),
        (lambda n: [0, 3 * n], 0.5, "does not meet every condition"),
        (lambda n: [3 * n], 0, "form or size"),
        (lambda n: None, 0, "form or size"),
        (lambda n: [math.nan, 1], 0, "nan"),
    ],
)
def test_a_checker_judges_each_result(student, credit, reason):
    question = question_of(f"{N}, examples: [{{n: 3}}]", SPLIT, params="a: 3")
    judgement = judged(question.tasks[0], student)
    assert question_faults(question) == [] and kit_passes(question.tasks[0], lambda n: (n, 2 * n))
    assert judgement.credit == credit and reason in judgement.message


def test_a_checker_that_crashes_or_passes_anything_is_the_authors_fault():
    task = task_of(N, "def f(n): return n\ndef check_f(answer, expected): return expected / answer == 1")
    with pytest.raises(AuthorError, match="ZeroDivisionError"):
        judged(task, lambda n: 0)
    lenient = "def f(n): return [n]\ndef check_f(answer, n): return all(entry == n for entry in answer)"
    assert "a constant earns full marks" in question_faults(question_of(N, lenient))[0]


def test_one_data_set_can_be_the_only_input():
    question = question_of("inputs: {xs: [3, 1, 4]}", "def f(xs): return np.std(xs)")
    assert inputs_of(question.tasks[0]) == [[[3, 1, 4]]] and question_faults(question) == []
    assert judged(question.tasks[0], lambda xs: np.array([statistics.pstdev(xs)])).credit == 1


def test_an_issued_problem_does_not_gain_a_checker():
    assert judged(task_of(N, SPLIT.replace("[1, a * n - 1]", "n"), params="a: 3", rules=1), lambda n: n).credit == 1


def test_an_average_is_judged_by_hoeffdings_bound():
    part = "inputs: {p: {decimal: [0.1, 0.9], step: 0.1}, m: 40000}, random: {average_of: m, between: [0, 1]}"
    task, rng = task_of(part, "def f(p): return p * p"), np.random.default_rng(1)
    assert judged(task, lambda p, m: np.mean(rng.binomial(2, p, m) == 2)).credit == 1
    assert judged(task, lambda p, m: np.mean(rng.binomial(2, p, m) >= 1)).credit == 0
    margins = [case.comparisons[0].precision.absolute for case in task.part.hidden(task)]
    assert 1e-10 < sum(2 * math.exp(-2 * 40000 * margin**2) for margin in margins) <= 1e-9
    assert "one in a billion" in task.part.instructions(task)


def test_draws_are_judged_by_their_distribution():
    question = question_of(f"{N}, cases: 1, random: {{draws: 1000}}", "def f(n): return random.expovariate(n)")
    task, rng = question.tasks[0], random.Random(1)
    assert judged(task, lambda n: -math.log(1 - rng.random()) / n).credit == 1
    assert "wrong distribution" in judged(task, lambda n: rng.expovariate(2 * n)).message
    assert "every time" in judged(task, lambda n: random.Random(0).expovariate(n)).message
    again = task_of(f"{N}, cases: 1, random: {{draws: 1000}}", "def f(n): return random.expovariate(n)")
    assert again.part.hidden(again) == task.part.hidden(task)


@pytest.mark.parametrize(
    ("keys", "solution", "words"),
    [
        ("returns: aray", "", "Did you mean 'array'"),
        ("returns: [array, number]", "", "results by name"),
        ("unordered: true", "", "has an order"),
        ("returns: text, tolerance: {absolute: 1}", "", "no effect"),
        ("random: {average_of: n}", "", "go together"),
        ("random: {average_of: trials, between: [0, 1]}", "", "unknown parameter 'trials'"),
        ("random: {draws: 500}, digits: 2", "", "no effect"),
        ("digits: 2", "def check_f(answer): return True", "`digits` has no effect"),
        ("cases: 2", "def check_f(result): return True", "as `answer`"),
        ("cases: 2", "def check_f(answer, m): return True", "takes 'm'"),
        ("cases: 2", "def check_ff(answer): return True", "Did you mean 'check_f'"),
        ("cases: 2", "def f_checker(answer): return True", "Did you mean 'check_f'"),
        ("returns: any", "def f(n): return {1: n}", "unordered: true"),
    ],
)
def test_what_would_have_no_effect_is_refused(keys, solution, words):
    with pytest.raises(AuthorError, match=words):
        inputs_of(task_of(f"{N}, {keys}", f"def f(n): return n\n{solution}"))


def test_a_tie_between_inputs_is_tried_where_the_result_jumps():
    inputs = "xs: {list: {decimal: [0, 100], step: 0.01}, length: 5}, t: {decimal: [1, 99], step: 0.01}"
    task = task_of(f"returns: integer, inputs: {{{inputs}}}", "def f(xs, t): return sum(x >= t for x in xs)")
    assert judged(task, lambda xs, t: sum(not x < t for x in xs)).credit == 1
    assert judged(task, lambda xs, t: sum(x > t for x in xs)).credit == 0
    part = "inputs: {n: {integer: [1, 100000]}, d: {integer: [2, 5000]}}"
    task = task_of(part, "def f(n, d): return 1 if n <= d else d / n / 2")
    assert judged(task, lambda n, d: 1 if n < d else d / n / 2).credit == 0
    for settings, result in ((", require: [n != d]", "d / n / 2"), ("", "d / n")):
        task = task_of(part + settings, f"def f(n, d): return 1 if n <= d else {result}")
        assert all(n != d for n, d in inputs_of(task))


def test_code_more_precise_than_the_reference_passes():
    task = task_of("inputs: {n: {integer: [1, 5000]}}", "def f(n): return 1 - (1 - math.exp(-n / 100)) ** 3")
    assert judged(task, lambda n: -math.expm1(3 * math.log1p(-math.exp(-n / 100)))).credit == 1
    task = task_of("inputs: {n: {integer: [50, 900]}}", "def f(n): return 2.0**-n")
    assert judged(task, lambda n: 2.0 ** -(n + 1)).credit == 0


def test_a_prior_that_is_ignored_only_in_special_cases_loses_marks():
    task = from_bank("estimation/beta-map", "estimate")
    for is_special in (lambda a, b: a == b, lambda a, b: a == 1, lambda a, b: b == 1):

        def student(h, t, a, b, is_special=is_special):
            return h / (h + t) if is_special(a, b) else (h + a - 1) / (h + t + a + b - 2)

        assert judged(task, student).credit == 0.5


def test_the_wrong_order_is_blamed_only_if_nothing_else_is_wrong():
    task = task_of("returns: array, inputs: {n: {integer: [1, 99]}}", "def f(n): return [n, 2 * n]")
    assert "order" not in judged(task, lambda n: [2, n]).message  # which is the reverse for n = 1 alone
    assert "wrong order" in judged(task, lambda n: [2 * n, n]).message


def test_the_failing_input_is_shown_whole():
    task = task_of("inputs: {xs: {list: {integer: [1000, 9999]}, length: 60}}", "def f(xs): return sum(xs) / 7")
    message = judged(task, lambda xs: 0).message
    assert any(repr(xs) in message for (xs,) in inputs_of(task))


def test_single_precision_is_the_same_distribution():
    task, random = from_bank("code/bound-simulation", "gap"), np.random.default_rng(1)
    assert judged(task, lambda h, m: np.abs(random.binomial(m, 0.5, h).astype("float32") / m - 0.5).max()).credit == 1
    assert judged(task, lambda h, m: np.abs(random.binomial(m, 0.5, h) / (m + 1) - 0.5).max()).credit == 0
