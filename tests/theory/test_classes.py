import json
import math
from fractions import Fraction
from itertools import combinations, permutations, product
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog

from pacgrade.runtime.hypotheses import BUILT_IN
from pacgrade.theory.classes import CLASSES, hypothesis_class
from pacgrade.theory.classes.dealing import deal
from pacgrade.theory.stream import Stream

CASES = json.loads((Path(__file__).parents[1] / "data" / "shatter-cases.json").read_text(encoding="utf-8"))
CASES = CASES["cases"] if isinstance(CASES, dict) else CASES
ROWS = [[1, 1, -1, -1], [1, -1, 1, -1], [-1, 1, 1, -1], [-1, -1, -1, -1], [1, 1, -1, -1]]

# Name, parameters and the textbook VC dimension.
KNOWN = [
    ("positive_rays", {}, 1),
    ("thresholds", {}, 2),
    ("intervals", {}, 2),
    ("signed_intervals", {}, 3),
    ("interval_unions", {"k": 2}, 4),
    ("polynomial_thresholds", {"k": 3}, 4),
    ("sines", {}, math.inf),
    ("halfspaces", {"d": 1}, 2),
    ("halfspaces", {"d": 2}, 3),
    ("halfspaces", {"d": 3}, 4),
    ("homogeneous_halfspaces", {"d": 2}, 2),
    ("homogeneous_halfspaces", {"d": 3}, 3),
    ("stumps", {"d": 2}, 3),
    ("stumps", {"d": 3}, 4),
    ("polygons", {"k": 2}, 5),
    ("convex_sets", {}, math.inf),
    ("boxes", {"d": 2}, 4),
    ("boxes", {"d": 3}, 6),
    ("squares", {}, 3),
    ("discs", {}, 3),
    ("discs", {"d": 3}, 4),
    ("origin_discs", {}, 1),
    ("origin_discs", {"signed": True}, 2),
    ("monotone_conjunctions", {"n": 3}, 3),
    ("parities", {"n": 3}, 3),
    ("table", {"rows": ROWS}, 2),
]
every_class = pytest.mark.parametrize(("name", "params", "dimension"), KNOWN, ids=[row[0] for row in KNOWN])


def sample(hypotheses, count, stream, reach=2):
    """Points from a grid so small that ties and collinear points are common."""
    low, high = (-reach, reach) if hypotheses.continuous else (1, 4) if hypotheses.bare_points else (0, 1)
    return [tuple(stream.integer(low, high) for _ in range(hypotheses.coordinates)) for _ in range(count)]


def test_all_nineteen_classes_have_both_halves():
    assert len(CLASSES) == 19
    assert {name for name, _, _ in KNOWN} == set(CLASSES) == set(BUILT_IN)
    assert all(issubclass(CLASSES[name], BUILT_IN[name]) for name in CLASSES)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["class"])
def test_reference_counts(case):
    points = [[Fraction(x) for x in point] for point in case["points"]]
    assert len(hypothesis_class(case["class"], **case["params"]).labellings(points)) == case["labellings"]


@pytest.mark.parametrize(
    ("points", "count"),
    [
        ([(0, 0), (1, 1), (2, 2)], 6),
        ([(0, 0), (1, 0), (0, 1)], 8),
        ([(0, 0), (1, 0), (1, 1), (0, 1)], 14),
        ([(0, 0), (3, 0), (0, 3), (1, 1)], 14),
    ],
)
def test_the_lectures_counts(points, count):
    assert len(hypothesis_class("halfspaces", d=2).labellings(points)) == count


@every_class
def test_witnesses_give_their_labelling_and_counts_obey_sauer(name, params, dimension):
    hypotheses = hypothesis_class(name, **params)
    assert hypotheses.vc_dimension == dimension
    stream = Stream(name, params)
    for count in [0, 1, 2, 3, 4, 4, 5, 5, 6, 6]:
        points = sample(hypotheses, count, stream)
        realized = set()
        for labels in product((1, -1), repeat=count):
            if found := hypotheses.realize(points, labels):
                assert hypotheses.label(hypotheses.read(found.witness), points) == labels
                assert hypotheses.describe(found.witness)
                realized.add(labels)
        assert hypotheses.labellings(points) == realized
        sauer = sum(math.comb(count, i) for i in range(min(dimension, count) + 1))
        assert len(realized) <= (hypotheses.growth(count) or sauer) <= sauer


