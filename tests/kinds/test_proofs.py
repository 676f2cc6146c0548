"""Both halves of a VC proof, answered as students would answer them."""

import json
import random
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import null_space

import pacgrade.runtime
from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError
from pacgrade.runtime.answers import Failure
from pacgrade.runtime.checks import ask_for, run_check
from pacgrade.runtime.plain import Converter

GUIDE = (Path(__file__).parents[2] / "docs" / "proofs.md").read_text(encoding="utf-8")
QUADRANTS = next(block for block in re.findall(r"```python\n(.*?)```", GUIDE, re.S) if "class Quadrants" in block)
UPPER_BOUNDS = [
    name[3:]
    for name, path in Course(BUNDLED).problems().items()
    if name.startswith("vc/") and "unshatterable" in path.read_text()
]


def bank_task(name, part, seed="student"):
    question = draw_question(load_problem(Course(BUNDLED), f"vc/{name}"), "q", seed).question
    return next(task for task in question.tasks if task.id == part)


def own_task(part, solution="def a():\n    return [0, 2]", **classes):
    problem = Problem(Source("own", f"title: T\nparts:\n  a: {part}\n", solution, classes))
    problem.check()
    return draw_question(problem, "q", "student").question.tasks[0]


def results_of(function, calls):
    def result(arguments):
        try:
            return Converter().plain(function(*arguments))
        except Exception as error:
            return Failure("error", repr(error))

    return [result(arguments) for arguments in calls]


def judged(task, answer):
    calls = task.part.ask(task).calls
    return task.judge(Converter().plain(answer) if calls is None else results_of(answer, calls))


def checked(task, answer):
    check = json.loads(json.dumps(task.part.public_check(task)))
    calls = ask_for(check).calls
    return run_check(check, Converter().plain(answer) if calls is None else results_of(answer, calls))


INTERVALS = "{kind: shatter, class: intervals}"
WITNESSES = [None, (0, 0), (1, 1), (0, 1)]


@pytest.mark.parametrize(
    "answer",
    [
        {"points": [0, 1], "witnesses": WITNESSES},
        ([0, 1], WITNESSES),
        {"points": np.array([[0.0], [1.0]]), "witnesses": np.array([[5, 6], [-0.5, 0.5], [0.5, 1.5], [-1, 2]])},
        {"points": [0, 1], "witnesses": dict(zip(["--", "+-", "-+", "++"], WITNESSES))},
        {"points": [0, 1], "witnesses": dict(zip([(-1, -1), (1, -1), (-1, 1), (1, 1)], WITNESSES))},
        {"points": [0.1, "1/3"], "witnesses": [(), ("1/10", 0.1), (Fraction(1, 3), 1), (0.1, "1/3"), (7, 8)]},
    ],
)
def test_certificates_as_students_write_them(answer):
    task = own_task(INTERVALS)
    assert judged(task, answer).verdict == "correct"
    assert checked(task, answer).passed


def test_weights_that_look_like_labellings_are_still_weights():
    task = own_task("{kind: shatter, class: halfspaces, size: 2}")
    witnesses = [((1, 1), 0), ((1, -1), 0), ((-1, 1), 0), ((-1, -1), 0)]
    assert judged(task, {"points": [(1, 0), (0, 1)], "witnesses": witnesses}).credit == 1


@pytest.mark.parametrize(
    ("answer", "verdict", "words"),
    [
        (3, "invalid", '"points"'),
        ({"points": [], "witnesses": []}, "invalid", "from 1 to 12 points"),
        ({"points": list(range(40)), "witnesses": []}, "invalid", "from 1 to 12 points"),
        ({"points": [0, 1], "witnesses": WITNESSES * 100}, "invalid", "at most 260 witnesses"),
        ({"points": [0, 1], "witnesses": 4}, "invalid", "list of witnesses"),
        ({"points": [0, float("nan")], "witnesses": WITNESSES}, "invalid", "finite"),
        ({"points": [0, 10**200], "witnesses": WITNESSES}, "invalid", "512 bits"),
        ({"points": [0, (1, 2)], "witnesses": WITNESSES}, "invalid", "A point is a number"),
        ({"points": [0, 1], "witnesses": [(0, 1), (0, 1, 2)]}, "invalid", "Witness 2: A witness is (a, b)"),
        ({"points": [0, 1], "witnesses": [(0, {"b": 1})]}, "invalid", "Expected a number"),
        ({"points": [1, 1.0], "witnesses": WITNESSES}, "wrong", "listed twice"),
        ({"points": [0, 1], "witnesses": WITNESSES[1:]}, "wrong", "labelling (-1, -1) of your points 0, 1"),
        ({"points": [0, "1/3"], "witnesses": [None, (0, 0), (0.3, 1), (0, 1 / 3)]}, "wrong", "labelling (+1, +1)"),
    ],
)
def test_judge_and_kit_refuse_a_bad_certificate_alike(answer, verdict, words):
    task = own_task(INTERVALS)
    judgement, outcome = judged(task, answer), checked(task, answer)
    assert (judgement.credit, judgement.verdict, outcome.verdict) == (0, verdict, verdict)
    assert words in judgement.message
    assert outcome.message == judgement.message


