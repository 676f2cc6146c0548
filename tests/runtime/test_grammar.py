import ast
import math
import random
import re

import pytest

from pacgrade.render.plain_maths import plain_formula
from pacgrade.runtime.algebra.compiler import Compiler
from pacgrade.runtime.algebra.printing import as_latex, as_text
from pacgrade.runtime.formulas import MAX_LENGTH, read
from pacgrade.runtime.grammar import ExpressionError
from pacgrade.theory.formulas.evaluation import EXACT

VALUES = {"N1": 7, "N0": 3, "phi": 0.3, "lambda": 1.5, "x": 2.5, "n": 4, "alpha": 2, "beta": 5, "eps": 0.1}
LOG_LIKELIHOOD = 7 * math.log(0.3) + 3 * math.log(0.7)


def parse(text, names=VALUES):
    return read(text, dict.fromkeys(names, ()))


def value(text, values=VALUES):
    return float(Compiler(EXACT, dict.fromkeys(values, ())).formula(parse(text, values).tree)(EXACT.scope(values)))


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
        (["-x^2", "-(x^2)", "－х²", "-x⁽²⁾.", "$-x^{2}$", "-pow(x, 2)", "−𝑥ˆ2"], -6.25),
        (
            [
                "2ⁿ⁻¹",
                "2⁽ⁿ ⁻ ¹⁾",
                "½ 2ⁿ",
                "n¹ᐟ²n",
                "∛512",
                r"\sqrt[3]{512}",
                "2 times n",
                "⌈7.5⌉",
                "17//2",
                "ceiling(3x)",
            ],
            8,
        ),
        (["(n+1 choose 2)", "(n + 1) choose 2", r"{n+1 \choose 2}", r"\dbinom{n+1}2", "sum_{i=1}^n i", "Σᵢ₌₁ⁿ i"], 10),
        (["ln^2(x)", "ln²x", r"\ln^{2} x", "log_e(x)^2", "(log_3 x)^2 ln(3)^2", "ln x ln x"], math.log(2.5) ** 2),
        (["\frac{\alpha}{\beta}", r"\tfrac\alpha\beta", r"\\frac25", "\alpha\times\frac15", "\\left(.4\right)"], 0.4),
        (
            [
                *("∂J/∂φ = n", "-ln L(φ) = J(φ) := n", "p(D | lambda) = n", r"\hat\phi_{\text{MLE}} \approx n", "= n"),
                *(
                    r"\frac{\partial J}{\partial \phi} = n",
                    "x ≥ n",
                    "|x| <= n",
                    "P(X = 1) = n",
                    "J'(phi) == n",
                    "L ∝ n",
                ),
            ],
            4,
        ),
        (
            ["ln⁡〖(1-ϕ)〗", "Log[1 - \\[Phi]]", "Log[E, 1 - \\[CurlyPhi]]", r"\ln{\left(1-\phi\right)}^{1}"],
            math.log(0.7),
        ),
        (["((n+1)¦2)", "∑_(i=1)^n▒i", "Sum[i, {i, 1, n}]", "Log[2, 1024]", "Subscript[N, 1] + Subscript[N, 0]"], 10),
        (
            [
                "x ≥ 1/∈ * (n - 3)",
                r"\sum_{i \in 1..n} i",
                r"{n + 1 \over 5\in}",
                "Rational(5, 2) n",
                "`1/Ɛ`",
                r"\begin{align*} f &= 10 \end{align*}",
            ],
            10,
        ),
        ([r"\sqrt[3]{64}", "sqrt[3]{64}", r"\sqrt[3](64)", r"\sqrt[n] 256", "Sqrt[n]2", "sqrt[n] (2)"], 4),
        (["n.^2./n.*1", "bincoeff(n, 1)", "Math.sqrt(16)", r"\sum^{n}_{i=1} 1", "      n\n+ 0", "2\n  (n - 2)"], 4),
        (["n ln2", "ln16", "ln2 + ln8"], math.log(16)),
        (["x^* = n", "d J/d phi = n", "The MLE for phi: n", "P(x/2 > 1) <= 2n - n", "x_hat^2 = n"], 4),
        (["n!/(2!(n-2)!)x", "n!/(2!(n-2)!) x", "12/(n-2) x", "1/B(1, 6) x", "6/(2*1)(2x)"], 15),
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
        ("N1/phi - N0/(1 - phi) = 0", "without '='.*character 23"),
        ("N1/phi - N2/(1 - phi) = 0", "without '='"),
        ("phi = N1/n = 1.75", "without '='.*character 12"),
        ("abs(x) for x>0", "words after the formula.*character 8"),
        ("N1/(N1+N0), N1 >= 2n - 1", "words after the formula.*character 11"),
        ("ln(n)/eps (n > 1) valid while eps > 0", "without '>'"),
        ("ln(n)/epps <= x", "without '<='"),
        ("N2/phi = 0", "without '='"),
        ("log(2, n)", "write the base as in"),
        ("ln(1-phi)^N0", "power is of the logarithm or of its argument.*character 10"),
        (r"\ln{x}^2", "power is of the logarithm"),
        ("max(1,000, x)", "without a comma"),
        ("n + 1 over 2", "write / to divide"),
        ("2x >= n", "without '>='"),
        ("\\sin(x)", "unknown name 'sin'.*character 1"),
        ("\\frac{1}{2", "frac needs its argument"),
        ("\\sqrt 2x", "argument of sqrt in brackets"),
        ("x² ^ 3", "which power comes first.*character 4"),
        ("x¹/²", "character 4"),
        ("2ᶻ", "unknown name 'z'.*character 2"),
        ("x^2_1", "subscript before the power"),
        ("2ⁿ!", "where the exponent ends.*character 3"),
        ("e⁻⁽ˣ⁻¹⁾²", "power inside a power"),
        ("2½", "write . or . before"),
        ("n_x", "unknown name 'n_x'"),
        ("2 x 3", "means times"),
        ("n/(1-phi)phi", "where the denominator ends"),
        ("1/gamma(n) gamma(x)", "where the denominator ends"),
        ("n + 1 choose 2", "what 'choose' takes"),
        ("ln^-1(x)", "character 4"),
        ("ln^(-1)(x)", "power after the argument"),
        ("x + const", "no constant is free"),
        ("x'", "expected an operator"),
        (" 2\nx ", "on one line"),
        ("     -x\nn⋅e  ", "on one line"),
        ("x\n---\nn", "on one line"),
        ("sqrt[3](x)", "write a root"),
        ("n\\x", "write / to divide"),
        (r"2\frac{1}{2}", r"write \+ or \*"),
        ("x⁰.⁵", "decimal power"),
        ("0·5 n", "decimal point"),
        ("(n + 1).2", "0 before a decimal point"),
        (r"n + 1 \quad (3)", "equation's number"),
        ("n e(-x)", r"write \^"),
        ("ln2(x)", "in brackets"),
        ("nC2", "binom"),
        ("(x]", r"expected '\)'"),
        ("binom(n)", "takes 2 arguments"),
        ("", "found the end"),
        ("x if n else 1", "unknown name 'if'"),
        ("-" * 100 + "x", "nested"),
        ("x" * (MAX_LENGTH + 1), "longer than"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ExpressionError, match=message):
        parse(text)


