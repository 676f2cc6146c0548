"""Formulas over data: sums, products, vectors, matrices and orders of growth."""

import re

import numpy as np
import pytest

from kinds.test_formula import credits, tasks
from pacgrade.course.drawing import draw_question
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError
from pacgrade.render.markup import math_faults
from pacgrade.render.plain_maths import plain_formula
from pacgrade.runtime import forms
from pacgrade.runtime.algebra.printing import as_text
from pacgrade.runtime.answers import Invalid

DATA = (
    "variables: {N: {integer: [2, 6]}, x: {real: [0, 9], length: N}, y: {real: [1, 9], length: N}, mu: {real: [1, 3]}}"
)
DESIGN = (
    "variables: {N: {integer: [4, 5]}, d: {integer: [2, 3]}, X: {real: [-3, 3], shape: [N, d]}, "
    "lambda: {real: [0, 3]}, y: {real: [-3, 3], length: N}, w: {real: [-3, 3], length: d}, "
    "S: {real: [-2, 2], shape: [d, d], positive_definite: true}}"
)
x, y, mu, N = np.array([1.0, 4, 2, 7]), np.array([3.0, 1, 5, 2]), 1.5, 4
X, w, S = np.array([[0.0, 2], [3, -1], [1, 1], [2, 5]]), np.array([2.0, -3]), np.array([[2.0, 1], [1, 3]])
RIDGE = np.linalg.solve(X.T @ X + 2 * np.eye(2), X.T @ y)


