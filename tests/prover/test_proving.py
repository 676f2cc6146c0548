"""The prover on right, wrong and untraceable functions, and on trees that a student's process has forged."""

import textwrap
from functools import cache
from itertools import product

import pytest

from helpers import ROOT
from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.course.solution import Solution
from pacgrade.errors import AuthorError
from pacgrade.prover.proving import prove_answer, proving_sandbox
from pacgrade.theory import hypothesis_class
from pacgrade.theory.stream import Stream

HONEST = Solution("honest", (ROOT / "benchmarks" / "honest_bounds.py").read_text(encoding="utf-8"), {}, {})
GUIDE = (ROOT / "docs" / "proofs.md").read_text(encoding="utf-8")
QUADRANTS = next(block.partition("```")[0] for block in GUIDE.split("```python\n") if "class Quadrants" in block)
MIDDLE = "[-1 if i == sorted(range(3), key=lambda j: points[j])[1] else 1 for i in range(3)]"


@pytest.fixture(scope="module")
def sandbox():
    with proving_sandbox(trusted=True) as opened:
        yield opened


@cache
def bank_task(name):
    return draw_question(load_problem(Course(BUNDLED), f"vc/{name}"), "q", "s").question.tasks[-1]


def own_task(settings, **classes):
    yaml = f"title: T\nparts:\n  upper: {{kind: unshatterable, {settings}}}\n"
    return draw_question(Problem(Source("own", yaml, "def upper(points): pass", classes)), "q", "s").question.tasks[0]


def function(body):
    return f"import math\nimport numpy as np\ndef q_upper(points):\n{textwrap.indent(body, '    ')}"


@pytest.mark.parametrize(
    "name",
    ["rays", "thresholds", "intervals", "signed-intervals", "interval-unions", "polynomials"]
    + ["rectangles", "squares", "halfspaces-plane", "origin-discs", "discs"],
)
def test_the_references_are_proved(name, sandbox):
    task = bank_task(name)
    assert prove_answer(task, task.part.source(task), sandbox).outcome == "proved"


@pytest.mark.parametrize(
    ("settings", "source"),
    [
        ("class: stumps", bank_task("stumps").solution.standalone("upper") + "\nq_upper = upper"),
        (
            "class: halfspaces",
            HONEST.standalone("halfspaces_plane__fractions") + "\nq_upper = halfspaces_plane__fractions",
        ),
        ("class: discs", HONEST.standalone("discs__incircle") + "\nq_upper = discs__incircle"),
        ("class: intervals", function("order = np.argsort(points, kind='stable')\nreturn np.arange(3) != order[1]")),
        ("class: parities, for_each: {n: [2]}", HONEST.standalone("parities__masks") + "\nq_upper = parities__masks"),
    ],
    ids=["stumps", "elimination", "cases", "numpy", "bits"],
)
def test_other_styles_are_proved(settings, source, sandbox):
    proof = prove_answer(own_task(settings), source, sandbox)
    assert proof.outcome == "proved", proof.detail


@pytest.mark.parametrize(
    ("name", "condition"),
    [
        ("intervals", "points[0] - points[2] == 77777"),
        ("intervals", "min(points) > 10**6"),
        ("halfspaces-plane", "points[2][1] > 50000"),
        ("origin-discs", "math.hypot(*points[1]) > 20000"),
        ("discs", "points[0][0] == 4321"),
    ],
)
def test_a_rare_fault_is_refuted_by_a_set_on_which_the_function_really_fails(name, condition, sandbox):
    task = bank_task(name)
    source = f"{task.part.source(task)}\nimport math\nright = q_upper\n"
    source += f"def q_upper(points):\n    return [1] * len(points) if {condition} else right(points)"
    assert task.judge(task.answer_from(source)).credit == 1
    proof = prove_answer(task, source, sandbox)
    assert proof.outcome == "refuted" and not proof.offer.degenerate
    points = [point if len(point) > 1 else point[0] for point in proof.offer.points]
    assert eval(condition, {"points": points, "math": __import__("math")})
    assert prove_answer(task, source, sandbox) == proof


def test_a_fault_in_general_position_is_sought_behind_one_on_ties(sandbox):
    source = function(f"return [1, 1, 1] if len({{*points}}) < 3 or points[1] == 98765 else {MIDDLE}")
    assert not prove_answer(bank_task("intervals"), source, sandbox).offer.degenerate


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("float(points[0]) > 1e9", "into a float"),
        ("np.array(points, dtype=float).max() > 1e9", "into a float"),
        ("math.log(abs(points[0]) + 1) > 30", "into a float"),
        ("np.linalg.det(np.diag(points)) > 1e20", "linear algebra"),
        ("points[0] * 1.0 == points[0] * 1.0 + 1", "floats, which round"),
        ("points[0] / 1 == (points[0] + 1) / 1", "floats, which round"),
        ("points[0] in {98765, 87654}", "in a set"),
        ("str(points[0]) == '98765'", "into text"),
        ("points[0] % 10**6 == 98765", "does more"),
        ("points[0].bit_length() > 40", "does more"),
    ],
)
def test_a_coordinate_that_could_not_be_followed_is_never_proved(condition, words, sandbox):
    body = f"try:\n    if {condition}:\n        return [1, 1, 1]\nexcept BaseException:\n    pass\nreturn {MIDDLE}"
    proof = prove_answer(bank_task("intervals"), function(body), sandbox)
    assert proof.outcome == "open" and words in proof.detail