def test_the_echo_warns_of_what_is_often_meant_otherwise():
    assert all("exponent" in parse(text).echo for text in ("x^1/2", "(2 pi x)^-n/2", "e^-2*x", "e^-eps(n + 1)"))
    assert "multiplies" in parse("(x - n)2/n").echo
    assert "label" in parse("2. n + 1").echo and "for a power" in parse("e−n x").echo
    assert not any(parse(text).caution for text in ("x^3/2", "x^-1*n", "x^(-n)/2", "(n + 1)2^n", "e^-x + 1", "e-1"))


def test_what_only_some_parts_read():
    assert as_text(read("m ∈ O(n lg n)", {"n": ()}, "order").tree) == "n*log2(n)"
    arrays = {"A": (2, 2), "y": (2,)}
    assert as_text(read("np.linalg.solve(A, y)", arrays).tree) == as_text(read("A^-1 y", arrays).tree)
    assert as_text(read("y ̅", arrays).tree) == as_text(read("mean(y)", arrays).tree)


def test_a_word_with_two_readings_is_refused():
    with pytest.raises(ExpressionError, match="two ways"):
        parse("abc", ["a", "ab", "bc", "c"])
    assert value("n - N", {"n": 1, "N": 3}) == -2


RAISED = str.maketrans("0123456789+-nx", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ")
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
# In Python, as typed, as pasted and in LaTeX; then the value.
LEAVES = [
    ("x", "x", "𝑥", "x", 2.5),
    ("phi", "phi", "φ", r"\varphi ", 0.3),
    ("N1", "N_1", "N₁", "N_{1}", 7),
    ("eps", "epsilon", "ϵ", r"\epsilon ", 0.1),
    ("2", "2", "２", "2", 2),
    ("0.5", ".5", "½", r"\frac12 ", 0.5),
    ("math.factorial(n)", "n!", "n！", "n!", 24),
    ("np.pi", "pi", "π", r"\pi ", math.pi),
    ("x**(n-1)", "x^(n-1)", "x" + "n-1".translate(RAISED), "x^{n-1}", 2.5**3),
    ("2**-x", "2^(-x)", "2" + "-x".translate(RAISED), "2^{-x}", 2**-2.5),
    ("comb(N1+1,2)", "(N1+1 choose 2)", "C(N₁＋1，2)", r"\binom{N_1+1}{2}", 28),
    ("lambda*(1-phi)", "lambda(1-phi)", "λ(1−φ)", r"\lambda(1-\phi)", 1.05),
    ("x*(1-phi)", "x(1-phi)", "x(1−φ)", r"x(1-\phi)", 1.75),
    ("2*x*n", "2xn", "2xn", "2xn", 20),
]
# Each keeps a value positive.
SHAPES = [
    ("A + B", "A+B", "A ＋ B", "A + B", lambda a, b: a + b),
    ("(A)*(B)", "(A)[B]", "(A)·(B)", r"\left(A\right) \cdot (B)", lambda a, b: a * b),
    ("(A)/(B)", "(A)/(B)", "(A)∕(B)", r"\frac{A}{B}", lambda a, b: a / b),
    ("(A)/(B)*x", "(A)/(B) x", "(A)÷(B) x", r"\frac{A}{B}x", lambda a, b: a / b * 2.5),
    ("pow(A, 2)", "(A)^2", "(A)²", r"\bigl(A\bigr)^2", lambda a, b: a * a),
    ("np.log(2 + A)", "log_e(2 + A)", "ln（2 + A）", r"\ln\left(2 + A\right)", lambda a, b: math.log(2 + a)),
    ("log2(2 + A)**2", "log_2^2(2 + A)", "log₂²(2 + A)", r"\log_2^2(2 + A)", lambda a, b: math.log2(2 + a) ** 2),
    ("2*np.sqrt(A)", "2sqrt(A)", "2√(A)", r"2\sqrt{A}", lambda a, b: 2 * math.sqrt(a)),
    ("abs(-(A))", "|-(A)|", "∣−(A)∣", r"\lvert -(A) \rvert ", lambda a, b: a),
    ("exp(1/(1+A))", "e^(1/(1+A))", "ℯ^(1⁄(1+A))", r"e^{\frac{1}{1+A}}", lambda a, b: math.exp(1 / (1 + a))),
    ("ceil(A+e)", "ceiling(A+e)", "⌈A+e⌉", r"\lceil A+e \rceil ", lambda a, b: math.ceil(a + math.e)),
    ("max(A, B)", "max{A, B}", "max(A，B)", r"\max\{A, B\}", max),
    ("1/(1-(-(A)))", "1/(1- -(A))", "(1+A)⁻¹", r"(1+A)^{-1}", lambda a, b: 1 / (1 + a)),
]


def random_formula(rng, depth):
    """One formula in each notation, and its value."""
    if depth == 0:
        *texts, number = rng.choice(LEAVES)
        return texts, number
    (first, a), (second, b) = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    *shapes, function = rng.choice(SHAPES)
    return [shape.translate({ord("A"): p, ord("B"): q}) for shape, p, q in zip(shapes, first, second)], function(a, b)


def test_random_formulas_read_back_in_every_notation():
    rng = random.Random(3)
    for _ in range(120):
        texts, expected = random_formula(rng, rng.randrange(1, 4))
        tree = parse(texts[0]).tree
        as_python_quotes_it = re.sub(r"\\[abfnrtv]", lambda escape: ast.literal_eval(f"'{escape[0]}'"), texts[3])
        stubs = plain_formula(texts[3]), plain_formula(as_latex(tree))
        for text in (*texts, texts[1].translate(WIDE), as_python_quotes_it, as_text(tree), as_latex(tree), *stubs):
            assert value(text) == pytest.approx(expected, rel=1e-9), text


def test_damaged_formulas_have_a_value_or_a_clear_error():
    rng = random.Random(4)
    outcomes = set()
    for _ in range(1000):
        characters = list(rng.choice(random_formula(rng, rng.randrange(1, 4))[0]))
        for _ in range(rng.randrange(1, 4)):
            characters[rng.randrange(len(characters))] = rng.choice(
                [*"()^!/-|,.e9_²ₓ½Σ=\\{} \0é٣", "", "^9^9", "\\frac"]
            )
        try:
            value("".join(characters))
            outcomes.add("value")
        except OverflowError:
            continue  # too large for a float
        except ExpressionError as error:
            assert "at character" in str(error)
            outcomes.add("error")
    assert outcomes == {"value", "error"}