@pytest.mark.parametrize(
    ("settings", "expected", "texts"),
    [
        (
            DATA,
            N / x.sum(),
            [
                *(
                    "N / sum_{i=1}^{N} x_i",
                    "N/sum_i x_i",
                    "N/sum(x)",
                    "N/sum(x_i)",
                    "N/Σx_i",
                    "N/∑ᵢ₌₁ᴺ xᵢ",
                    "1/mean(x)",
                ),
                *(r"\frac{N}{\sum\limits_{n=1}^N x_n}", r"1/\bar{x}", "1/x̄", "1/xbar", "N/np.sum(x)", "N/sum xi"),
                *("N/sum(x[i], i, 1, N)", "N/sum(x_j, j=1..N)", "N/sum(i=1 to N) x_i", "rate = n/sum_i=1^n x^{(i)}"),
                *("N/(x_1 + sum_{i=2}^N x_i)", "N/sum_{i=0}^{N-1} x_{i+1}", "N/||x||_1", "N/sum x(i)"),
                *(r"N/\sum^N_{i=1} x_i", r"N/\sum_{i \le N} x_i", "N/Σ_(1≤i≤N) x_i", r"N/\sum_{i \geq 1} x_i"),
                *(r"N/\sum_{i\in [N]} x_i", "N/Σ_{i∈N} x_i", "N/Σ_{i∈[1,N]} x_i", r"N/\sum_{i\in\{1,\dots,N\}} x_i"),
                *("N/Sum[x[i], {i, N}]", "N/sum(x_i, i, N)", r"\frac{N}{\sum_{i=1}^{N} {x}_{i}}"),
                *(r"N/(x_N + \sum_{i \le N-1} x_i)", r"N/\sum_1^N x_i", r"1/\bar{X}_n"),
            ],
        ),
        (
            DATA,
            ((x - mu) ** 2).mean(),
            ["1/N sum_i (x_i - mu)^2", "Σ(x_i - μ)²/N", "sum((x - mu)^2)/N", "(sum x_i^2 - 2mu sum x_i)/N + mu^2"],
        ),
        (DATA, x.var(), ["1/N Σ (x_i - x_bar)^2", "mean((x - sum(x)/N)^2)", "sum_i sum_j (x_i - x_j)^2/(2N^2)"]),
        (
            DATA,
            x @ y / (x @ x),
            ["sum x_i y_i / sum x_i^2", "Σxᵢyᵢ/Σx²ᵢ", "x^T y/||x||^2", "(x·y)/(x'x)", r"\langle x, y\rangle/|x|^2"],
        ),
        (
            DATA,
            np.prod(mu * np.exp(-mu * x)),
            ["prod_i mu e^(-mu x_i)", "mu^N exp(-mu sum x_i)", "Π μ e^{-μx_i}", "prod (1/e)^(mu x_i) * mu"],
        ),
        (DATA, x.prod() / y.prod(), ["prod x_i / prod y_i", "prod_i (x_i/y_i)", "exp(sum_i ln x_i - sum_i ln y_i)"]),
        (DATA, np.prod(x * y.sum()), ["prod_i (x_i sum_j y_j)", "(prod x_i) sum(y)^N", "2^N/prod_i (2/x_i/sum(y))"]),
        (DATA, x.max() - x.min(), ["max(x) - min(x)", "max_i x_i - min_i x_i", "max(x_i) - min(x_i)"]),
        (
            DESIGN,
            RIDGE,
            [
                *("(X^T X + lambda I)^-1 X^T y", "(XᵀX + λI)⁻¹Xᵀy", "inv(X'X + lambda*I)*X'*y", "(X^TX+λI_d)^-1X^Ty"),
                *(
                    r"\hat w = (\mathbf{X}^\top \mathbf{X} + \lambda I)^{-1} X^{\mathsf{T}} y",
                    "X^T (λI + X X^T)^(-1) y",
                ),
                *("np.linalg.inv(X.T @ X + lambda * np.eye(d)) @ X.T @ y", "y^T X (X^T X + λI)^-1"),
                "(λI + sum_i X_i X_i^T)^-1 sum_i y_i X_i",
            ],
        ),
        (
            DESIGN,
            ((X @ w - y) ** 2).sum(),
            [
                *("||Xw - y||^2", "‖y − Xw‖₂²", "(y - Xw)^T(y - Xw)", "norm(X*w - y)^2", r"\|Xw - y\|_2^2"),
                *("sum_i (y_i - w^T x_i)^2", "sum_i (y_i - sum_j X_ij w_j)^2", "sum_i (y[i] - sum_j X[i, j] w[j])^2"),
                *("w^T X^T X w - 2 w^T X^T y + y^T y", "sum_i (y_i - w^Tx_i)^2"),
            ],
        ),
        (DESIGN, np.log(np.linalg.det(S)) + (X**2).sum(), ["ln det(S) + tr(X^T X)", "||X||_F^2 - ln(det(S^-2))/2"]),
    ],
)
def test_every_way_of_writing_it_has_numpys_value(settings, expected, texts):
    [task] = tasks(f=(settings, texts[0]))
    values = {"x": x, "y": y, "mu": mu} if settings == DATA else {"X": X, "y": y, "w": w, "S": S, "lambda": 2}
    for text in texts:
        reading = forms.read(task.part.form(task), text)
        assert task.judge(text).credit == 1, text
        assert not math_faults(f"${reading.latex}$")
        for again in (text, as_text(reading.tree), reading.latex, plain_formula(reading.latex)):
            found = np.array(task.part.read(task, again)(**values), float)
            np.testing.assert_allclose(found, expected, rtol=1e-12, err_msg=again)


