"""Fuzz the formula parser, the interpreter and the comparison of formulas.

Any text must give a value or a clear refusal, within a second of CPU time, and must not match the key.
"""

import argparse
import math
import random
import sys
import time
from collections import Counter
from fractions import Fraction

from pacgrade.kinds.formula_words import why_wrong
from pacgrade.runtime.algebra.printing import as_latex, as_text
from pacgrade.runtime.answers import Invalid
from pacgrade.theory.expressions import Expression, ExpressionError
from pacgrade.theory.formulas import growth, slips
from pacgrade.theory.formulas.domain import Domain, Variable
from pacgrade.theory.formulas.formula import Formula, agree, formula, special_difference
from pacgrade.theory.formulas.steps import is_step
from pacgrade.theory.operations import FUNCTIONS

SLOW_SECONDS = 1
DOMAIN = Domain(
    (
        Variable("phi", Fraction(0), Fraction(1), whole=False),
        Variable("x", Fraction(-5), Fraction(5), whole=False),
        Variable("n", Fraction(0), Fraction(30), whole=True),
        Variable("N", Fraction(1), Fraction(4), whole=True),
        Variable("y", Fraction(-2), Fraction(2), whole=False, dimensions=("N",)),
        Variable("A", Fraction(-2), Fraction(2), whole=False, dimensions=("N", "N")),
    ),
    wrt=("phi",),
)
GROWING = DOMAIN._replace(up_to="order", limits=(("n", math.inf), ("phi", Fraction(0))))
VALUES = {"phi": Fraction(1, 3), "x": -2.5, "n": 7, "xs": [3, 1, 2], "row": {"a": [1, "b"]}}
NUMBERS = ["phi", "x", "n", "e", "pi", "0", "1", "2", "9", ".5", "1e999", "1e-999", "9^9999", "(ln(8)/ln(2)-3)"]
NUMBERS += ["(9^9999-9^9999)", "exp(-9999)"]
ARITHMETIC = [
    *("#+#", "#-#", "#*#", "#/#", "#^#", "(#)^(#)", "(#)", "-#", "(#)!"),
    *(f"{name}(#)" for name in ("ln", "log2", "exp", "sqrt", "abs", "gamma", "floor", "ceil")),
    *(f"{name}(#,#)" for name in ("binom", "beta", "log", "min")),
]
TYPED = ["(#)(#)", "# #", "|#|", "[#]", "√(#)", "(#)²", "ln #", "\\frac{#}{#}", "⌈#⌉", "(# choose #)", "J = #"]
TYPED += ["sum_i #", "prod_{i=1}^{#} #", "sum(#)", "max_i #", "(#)^T", "||#||", "det(#)", "y_{#}", "(#)^-1"]
AUTHORED = [
    *("[#,#]", "#[#]", "#[#:#]", "#.a", "#<#", "# == #", "# in #", "#%#", "#//#", "# and #", "(not #)"),
    *("(# if # else #)", "[# for x in #]", "[# for x, n in # if #]", "range(9999)"),
    *(f"{name}({arguments})" for name in FUNCTIONS for arguments in ("#", "#,#")),
]
DAMAGE = [*"()[]{}|^*/-!,.:'\"\\_=e9²⁻ⁿ₁φΓϐ½٣ \n\0\ud800", "", "for", "np."]


def grown(rng: random.Random, shapes: list[str], leaves: list[str], depth: int) -> str:
    if depth == 0:
        return rng.choice(leaves)
    first, *rest = rng.choice(shapes).split("#")
    return first + "".join(grown(rng, shapes, leaves, rng.randrange(depth // 2, depth)) + piece for piece in rest)


def damaged(rng: random.Random, text: str) -> str:
    for _ in range(rng.choice([0, 0, 1, 3])):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice([*DAMAGE, text[at:]]) + text[at + rng.randrange(2) :]
    return text


def judge(text: str) -> None:
    """Everything that grading does with a student's formula."""
    given, key = Formula(text, DOMAIN), formula("n ln(phi + 17) + x phi / 13", DOMAIN)
    for up_to in (None, "constant", "factor"):
        assert not agree(given.profile(up_to), key.profile(up_to), DOMAIN), "random text earned marks"
    if all(given.failures()):
        return
    for printed in (as_text(given.tree), as_latex(given.tree)):
        if len(printed) < 200 and "999}" not in printed and agree(given.profile(), given.profile(), DOMAIN):
            assert agree(Formula(printed, DOMAIN).profile(), given.profile(), DOMAIN), f"it prints as {printed}"
    why_wrong(given, key)
    special_difference(given, key)
    slips.is_slip(given, key)
    is_step("root", given, (given,), "phi")
    is_step("derivative", key, (given,), "phi")
    if not given.shape:
        growth.drift(Formula(text, GROWING), formula("n / phi", GROWING))


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seconds", type=float, default=60)
    options.add_argument("--seed", type=int, default=random.randrange(10**9))
    arguments = options.parse_args()
    rng = random.Random(arguments.seed)
    outcomes: Counter[str] = Counter()
    slowest = 0.0
    while (started := time.process_time()) < arguments.seconds:
        is_typed = rng.random() < 0.6
        shapes, leaves = (
            (TYPED, ["y", "y_i", "A", "A_ij", "I", "ybar", "y^T y", "y^T A y"])
            if is_typed
            else (AUTHORED, ["xs", "xs", "row", "'ab'", "[]", "true"])
        )
        text = damaged(rng, grown(rng, ARITHMETIC + shapes, NUMBERS + leaves, rng.randrange(1, 8)))
        try:
            judge(text) if is_typed else Expression(text).evaluate(VALUES)
            outcomes["evaluated"] += 1
        except (ExpressionError, Invalid):
            outcomes["refused"] += 1
        except Exception as error:
            outcomes["failed"] += 1
            print(f"{error!r} from {text!r}")
        took = time.process_time() - started
        slowest = max(slowest, took)
        if took > SLOW_SECONDS:
            outcomes["failed"] += 1
            print(f"{took:.1f} s for {'the formula' if is_typed else 'the expression'} {text!r}")
    print(f"seed {arguments.seed}: {dict(outcomes)}; the slowest took {slowest:.2f} s")
    return 1 if outcomes["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