@pytest.mark.parametrize(
    ("settings", "witness"),
    [
        ("interval_unions, class_params: {k: 1}", [(0, 0), (2, 2)]),
        ("polynomial_thresholds, class_params: {k: 1}", [1, 0, -1]),
        ("polygons, class_params: {k: 1}", [(1, 0, 0), (0, 1, 0)]),
        ("discs", ((0, 0), -1)),
        ("squares", (0, 0, -1)),
        ("stumps", (-1, 1, 0)),
        ("thresholds", (0, 0)),
        ("homogeneous_halfspaces", (1, 1, 1)),
        ("parities, class_params: {n: 2}", [2]),
        ("table, class_params: {rows: [[1], [-1]]}", 0),
    ],
)
def test_a_witness_must_belong_to_the_class(settings, witness):
    task = own_task(f"{{kind: shatter, class: {settings}}}")
    point = [1] * task.part.settings(task)[0].hypotheses.coordinates
    judgement = judged(task, {"points": [point], "witnesses": [witness]})
    assert judgement.verdict == "invalid"
    assert judgement.message.startswith("Witness 1")


def test_a_missed_labelling_comes_with_its_witness_and_a_picture():
    witnesses = {"--": None, "+-": (0, 1), "-+": (1, 1), "++": (0, 1)}
    judgement = judged(own_task(INTERVALS), {"points": [0, 1], "witnesses": witnesses})
    assert "The one you meant for it, the interval [0, 1], gives (+1, +1)" in judgement.message
    assert [(dot["x"], dot["label"]) for dot in judgement.picture["points"]] == [(0, 1), (1, -1)]


def test_the_kit_does_not_know_that_a_set_is_too_small():
    task, answer = own_task(INTERVALS), {"points": [0], "witnesses": [None, (0, 0)]}
    assert checked(task, answer).passed
    assert judged(task, answer).credit == 0
    assert not checked(own_task("{kind: shatter, class: intervals, size: 2}"), answer).passed


@pytest.mark.parametrize("kind", ["shatter", "unshatterable"])
def test_classes_of_different_dimension_get_the_same_public_check(kind):
    def public(name):
        task = own_task(f"{{kind: {kind}, class: {name}}}", "def a():\n    pass")
        assert not re.search(r"\b([2-9]|two|three|four) points", task.part.instructions(task))
        # What is left is the same: the class's name, and its hypotheses that give every point one label.
        return re.sub(rf'{name}|"the [^"]*"|"name": "[^"]*"', "", json.dumps(task.part.public_check(task)))

    assert public("positive_rays") == public("signed_intervals")


@pytest.mark.parametrize(("k", "largest"), [(1, 7), (3, 7), (4, 12)])
def test_the_public_check_of_an_upper_bound_stays_small_enough_for_brute_force(k, largest):
    task = own_task(f"{{kind: unshatterable, class: interval_unions, class_params: {{k: {k}}}}}", "def a(): pass")
    sizes = [len(points) for (points,) in ask_for(task.part.public_check(task)).calls]
    assert sizes == list(range(2, largest + 1))


@pytest.mark.parametrize("name", ["intervals", "halfspaces-plane", "rectangles", "stumps", "halfspaces", "boxes"])
def test_a_classmates_certificate_fails(name):
    mine, theirs = bank_task(name, "lower", "me"), bank_task(name, "lower", "them")
    answer = theirs.answer_from(theirs.part.source(theirs))
    assert (theirs.judge(answer).credit, mine.judge(answer).credit) == (1, 0)


