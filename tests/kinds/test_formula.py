from fractions import Fraction

import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError
from pacgrade.runtime.checks import run_check

POSITIVE = "variables: {v: {real: [0, 9]}, n: {integer: [1, 40]}}"
SIGNED = "variables: {x: {real: [-3, 3]}, n: {integer: [0, 9]}}"
LIKELIHOOD = "exp(-(x-m)^2/(2v))/sqrt(2 pi v)"
COIN = "variables: {p: {real: [0, 1]}, n: {integer: [0, 20]}, k: {integer: [0, 20]}}, where: k <= n, wrt: p"


def tasks(**parts):
    """Each part is the inside of its YAML mapping, and its key."""
    yaml = "".join(f"  {name}: {{kind: formula, {settings}}}\n" for name, (settings, _) in parts.items())
    solution = "".join(f"def {name}():\n    return {key!r}\n" for name, (_, key) in parts.items())
    problem = Problem(Source("test", f"title: Test\nparts:\n{yaml}", solution))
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
        ("ln(v - 2)", "wrong", "positive number"),
    ],
)
def test_feedback_names_the_cause(answer, verdict, reason):
    judgement = tasks(f=(POSITIVE, "v/3"))[0].judge(answer)
    assert (judgement.credit, judgement.verdict) == (0, verdict) and reason in judgement.message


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
    assert "317" not in repr(check) + task.part.instructions(task)


@pytest.fixture(scope="module")
def bernoulli():
    problem = load_problem(Course(BUNDLED), "estimation/bernoulli-derivation")
    return draw_question(problem, "q", "seed").question.tasks


def test_variables_are_typed_in_a_kit_and_typeset_on_paper(bernoulli):
    task = bernoulli[1]
    assert "`phi`, `N1` and `N0`" in task.part.instructions(task)
    assert r"$\phi$, $N_{1}$ and $N_{0}$. You may leave out terms" in task.part.paper_instructions(task)


L, J = "phi^N1 (1-phi)^N0", "-N1 ln(phi) - N0 ln(1-phi)"


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ([L, J, "(N0 phi - N1(1-phi))/(phi(1-phi))", "1/(1 + N0/N1)"], [1, 1, 1, 1]),
        (["phi^N0 (1-phi)^N1", "-N0 ln φ - N1 ln(1-φ)", "N1/(1-φ) - N0/φ", "N0/(N0+N1)"], [0, 1, 1, 1]),
        ([L, "N1 ln φ + N0 ln(1-φ)", "N1/φ - N0/(1-φ)", "N1/(N0+N1)"], [1, 0.5, 1, 1]),
        ([L, J, "-N1/φ - N0/(1-φ)", "N1/(N1-N0)"], [1, 1, 0.25, 1]),
        ([L, J, "-N1/φ - N0/(1-φ)", "10^900 (N1 + N0 + 1)"], [1, 1, 0.25, 0]),
        ([L, "-N0 ln φ - N1 ln(1-φ)", "N1/φ", "N0/(N0+N1)"], [1, 0, 0, 0]),
        (["((", "-N0 ln φ - N1 ln(1-φ)", "N1/(1-φ) - N0/φ"], [0, 0, 1]),
        (["1", "0", "0", "N1 + N0"], [0, 0, 0, 0]),
        (["phi", "-ln(phi)", "-1/phi"], [0, 0, 0]),
        (["exp(-phi^2) + 0 N1 N0", "phi^2", "2phi", "0"], [0, 0, 0, 0]),
        ([L, "N1 N0 phi", "N1 N0 + 0 phi"], [1, 0, 0]),
        ([L, J, "phi - N1", "N1"], [1, 1, 0, 0]),
    ],
)
def test_errors_carry_forward_unless_trivial(bernoulli, answers, expected):
    assert credits(bernoulli, *answers) == expected


def test_a_number_follows_from_the_students_own_estimator(bernoulli):
    heads, tails = (int(bernoulli[0].params[name]) for name in ("heads", "tails"))
    answers = [L, J, "N0/(1-φ) - N1/φ", "(N1 + 1)/(N1 + N0 + 2)"]
    assert credits(bernoulli, *answers, Fraction(heads + 1, heads + tails + 2))[3:] == [0, 1]
    assert credits(bernoulli, *answers, Fraction(heads + 2, heads + tails + 2))[3:] == [0, 0]


def test_a_formula_follows_through_its_references_argument():
    steps = draw_question(load_problem(Course(BUNDLED), "bounds/realizable-derivation"), "q", "seed").question.tasks
    answers = ["(1-ε)^M", "exp(-2εM)", "H exp(-2εM) - δ", "ln(H/δ)/(2ε)"]
    assert credits(steps, *answers) == [1, 0, 1, 1]


def test_the_wrong_root_of_a_right_derivative_earns_nothing():
    steps = tasks(
        slope=("variables: {s: {real: [0, 5]}, n: {integer: [1, 9]}, Q: {real: [1, 9]}}, wrt: s", "n/s - Q/s^3"),
        sd=("step: root, of: slope", "sqrt(Q/n)"),
    )
    assert credits(steps, "n/s - Q/s^3", "-sqrt(Q/n)") == [1, 0]
    assert credits(steps, "n/s - 2Q/s^3", "sqrt(2Q/n)") == [0, 1]


def test_a_posterior_takes_both_factors_and_a_partial_derivative_one_variable():
    steps = tasks(
        likelihood=("variables: {m: {real: [-2, 2]}, v: {real: [0, 4]}, x: {real: [-2, 2]}}, wrt: [m, v]", LIKELIHOOD),
        prior=("variables: {m: {real: [-2, 2]}, t: {real: [1, 4]}}, wrt: m, up_to: factor", "exp(-m^2/(2t))"),
        cost=("step: negative-log, of: [likelihood, prior], up_to: constant", "(x-m)^2/(2v) + ln(v)/2 + m^2/(2t)"),
        slope=("step: derivative, of: cost, wrt: m", "(m - x)/v + m/t"),
        mode=("step: root, of: slope", "t x/(t + v)"),
    )
    answers = [LIKELIHOOD, "exp(-m^2/t)", "(x-m)^2/(2v) + ln(v)/2 + m^2/t + 5", "(m-x)/v + 2m/t", "t x/(t + 2v)"]
    assert credits(steps, *answers) == [1, 0, 1, 1, 1]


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