HALVES = [Fraction(step, 2) for step in range(-6, 7)]
SPANS = [(a, b) for a in range(-3, 4) for b in range(a, 4)]
SUBSETS = [subset for size in range(4) for subset in combinations(range(3), size)]
# Enough hypotheses to give every labelling of points with whole coordinates from -2 to 2.
ENUMERATED = [
    ("positive_rays", {}, HALVES),
    ("thresholds", {}, list(product((1, -1), HALVES))),
    ("intervals", {}, SPANS),
    ("signed_intervals", {}, [(sign, *span) for sign in (1, -1) for span in SPANS]),
    ("interval_unions", {"k": 2}, list(product(SPANS, repeat=2))),
    ("sines", {}, [Fraction(step, 8) for step in range(16)]),
    ("stumps", {"d": 2}, list(product((0, 1), (1, -1), HALVES))),
    ("boxes", {"d": 2}, list(product(SPANS, repeat=2))),
    ("squares", {}, list(product(*[[Fraction(x, 2) for x in range(-12, 6)]] * 2, range(5)))),
    ("origin_discs", {}, [None, *range(9)]),
    ("origin_discs", {"signed": True}, list(product((1, -1), range(9)))),
    ("homogeneous_halfspaces", {"d": 2}, list(product(range(-4, 5), repeat=2))),
    ("monotone_conjunctions", {"n": 3}, SUBSETS),
    ("parities", {"n": 3}, SUBSETS),
    ("table", {"rows": ROWS}, range(1, 6)),
]


@pytest.mark.parametrize(("name", "params", "witnesses"), ENUMERATED, ids=[row[0] for row in ENUMERATED])
def test_labellings_equal_those_of_all_hypotheses(name, params, witnesses):
    hypotheses, stream = hypothesis_class(name, **params), Stream("brute force", name)
    for count in [2, 3, 4, 5, 6] * 3:
        points = sample(hypotheses, count, stream)
        assert hypotheses.labellings(points) == {hypotheses.label(witness, points) for witness in witnesses}


@pytest.mark.parametrize(
    ("name", "params", "features"),
    [
        ("halfspaces", {"d": 3}, lambda p: [*p, 1]),
        ("polynomial_thresholds", {"k": 2}, lambda p: [1, p[0], p[0] ** 2]),
        ("discs", {}, lambda p: [*p, 1, -np.dot(p, p)]),
    ],
)
def test_labellings_agree_with_scipy_on_small_integers(name, params, features):
    hypotheses, stream = hypothesis_class(name, **params), Stream("linprog", name)
    for _ in range(3):
        points = sample(hypotheses, 5, stream)
        rows = np.array([features(point) for point in points])
        bounds = [(None, None)] * (rows.shape[1] - 1) + [(0 if name == "discs" else None, None)]
        feasible = {
            labels
            for labels in product((1, -1), repeat=5)
            if linprog(0 * rows[0], -np.array(labels)[:, None] * rows, -np.ones(5), bounds=bounds).status == 0
        }
        assert hypotheses.labellings(points) == feasible


@pytest.mark.parametrize(("d", "count"), [(1, 9), (2, 12), (3, 12), (4, 8)])
def test_covers_formula_in_general_position(d, count):
    hypotheses = hypothesis_class("halfspaces", d=d)
    points = sample(hypotheses, count, Stream("cover", d), reach=10**9)
    cover = 2 * sum(math.comb(count - 1, i) for i in range(d + 1))
    assert len(hypotheses.labellings(points)) == hypotheses.growth(count) == cover


@pytest.mark.parametrize(("name", "params", "dimension"), [*KNOWN[:6], ("discs", {}, 3)])
def test_growth_functions_are_reached(name, params, dimension):
    hypotheses = hypothesis_class(name, **params)
    for count in range(8):
        points = sample(hypotheses, count, Stream("growth", count), reach=10**6)
        assert len(hypotheses.labellings(points)) == hypotheses.growth(count)


