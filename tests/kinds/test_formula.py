import json
from fractions import Fraction

import pytest

from helpers import DATA
from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem, release_of
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError
from pacgrade.kit.stub import script
from pacgrade.release.checking import sample, sample_variant
from pacgrade.runtime.checks import run_check

POSITIVE = "variables: {v: {real: [0, 9]}, n: {integer: [1, 40]}}"
SIGNED = "variables: {x: {real: [-3, 3]}, n: {integer: [0, 9]}}"
LIKELIHOOD = "exp(-(x-m)^2/(2v))/sqrt(2 pi v)"
COIN = "variables: {p: {real: [0, 1]}, n: {integer: [0, 20]}, k: {integer: [0, 20]}}, where: k <= n, wrt: p"


def tasks(rules=2, **parts):
    """Each part is the inside of its YAML mapping, and its key."""
    yaml = "".join(f"  {name}: {{kind: formula, {settings}}}\n" for name, (settings, _) in parts.items())
    solution = "".join(f"def {name}():\n    return {key!r}\n" for name, (_, key) in parts.items())
    problem = Problem(Source("test", f"title: Test\nparts:\n{yaml}", solution, rules=rules))
    problem.check()
    return draw_question(problem, "q", "seed").question.tasks


def judged(tasks, *answers):
    earlier, judgements = {}, []
    for task, answer in zip(tasks, answers):
        judgements.append(task.judge(answer, earlier))
        if judgements[-1].value is not None:
            earlier[task.id] = judgements[-1].value
    return judgements


def credits(tasks, *answers):
    return [judgement.credit for judgement in judged(tasks, *answers)]


@pytest.mark.parametrize(
    ("settings", "key", "right", "wrong"),
    [
        (POSITIVE, "sqrt(v)/n", ["sqrt(v/n^2)", "exp(ln(v)/2 - ln n)"], ["sqrt(v/n)", "sqrt(v)/n + 1e-20", 0]),
        (POSITIVE, "v/n", ["v_hat = v/n", "f(v, n)=v/n", "dJ/dv = v/n"], ["v = n"]),
        (POSITIVE, "exp(-900 n v)", ["e^(-900v n)"], ["0", "exp(-901 n v)"]),
        (
            POSITIVE,
            "ceil(exp(-90 n v))",
            ["1", "1 - floor(1 - exp(-90 n v))"],
            ["floor(exp(-90 n v))", "floor(1 - e^(-90n v))"],
        ),
        (POSITIVE, "exp(-90 n v)", ["1 - (1 - e^(-90 n v))"], ["1 - (1 - exp(-91 n v))", "10^9000 + v - 10^9000"]),
        (POSITIVE, "-90 n v", ["ln(1 - (1 - exp(-90 n v)))"], ["ln(1 - (1 - exp(-90 n v))) + 1"]),
        (POSITIVE, "0", [0, "ln(n v) - ln n - ln v"], ["1e-200", "v"]),
        (POSITIVE, "1/3", [Fraction(1, 3), "v/(3v)"], [0.3333333333333333]),
        (SIGNED, "x", ["(x^3 + x)/(x^2 + 1)", "n x/n"], ["sqrt(x^2)", "sqrt(x)^2", "min(x, 2.9)", "x n/max(n, 1)"]),
        (COIN, "binom(n, k) p^k", ["n! p^k/(k!(n-k)!)"], ["p^k"]),
        (f"{COIN}, up_to: constant", "k ln p", ["ln(C(n,k) p^k) + 10^80"], ["2k ln p", "-k ln p", "n", "10^80 + p"]),
        (f"{COIN}, up_to: factor", "p^k", ["binom(n, k) p^k / 7"], ["-p^k", "p^k + 1", "0", "p^k (2k - n)"]),
        (f"{POSITIVE}, up_to: constant", "v + n", ["v + n - pi"], ["v"]),
    ],
)
def test_formulas_are_compared_by_value_on_the_domain(settings, key, right, wrong):
    [task] = tasks(f=(settings, key))
    verdicts = {answer: task.judge(answer).verdict for answer in right + wrong}
    assert verdicts == dict.fromkeys(right, "correct") | dict.fromkeys(wrong, "wrong")


@pytest.mark.parametrize("case", json.loads((DATA / "formula-cases.json").read_text("utf-8")), ids=lambda c: c["kind"])
def test_what_students_have_written(case):
    [task] = tasks(f=(f"variables: {json.dumps(case['variables'])}", case["key"]))
    assert (task.judge(case["answer"]).credit == 1) == case["right"]
    assert run_check(task.part.public_check(task), case["answer"]).passed == (case["answer"] != "log(-x^2)")


