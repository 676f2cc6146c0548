"""The VC bank's references, against enumeration and SciPy rather than pacgrade's own classes."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, groupby, product

import numpy as np
import pytest
from scipy.optimize import linprog

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_assignment, load_problem
from pacgrade.kinds.proof import ProofPart
from pacgrade.theory.classes import CLASSES
from pacgrade.theory.stream import Stream

BANK = Course(BUNDLED)
NAMES = [name[3:] for name in BANK.problems() if name.startswith("vc/")]


@cache
def problem(name):
    return load_problem(BANK, f"vc/{name}")


def variants(name, count=8):
    for seed in range(count):
        question = draw_question(problem(name), "q", str(seed)).question
        yield question.params, {task.id: task for task in question.tasks}


def parts_of_kind(kind):
    return [(name, part) for name in NAMES for part, model in problem(name).parts.items() if model.kind == kind]


def signs(count):
    return set(product((1, -1), repeat=count))


def formula_at(task, **values):
    return eval(task.reference().replace("^", "**"), {}, values)


def feasible(rows, margins, bounds=(None, None)):
    return linprog(np.zeros(len(rows[0])), -np.array(rows, float), -np.array(margins), bounds=bounds).status == 0


def separable(points, labels):
    return feasible([[y * x for x in (*point, 1)] for point, y in zip(points, labels)], [1] * len(points))


def by_lines(points):
    return {labels for labels in signs(len(points)) if separable(points, labels)}


def by_boxes(points):
    sides = [[(a, b) for a in set(axis) for b in set(axis) if a <= b] for axis in zip(*points)]
    inside = ([all(a <= x <= b for x, (a, b) in zip(point, box)) for point in points] for box in product(*sides))
    return {tuple(1 if held else -1 for held in row) for row in inside} | {(-1,) * len(points)}


def positive_runs(labels):
    return sum(label > 0 for label, _ in groupby(labels))


def changes(labels):
    return sum(a != b for a, b in zip(labels, labels[1:]))


def count_by_runs(points, most):
    """Labellings with at most that many runs of +1, by a recurrence over the points."""
    ways = {(0, -1): 1}
    for _ in range(points):
        grown = {}
        for ((runs, last), count), label in product(ways.items(), (1, -1)):
            state = (runs + (label > last), label)
            grown[state] = grown.get(state, 0) + count
        ways = grown
    return sum(count for (runs, _), count in ways.items() if runs <= most)


def test_the_bank_covers_every_class():
    used = {part.class_name for name in NAMES for part in problem(name).parts.values() if isinstance(part, ProofPart)}
    assert used == set(CLASSES)
    assert len(NAMES) >= 22
    assert load_assignment(BANK, "hw-vc").slots


@pytest.mark.parametrize("name", NAMES)
def test_keys_and_known_mistakes_earn_what_they_should(name):
    for _, tasks in variants(name, 2):
        for task in tasks.values():
            assert task.judge(task.answer_from(task.part.source(task))).credit == 1
            assert task.worked_solution
            for mistake in task.mistakes:
                judgement = task.judge(task.answer_from(task.part.source(task, mistake)))
                assert mistake.name in judgement.mistakes
                assert judgement.credit == mistake.credit or len(judgement.mistakes) > 1


def on_the_line(rule):
    def realizable(points, labels, **params):
        marked = sorted(set(zip(points, labels)))
        return len(marked) == len(set(points)) and rule([label for _, label in marked], **params)

    return realizable


def by_a_disc(points, labels):
    rows = [[y * x for x in (*point, 1, -np.dot(point, point))] for point, y in zip(points, labels)]
    return feasible(rows, [1] * len(rows), [(None, None)] * 3 + [(0, None)])


def by_a_square(points, labels):
    """A square is (left, bottom, side). Each -1 point must lie beyond one of its four edges, by some margin."""
    edges = [[[-1, 0, 0, x], [1, 0, 1, -x], [0, -1, 0, y], [0, 1, 1, -y]] for x, y in points]
    inside = [row for rows, label in zip(edges, labels) if label > 0 for row in rows]
    for beyond in product(*(rows for rows, label in zip(edges, labels) if label < 0)):
        rows = np.array([*inside, *(np.negative(row) - [0, 0, 0, 0.01] for row in beyond)])
        if feasible(rows[:, :3], -rows[:, 3]):
            return True
    return False


def by_a_triangle(points, labels, k):
    positive, negative = ([p for p, y in zip(points, labels) if y == side] for side in (1, -1))
    cut_off = cache(lambda group: separable([*positive, *group], [1] * len(positive) + [-1] * len(group)))
    shares = product(range(k), repeat=len(negative))
    return any(
        all(cut_off(tuple(tuple(p) for p, s in zip(negative, share) if s == side)) for side in range(k))
        for share in shares
    )


def by_subsets(rule):
    def realizable(points, labels, n):
        return any(
            [1 if rule(np.compress(mask, p)) else -1 for p in points] == labels for mask in product((0, 1), repeat=n)
        )

    return realizable


REALIZABLE = {
    "positive_rays": on_the_line(lambda labels: labels == sorted(labels)),
    "thresholds": on_the_line(lambda labels: changes(labels) <= 1),
    "intervals": on_the_line(lambda labels: positive_runs(labels) <= 1),
    "signed_intervals": on_the_line(lambda labels: changes(labels) <= 2),
    "interval_unions": on_the_line(lambda labels, k: positive_runs(labels) <= k),
    "polynomial_thresholds": lambda xs, labels, k: separable(np.vander(xs, k + 1)[:, :-1], labels),
    "halfspaces": lambda points, labels, d: separable(points, labels),
    "homogeneous_halfspaces": lambda points, labels, d: feasible(
        [np.multiply(y, point) for point, y in zip(points, labels)], [int(y < 0) for y in labels]
    ),
    "boxes": lambda points, labels, d: tuple(labels) in by_boxes(points),
    "squares": by_a_square,
    "discs": by_a_disc,
    "origin_discs": lambda points, labels, signed: REALIZABLE["thresholds"]([x * x + y * y for x, y in points], labels),
    "stumps": lambda points, labels, d: any(REALIZABLE["thresholds"](axis, labels) for axis in zip(*points)),
    "polygons": by_a_triangle,
    "monotone_conjunctions": by_subsets(all),
    "parities": by_subsets(lambda bits: sum(bits) % 2),
}


@pytest.mark.parametrize(("name", "part"), parts_of_kind("unshatterable"))
def test_upper_bounds_give_impossible_labellings(name, part):
    task = next(variants(name))[1][part]
    realizable = REALIZABLE[task.part.class_name]
    trials = list(zip(task.part.ask(task).calls, task.answer_from(task.part.source(task))))
    params = {tuple(s.given.values()): s.choice.spec()["params"] for s in task.part.settings(task)}
    small = [trial for trial in trials if len(trial[0][0]) <= (8 if name == "triangles" else 6)]
    for (points, *given), labels in Stream(name).shuffled(small)[: 8 if name in ("squares", "triangles") else 25]:
        assert not realizable(points, labels, **params[tuple(given)])


def in_hull(corners, point):
    system = np.vstack([np.array(corners, float).reshape(-1, 2).T, np.ones(len(corners))])
    return bool(corners) and linprog(np.zeros(len(corners)), A_eq=system, b_eq=[*point, 1]).status == 0


# Each class's definition, as its problem states it.
POSITIVE = {
    "positive_rays": lambda t, x: x >= t,
    "thresholds": lambda h, x: h[0] * (x - h[1]) >= 0,
    "intervals": lambda h, x: h and h[0] <= x <= h[1],
    "signed_intervals": lambda h, x: (h[0] if h[1] <= x <= h[2] else -h[0]) > 0,
    "interval_unions": lambda h, x: any(a <= x <= b for a, b in h),
    "polynomial_thresholds": lambda h, x: sum(c * x**power for power, c in enumerate(h)) >= 0,
    "sines": lambda q, x: math.sin(math.pi * q * x) > 0,
    "halfspaces": lambda h, x: np.dot(np.hstack(h), [*x, 1]) >= 0,
    "homogeneous_halfspaces": lambda w, x: np.dot(w, x) >= 0,
    "stumps": lambda h, x: h[1] * (x[int(h[0])] - h[2]) >= 0,
    "polygons": lambda h, x: all(np.dot(side, [*x, 1]) >= 0 for side in h),
    "convex_sets": in_hull,
    "boxes": lambda h, x: h and all(a <= value <= b for (a, b), value in zip(h, x)),
    "squares": lambda h, x: h and h[0] <= x[0] <= h[0] + h[2] and h[1] <= x[1] <= h[1] + h[2],
    "discs": lambda h, x: h and (x[0] - h[0][0]) ** 2 + (x[1] - h[0][1]) ** 2 <= h[1],
    "origin_discs": lambda h, x: (h[0] if np.dot(x, x) <= h[1] else -h[0]) > 0,
    "monotone_conjunctions": lambda h, x: all(x[int(i)] for i in h),
    "parities": lambda h, x: sum(x[int(i)] for i in h) % 2,
}


def fractions(value):
    return [fractions(item) for item in value] if isinstance(value, list) else value and Fraction(str(value))


@pytest.mark.parametrize(("name", "part"), [pair for pair in parts_of_kind("shatter") if pair[0] != "finite-class"])
def test_lower_bounds_shatter_as_many_points_as_the_stated_dimension(name, part):
    for _, tasks in variants(name, 2):
        task = tasks[part]
        answer, positive = task.answer_from(task.part.source(task)), POSITIVE[task.part.class_name]
        for setting, certificate in list(zip(task.part.settings(task), answer if task.part.for_each else [answer]))[:3]:
            points, witnesses = fractions(certificate["points"]), certificate["witnesses"]
            witnesses = fractions(list(witnesses.values()) if isinstance(witnesses, dict) else witnesses)
            assert len({tuple(bool(positive(h, x)) for x in points) for h in witnesses}) == 2 ** len(points)
            if part == "lower":
                stated = tasks["signed" if name == "origin-discs" else "dimension"]
                values = setting.choice.spec()["params"]
                assert len(points) == (formula_at(stated, **values) if stated.part.kind == "formula" else stated.key)


def test_finite_class():
    for params, tasks in variants("finite-class", 20):
        table = np.array(params["rows"])
        sizes = [
            n for n in range(1, 6) for c in combinations(range(5), n) if len(np.unique(table[:, c], axis=0)) == 2**n
        ]
        assert tasks["dimension"].key == max(sizes) == len(tasks["lower"].key["points"])


def test_labellings_of_a_sample():
    for params, tasks in variants("labellings-of-a-sample", 20):
        first, second = (np.unique(block, axis=0) for block in np.split(np.array(params["rows"]), [4], axis=1))
        assert tasks["labellings"].key == set(map(tuple, first.tolist()))
        assert (tasks["count"].key, tasks["other"].key) == (len(first), len(second))
        assert tasks["shattered"].key == ("small" if len(second) == 4 else "neither")


def test_the_slides_table_has_two_labellings():
    rows = [[-1, 1, -1, 1], [-1, 1, -1, 1], [1, 1, -1, -1]]
    assert problem("labellings-of-a-sample").solution.function("count")(rows) == 2


def test_line_labellings():
    counts = set()
    for params, tasks in variants("line-labellings", 24):
        found = [by_lines(params["sample"][:size]) for size in (2, 3, 4)]
        assert [tasks[part].key for part in ("two", "three", "four")] == list(map(len, found))
        assert tasks["impossible"].key == signs(4) - found[2]
        counts.add((len(found[1]), len(found[2])))
    assert counts >= {(8, 14), (8, 12), (6, 8)}


def test_interval_and_rectangle_labellings():
    for params, tasks in variants("interval-labellings"):
        points = [(x,) for x in params["xs"]]
        assert tasks["three"].key == len(by_boxes(points[:3])) == 7
        assert tasks["impossible"].key == signs(4) - by_boxes(points)
        assert tasks["many"].key == count_by_runs(params["m"], 1)
    for params, tasks in variants("rectangle-labellings"):
        assert tasks["impossible"].key == signs(4) - by_boxes(params["sample"])


def test_threshold_counts():
    for name, directions in (("rays", [1]), ("thresholds", [1, -1])):
        for params, tasks in variants(name, 3):
            xs = np.arange(params["m"])
            rows = {(s * (xs - t - 0.5) >= 0).tobytes() for s in directions for t in range(-1, params["m"])}
            assert tasks["count"].key == len(rows)


def test_growth_functions():
    for params, tasks in variants("growth-functions"):
        assert tasks["unions"].key == count_by_runs(params["M"], params["k"])
    for m in range(1, 9):
        assert formula_at(tasks["intervals"], m=m) == sum(positive_runs(labels) <= 1 for labels in signs(m))
        assert formula_at(tasks["signed"], m=m) == sum(changes(labels) <= 2 for labels in signs(m))


@cache
def sauer(points, dimension):
    """The recurrence in the lemma's proof."""
    return sauer(points - 1, dimension) + sauer(points - 1, dimension - 1) if points and dimension else 1


