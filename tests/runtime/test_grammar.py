import math
import random

import pytest

from pacgrade.runtime.grammar import MAX_FORMULA_LENGTH, ExpressionError, parse
from pacgrade.theory import Expression

VALUES = {"N1": 7, "N0": 3, "phi": 0.3, "lambda": 1.5, "x": 2.5, "n": 4, "alpha": 2, "beta": 5, "eps": 0.1}
LOG_LIKELIHOOD = 7 * math.log(0.3) + 3 * math.log(0.7)


def value(text):
    return float(Expression(text, list(VALUES)).evaluate(VALUES))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            [
                "N1*np.log(phi) + N0*math.log(1 - phi)",
                "N1 ln φ + N0 ln(1−φ)",
                "N₁·ln(ϕ) + N_{0}×Ln[1 – 𝜙]",
                "N_1ln(phi)+n0 LOG(1-phi)",
                "ln(phi^N1(1-phi)^N0)",
                "log(phi**N1 * (1-phi)**{N0})",
            ],
            LOG_LIKELIHOOD,
        ),
        (["lambda^n e^(-lambda x)", "λⁿ exp(-λx)", "lam**n / e**(lam*x)"], 1.5**4 * math.exp(-3.75)),
        (["binom(N1, N0)", "C(N1,N0)", "N1!/(N0!(N1-N0)!)", "math.comb(7, 3)", "Γ(8)/(factorial(3) n!)"], 35),
        (["B(α, β)", "beta(alpha, beta)", "Beta(2, 5)", "1/(beta(alpha + n))"], 1 / 30),
        (["2x²", "2x^2", "2 x x", "(x)(2x)", "2|x||-x|", "2/x⁻²", "√(4x^4)", "1.25e1"], 12.5),
        (["log2(8)", "log_2(8)", "log₂ 8", "log(8, 2)", "-log10(ε^3)", "-log10(epsilon)*3"], 3),
        (["-n/2 ln(2π)", "-(n/2)ln(2pi)"], -2 * math.log(2 * math.pi)),
        (["-x^2", "-(x^2)"], -6.25),
    ],
)
def test_what_students_type(texts, expected):
    assert {text: value(text) for text in texts} == dict.fromkeys(texts, pytest.approx(expected, rel=1e-12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1/2x", "where the denominator ends.*character 4"),
        ("N1/phi(1-phi)", "where the denominator ends"),
        ("e^2x", "where the exponent ends"),
        ("e^-lambda x", "where the exponent ends"),
        ("ln 2x", "argument of ln in brackets"),
        ("ln x/n", "argument of ln in brackets"),
        ("n!!", "expected an operator"),
        ("1 000", "expected an operator"),
        ("0,5", "expected an operator"),
        ("x2", "unknown name 'x2'"),
        ("theta + 1", "unknown name 'theta'; use N1, N0"),
        ("phi = N1/n", "without '='"),
        ("\\ln(x)", "LaTeX"),
        ("\frac{1}{2}", "LaTeX"),
        ("(x]", r"expected '\)'"),
        ("binom(n)", "takes 2 arguments"),
        ("", "found the end"),
        ("x if n else 1", "unknown name 'if'"),
        ("-" * 100 + "x", "nested"),
        ("x" * (MAX_FORMULA_LENGTH + 1), "longer than"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ExpressionError, match=message):
        parse(text, list(VALUES))


def test_a_word_with_two_readings_is_refused():
    with pytest.raises(ExpressionError, match="two ways"):
        parse("abc", ["a", "ab", "bc", "c"])
    assert Expression("n - N", ["n", "N"]).evaluate({"n": 1, "N": 3}) == -2


def random_formula(rng, depth):
    """Text in a mixture of spellings, and its value, which is positive."""
    if depth == 0:
        return rng.choice([("x", 2.5), ("φ", 0.3), ("N_1", 7), ("2", 2), (".5", 0.5), ("n!", 24), ("π", math.pi)])
    (a, p), (b, q) = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return rng.choice(
        [
            (f"{a} + {b}", p + q),
            (f"({a}){rng.choice(['*', '·', '', ' '])}[{b}]", p * q),
            (f"({a})/({b})", p / q),
            (f"({a}){rng.choice(['^2', '**2', '²'])}", p * p),
            (f"{rng.choice(['ln', 'log', 'np.log'])}(2 + {a})", math.log(2 + p)),
            (f"2{rng.choice(['sqrt', '√'])}({a})", 2 * math.sqrt(p)),
            (f"|−({a})|", p),
        ]
    )


def test_random_formulas_have_the_value_they_were_built_from():
    rng = random.Random(3)
    for _ in range(800):
        text, expected = random_formula(rng, rng.randrange(1, 6))
        assert value(text) == pytest.approx(expected, rel=1e-9), text


def test_damaged_formulas_have_a_value_or_a_clear_error():
    rng = random.Random(4)
    outcomes = set()
    for _ in range(2000):
        characters = list(random_formula(rng, rng.randrange(1, 4))[0])
        for _ in range(rng.randrange(1, 4)):
            characters[rng.randrange(len(characters))] = rng.choice([*"()^!/-|,.e9_²{ \0é٣", "", "^9^9"])
        try:
            Expression("".join(characters), list(VALUES)).evaluate(VALUES)
            outcomes.add("value")
        except ExpressionError as error:
            assert "at character" in str(error)
            outcomes.add("error")
    assert outcomes == {"value", "error"}