@pytest.mark.parametrize(
    ("settings", "text", "message"),
    [
        (DATA, "x_i", "'i' is neither a variable nor a sum's index"),
        (DATA, "sum_i x_i + y_i", "ends at the next"),
        (DATA, "sum(x_i - mu)^2", "of each term or of the sum"),
        (DATA, "N / sum x_i * 2", "where the sum ends"),
        (DATA, "mu^sum_i x_i exp(-mu)", "where the sum ends"),
        (DATA, "mu^Σx e^(-N mu)", "where the sum ends"),
        (DATA, "e^-μΣx", "where the exponent ends"),
        (DATA, "x_{(N)}", "least or greatest"),
        (DATA, "sum_{i=1}^N x", "index of each entry"),
        (DATA, "sum_i x_i2", "for a power"),
        (DATA, "sum(x.*y)", "without"),
        (DESIGN, r"(X^T X)\X^T y", "to solve"),
        (DATA, "prod_i (x_i + 1) * mu", "where the prod ends"),
        (DATA, "prod_i (mu^x_i e^(-mu))/x_i! * mu^2", "where the prod ends"),
        (DATA, "Σ_{i∈{1,N}} x_i", "write the limits"),
        (DATA, "sum_x x", "run over an index"),
        (DATA, "sum_{i<N} x_i", "unexpected '<'"),
        ("variables: {N: {integer: [1, 9]}}", "Σ_{i≤N} 2^i", "both limits"),
        (DESIGN, "||y - Xw||2^2", "for a power"),
        (DATA, "sum_{i=1}^N-1 x_i", "upper limit"),
        (DATA, "sum_{i=0}^{N-1} x_i", "cannot be read: the entries of x count from 1"),
        (DATA, "x[0]", "cannot be read: the entries of x count from 1"),
        (DATA, "sum_i x_{i+1}", "out of range"),
        (DATA, "sum_{i=1}^{10^9} mu", "over 10,000 steps"),
        (DATA, "x y", "cannot multiply a vector of length N and a vector of length N"),
        (DATA, "ln(x)", "must be a number"),
        (DATA, "x2", "unknown name"),
        (DATA, "N if N <= 3 else 3", "one formula for all cases"),
        (DATA, r"\begin{cases} N & N \le 3 \\ 3 & N > 3 \end{cases}", "one formula for all cases"),
        (DESIGN, "X X w", "cannot multiply a matrix of size N by d and a matrix.*character 3"),
        (DESIGN, "X^-1 y", "cannot take a power"),
        (DESIGN, "(X^T X + lambda)^-1 X^T y", "cannot add"),
        (DESIGN, "X^T y / (X^T X)", "cannot divide"),
        (DESIGN, "S^-1' w", "where the exponent ends"),
        (DESIGN, "S^(1/2) w", "whole number"),
    ],
)
def test_what_is_unclear_or_does_not_fit_is_refused(settings, text, message):
    judgement = tasks(f=(settings, "N"))[0].judge(text)
    assert judgement.verdict == "invalid" and re.search(message, judgement.message)


def test_near_formulas_are_told_apart():
    [task] = tasks(f=(DATA, "sum_i (x_i - mu)^2 / N"))
    wrong = ["sum_i (x_i - mu)^2/(N - 1)", "(sum_i (x_i - mu))^2/N", "sum_{i=2}^N (x_i - mu)^2/N", "(x_1 - mu)^2", "x"]
    assert [task.judge(text).verdict for text in wrong] == ["wrong"] * len(wrong)
    assert "a vector of length N, but the answer is a number" in task.judge("x").message


def test_a_gradient_is_a_step_that_carries_a_slip():
    steps = tasks(
        cost=(f"{DESIGN}, wrt: w", "||X w - y||^2 + lambda w^T w"),
        slope=("step: gradient, of: cost", "2 X^T (X w - y) + 2 lambda w"),
        best=("step: root, of: slope", "(X^T X + lambda I)^-1 X^T y"),
    )
    slip = ["||X w - y||^2 + lambda ||w||^2/2", "2 (X w - y)^T X + lambda w^T", "(X^T X + lambda I/2)^-1 X^T y"]
    assert credits(steps, *slip) == [0, 1, 1]
    assert credits(steps, slip[0], "2 X^T (X w - y) + lambda w/2", "w") == [0, 0, 0]
    assert credits(steps, "w^T w/2 - lambda w^T X^T y", "w - lambda X^T y", "lambda X^T y") == [0, 0, 0]


RANGES = "{eps: {real: [0, 0.5]}, delta: {real: [0, 0.5]}, m: {integer: [1, 1000]}, d: {integer: [1, 9]}}"