WIDE = "variables: {H: {integer: [3, 100000]}, n: {integer: [1, 100]}, x: {real: [0, 1000]}}"


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("floor(log2(H))", "ceil(log2(H + 1)) - 1", "ceil(log2(H)) - 1"),
        ("ceil(log10(H))", "floor(log10(H - 1)) + 1", "floor(log10(H)) + 1"),
        ("ceil(sqrt(H))", "floor(sqrt(H - 1)) + 1", "floor(sqrt(H)) + 1"),
        ("ceil(H/997)", "(H + 996)//997", "H//997 + 1"),
        ("ceil(x)", "-floor(-x)", "floor(x) + 1"),
        ("ceil(log2(H/x))", "ceil(ln(H/x)/ln(2))", "floor(log2(H/x)) + 1"),
        ("max(H, 5) n", "n (H + 5 + |H - 5|)/2", "n (H + 2 max(4 - H, 0))"),
        ("x", "|x|", "max(x, 0.01)"),
        ("x + n", "min(x + n, 1100)", "min(x + n, 1099)"),
        ("n", "n!/(n - 1)!", "n + 0^((n - 37)^2)"),
        ("binom(n, 3)", "n!/(3! (n - 3)!)", "n!/(n - 3)!"),
        ("(n - 1)^2", "exp(2 ln(n - 1))", "sqrt(n - 50)^2 + (n - 1)^2 - n + 50"),
    ],
)
def test_steps_kinks_and_small_ranges_are_tried(key, right, wrong):
    [task] = tasks(f=(WIDE, key))
    assert [task.judge(right).credit, task.judge(wrong).credit] == [1, 0]


X, XY = "x: {real: [0, 1000]}", "x: {real: [0, 1000]}, y: {real: [0, 1000]}"
PAC = "H: {integer: [2, 1000]}, eps: {real: [0, 0.5]}, delta: {real: [0, 0.5]}"
SAMPLE = "N: {integer: [2, 5]}, x: {real: [0, 1000], length: N}"
HIDDEN_BREAKS = [
    (
        X,
        "ceil(x)",
        ["-floor(-x)"],
        ["floor(x + 0.999999)", "floor(x + 1 - 1e-30)", "ceil(x - 1e-12)", "ceil(x + 1e-9)"],
    ),
    (
        X,
        "x",
        ["sqrt(x^2)", "max(x, 0)", "min(x, 1000)", "sqrt((x - 1000)^2) + 2x - 1000"],
        ["max(x, 0.001)", "max(x, 1e-40)", "min(x, 1000 - 1e-9)", "x + max(0, 1e-4 - (x - 431.7)^2)"],
    ),
    (X, "x - 0.01", [], ["sqrt((x - 0.01)^2)", "((x - 0.01)^4)^(1/4)", "sqrt(x^2 - 0.02x + 0.0001)"]),
    (X, "(x - 70)(x - 70.01)", [], ["|(x - 70)(x - 70.01)|", "sqrt((x - 70)^2 (x - 70.01)^2)"]),
    (X, "sqrt((x - 0.01)^2)", ["|x - 0.01|"], ["x - 0.01"]),
    (X, "floor(x (1000 - x)/250000)", [], ["0"]),
    (X, "min(1, exp(-1/x) + 1/2)", ["1/2 + min(1/2, 1 - (1 - exp(-1/x)))"], []),
    (XY, "x + y", ["max(x, y) + min(x, y)"], ["max(x + y, 1e-5)", "min(x + y, 1999.99999)"]),
    (XY, "ceil(x/y)", ["-floor(-x/y)"], ["floor(x/y + 0.999999)", "floor(x/y) + 1"]),
    (
        PAC,
        "ceil(ln(H/delta)/eps)",
        ["ceil((ln H - ln delta)/eps)", "-floor(ln(delta/H)/eps)"],
        ["floor(ln(H/delta)/eps) + 1"],
    ),
    # The logarithm of a whole number above 1 is irrational.
    ("H: {integer: [2, 1000]}, m: {integer: [1, 500]}", "ceil(m ln H)", ["floor(m ln H) + 1"], ["floor(m ln H)"]),
    ("x: {real: [0, 1]}", "ceil(x)", ["floor(x) + 1", "1"], []),
    ("n: {integer: [1, 999]}", "ceil(0.37 n)", ["floor(0.37 n + 0.99)"], ["floor(0.37 n) + 1", "floor(0.37 n + 0.98)"]),
    (SAMPLE, "sum_i x_i", ["sum_i |x_i|"], ["sum_i max(x_i, 0.001)", "max(sum_i x_i, 0.001)"]),
]


