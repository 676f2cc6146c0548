"""Each key is put back into the statement that the student reads, using mpmath, or found by brute force."""

import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import mpmath
import pytest
import sympy
from mpmath import e, exp, ln, sqrt

from bank.test_formulas import CHECKED
from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem

BANK = Course(BUNDLED)
NAMES = sorted(name.removeprefix("bounds/") for name in BANK.problems().keys() - CHECKED if name.startswith("bounds/"))
CHECKS = {}


@cache
def problem(name):
    return load_problem(BANK, f"bounds/{name}")


def drawn(name, seed=0):
    return draw_question(problem(name), "q", str(seed)).question


def precise(value):
    if isinstance(value, list):
        return [precise(item) for item in value]
    if isinstance(value, Fraction):
        return mpmath.mpf(int(value.numerator)) / int(value.denominator)
    return int(value) if isinstance(value, int) else value


def key_of(task):
    if task.part.kind != "function":
        return precise(task.key)
    namespace = {}
    exec(task.part.source(task), namespace)
    return namespace[task.name]


def checks(function):
    CHECKS[function.__name__.replace("_", "-")] = function
    return function


@pytest.mark.parametrize("name", NAMES)
def test_keys_pass_an_independent_check(name):
    with mpmath.workdps(40):
        for seed in range(12):
            question = drawn(name, seed)
            params = SimpleNamespace(**{name: precise(value) for name, value in question.params.items()})
            CHECKS[name](params, SimpleNamespace(**{task.id: key_of(task) for task in question.tasks}))


def near(value):
    return pytest.approx(float(value), rel=1e-10)


def is_first(n, holds):
    return holds(n) and not holds(n - 1)


def is_last(n, holds):
    return holds(n) and not holds(n + 1)


def lg(x):
    return mpmath.log(x, 2)


# Failure probabilities, which is the form that the references do not use.
def consistent_tail(H, M, eps):
    return H * exp(-eps * M)


def hoeffding_tail(H, M, eps):
    return 2 * H * exp(-2 * M * eps**2)


def vc_consistent_tail(d, M, eps):
    return 2 * exp(d * ln(2 * e * M / d) - ln(2) * eps * M / 2)


def vc_tail(d, M, eps):
    return 4 * exp(d * ln(2 * e * M / d) - M * eps**2 / 8)


def one_sided_tail(d, M, eps):
    return exp(-2 * M * max(0, eps - sqrt(2 * d * (1 + ln(M) - ln(d)) / M)) ** 2)


def summed_tail(d, M, eps):
    return 2 * (13 / eps) ** (2 * d) / 2 ** (eps * M / 4)


@checks
def finite_agnostic(p, k):
    assert is_first(k.m, lambda M: hoeffding_tail(p.H, M, p.eps) <= p.delta)
    assert hoeffding_tail(p.H, 2 * k.m, k.gap) == near(p.delta)
    assert hoeffding_tail(p.H, 777, k.bound(777)) == near(p.delta)


@checks
def finite_realizable(p, k):
    assert is_first(k.m, lambda M: consistent_tail(p.H, M, p.eps) <= 1 - p.confidence)
    assert consistent_tail(p.H, p.available, k.error) == near(p.delta)


@checks
def finite_gap(p, k):
    for gap in (k.gap, k.upper - p.train, p.train - k.best):
        assert gap > 0 and hoeffding_tail(p.H, p.M, gap) == near(p.delta)
    assert k.best > 0


@checks
def finite_confidence(p, k):
    assert ln(p.H / k.realizable) / p.eps == near(p.M)
    assert ln(2 * p.H / k.agnostic) / (2 * p.eps**2) == near(p.N)
    assert max(k.realizable, k.agnostic) < 0.2


@checks
def finite_class_size(p, k):
    assert is_last(k.realizable, lambda H: ln(H / p.delta) / p.eps <= p.M)
    assert is_last(k.agnostic, lambda H: ln(2 * H / p.delta) / (2 * p.eps**2) <= p.N)


@checks
def conjunctions(p, k):
    assert exp(k.log_size) == near(3**p.n)
    assert is_first(k.m, lambda M: consistent_tail(3**p.n, M, p.eps) <= p.delta)
    assert is_last(k.variables, lambda n: consistent_tail(3**n, p.budget, p.eps) <= p.delta)


def held_out(p, k):
    assert is_first(k.single, lambda M: hoeffding_tail(1, M, p.eps) <= p.delta)
    assert is_first(k.several, lambda M: hoeffding_tail(p.K, M, p.eps) <= p.delta)
    assert k.reuse == "several"


CHECKS["test-set-size"] = held_out