@pytest.mark.parametrize(
    ("limit", "key", "right", "wrong"),
    [
        (
            "{m: inf}",
            "m ln(m)",
            ["O(m log2(m))", "Θ(ln(m!))", r"T = \mathcal{O}(m \log m)", "m ln(m + 5)/1000 + 10^6 m", "c m ceil(ln m)"],
            [
                "m",
                "m^1.001",
                "m ln(m) ln ln m",
                "m sqrt(ln m)",
                "m ln(m)^2",
                "-m ln m",
                "0",
                "2^m",
                "m ln m + m^2/10^9",
            ],
        ),
        ("{m: inf}", "m^2", ["C(m, 2)", "(m + 1)^3 - m^3", "m!/(m - 2)!"], ["m^2 ln ln ln(m + 20)", "m^3", "1"]),
        ("{m: inf}", "2^m", ["2^(m + 3) + m^9"], ["e^m", "m 2^m", "4^m", "2^m ln m", "m^100"]),
        ("{m: inf}", "m^d", ["(e m/d)^d", "sum_{i=0}^d C(m, i)"], ["m^(d + 1)", "m", "d^m"]),
        (
            "{eps: 0, delta: 0, m: inf}",
            "(ln(m) + ln(1/delta))/eps",
            ["ln(m/delta)/eps", "ceil(8 log2(2m/delta)/eps)", "max(ln m, -ln delta)/eps", "ln(delta/m)/ln(1 - eps)"],
            ["ln(m)/eps", "ln(m) ln(1/delta)/eps", "ln(m/delta)/eps^2", "ln(m)/eps + ln(1/delta)", "ln(m delta)/eps"],
        ),
        (
            "{eps: 0, delta: 0, d: inf}",
            "(d^2 ln(1/eps) + ln(1/delta))/eps",
            ["64(C(d + 2, 2) log2(24/eps) + log2(2/delta))/eps", "max(d^2 ln(2/eps) + 500 d^2, ln(1/delta))/eps + d"]
            + [f"(d^2 ln(1/eps) + {size} d^2 + ln(1/delta))/eps" for size in (1500, 10**4, 10**9)],
            ["d^2 ln(1/eps)/eps + ln(1/delta)", "(d^2 ln(1/eps) + d ln(1/delta))/eps", "d^2 ln(1/(eps delta))/eps"],
        ),
        (
            "{delta: 0, d: inf}",
            "d ln(d) + ln(1/delta)",
            ["ln(d!/delta)", "d ln(d) + 500 d + 500 ln(2/delta)"],
            ["d ln(d/delta)", "ln(d!/delta^d)", "d ln(d) + ln(d) ln(1/delta)"],
        ),
        ("{m: inf, d: inf}, where: m >= d", "d ln(e m/d)", ["d + d ln(m/d)"], ["d ln(m)", "d", "ln(m)"]),
        ("{m: inf, d: inf}", "m + d^3", ["max(m, d^3)", "(m^(1/3) + d)^3"], ["m + d^3 + m^0.9 sqrt(d)", "d^3 - m"]),
        ("{eps: 0.5}", "1/(1 - 2eps)^2", ["1/(0.5 - eps)^2", "eps/ln(2eps)^2"], ["1/(1 - 2eps)", "1/eps^2"]),
    ],
)
def test_orders_of_growth(limit, key, right, wrong):
    [task] = tasks(f=(f"variables: {RANGES}, up_to: order, limit: {limit}", key))
    judgements = {answer: task.judge(answer) for answer in right + wrong}
    assert {answer for answer, judgement in judgements.items() if judgement.credit} == set(right)
    assert all(" as " in judgements[answer].message for answer in wrong)


@pytest.mark.parametrize(("text", "cause"), [("sum_{i=1}^m ln(i)", "closed form"), ("Õ(m)", "unexpected 'Õ'")])
def test_an_order_that_cannot_be_followed_is_refused_by_the_check_too(text, cause):
    [task] = tasks(f=(f"variables: {RANGES}, up_to: order, limit: {{m: inf}}", "m ln(m)"))
    assert task.judge(text).verdict == "invalid"
    with pytest.raises(Invalid, match=cause):
        forms.read(task.part.form(task), text)


@pytest.mark.parametrize("where", ["d < m", "2 * d <= m", "100 * d < m"])
def test_an_order_is_tight_where_a_condition_keeps_variables_apart(where):
    settings = f"variables: {RANGES}, where: {where}, up_to: order, limit: {{m: inf, d: inf, eps: 0}}"
    [task] = tasks(f=(settings, "d ln(2m/d) + ln(1/eps)"))
    assert task.judge("5d log2(3m/d) + ln(2/eps)").credit == 1
    assert task.judge("d ln(m) + ln(1/eps)").credit == 0  # too large when m is a multiple of d
    assert task.judge("d + ln(1/eps)").credit == 0
    assert where in task.part.paper_instructions(task)