def test_a_function_that_answers_unknowns_differently_is_not_proved(sandbox):
    body = f"labels = {MIDDLE}\nreturn labels if type(points[0]) is int else [-label for label in labels]"
    assert prove_answer(bank_task("thresholds"), function(body), sandbox).outcome == "open"


LEFT, RIGHT, GAP = ["labels", [1, -1]], ["labels", [-1, 1]], ["lost", "size"]
EXPRESSIONS = [["x", 0, 0], ["x", 1, 0], ["-", 0, 1], ["n", 10**6], ["-", 0, 3]]
HONEST_NODES = [LEFT, RIGHT, ["if", 2, 3, 1, 0]]


@pytest.mark.parametrize(
    ("nodes", "outcome"),
    [
        (HONEST_NODES, "proved"),
        # Each of these is right for every dealt set, and differs only where the first point is beyond a million.
        ([*HONEST_NODES, GAP, ["if", 4, 4, 2, 3]], "open"),
        ([*HONEST_NODES, ["if", 4, 4, 2, 0]], "open"),
        ([*HONEST_NODES, ["labels", [1]], ["if", 4, 4, 2, 3]], "open"),
        ([*HONEST_NODES, ["error", "KeyError"], ["if", 4, 4, 2, 3]], "open"),
        ([*HONEST_NODES, ["if", 4, 4, 2]], "open"),
        ([*HONEST_NODES, ["if", 4, 4, 2, None]], "open"),
        ([*HONEST_NODES, ["if", 4, 4, 2, 3]], "open"),
        ([*HONEST_NODES, ["if", 4, 4, 2, -1]], "open"),
        ([*HONEST_NODES, ["lost", ""], ["if", 4, 4, 2, 3]], "open"),
        ([], "open"),
    ],
    ids=[
        "honest",
        "gap",
        "forged leaf",
        "short",
        "error",
        "no branch",
        "null",
        "loop",
        "negative",
        "no reason",
        "empty",
    ],
)
def test_a_forged_tree_is_checked_at_every_branch_and_leaf(nodes, outcome, sandbox):
    tree = {"root": len(nodes) - 1, "nodes": nodes, "expressions": EXPRESSIONS, "in_order": False, "doubt": ""}
    source = f"""
import sys, types
forged = types.SimpleNamespace(tracer=types.SimpleNamespace(unroll=lambda *given: [{tree}]))
sys.modules["_pacgrade_prover"] = sys.modules["_pacgrade_prover.tracer"] = forged
def q_upper(points):
    return [1, -1] if points[0] <= points[1] else [-1, 1]
"""
    assert prove_answer(bank_task("rays"), source, sandbox).outcome == outcome


def test_an_authors_class_states_its_membership_test(sandbox):
    source = function("return [i in [axis.index(min(axis)) for axis in zip(*points)] for i in range(3)]")

    def proof(text):
        return prove_answer(own_task("class: quadrants", quadrants=text), source, sandbox)

    assert proof(QUADRANTS).outcome == "proved"
    assert "no `inside`" in proof(QUADRANTS.replace("def inside", "def other")).detail
    with pytest.raises(AuthorError, match="`inside` and `find` disagree"):
        proof(QUADRANTS.replace('unknown("b")', 'unknown("a")'))


@pytest.mark.parametrize(
    ("name", "params"),
    [(name, {}) for name in ("positive_rays", "thresholds", "intervals", "signed_intervals", "stumps", "boxes")]
    + [(name, {"d": d}) for name in ("halfspaces", "homogeneous_halfspaces", "discs") for d in (1, 2)]
    + [("interval_unions", {"k": 2}), ("polynomial_thresholds", {"k": 2}), ("halfspaces", {"d": 3})]
    + [("origin_discs", {"signed": signed}) for signed in (False, True)],
)
def test_what_a_class_tells_the_solver_is_what_its_witnesses_show(name, params):
    hypotheses, stream = hypothesis_class(name, **params), Stream(name)
    sets = stream.shuffled(points for points, _ in hypotheses.hard_sets(stream))[: 3 if params == {"d": 3} else 14]
    for points, labels in product(sets, product((1, -1), repeat=hypotheses.break_point)):
        possible = hypotheses.realize_exact(points, labels) is not None
        assert hypotheses.realizable(points, [label > 0 for label in labels], None) == possible
        assert hypotheses.can_give(points, labels) == possible