@checks
def vc_sample_size(p, k):
    assert is_first(k.m, lambda M: summed_tail(p.d, M, p.eps) <= p.delta)
    assert is_first(k.sharper, lambda M: 2 ** (p.eps * M) >= max((2 / p.delta) ** 4, (13 / p.eps) ** (8 * p.d)))


@checks
def vc_realizable_error(p, k):
    assert vc_consistent_tail(p.d, p.M, k.error) == near(p.delta)
    assert is_first(k.m, lambda M: vc_consistent_tail(p.d, M, p.eps) <= p.delta)


@checks
def vc_agnostic_gap(p, k):
    for M, gap in ((p.M, k.gap), (p.M, k.upper - p.train), (4 * p.M, k.more)):
        assert gap > 0 and vc_tail(p.d, M, gap) == near(p.delta)
    assert k.upper < 1


@checks
def vc_least_sample(p, k):
    assert is_first(k.two_sided, lambda M: vc_tail(p.d, M, p.eps) <= p.delta)
    assert is_first(k.one_sided, lambda M: one_sided_tail(p.d, M, p.eps) <= p.delta)
    assert is_first(k.search(200, 0.01), lambda M: vc_tail(200, M, mpmath.mpf("0.01")) <= p.delta)


@checks
def vc_agnostic_sample_size(p, k):
    def tail(M, eps):
        return 4 * (64 * p.d / eps**2) ** (8 * p.d) * (e / p.d) ** (4 * p.d) * exp(-M * eps**2 / 16)

    assert is_first(k.m, lambda M: tail(M, p.eps) <= p.delta)
    assert is_first(k.excess, lambda M: tail(M, p.eps / 2) <= p.delta)


@checks
def vc_largest_dimension(p, k):
    assert is_last(k.realizable, lambda d: summed_tail(d, p.M, p.eps) <= p.delta)
    assert is_last(k.agnostic, lambda d: vc_tail(d, p.N, p.eps) <= p.delta)


@checks
def vc_confidence(p, k):
    assert 2 * (p.d * lg(2 * e * p.M / p.d) + lg(2 / k.realizable)) / p.M == near(p.eps)
    assert sqrt((8 * p.d * ln(2 * e * p.N / p.d) + 8 * ln(4 / k.agnostic)) / p.N) == near(p.eps)
    assert max(k.realizable, k.agnostic) <= 0.5


@checks
def sauer_in_bounds(p, k):
    def subsets(n):
        return sum(math.comb(n, size) for size in range(p.d + 1))

    assert k.labellings == subsets(p.n) < k.polynomial
    assert ln(k.polynomial) / p.d == near(1 + ln(p.n) - ln(p.d))
    assert 4 * subsets(2 * p.M) * exp(-p.M * k.gap**2 / 8) == near(p.delta)
    assert is_first(k.m, lambda M: 4 * ((2 * M) ** p.d + 1) * exp(-M * p.eps**2 / 8) <= p.delta)


@checks
def bounds_in_code(p, k):
    eps = mpmath.mpf("0.03")
    assert is_first(k.sample_size(9, 0.03), lambda M: 2 * (16 * e / eps) ** 18 * exp(-eps * M / 8) <= p.delta)
    assert one_sided_tail(9, 5000, k.true_error(0.25, 9, 5000) - 0.25) == near(p.delta)
    assert k.true_error(0.3, 10, 20) == k.true_error(0, 100, 5) == 1


@checks
def trade_off(p, k):
    assert p.errors == sorted(p.errors, reverse=True) and p.dims == sorted(p.dims)
    for d, error, score in zip(p.dims, p.errors, k.scores):
        assert score > error and exp(d - p.M * (score - error) ** 2) == near(p.delta)
    assert k.scores[p.dims.index(k.best)] == min(k.scores) and k.best in p.dims[1:-1]
    assert k.trends == ["data", "penalty", "training"]