def test_a_function_must_work_for_every_value():
    task = own_task("{kind: shatter, class: sines, for_each: {n: [1, 2]}, size: n}")
    judgement = judged(task, lambda n: {"points": [1], "witnesses": [0.5, 1.5]})
    assert judgement.message == "With n = 2: The problem asks for 2 points, but you gave 1."


@pytest.mark.parametrize(
    ("part", "solution", "words"),
    [
        ("{kind: shatter, class: interval}", "[0]", "Did you mean 'intervals'"),
        ("{kind: shatter, class: intervals, pinned: [pin]}", "[0]", "unknown name 'pin'"),
        ("{kind: shatter, class: intervals, class_params: {d: 2}}", "[0]", "cannot take the parameters"),
        ("{kind: shatter, class: intervals, size: 3}", "[0]", "VC dimension, which is 2"),
        ("{kind: shatter, class: sines}", "[1]", "give a size"),
        ("{kind: shatter, class: halfspaces, pinned: [1, 2]}", "[0]", "A point is a pair"),
        ("{kind: shatter, class: halfspaces}", "[(0, 0), (1, 1), (2, 2)]", "not shattered"),
        ("{kind: unshatterable, class: sines}", "[]", "infinite VC dimension"),
        ("{kind: unshatterable, class: intervals, size: 4}", "[]", "size must be 3"),
    ],
)
def test_an_authors_fault_is_named(part, solution, words):
    with pytest.raises(AuthorError, match=words):
        task = own_task(part, f"def a():\n    return {solution}")
        task.part.public_check(task)
        task.part.source(task)


def test_the_textbook_interior_point_is_caught_on_ties():
    def interior(points):
        array = np.array(points)
        inside = np.flatnonzero(((array > array.min(0)) & (array < array.max(0))).all(1))[0]
        return [-1 if i == inside else 1 for i in range(5)]

    def ties_all_positive(points):
        array = np.array(points)
        return np.where(((array == array.min(0)) | (array == array.max(0))).any(1), 1, -1)

    task = bank_task("rectangles", "upper")
    crashed, wrong = judged(task, interior), judged(task, ties_all_positive)
    assert (crashed.credit, crashed.verdict, wrong.credit, wrong.verdict) == (0.5, "partial", 0.5, "partial")
    assert "IndexError" in crashed.message
    assert wrong.mistakes == ("looks_for_an_interior_point",)
    assert len({(dot["x"], dot["y"]) for dot in wrong.picture["points"]}) == 5
    assert wrong.picture["regions"]


@pytest.mark.parametrize("name", ["halfspaces-plane", "halfspaces"])
@pytest.mark.parametrize(
    "labels_from",
    [
        lambda system: np.where(np.linalg.svd(system)[2][-1] >= 0, 1, -1),
        lambda system: null_space(system)[:, 0] > 1e-9,
        lambda system: np.where(np.linalg.eigh(system.T @ system)[1][:, 0] < 0, -1.0, 1.0),
    ],
)
def test_an_honest_numpy_radon_solution_passes(name, labels_from):
    def radon(points, d=2):
        return labels_from(np.vstack([np.array(points, float).T, np.ones(d + 2)]))

    task = bank_task(name, "upper")
    assert judged(task, radon).credit == 1
    assert checked(task, radon).passed


def test_general_dimension_has_a_set_too_large_to_search():
    task = bank_task("halfspaces", "upper")
    assert max(len(points) for points, _ in task.part.ask(task).calls) == 22

    def gives_up_when_large(points, d):
        weights = np.linalg.svd(np.vstack([np.array(points).T, np.ones(d + 2)]))[2][-1]
        return weights > 0 if d < 20 else [(-1) ** i for i in range(d + 2)]

    judgement = judged(task, gives_up_when_large)
    assert judgement.credit == 0
    assert judgement.message.startswith("With d = 20: Given a set of 22 points")


@pytest.mark.parametrize("name", UPPER_BOUNDS)
def test_constant_and_random_answers_earn_nothing(name):
    task, guess = bank_task(name, "upper"), random.Random(1)
    for pattern in product((1, -1), repeat=min(5, task.part.settings(task)[-1].hypotheses.break_point)):
        assert task.judge([(list(pattern) * 5)[: len(call[0])] for call in task.part.ask(task).calls]).credit == 0
    for _ in range(3):
        assert judged(task, lambda points, *_: [guess.choice((1, -1)) for _ in points]).credit == 0