@pytest.mark.parametrize(("variables", "key", "right", "wrong"), HIDDEN_BREAKS)
def test_breaks_are_found_however_narrow_and_wherever_they_lie(variables, key, right, wrong):
    [task] = tasks(f=(f"variables: {{{variables}}}", key))
    credit = {answer: task.judge(answer).credit for answer in right + wrong}
    assert credit == dict.fromkeys(right, 1) | dict.fromkeys(wrong, 0)


def test_the_first_rules_look_for_no_breaks_and_a_smooth_formula_has_none():
    [old] = tasks(rules=1, f=(f"variables: {{{X}}}", "ceil(x)"))
    assert old.judge("floor(x + 0.999999)").credit == 1
    [smooth] = tasks(f=(f"variables: {{{PAC}}}", "sqrt(ln(2H/delta)/(2 eps^2)) + sqrt(eps (1 - eps)/H) + (1 - eps)^H"))
    assert smooth.key.breaks == []


@pytest.mark.parametrize(
    ("text", "has_value"),
    [
        *((text, False) for text in ("1/(N - N)", "0/0", "ln(-N)", "sqrt(-x_1)", "(-N)!", "(-N)^0.5", "9^9^9^9")),
        *((text, False) for text in ("sum_{i=0}^{N} x_i", "x_{N+1}", "log(N, 1)", "sum_{i=1}^{10^6} i", "0^-1")),
        *(
            (text, True)
            for text in ("1/(N - 2)", "ln(0.5^2000)", "ln((5000 N)!)", "1/(1e-90 + N - N)", "0^0", "(-1)^N")
        ),
    ],
)
def test_the_check_and_grading_agree_on_whether_a_formula_has_a_value(text, has_value):
    [task] = tasks(f=(f"variables: {{{SAMPLE}}}", "sum_i x_i"))
    outcome, judgement = run_check(task.part.public_check(task), text), task.judge(text)
    assert (outcome.passed, judgement.verdict) == (has_value, "wrong" if has_value else "invalid")
    assert has_value or outcome.message.split(" (at")[0] == judgement.message.split(" (at")[0]


def test_a_step_that_needs_two_round_values_is_tried():
    [task] = tasks(f=("variables: {x: {real: [0, 9]}, y: {real: [0, 0.5]}}", "ceil(x^2/y)"))
    assert [task.judge(text).credit for text in ("-floor(-x x/y)", "floor(x^2/y) + 1")] == [1, 0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\overline{\ln x}", "(ln(x_1) + ln(x_2))/2"),
        (r"\overline{xy} - \bar x \bar{\mathbf y}", "(x_1 - x_2) (y_1 - y_2)/4"),
        (r"\overline{x^2}", "(x_1^2 + x_2^2)/2"),
    ],
)
def test_a_line_over_an_expression_is_its_mean(typed, meant):
    [task] = tasks(f=("variables: {x: {real: [1, 4], length: 2}, y: {real: [1, 4], length: 2}}", meant))
    assert task.judge(typed).credit == 1


def test_a_ratio_with_a_colon_is_not_taken_for_a_label():
    [task] = tasks(f=(POSITIVE, "n"))
    assert [task.judge(text).verdict for text in ("v : n", "Answer: n")] == ["invalid", "correct"]


def test_only_a_formula_with_a_decimal_is_asked_about_rounding():
    [task] = tasks(f=("variables: {m: {integer: [20, 90]}}", "1 - exp(-m)"))
    assert ["round a constant" in task.judge(text).message for text in ("1 - 2.718^-m", "1 + exp(-m)")] == [True, False]


def test_an_issued_release_keeps_its_points():
    for rules, expected in ((1, [1, 0]), (2, [0, 1])):
        [steps] = tasks(rules, f=("variables: {H: {integer: [3, 1000]}}", "floor(log2(H))"))
        [pairs] = tasks(rules, f=("variables: {N: {integer: [1, 30]}}", "C(N, 2)"))
        assert [steps.judge("ceil(log2(H))-1").credit, pairs.judge("N!/(2!*(N-2)!)").credit] == expected