@checks
def rates(p, k):
    assert 2 ** (k.realizable // (p.C * p.inverse_eps)) == p.inverse_eps**p.d * p.inverse_delta
    assert 2 ** (k.agnostic // (p.C * p.inverse_eps**2)) == 2**p.d * p.inverse_delta
    assert k.realizable % (p.C * p.inverse_eps) == k.agnostic % (p.C * p.inverse_eps**2) == 0
    assert k.meaning == "suffices"


@checks
def scaling(p, k):
    constant = p.gap * sqrt(p.M)
    assert k.smaller == near(constant / sqrt(p.times * p.M))
    assert constant / sqrt(k.needed) == near(p.gap / p.shrink)
    assert 2 ** (k.realizable * p.size / p.C) == near((p.size // p.d) ** p.d * p.inverse_delta)


@checks
def union_bound(p, k):
    a, b, both = (int(mpmath.nint(1000 * chance)) for chance in (p.a, p.b, p.both))
    A, B = set(range(a)), set(range(a - both, a - both + b))
    assert len(A & B) == both and len(A | B) <= 1000
    assert (1000 * k.bound, 1000 * k.either) == (near(len(A) + len(B)), near(len(A | B)))
    assert sum([k.share] * p.k) == near(p.delta) and k.slack == "intersection"


@checks
def union_bound_example(p, k):
    outcomes = [name for name, count in zip(["A", "B", "C", "AB", "AC", "BC", "ABC"], k.regions) for _ in range(count)]
    assert Counter("".join(outcomes)) == {"A": p.a, "B": p.b, "C": p.c}
    assert "ABC" in outcomes and p.a + p.b + p.c - p.slack == len(outcomes) <= 150


@checks
def similar_hypotheses(p, k):
    sizes = {"12": p.shared, "1": p.a - p.shared, "2": p.b - p.shared, "": p.N - p.a - p.b + p.shared}
    assert min(sizes.values()) > 0
    samples = Counter()
    for sample in itertools.product(sizes, repeat=p.M):
        samples["1" not in "".join(sample), "2" not in "".join(sample)] += math.prod(map(sizes.get, sample))
    for key, count in ((k.first, lambda a, b: a), (k.bound, lambda a, b: a + b), (k.either, max)):
        assert key == near(sum(ways * count(*consistent) for consistent, ways in samples.items()) / p.N**p.M)
    assert k.lesson == "loose"


@checks
def three_errors(p, k):
    assert sum(p.chances) == near(1) and min(p.chances) > 0
    loss = [(1 - label * guess) // 2 for label, guess in zip(p.target, p.guess)]
    assert k.true_error == near(mpmath.fdot(loss, p.chances))
    for key, counts in ((k.training_error, p.training), (k.test_error, p.testing)):
        examples = [loss[x] for x in range(6) for _ in range(counts[x])]
        assert key == near(sum(examples) / len(examples))
    assert k.estimate == "test"


@checks
def probability_basics(p, k):
    people = [(x + 1, y) for y, row in enumerate([p.negative, p.positive]) for x in range(3) for _ in range(row[x])]
    labels, given = [y for _, y in people], [y for x, y in people if x == p.x]
    assert (k.marginal, k.conditional) == (near(sum(labels) / p.total), near(sum(given) / len(given)))
    assert k.mean == near(sum(x for x, _ in people) / len(people))
    assert k.twice == near(sum(map(any, itertools.product(labels, repeat=2))) / p.total**2)


@checks
def pac_meaning(p, k):
    assert (100 - 100 * k.epsilon, 100 - 100 * k.delta) == (near(p.accuracy), near(p.confidence))
    assert k.failure == "allowed"


@checks
def which_setting(p, k):
    has_real_parameters = p.family in ("separators", "boxes")
    assert k.setting.startswith("infinite") == has_real_parameters
    assert k.setting.endswith("agnostic") == (p.labels in ("flipped", "unknown"))
    assert k.assumptions == ["fixed", "independent", "same"]


H, M, EPS, DELTA = sympy.symbols("H M eps delta", positive=True)


def symbolic(formula):
    return sympy.sympify(formula.text, {symbol.name: symbol for symbol in (H, M, EPS, DELTA)})


@checks
def realizable_derivation(p, k):
    assert symbolic(k.one).subs({EPS: sympy.Rational(1, 4), M: 3}) == sympy.Rational(27, 64)
    assert symbolic(k.loose).subs(M, 1) ** M == symbolic(k.loose) == sympy.exp(-EPS) ** M
    assert symbolic(k.excess) + DELTA == H * symbolic(k.loose)
    assert sympy.expand(symbolic(k.excess).subs(M, symbolic(k.size))) == 0
    assert is_first(k.m, lambda size: consistent_tail(p.hypotheses, size, p.error) <= p.risk)


@checks
def rearranging(p, k):
    point = {H: 50, M: 900, DELTA: 0.125}
    point[EPS] = sqrt(p.c * (ln(50) + ln(p.b * 8)) / 900)
    for symbol, key in ((M, k.examples), (DELTA, k.risk), (H, k.hypotheses)):
        assert float(symbolic(key).subs(point)) == near(point[symbol])


@pytest.mark.parametrize("name", NAMES)
def test_classmates_rarely_share_a_numeric_key(name):
    students = 120
    keys = Counter(
        (task.id, task.part.comparable_key(task))
        for seed in range(students)
        for task in drawn(name, seed).tasks
        if not task.part.few_answers
    )
    pairs = Counter()
    for (part, key), count in keys.items():
        pairs[part] += math.comb(count, 2) if key is not None else 0
    assert max(pairs.values()) < 0.02 * math.comb(students, 2), pairs