@pytest.mark.parametrize(
    ("settings", "key", "weakness"),
    [
        (f"variables: {RANGES}, up_to: order, limit: {{eps: 0}}", "d/eps", "'d' has no `limit`"),
        (f"variables: {RANGES}, up_to: order, limit: {{m: inf}}", "m^d", None),
        (f"variables: {RANGES}, up_to: constant, wrt: eps", "d + m", "itself a free constant"),
        ("variables: {N: {integer: [1, 2]}, x: {real: [0, 1], length: N}}", "sum(x)", "stays below 3"),
        (DATA, "sum(x)", None),
    ],
)
def test_weaknesses_are_known(settings, key, weakness):
    [task] = tasks(f=(settings, key))
    assert [weakness in found for found in task.part.weaknesses(task)] == [True] * bool(weakness)


@pytest.mark.parametrize(
    ("settings", "key", "message"),
    [
        ("variables: {x: {real: [0, 1], length: N}}", "1", "not an `integer` variable"),
        ("variables: {N: {integer: [0, 5]}, x: {real: [0, 1], length: N}}", "1", "sizes 0 to 5"),
        ("variables: {A: {real: [0, 1], shape: [2]}}", "1", "rows, columns"),
        ("variables: {A: {real: [0, 1], shape: [2, 3], positive_definite: true}}", "1", "square"),
        (f"variables: {RANGES}, up_to: order", "m", "goes with a `limit`"),
        (f"variables: {RANGES}, up_to: order, limit: {{n: inf}}", "m", "limit names 'n'"),
        (f"variables: {RANGES}, up_to: order, limit: {{m: far}}", "m", "a number or inf"),
        (f"variables: {RANGES}, up_to: order, limit: {{m: inf}}", "ln(2000 - m)", "cannot be followed"),
    ],
)
def test_an_authors_fault_is_reported(settings, key, message):
    with pytest.raises(AuthorError, match=message):
        [task.key for task in tasks(f=(settings, key))]


def test_a_problem_declares_its_variables_once():
    yaml = """
title: T
variables: {n: {integer: [1, 9]}, k: {integer: [0, 9]}}
where: k <= n
parts:
  a: {kind: formula}
  b: {kind: formula, variables: {p: {real: [0, 1]}, n: {integer: [9, 12]}}}
"""
    problem = Problem(Source("t", yaml, "def a(): return 'n - k'\ndef b(): return 'n p'"))
    first, second = draw_question(problem, "q", "seed").question.tasks
    assert [first.judge("|n - k|").credit, second.judge("max(n, 9) p").credit] == [1, 1]
    assert "`n` (whole, 1 to 9) and `k` (whole, 0 to 9), where `k <= n`" in first.part.instructions(first)
    with pytest.raises(Invalid, match="unknown name 'p'"):
        first.part.read(first, "p")
    wider = Problem(Source("t", yaml.replace("[0, 9]", "[0, 8]"), ""))
    identities = [each.parts["a"].identity(each.document.data["parts"]["a"]) for each in (problem, wider)]
    assert identities[0] != identities[1]


def test_a_condition_counts_entries_from_1_or_is_refused():
    assert credits(tasks(a=(f"{DATA}, where: x_1 < x_2", "x_2 - x_1")), "|x_1 - x_2|") == [1]
    assert credits(tasks(a=(f"{DESIGN}, where: X_1_2 > 0", "X[1, 2]")), "|X[1, 2]|") == [1]
    assert credits(tasks(a=(f"{DATA}, where: '[mu, 0][0] > 2'", "mu - 2")), "|2 - mu|") == [1]
    unclear = ["x[1] > 0", "sum(x[1:]) > 0", "index(x, max(x)) == 1", "all(a > i for i, a in enumerate(x))"]
    for where in (*unclear, "x_0 > 1", "x_3 > 1"):
        with pytest.raises(AuthorError, match="from 1"):
            credits(tasks(a=(f"{DATA}, where: '{where}'", "mu")), "mu")
