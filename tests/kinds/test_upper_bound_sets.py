"""Wrong upper bounds that small or random sets let through, and honest ones that large sets could break."""

import json
import math
import re
from functools import cache
from itertools import combinations

import pytest

from helpers import ROOT
from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.course.solution import Solution
from pacgrade.errors import AuthorError
from pacgrade.render.pictures import svg
from pacgrade.runtime.checks import ask_for, run_check
from pacgrade.runtime.hypotheses.regions import window_around

HONEST = Solution("honest", (ROOT / "benchmarks" / "honest_bounds.py").read_text(encoding="utf-8"), {}, {})


@cache
def bank_task(name):
    return draw_question(load_problem(Course(BUNDLED), f"vc/{name}"), "q", "s").question.tasks[-1]


def own_task(part, solution="def a():\n    return [0, 2]"):
    return draw_question(Problem(Source("own", f"title: T\nparts:\n  a: {part}\n", solution)), "q", "s").question.tasks[
        0
    ]


def judged(task, function):
    return task.judge([function(*arguments) for arguments in task.part.ask(task).calls])


def checked(task, answer):
    check = json.loads(json.dumps(task.part.public_check(task)))
    calls = ask_for(check).calls
    return run_check(check, answer if calls is None else [answer(*arguments) for arguments in calls])


def only(points, chosen):
    return [1 if i in chosen else -1 for i in range(len(points))]


def alternate(points, key):
    return only(points, sorted(range(len(points)), key=lambda i: key(points[i]))[::2])


def ends(points, axes):
    return [axis.index(end(axis)) for axis in [list(zip(*points))[a] for a in axes] for end in (min, max)]


def longer_diagonal(points):
    left, right, bottom, top = extremes = ends(points, (0, 1))
    if len(set(extremes)) < 4:
        return only(points, extremes)
    return only(points, max([left, right], [bottom, top], key=lambda pair: math.dist(*(points[i] for i in pair))))


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("squares", longer_diagonal),
        ("origin-discs", lambda points: alternate(points, lambda p: p[0] ** 2 + 1.1 * p[1] ** 2)),
        ("origin-discs", lambda points: alternate(points, lambda p: p[0] ** 2 + 1.002 * p[1] ** 2)),
        ("boxes", lambda points, d: only(points, ends(points, range(d)) if d <= 3 else range(0, 2 * d + 1, 2))),
        ("boxes", lambda points, d: only(points, ends(points, range(min(d, 9))))),
        ("intervals", lambda points: alternate(points, lambda x: min(x, 1000))),
        (
            "halfspaces-plane",
            lambda points: HONEST.namespace["halfspaces_plane__cases"]([[x // 2, y] for x, y in points]),
        ),
        ("parities", lambda points, n: HONEST.namespace["parities__masks"]([point[:23] for point in points], n)),
    ],
)
def test_a_function_that_is_wrong_in_general_position_earns_nothing(name, function):
    assert judged(bank_task(name), function).credit == 0


@pytest.mark.parametrize(
    "name",
    ["polynomials__vandermonde", "origin_discs__norm", "halfspaces_plane__gram", "halfspaces_plane__determinants"]
    + ["discs__angles", "discs__lifted", "intervals__isclose"],
)
def test_honest_float_code_keeps_full_marks(name):
    task = bank_task(name.partition("__")[0].replace("_", "-"))
    assert task.judge(task.answer_from(f"{HONEST.standalone(name)}\n{task.name} = {name}")).credit == 1


def test_zero_is_no_label_even_after_false_was_one():
    task = bank_task("intervals")
    assert judged(task, lambda points: [label > 0 for label in alternate(points, int)]).credit == 1
    assert judged(task, lambda points: [int(label > 0) for label in alternate(points, int)]).verdict == "invalid"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("origin-discs", "no signed disc about the origin"),
        ("triangles", "no intersection of at most 3 half-planes"),
        ("interval-unions", "with k = 3, for example, no union of at most 3 intervals"),
        ("polynomials", "no polynomial of degree at most"),
    ],
)
def test_a_statement_names_the_whole_class(name, words):
    assert words in bank_task(name).part.instructions(bank_task(name))