@pytest.mark.parametrize(("k", "count"), [(2, 7), (3, 7), (3, 8)])
def test_polygons_on_a_parabola(k, count):
    labellings = hypothesis_class("polygons", k=k).labellings([(x, x * x) for x in range(count)])
    assert len(labellings) == 2 * sum(math.comb(count, 2 * i) for i in range(k + 1))


def test_infinite_classes_shatter_their_textbook_sets():
    assert hypothesis_class("convex_sets").shatters([(x, x * x) for x in range(8)])
    assert not hypothesis_class("convex_sets").shatters([(0, 0), (1, 1), (2, 2)])
    assert hypothesis_class("sines").shatters([2**i for i in range(8)])
    assert hypothesis_class("sines").label(Fraction(1, 3), [(2**54,), (2**55,)]) == (-1, 1)


def test_points_may_be_huge_or_numpy():
    lines = hypothesis_class("halfspaces", d=2)
    assert len(lines.labellings([(0, 0), (10**400, 10**400), (2 * 10**400, 2 * 10**400 + 1)])) == 8
    assert len(lines.labellings(np.array([(0, 0), (0.1, 0.2), (0.3, 0.6)]))) == 6
    assert len(lines.labellings([(x, x) for x in np.arange(3)])) == 6


def test_stump_dimensions():
    dimensions = [hypothesis_class("stumps", d=d).vc_dimension for d in (1, 2, 3, 4, 5, 9, 10, 17, 18)]
    assert dimensions == [2, 3, 4, 4, 5, 5, 6, 6, 7]


def dealt(hypotheses, seed):
    stream = Stream(seed)
    return deal(hypotheses, lambda: list(hypotheses.hard_sets(stream)), stream)


@every_class
def test_no_hard_set_is_shattered(name, params, dimension):
    if dimension == math.inf:
        return
    hypotheses = hypothesis_class(name, **params)
    sets = dealt(hypotheses, "hard")
    assert {degenerate for _, degenerate in sets} == {True, False}
    for points, _ in Stream("some").shuffled(sets)[:25]:
        assert len(points) == dimension + 1
        assert all(type(x) is int and abs(x) < 10_000 for point in points for x in point)
        assert not hypotheses.shatters(points)


def labelled_types(hypotheses, point_sets):
    types = set()
    for points in point_sets:
        labellings = hypotheses.labellings(points)
        for order in permutations(range(len(points))):
            types.add(frozenset(tuple(labels[i] for i in order) for labels in labellings))
    return types


def test_lines_face_all_63_types():
    lines = hypothesis_class("halfspaces", d=2)
    sets = [*lines.hard_sets(Stream(0)), *dealt(lines, 0)[:20]]
    assert len(labelled_types(lines, [points for points, _ in sets])) == 63
    assert len(labelled_types(lines, [points for points, degenerate in sets if not degenerate])) == 7


def test_homogeneous_lines_face_every_type_on_a_grid():
    lines = hypothesis_class("homogeneous_halfspaces", d=2)
    on_the_grid = labelled_types(lines, combinations([*product((-1, 0, 1), repeat=2)] * 2, 3))
    assert on_the_grid <= labelled_types(lines, [points for points, _ in lines.hard_sets(Stream(0))])


def test_rectangles_face_all_2961_types():
    def ranked(points):
        return tuple(sorted(zip(*([sorted(set(axis)).index(x) for x in axis] for axis in zip(*points)))))

    sets = list(hypothesis_class("boxes", d=2).hard_sets(Stream(0)))
    assert len(sets) == len({ranked(points) for points, _ in sets}) == 2961
    assert sum(not degenerate for _, degenerate in sets) == math.factorial(5)


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="Did you mean 'halfspaces'"):
        hypothesis_class("halfspace")
    with pytest.raises(ValueError, match="d must be a whole number"):
        hypothesis_class("boxes", d=0)
    with pytest.raises(ValueError, match="one for each"):
        hypothesis_class("intervals").realize([1, 2], [1])
