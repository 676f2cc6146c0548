import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest

from pacgrade.theory import Expression, ExpressionError

VALUES = {"eps": Fraction(1, 20), "xs": (3, 1, 2, 1), "row": {"name": "a"}, "beta": 5, "lambda": 2, "f": 0.1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("eps == 0.05 == 1/20 == 5e-2", True),
        ("f + 0.2", Fraction(3, 10)),
        ("010 + 1_000", 1010),
        ("6 / 3", 2),
        ("-2^2 + 2**-1 + 2^3^2", Fraction(1017, 2)),
        ("[-7 // 2, -7 % 2, 0.7 % 0.2, 4!]", [-4, 1, Fraction(1, 10), 24]),
        ("1 < 3 < 2", False),
        ("eps > 1 and 1/0", False),
        ("'big' if eps > 1 else \"small\"", "small"),
        ("not 5 in xs and 5 not in (1, 2)", True),
        ("[xs[-1], xs[1:3], xs[::-1], row.name, row['name']]", [1, [1, 2], [1, 2, 1, 3], "a", "a"]),
        ("[a * b for a, b in zip(xs, range(4)) if a > 1]", [0, 4]),
        ("[[i + j for j in range(i)] for i in range(3)]", [[], [1], [2, 3]]),
        ("[j for i in [1, 2] for j in [i] * i]", [1, 2, 2]),
        ("sum(beta for beta in xs) + beta", 12),
        ("[len(xs), prod(xs), mean(xs), min(xs), max(1, 2), gcd(12, 18)]", [4, 6, Fraction(7, 4), 1, 2, 6]),
        ("[count(xs, 1), count(x > 1 for x in xs), distinct(xs), distinct(1, 2)]", [2, 2, False, True]),
        ("[sorted(unique(xs)), index(xs, 2), join(xs, '-')]", [[1, 2, 3], 2, "3-1-2-1"]),
        ("[round(2.5), round(-2.5), round(pi, 2), ceil(ln(8) / ln(2))]", [3, -3, Fraction(157, 50), 3]),
        ("beta(lambda, beta)", Fraction(1, 30)),
        ("sqrt(9/4)", Fraction(3, 2)),
    ],
)
def test_values(text, expected):
    value = Expression(text).evaluate(VALUES)
    assert value == expected and type(value) is type(expected)


def test_names_are_the_free_ones_and_shadow_constants():
    expression = Expression("sum(x * e for x in xs if x > beta) + ln(pi)")
    assert expression.names == {"e", "xs", "beta", "pi"}
    assert pickle.loads(pickle.dumps(expression)).evaluate({"e": 2, "pi": 1, "beta": 1, "xs": np.array([1, 2])}) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 + nope", "unknown name 'nope'.*character 5"),
        ("sqr(2)", "character 1.*Did you mean 'sqrt'"),
        ("1 / (eps - 0.05)", "division by zero.*character 3"),
        ("eps = 1", "use =="),
        ("(1 + 2", r"expected '\)' but found the end"),
        ("2 eps", "expected an operator"),
        ("xs[9]", "out of range"),
        ("xs - 1", "not a list"),
        ("ln(1, 2)", "ln"),
        ("eps.numerator", "expected a list"),
        ("__import__('os')", "unknown function"),
        ("9^9^9^9", "too large"),
        ("(10^9)!", "too large"),
        ("binom(10^12, 10^11)", "too large"),
        ("sauer(10^12, 10^11)", "too large"),
        ("1e999999999", "limited"),
        ("range(10^30)", "limited"),
        ("[[0] * 1000] * 1000", "limited"),
        ("[0 for i in range(9999) for j in range(9999) if False]", "more than"),
        ("[n! for n in range(9999)]", "more than"),
        ("(" * 100 + "1" + ")" * 100, "nested"),
        ("xs" + "[:]" * 100, "nested"),
        ("1" * 5000, "longer"),
    ],
)
def test_errors_name_the_cause(text, message):
    with pytest.raises(ExpressionError, match=message):
        Expression(text).evaluate(VALUES)


def test_the_longest_expression_needs_no_recursion():
    assert Expression("+".join("1" * 2000)).evaluate({}) == 2000


def random_arithmetic(rng, depth):
    """Text with few brackets, so that it tests precedence. Each # is a literal."""
    if depth == 0:
        return rng.choice(["#", "#", "-#", "# ** 2", "-# ** -1"])
    left, right = random_arithmetic(rng, depth - 1), random_arithmetic(rng, rng.randrange(depth))
    text = f"{left} {rng.choice(['+', '-', '*', '/', '/', '%', '<', '>=', 'and', 'or'])} {right}"
    return rng.choice(["{}", "{}", "({})", "abs({})", "({} if # > # else #)", "(not {})"]).format(text)


def test_random_expressions_agree_with_python_on_fractions():
    rng = random.Random(2)
    compared = 0
    for _ in range(1500):
        first, *pieces = random_arithmetic(rng, rng.randrange(1, 5)).split("#")
        literals = [f"{rng.randrange(1, 99) / 10}" for _ in pieces]
        ours = Expression(first + "".join(literal + piece for literal, piece in zip(literals, pieces)))
        python = first + "".join(f"F('{literal}'){piece}" for literal, piece in zip(literals, pieces))
        try:
            expected = eval(python, {"F": Fraction})
        except ZeroDivisionError:
            with pytest.raises(ExpressionError, match="division by zero"):
                ours.evaluate({})
        else:
            # Python divides one truth value by another in floats.
            assert math.isclose(ours.evaluate({}), expected, abs_tol=1e-9), ours
            compared += 1
    assert compared > 1000
