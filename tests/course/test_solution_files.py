"""Solution files as authors write them: each must load, give the right key, and yield a key file that runs."""

import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError

FUNCTION = "function, inputs: {n: {integer: [1, 99]}}"


def problem_of(kind, solution, params="a: 4, p: 0.25", **source):
    yaml = f"title: T\nparams: {{{params}}}\nparts: {{x: {{kind: {kind}}}}}"
    problem = Problem(Source("t", yaml, solution, **source))
    problem.check()
    return problem


def task_of(*arguments, seed="1", **source):
    return draw_question(problem_of(*arguments, **source), "q", seed).question.tasks[0]


@pytest.mark.parametrize(
    ("solution", "key"),
    [
        ("import numpy as np\ndef x(a, p): return np.log2(p) * a", -8),
        ("import numpy as np\ndef x(a, p): return np.std([a, p])", 1.875),
        ("import numpy as np\ndef x(a, p): return np.linalg.solve([[p]], [a])[0]", 16),
        ("from scipy.special import gamma\ndef x(p): return gamma(2 * p) ** 2", 3.14159),
        ("from decimal import Decimal\ndef x(a): return Decimal(a) / 5", 0.8),
        ("def x(a, p=1, scale=3, **others): return a * p * scale", 3),
        ("import functools\n@functools.cache\ndef x(a): return a + 1", 5),
        (
            "from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass Box:\n    s: int\n"
            "def x(a): return Box(a).s",
            4,
        ),
    ],
)
def test_a_value_reference(solution, key):
    assert task_of("number", solution).judge(key).verdict == "correct"


def test_a_reference_that_fails_on_floats_too_is_an_author_error():
    with pytest.raises(AuthorError, match=r"t\.py:1: part 'x' raised TypeError"):
        task_of("number", "def x(p): return p + 'text'").judge(1)


@pytest.mark.parametrize(
    "solution",
    [
        "def x(n, a=1): return n * a",
        "from math import *\ndef x(n, a): return n * sqrt(a * a)",
        "SCALE = {}\nSCALE['n'] = 4\ndef x(n): return n * SCALE['n']",
        "ROWS = []\nfor row in range(5):\n    ROWS.append(row)\ndef x(n): return n * ROWS[-1]",
        "import pacgrade, math\nfrom pacgrade.theory import Real\ndef x(n: Real) -> Real: return math.fabs(4 * n)",
        "try:\n    from math import fabs\nexcept ImportError:\n    raise\ndef x(n): return fabs(4 * n)",
        "SCALE = 4\ndef x(n): return n * SCALE\nif __name__ == '__main__':\n    import pacgrade\n    SCALE = 5",
    ],
)
def test_a_code_reference_and_its_key_file(solution):
    task = task_of(FUNCTION, solution)
    right = [4 * n for (n,) in task.part.ask(task).calls]
    assert task.answer_from(task.part.source(task)) == right
    assert task.judge(right).verdict == "correct"


def with_numpy(result):
    head = "import math, statistics, numpy as np\nfrom pacgrade import theory"
    return f"{head}\ndef x(e, k, n, es):\n    assert np.isfinite(e)\n    return {result}"


SEVEN_PERCENT = "e: 0.07, k: 7, n: 100, es: [0.01, 0.06]"


@pytest.mark.parametrize(
    "result",
    [
        "math.ceil(100 * e)",
        "theory.ceil(e * n)",
        "np.ceil(100 * e)",
        "math.ceil(k / n * 100)",
        "math.ceil(e / 0.01)",
        "math.ceil(sum(es) * n)",
        "int((e + 0.5) * 100) - 50",
        "7 if 100 * e == k else 0",
        "len([0] * k) * (e == 0.07)",
        "round(statistics.mean(es) * 200)",
    ],
)
def test_a_reference_that_calls_numpy_stays_exact(result):
    assert task_of("integer", with_numpy(result), SEVEN_PERCENT).key == 7


def test_an_issued_key_stays_as_it_was_worked_out():
    assert task_of("integer", with_numpy("math.ceil(100 * e)"), SEVEN_PERCENT, rules=1).key == 8


def test_no_key_rests_on_how_numpy_rounds(monkeypatch):
    solution = with_numpy("np.ceil(np.array([e]) * 100)[0]")
    either = SEVEN_PERCENT.replace("0.07", "{choice: [0.07, 0.085]}")
    assert {task_of("integer", solution, either, seed=seed).key for seed in "abcdef"} == {9}
    monkeypatch.setattr("pacgrade.course.drawing.MAX_ATTEMPTS", 5)
    with pytest.raises(AuthorError, match="turned on how floats round"):
        task_of("integer", solution, SEVEN_PERCENT)


@pytest.mark.parametrize(
    "sampler",
    [
        "{list: {list: {integer: [0, 9]}, length: 9000}, length: 9000}",
        "{list: {list: {list: 1, length: 9000}, length: 9000}, length: 9000}",
        "{list: {data: normal, mean: 0, sd: 1, size: 9000}, length: 9000, distinct: true}",
        "{table: {list: 1, length: 9000}, rows: 100, columns: 100}",
        "{list: {list: {list: 1, length: 0}, length: 9000}, length: 9000}",
    ],
)
def test_nested_lists_share_the_entry_limit(sampler):
    with pytest.raises(AuthorError, match=r"t\.yaml.*at most 10,000 entries"):
        task_of("integer", "def x(a): return len(a)", f"a: {sampler}")


def test_a_checker_or_mistake_that_its_kind_would_ignore_is_refused():
    with pytest.raises(AuthorError, match=r"t\.py:2: 'check_x' would never be called, since a part of kind number"):
        problem_of("number", "def x(): return 2\ndef check_x(answer): return answer > 0")
    with pytest.raises(AuthorError, match="staff mark 'x'"):
        problem_of("written", "from pacgrade import mistake\ndef x(): ...\n@mistake(of=x, hint='')\ndef slip(): ...")


def test_what_nothing_leads_to_is_listed():
    solution = """import math
TOLERANCE, SCALE = 0.1, 2
DIGITS = 3
def x(a): return 1
def check_x(a): return a > 0
def shown(): return SCALE
def draw(rng): return rng.integer(1, 9)
def x(a):
    "It is << shown() >>."
    return check_x(a) * a
def forgot_the_decorator(a): return only_for_that(a)
def only_for_that(a): return -a
"""
    assert problem_of("number", solution, "a: {computed: draw}").unused_definitions == [
        ("DIGITS", 3),
        ("x", 4),
        ("forgot_the_decorator", 11),
        ("only_for_that", 12),
    ]


def test_a_wrong_example_always_gets_a_reason():
    task = task_of("checker, answer: integer", "def x(): return 2\ndef check_x(answer): return answer % 2 == 0")
    assert task.judge(3).message and not task.judge(4).message
