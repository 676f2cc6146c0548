"""Derivations, and which errors they carry."""

from dataclasses import replace
from fractions import Fraction

import pytest

from kinds.test_formula import LIKELIHOOD, credits, judged, tasks
from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem
from pacgrade.kinds.value import may_carry


@pytest.fixture(scope="module")
def bernoulli():
    problem = load_problem(Course(BUNDLED), "estimation/bernoulli-derivation")
    return draw_question(problem, "q", "seed").question.tasks


def test_variables_are_typed_in_a_kit_and_typeset_on_paper(bernoulli):
    task = bernoulli[1]
    assert "`phi` (between 0 and 1), `N1` (whole, 1 to 30) and `N0` (whole, 1 to 30)" in task.part.instructions(task)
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


def bank(name, rules=2):
    source = load_problem(Course(BUNDLED), f"estimation/{name}").source
    return draw_question(Problem(replace(source, rules=rules)), "q", "seed").question.tasks


def derivation(likelihood, name, symbols):
    """The steps that follow from a likelihood, worked by SymPy."""
    import sympy

    names = {symbol: sympy.Symbol(symbol, positive=True) for symbol in symbols.split()}
    objective = sympy.expand_log(-sympy.log(sympy.sympify(likelihood, names)), force=True)
    slope = objective.diff(names[name])
    return [likelihood, str(objective), str(slope), *map(str, sympy.solve(slope.together(), names[name])[-1:])]


@pytest.mark.parametrize(
    ("problem", "name", "symbols", "slips", "throwaways"),
    [
        (
            "gaussian-derivation",
            "v",
            "v N Q",
            ["v^(-N/2)*exp(-Q/v)", "v^(-N)*exp(-Q/(2*v))", "v^(-2*N)*exp(-N*Q/v)", "v^(-N/2)*exp(-Q^2/(2*v^2))"],
            ["exp(N*Q*v-v^2/2)", "exp(-(v-N-Q)^2)", "exp(N*Q*v-v^3/3)", "v^N*exp(-Q*v)"],
        ),
        (
            "geometric-derivation",
            "theta",
            "theta N S",
            ["theta^S*(1-theta)^N", "theta^(S-N)*(1-theta)^N", "theta*(1-theta)^(S-1)*N", "theta^N*(1-theta)^(S+N)"],
            ["exp(N*S*theta-theta^2/2)", "exp(-(theta-N/S-1)^2)", "exp(N*theta-S*theta^2)"],
        ),
    ],
)
def test_slips_carry_and_throwaways_do_not(problem, name, symbols, slips, throwaways):
    steps = bank(problem)
    for likelihood in slips + throwaways:
        answers = derivation(likelihood, name, symbols)
        assert credits(steps, *answers)[1:] == [likelihood in slips] * (len(answers) - 1), likelihood


def test_a_slip_whose_root_is_one_name_carries_to_the_end():
    steps = bank("gaussian-derivation")
    answers = derivation("v^(-1/2)*exp(-Q/(2*v))", "v", "v N Q")
    assert answers[-1] == "Q"
    assert credits(steps, *answers, sum(x * x for x in steps[0].params["errors"])) == [0.25, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("problem", "part", "slips", "throwaways"),
    [
        ("poisson-from-data", 1, ["sum(x) ln(lambda) - lambda"], ["sum(x) lambda - lambda^2/2"]),
        ("exponential-derivation", 0, ["N lambda exp(-lambda S)"], ["lambda^N"]),
        ("gaussian-derivation", 3, ["N Q", "2Q/N"], ["N + 1", "2N", "N + Q"]),
        ("bernoulli-derivation", 3, ["N0/(N1 + N0)"], ["N1*1", "N1 + 0 N0", "N1 + N0"]),
    ],
)
def test_a_polynomial_or_a_padded_name_is_no_slip(problem, part, slips, throwaways):
    step = bank(problem)[part]
    assert [text for text in slips + throwaways if may_carry(step, step.judge(text).value, {})] == slips


def test_a_root_that_spares_the_inverse_is_not_carried():
    steps = bank("ridge-matrix")
    assert credits(steps, "lambda ||w||^2/2 - y^T X w", "lambda w - X^T y", "X^T y / lambda")[2] == 0
    assert credits(steps, steps[0].key.text, "X^T (X w - y) - lambda w", "inv(X^T X - lambda I) X^T y")[2] == 1


def test_nothing_downstream_of_a_throwaway_carries():
    for rules, expected in ((1, [0, 1, 1, 1, 1]), (2, [0] * 5)):
        steps = bank("gaussian-derivation", rules)
        errors = steps[0].params["errors"]
        answers = ["exp(N*Q*v-v^2/2)", "v^2/2-N*Q*v", "v-N*Q", "N*Q", len(errors) * sum(x * x for x in errors)]
        assert credits(steps, *answers) == expected
    assert all("no slip" in judgement.message for judgement in judged(steps, *answers)[1:])


def test_a_number_follows_from_the_students_own_estimator(bernoulli):
    heads, tails = (int(bernoulli[0].params[name]) for name in ("heads", "tails"))
    answers = [L, J, "N0/(1-φ) - N1/φ", "(N1 + 1)/(N1 + N0 + 2)"]
    assert credits(bernoulli, *answers, Fraction(heads + 1, heads + tails + 2))[3:] == [0, 1]
    assert credits(bernoulli, *answers, Fraction(heads + 2, heads + tails + 2))[3:] == [0, 0]


def test_an_estimator_that_leaves_out_the_prior_carries():
    steps = bank("beta-derivation")
    heads, tails = (int(steps[0].params[name]) for name in ("heads", "tails"))
    answers = [*(step.key.text for step in steps[:3]), "N1/(N1 + N0)", Fraction(heads, heads + tails)]
    assert credits(steps, *answers) == [1, 1, 1, 0, 1]


def test_a_formula_follows_through_its_references_argument():
    steps = draw_question(load_problem(Course(BUNDLED), "bounds/realizable-derivation"), "q", "seed").question.tasks
    answers = ["(1-ε)^M", "exp(-2εM)", "H exp(-2εM) - δ", "ln(H/δ)/(2ε)"]
    assert credits(steps, *answers) == [1, 0, 1, 1]
    assert credits(steps, "(1-ε)^M", "ε/M", "H ε/M - δ", "H ε/δ") == [1, 0, 0, 0]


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