def test_a_constant_may_be_named_where_it_is_free():
    [term], [factor] = tasks(f=(f"{COIN}, up_to: constant", "k ln p")), tasks(f=(f"{COIN}, up_to: factor", "p^k"))
    answers = ["k ln p + const", r"k \ln p + \text{const}", "C + k ln p", "const k ln p", "k ln p + c p"]
    assert [term.judge(answer).credit for answer in answers] == [1, 1, 1, 0, 0]
    assert [factor.judge(answer).credit for answer in ("L ∝ p^k", "p^k/Z", "p^k + const")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("answer", "verdict", "reason"),
    [
        ("9^9^9^9", "invalid", "too large"),
        ("1/(v - v)", "invalid", "division by zero"),
        ("v +", "invalid", "character 4"),
        ("__import__(v)", "invalid", "unknown name"),
        (["v"], "invalid", "text in quotes"),
        (True, "invalid", "text in quotes"),
        (float("nan"), "invalid", "cannot be read"),
        ("0.33333v", "wrong", "round a constant"),
        ("sqrt(v - 2)^2/3 + 2/3", "wrong", "no square root"),
        ("-v/3", "wrong", "It reads as -v/3. Check its sign."),
        ("2v", "wrong", "off by a factor"),
        ("v/3 + 1", "wrong", "off by a term"),
        ("n", "wrong", "does not depend on v"),
        ("v/n", "wrong", "depends on n"),
        ("v^2", "wrong", "wrong value, for example at v = "),
        ("max(v/3, 0.0001)", "wrong", "right for most values, but not at"),
    ],
)
def test_feedback_names_the_cause(answer, verdict, reason):
    judgement = tasks(f=(POSITIVE, "v/3"))[0].judge(answer)
    assert (judgement.credit, judgement.verdict) == (0, verdict) and reason in judgement.message


def test_a_known_mistake_is_shown_as_it_was_read():
    solution = (
        "from pacgrade import mistake\ndef f(): return 'v/3'\n@mistake(of=f, hint='Divide.')\ndef g(): return '3v'"
    )
    problem = Problem(Source("test", f"title: Test\nparts: {{f: {{kind: formula, {POSITIVE}}}}}", solution))
    [task] = draw_question(problem, "q", "seed").question.tasks
    assert task.judge("v 3").message == "It reads as v*3. Divide."


@pytest.mark.parametrize("up_to", ["", ", up_to: constant", ", up_to: factor"])
@pytest.mark.parametrize("key", ["v/n", "0", "exp(-900 n (v + 1))"])
def test_an_answer_that_cannot_be_resolved_matches_nothing(key, up_to):
    [task] = tasks(f=(POSITIVE + up_to, key))
    answers = ["v + 9^9999 - 9^9999", "v^2 + 9^9999"]
    answers += ["ln(8 v) - ln(v) - ln(8)"] * (key != "0")
    assert [task.judge(answer).credit for answer in answers] == [0] * len(answers)


def test_the_public_check_parses_and_holds_no_key():
    [task] = tasks(f=(POSITIVE, "v/317"))
    check = task.part.public_check(task)
    assert run_check(check, "n + 1").passed and "unknown name 'w'" in run_check(check, "w").message
    assert run_check(check, "J = 2ⁿ⁻¹v/3 ln n").message == "It reads as (2^(n - 1)*v/3)*ln(n)"
    assert "317" not in repr(check) + task.part.instructions(task)


def test_a_stub_has_one_syntax_card_for_what_it_asks():
    def stub(name):
        problem = load_problem(Course(BUNDLED), f"estimation/{name}")
        return script(release_of(problem), sample_variant(sample(problem, 1), 1))

    topics = ("Typing a formula", "Write entries as", "Vectors are columns")
    counts = {"gaussian-mle": [0, 0, 0], "bernoulli-derivation": [1, 0, 0], "ridge-matrix": [1, 1, 1]}
    assert {name: [*map(stub(name).count, topics)] for name in counts} == counts


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"f": (POSITIVE, "v + w")}, "unknown name 'w'"),
        ({"f": (POSITIVE, None)}, "no answer"),
        ({"f": (POSITIVE, "ln(v - 8)")}, "no value on most"),
        ({"f": (f"{POSITIVE}, wrt: w", "v")}, "not a variable"),
        ({"f": (f"{POSITIVE}, where: v > 99", "v")}, "too few values"),
        ({"f": ("variables: {v: {real: [1, 0]}}", "v")}, "first end"),
        ({"f": ("variables: {v: {integer: [0, 1.5]}}", "v")}, "whole numbers"),
        ({"f": ("step: root", "1")}, "go together"),
        ({"f": ("step: log, of: g", "1")}, "not an earlier formula"),
        ({"f": (POSITIVE, "v^2"), "g": ("step: derivative, of: f", "2v")}, "needs wrt"),
        ({"f": (POSITIVE, "v^2"), "g": ("step: derivative, of: f, wrt: v", "v")}, "v is not the derivative of f"),
    ],
)
def test_an_authors_fault_is_reported(parts, message):
    with pytest.raises(AuthorError, match=message):
        [task.key for task in tasks(**parts)]
