"""Solution files as authors write them: each must load, give the right key, and yield a key file that runs."""

import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError

FUNCTION = "function, inputs: {n: {integer: [1, 99]}}"


def task_of(kind, solution):
    problem = Problem(Source("t", f"title: T\nparams: {{a: 4, p: 0.25}}\nparts: {{x: {{kind: {kind}}}}}", solution))
    problem.check()
    return draw_question(problem, "q", "1").question.tasks[0]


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
