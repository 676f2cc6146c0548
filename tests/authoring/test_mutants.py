"""`verify` runs altered copies of each reference, to find what the hidden inputs cannot tell from the key."""

import pytest

from pacgrade.authoring.verify import verify
from pacgrade.course.drawing import draw_question
from pacgrade.course.loader import release_of
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError
from pacgrade.grading.grader import open_sandbox
from pacgrade.release.checking import runner


def problem_of(part, solution):
    return Problem(Source("t", f"title: T\nparts: {{f: {{kind: function, {part}}}}}", solution))


@pytest.fixture(scope="module")
def run():
    release = release_of(problem_of("inputs: {}", ""))
    with open_sandbox(release, True, ()) as sandbox:
        yield runner(release, sandbox)


def task_of(part, solution):
    return draw_question(problem_of(part, solution), "q", "1").question.tasks[0]


STEP = "def f(n, k): return n / 7 if n > 3 + k else k + 0.5"
PAIR = "inputs: {n: {integer: [1, 30]}, k: {integer: [2, 40]}}"


def test_a_slip_that_passes_is_reported_with_an_input_that_shows_it(room):
    room.problem("step", f"title: T\nparts: {{f: {{kind: function, cases: 3, {PAIR}}}}}", STEP)
    (verdict,) = verify(room.course, ["step"], [1])
    assert not verdict.faults
    assert any("`n >= 3 + k` for `n > 3 + k`. It fails on f(" in weakness for weakness in verdict.weaknesses)


def test_slips_that_fail_never_end_or_change_nothing_are_not_reported(run):
    mended = task_of(f"{PAIR}, edges: [{{n: 8, k: 5}}, {{n: 9, k: 5}}]", STEP)
    loop = "def f(n):\n    k = 0\n    while k * k < n:\n        k += 1\n    return max(k, 0) * 1"
    for task in (mended, task_of("returns: integer, cases: 40, inputs: {n: {integer: [1, 30]}}", loop)):
        assert task.part.blind_spots(task, run) == []


def test_a_reference_that_fails_inside_its_ranges_is_reported(run):
    task = task_of("cases: 3, inputs: {n: {integer: [0, 999]}}", "def f(n): return 1 / n")
    assert "f(0) raised ZeroDivisionError" in task.part.blind_spots(task, run)[0]


ON_A_GRID = "def f(n):\n    import numpy\n    return float(min(numpy.{}, key=lambda p: abs(p - n / 13)))"


def halving(head, loop, test="False"):
    return f"""def f(n{head}):
    x = 0
    {loop}:
        step = (n / 7 - x) / 50
        x += step
        if {test}:
            break
    return x"""


@pytest.mark.parametrize(
    ("solution", "keys", "statement", "stops_at"),
    [
        (halving("", "while True", "step < 1e-5"), "", "", "1e-05"),
        (halving(", tol=1e-5", "for _ in range(100000)", "step < tol"), "", "", "1e-05"),
        (halving("", "for _ in range(300)"), "", "", "300"),
        (halving(", done=False", "while not done", "(done := step < 1e-5) and False"), "", "", "1e-05"),
        (halving(", k=0", "while k < 300").replace("x += step", "x += step\n        k += 1"), "", "", "300"),
        (halving("", "while True", "step < 0.001"), "", "Stop at a step below 0.1%.", None),
        (halving("", "while True", "step < 1e-12"), "", "", None),
        (halving("", "while True", "step < 1e-5"), "tolerance: {absolute: 0.01},", "", None),
        (halving("", "while True", "step < 1e-5"), "", "Stop at a step below $10^{-5}$.", None),
        (halving("", "for _ in range(300)"), "", "Take 300 steps.", None),
        (ON_A_GRID.format("linspace(0, 1, 101)"), "", "", "101"),
        (ON_A_GRID.format("arange(0, 1, 0.001)"), "", "", "0.001"),
        (ON_A_GRID.format("linspace(0, 1, 101)"), "", "Try every multiple of 0.01.", None),
        (ON_A_GRID.format("linspace(0, 1, 1001)"), "tolerance: {absolute: 0.01},", "", None),
        ("def f(n):\n    h = 0.01\n    return ((n + h) ** 3 - n**3) / h", "", "", "0.01"),
        ("def f(n):\n    h = 0.001\n    return ((n + h) ** 2 - (n - h) ** 2) / (2 * h)", "", "", None),
    ],
)
def test_a_reference_that_stops_too_early_is_a_fault(run, solution, keys, statement, stops_at):
    task = task_of(keys + "cases: 3, inputs: {n: {integer: [1, 9]}}", solution)
    faults = task.part.reference_faults(task, run, statement)
    assert [stops_at in fault and "too noisy" in fault for fault in faults] == [True] * bool(stops_at)


def test_a_noisy_reference_stops_a_release(room):
    yaml = "title: T\nparts: {f: {kind: function, inputs: {n: {integer: [1, 9]}}}}"
    room.problem("early", yaml, halving("", "while True", "step < 1e-5"))
    room.write("problems/assignments/hw.yaml", "title: T\nproblems: {q1: early}")
    with pytest.raises(AuthorError, match="too noisy to judge to 4 significant digits"):
        room.release("hw", "ann")
