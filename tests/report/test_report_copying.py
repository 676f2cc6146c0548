"""Answers that are right for a classmate: planted copiers, and the honest ways to look like one."""

import importlib.util
from fractions import Fraction

import pytest

from helpers import ROOT, Classroom
from pacgrade.course.drawing import draw_variant
from pacgrade.course.variant import Draw, Variant
from pacgrade.gradebook.releases import load_release
from pacgrade.grading.judge import judge_questions
from pacgrade.report.copying import CopyFinder

PROBLEM = """
title: Ratios
params:
  a: {integer: [100, 99999]}
  b: {integer: [100, 99999]}
parts:
  total: {kind: integer}
  share: {kind: number}
  ratio: {kind: number}
  parity: {kind: integer}
"""
SOLUTION = """
from pacgrade import mistake

def total(a, b):
    return a + b

def share(a, total):
    return a / total

def ratio(a, b):
    return a / b

@mistake(of=ratio, hint="Which way up?")
def upside_down(a, b):
    return b / a

def parity(a):
    return 10 * (a % 2)
"""
ASSIGNMENTS = {
    "hw": "{q1: ratios, q2: ratios, q3: ratios}",
    "small": "{q1: {use: ratios, params: {a: {integer: [100, 119]}, b: {integer: [300, 329]}}}}",
    "mixed": "{q1: bounds/finite-realizable, q2: bounds/union-bound, q3: estimation/exponential-mle}",
}


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("copying"))
    room.problem("ratios", PROBLEM, SOLUTION)
    for name, problems in ASSIGNMENTS.items():
        room.write(f"problems/assignments/{name}.yaml", f"title: Made up\nspares: 0\nproblems: {problems}")
        room.release(name, "first")
    with room.book() as book:
        return {name: load_release(book, name) for name in ASSIGNMENTS}


def keys(variant):
    found = {}
    for draw in variant.draws:
        a, b = (int(draw.params[name]) for name in "ab")
        parts = {"total": a + b, "share": a / (a + b), "ratio": a / b, "parity": 10 * (a % 2)}
        found |= {f"{draw.key}_{name}": value for name, value in parts.items()}
    return found


class Cohort:
    def __init__(self, release, size=30):
        self.release = release
        self.variants = {f"s{n}": draw_variant(release, b"made up", f"s{n}") for n in range(size)}

    def give(self, student, **params):
        draws = [Draw(draw.key, draw.edition, params, draw.seed) for draw in self.variants[student].draws]
        self.variants[student] = Variant(student, student, draws)

    def copy(self, source, *names):
        return {name: keys(self.variants[source])[name] for name in names}

    def findings(self, wrong, authors=("s0",)):
        """s0 gives the `wrong` answers and is otherwise right."""
        finder = CopyFinder(self.release, self.variants.__getitem__)
        for variant in self.variants.values():
            finder.add_variant(variant, variant.questions(self.release))
        questions = (own := self.variants["s0"]).questions(self.release)
        finder.add_work(authors, own, questions, judge_questions(questions, keys(own) | wrong))
        self.examined = finder.examined
        return finder.findings()


@pytest.mark.parametrize("names", [("q1_total", "q2_ratio", "q3_share"), ("q2_total", "q2_share", "q2_ratio")])
@pytest.mark.parametrize("digits", [17, 4, 3])
def test_a_copier_is_listed_however_they_round(releases, names, digits):
    cohort = Cohort(releases["hw"])
    typed = {
        name: value if "total" in name else float(f"{value:.{digits}g}")
        for name, value in cohort.copy("s5", *names).items()
    }
    (finding,) = cohort.findings(typed)
    assert (list(finding.authors), finding.classmates) == (["s0"], ["s5"])
    assert tuple(match.name for match in finding.matches) == names and 0 < finding.chance < 0.001


def test_a_teammate_is_no_classmate(releases):
    cohort = Cohort(releases["hw"])
    assert cohort.findings(cohort.copy("s5", "q1_total", "q2_total", "q3_total"), authors=("s0", "s5")) == []


def test_classmates_with_equal_numbers_are_both_named(releases):
    cohort = Cohort(releases["hw"])
    cohort.give("s5", a=5123, b=777)
    cohort.give("s6", a=5123, b=777)
    (finding,) = cohort.findings(cohort.copy("s5", "q1_total", "q2_total", "q3_total"))
    assert finding.classmates == ["s5", "s6"] and {match.right_for for match in finding.matches} == {2}


def test_parts_with_few_answers_point_at_nobody(releases):
    cohort = Cohort(releases["hw"])
    own = keys(cohort.variants["s0"])
    assert cohort.findings({name: 10 - value for name, value in own.items() if "parity" in name}) == []


def test_misreading_one_number_is_one_coincidence_and_not_three(releases):
    cohort = Cohort(releases["small"])
    cohort.give("s0", a=101, b=311)
    cohort.give("s5", a=117, b=311)
    assert cohort.findings(cohort.copy("s5", "q1_total", "q1_share", "q1_ratio")) == []
    assert cohort.examined == 3


@pytest.mark.parametrize(
    "innocent",
    [
        {"q1_total": 13001},  # off by one
        {"q1_ratio": 6 / 7},  # a known mistake
        {"q1_ratio": 0.857},  # that, with too few digits
        {"q1_share": 0.54},  # the key, with too few digits
    ],
)
def test_innocent_answers_are_no_evidence(releases, innocent):
    cohort = Cohort(releases["hw"], size=2)
    cohort.give("s0", a=7000, b=6000)
    assert (cohort.findings(innocent), cohort.examined) == ([], 0)


def test_a_carried_error_counts_once(releases):
    cohort = Cohort(releases["hw"], size=2)
    cohort.give("s0", a=4000, b=3000)
    cohort.findings({"q1_total": 9000, "q1_share": Fraction(4, 9)})
    assert cohort.examined == 1


@pytest.mark.parametrize("seed", [11, 12])
def test_simulated_copiers_are_listed_and_nobody_else(releases, seed):
    spec = importlib.util.spec_from_file_location("copiers", ROOT / "benchmarks" / "copiers.py")
    spec.loader.exec_module(benchmark := importlib.util.module_from_spec(spec))
    counts = benchmark.trial(releases["mixed"], 400, 0.06, seed)
    assert counts["copiers"] >= 20 and counts["unexplained answers"] > 5 * counts["copiers"]
    assert counts["with their source"] >= 0.95 * counts["copiers"] and counts["honest listed"] == 0