@pytest.mark.parametrize("name", ["intervals", "rectangles", "halfspaces", "parities", "conjunctions"])
@pytest.mark.parametrize("label", [1, -1])
def test_the_kit_refutes_a_constant_even_where_the_size_is_secret(name, label):
    outcome = checked(bank_task(name), lambda points, *_: [label] * len(points))
    assert outcome.verdict == "wrong" and "gives that labelling" in outcome.message


def test_with_a_stated_size_the_kit_tries_public_sets():
    task = own_task("{kind: unshatterable, class: intervals, size: 3}")
    assert checked(task, lambda points: alternate(points, int)).passed
    assert "It returned (+1, -1, +1), but some interval" in checked(task, lambda points: [1, -1, 1]).message


def test_the_names_in_a_picture_of_25_points_do_not_overlap():
    judgement = judged(bank_task("interval-unions"), lambda points, k: alternate(points, int if k < 12 else abs))
    names = re.findall(r'<text x="([\d.]+)" y="([\d.]+)"[^>]*>(#\d+)', svg(judgement.picture))
    assert len(names) == 25
    for (x, y, name), (other_x, other_y, other) in combinations(names, 2):
        assert y != other_y or abs(float(x) - float(other_x)) >= 3.5 * len(name + other)


@pytest.mark.parametrize("everything", [[-math.inf, math.inf], ["-inf", "∞"]])
def test_an_interval_may_have_infinite_ends(everything):
    task = own_task("{kind: shatter, class: intervals}")
    answer = {"points": [0, 1], "witnesses": [None, [-math.inf, 0], [1, math.inf], everything]}
    assert task.judge(answer).credit == 1 and checked(task, answer).passed
    assert task.judge(task.part.typed(task, "0, 1; none, (-inf, 0), (1, inf), (-inf, inf)")).credit == 1
    assert task.judge({**answer, "points": [0, math.inf]}).verdict == "invalid"


@pytest.mark.parametrize(
    ("name", "witness"),
    [("boxes", [[-math.inf, math.inf]] * 2), ("stumps", [0, 1, -math.inf]), ("discs", [[0, 0], math.inf])],
)
def test_an_infinite_witness_covers_everything_and_can_be_drawn(name, witness):
    task = own_task(f"{{kind: shatter, class: {name}}}", "def a():\n    return [(0, 0)]")
    hypotheses, points = task.part.settings(task)[0].hypotheses, [(0, 0), (-5, 7)]
    assert hypotheses.label(hypotheses.read(witness), points) == (1, 1)
    (polygon,) = hypotheses.region(hypotheses.read(witness), window_around(points), points)
    assert all(math.isfinite(x) for corner in polygon for x in corner)


def test_points_alone_are_judged_where_the_author_allows():
    solution = "def a():\n    return [(0, 0), (1, 0), (0, 1)]"
    task = own_task("{kind: shatter, class: halfspaces, needs_witnesses: false}", solution)
    assert task.judge(task.answer_from(task.part.source(task))).credit == 1
    assert task.judge(task.part.typed(task, "(0, 0), (5, 1), (2, 7)")).credit == 1
    in_a_row = [[0, 0], [1, 1], [2, 2]]
    assert "No half-plane gives the labelling (+1, -1, +1)" in task.judge(in_a_row).message
    assert checked(task, in_a_row).passed
    assert [task.judge(points).credit for points in (in_a_row[:2], [[0, 0], [1, 0], [0, 1], [1, 1]])] == [0, 0]
    assert own_task("{kind: shatter, class: halfspaces}", solution).judge(in_a_row).verdict == "invalid"
    with pytest.raises(AuthorError, match="sines need witnesses"):
        task = own_task("{kind: shatter, class: sines, size: 1, needs_witnesses: false}", "def a():\n    return [1]")
        task.part.instructions(task)


def test_for_each_feeds_the_class_parameter_of_its_name():
    task = own_task("{kind: unshatterable, class: boxes, for_each: {d: [1, 3]}}")
    assert [setting.hypotheses.coordinates for setting in task.part.settings(task)] == [1, 3]