def test_a_constant_earns_nothing_even_where_it_suits_all_distinct_points():
    task = own_task("{kind: unshatterable, class: parities, class_params: {n: 2}}")
    assert judged(task, lambda points: [1, 1, 1]).credit == 0


def test_with_a_secret_size_the_kit_shows_the_failure_that_matters():
    def unfinished(points):
        first, second, third = points
        return {}["middle"]

    assert "KeyError('middle')" in checked(bank_task("intervals", "upper"), unfinished).message


@pytest.mark.parametrize("result", [None, 1, [1], [1, 0, 1], [[1], [-1], [1]], "yes", {"a": 1}])
def test_what_is_no_labelling_is_invalid(result):
    task = bank_task("intervals", "upper")
    assert judged(task, lambda points: result).verdict == "invalid"
    assert not checked(task, lambda points: result).passed


def test_the_counterexample_is_real():
    judgement = judged(bank_task("intervals", "upper"), lambda points: [1, -1, 1])
    *points, low, high = map(Fraction, re.findall(r"-?\d+(?:\.\d+)?", judgement.message.replace("(+1, -1, +1)", "")))
    assert [low <= x <= high for x in points] == [True, False, True]


QUADRANT_BOUND = """
def a(points):
    picked = {axis.index(min(axis)) for axis in zip(*points)}
    return [1 if i in picked else -1 for i in range(3)]
"""


def test_the_guides_class_serves_both_halves():
    lower = own_task("{kind: shatter, class: quadrants}", "def a():\n    return [(0, 1), (1, 0)]", quadrants=QUADRANTS)
    upper = own_task("{kind: unshatterable, class: quadrants}", QUADRANT_BOUND, quadrants=QUADRANTS)
    for task in (lower, upper):
        assert task.judge(task.answer_from(task.part.source(task))).credit == 1
    assert judged(upper, lambda points: [1, 1, -1]).picture["regions"]


def test_a_kit_gets_only_the_labelling_half_and_runs_it_without_pacgrade(tmp_path):
    source = QUADRANTS.replace('    noun = "quadrant"', '    """Secret: two points."""\n    noun = NOUN  # Secret')
    source = source.replace("class Quadrants", 'NOUN = "quadrant"\nHINT = "Secret"\n\n\nclass Quadrants')
    task = own_task("{kind: shatter, class: quadrants}", "def a():\n    return [(0, 1), (1, 0)]", quadrants=source)
    check = task.part.public_check(task)
    assert not re.search("Secret|vc_dimension|find|hard_sets|Theory|pacgrade", json.dumps(check))
    shutil.copytree(Path(pacgrade.runtime.__file__).parent, tmp_path / "kit")
    given = json.dumps([check, task.answer_from(task.part.source(task))])
    code = "import json; from kit.checks import run_check; print(run_check(*json.loads(input())).verdict)"
    run = subprocess.run([sys.executable, "-S", "-c", code], input=given, cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout == "passed\n", run.stderr


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('noun = "quadrant"', "vc_dimension = 2", "move `vc_dimension`"),
        ("return self.numbers(written, 2)", "return QuadrantTheory.vc_dimension", "may use neither QuadrantTheory"),
        ("class Quadrants(Hypotheses)", "class Quadrants(HypothesisClass)", "subclass of Hypotheses"),
        ("coordinates = 2", "coordinates = two", r"classes/quadrants.py:7: loading it raised NameError"),
    ],
)
def test_a_class_file_that_would_leak_or_cannot_load_is_refused(old, new, words):
    with pytest.raises(AuthorError, match=words):
        own_task("{kind: shatter, class: quadrants}", quadrants=QUADRANTS.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("beyond = 1 +", "beyond = 1 / 0 +", "ZeroDivisionError"),
        ("Realized(corner)", "Realized((99, 99))", "does not label"),
    ],
)
def test_a_fault_in_the_class_is_not_the_students(old, new, words):
    task = own_task("{kind: unshatterable, class: quadrants}", QUADRANT_BOUND, quadrants=QUADRANTS.replace(old, new))
    with pytest.raises(AuthorError, match=words):
        judged(task, lambda points: [1, 1, 1])