def test_sauer():
    for params, tasks in variants("sauer"):
        m, d = int(params["M"]), int(params["d"])
        assert tasks["bound"].key == sauer(m, d) < tasks["simpler"].key
        assert float(tasks["simpler"].key) == pytest.approx(math.exp(d * (1 + math.log(m / d))))
        assert tasks["share"].key * 2**m == sauer(m, d)
    solution = problem("sauer").solution.namespace
    assert [solution[name](10, 3) for name in ("bound", "misses_the_first_term", "keeps_only_the_top_term")] == [
        176,
        175,
        120,
    ]


def test_dimension_from_counts():
    for params, tasks in variants("dimension-from-counts", 20):
        finite, observed = tasks["finite"].key, tasks["observed"].key
        assert 2**finite <= params["H"] < 2 ** (finite + 1)
        assert sauer(params["M"], observed - 1) < params["seen"] <= sauer(params["M"], observed)


def test_cover():
    @cache
    def regions(points, d):
        return regions(points - 1, d) + regions(points - 1, d - 1) if points > 1 and d else 2

    assert regions(6, 2) == len(by_lines([(x, x * x) for x in range(6)]))
    for params, tasks in variants("cover"):
        assert tasks["count"].key == regions(params["M"], params["d"]) == tasks["chance"].key * 2 ** params["M"]
        half = formula_at(tasks["half"], n=params["d"])
        assert 2 * regions(half, params["d"]) == 2**half


def test_proof_logic():
    for params, tasks in variants("proof-logic"):
        fitting = [v for v in range(30) if params["a"] <= v < params["b"]]
        assert (tasks["least"].key, tasks["greatest"].key) == (min(fitting), max(fitting))


def test_parameters_and_dimension():
    solution = problem("parameters-and-dimension").solution.namespace
    assert len(by_lines(np.eye(4)[:, :3])) == 2 ** solution["separators"](3)
    ring = [(x, x * x) for x in range(solution["polygons"](3) + 1)]
    assert by_a_triangle(ring[:-1], [-1, 1] * 3 + [-1], 3)
    assert not by_a_triangle(ring, [-1, 1] * 4, 3)
    waves = np.sin(np.outer(np.linspace(0.001, 2 * np.pi, 4000), 2 ** np.arange(8))) >= 0
    assert len(np.unique(waves, axis=0)) == 2**8
    assert solution["waves"]() == math.inf
