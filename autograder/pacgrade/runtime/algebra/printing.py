"""Prints how a formula was read, as plain text or as LaTeX. Either reads back as the same formula."""

import re
from decimal import Context
from fractions import Fraction

from ..grammar import Node
from .notation import GREEK
from .trees import is_product, is_sum, signs

# How tightly a piece holds together. Brackets go around one that is looser than its place needs.
SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)
Printed = tuple[str, int]

_SHORT_NAMES = {"eps": "epsilon", "lam": "lambda"}
_AROUND = {
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "floor": r"\left\lfloor {}\right\rfloor",
    "ceil": r"\left\lceil {}\right\rceil",
    "binom": r"\binom{{{}}}{{{}}}",
    "norm": r"\left\|{}\right\|_{{{}}}",
    "log": r"\log_{{{1}}}\left({0}\right)",
}
_WORDS = {"log2": r"\log_{2}", "log10": r"\log_{10}", "gamma": r"\Gamma", "beta": r"\mathrm{B}"}


def as_text(tree: Node, constant: str = "const") -> str:
    """`constant` is written for a free constant."""
    return _Text(constant).printed(tree)[0]


def as_latex(tree: Node) -> str:
    return _Latex(r"\mathrm{const}").printed(tree)[0]


def latex_name(name: str) -> str:
    """N1 as N_{1}, and mu_hat with its hat."""
    match = re.fullmatch(r"([A-Za-z]+?)(?:_?(hat|bar)|_?(\d+)|_([A-Za-z\d]+))?", name)
    if not match:
        return r"\mathrm{" + name.replace("_", r"\_") + "}"
    stem, accent, index = _SHORT_NAMES.get(match[1], match[1]), match[2], match[3] or match[4]
    is_greek = stem in GREEK or stem in ("Gamma", "Delta", "Theta", "Lambda", "Sigma", "Phi", "Psi", "Omega")
    stem = f"\\{stem}" if is_greek else stem if len(stem) == 1 else rf"\mathrm{{{stem}}}"
    return f"\\{accent}{{{stem}}}" if accent else f"{stem}_{{{index}}}" if index else stem


class _Text:
    BRACKETS, TRANSPOSE = "({})", "^T"

    def __init__(self, constant: str) -> None:
        self.constant = constant

    def within(self, printed: Printed, level: int) -> str:
        return printed[0] if printed[1] >= level else self.BRACKETS.format(printed[0])

    def at_least(self, level: int, node: Node) -> str:
        return self.within(self.printed(node), level)

    def printed(self, node: Node) -> Printed:
        if node.kind == "literal":
            return self.number(Fraction(node.value))
        if node.kind in ("constant", "identity"):
            return self.constant if node.kind == "constant" else "I", ATOM
        if node.kind == "name":
            return self.name(node.value), ATOM
        if node.kind == "entry":
            indices = ",".join(self.printed(index)[0] for index in node.children)
            return self.name(node.value) + (f"_{indices}" if len(indices) == 1 else f"_{{{indices}}}"), ATOM
        if node.kind == "sign":
            return node.value + self.at_least(PRODUCT, node.children[0]), SIGNED
        if node.kind == "call":
            return self.call(node.value, node.children)
        if node.kind == "series":
            return self.series(node), SIGNED
        if is_sum(node):
            # Brackets show where a series ends, which is what its writer may have meant otherwise.
            first, *rest = node.children
            start = self.at_least(PRODUCT if first.kind == "series" else SIGNED, first)
            terms = [self.at_least(PRODUCT, term) for term in rest]
            return " ".join([start, *map("{} {}".format, signs(node), terms)]), SUM
        if is_product(node):
            return self.product(node)
        return f"{self.at_least(ATOM, node.children[0])}^{self.exponent(node.children[1])}", POWER

    def number(self, value: Fraction) -> Printed:
        decimal = Context(1000).divide(value.numerator, value.denominator)
        return format(decimal if abs(decimal.adjusted()) < 30 else decimal.normalize(Context(1000)), "g"), ATOM

    def name(self, name: str) -> str:
        return name

    def exponent(self, node: Node) -> str:
        return self.at_least(ATOM, node)

    def series(self, node: Node) -> str:
        (operation, index), (first, last, term) = node.value, node.children
        limits = f"_{{{index}={self.printed(first)[0]}}}^{{{self.printed(last)[0]}}}"
        # Only a sum can take in the factors after it with no change of value.
        return f"{self.word(operation)}{limits} {self.at_least(PRODUCT if operation == 'sum' else POWER, term)}"

    def word(self, function: str) -> str:
        return function

    def product(self, node: Node) -> Printed:
        first, *rest = node.children
        if first.kind == "sign":
            return self.printed(first._replace(children=(node._replace(children=(*first.children, *rest)),)))
        left, divided = self.printed(first), is_product(first) and "/" in signs(first)
        for sign, factor in zip(signs(node), rest):
            left, divided = self.joined(left, sign, factor, divided), sign != "*"
        return left

    def joined(self, left: Printed, sign: str, right: Node, divided: bool) -> Printed:
        text = self.within(left, ATOM if divided else PRODUCT)
        return f"{text}{' @ ' if sign == '@' else sign}{self.at_least(POWER, right)}", PRODUCT

    def call(self, function: str, arguments: tuple[Node, ...]) -> Printed:
        if function in ("factorial", "transpose"):
            return self.at_least(ATOM, arguments[0]) + ("!" if function == "factorial" else self.TRANSPOSE), POWER
        shown = arguments[:1] if function == "norm" and arguments[1].value == 2 else arguments
        return self.word(function) + self.BRACKETS.format(", ".join(self.printed(each)[0] for each in shown)), ATOM


class _Latex(_Text):
    BRACKETS, TRANSPOSE = r"\left({}\right)", r"^{\top}"

    def number(self, value: Fraction) -> Printed:
        digits, _, power = super().number(value)[0].partition("e")
        return (rf"{digits} \times 10^{{{int(power)}}}", SUM) if power else (digits, ATOM)

    def name(self, name: str) -> str:
        return latex_name(name)

    def exponent(self, node: Node) -> str:
        return f"{{{self.printed(node)[0]}}}"

    def word(self, function: str) -> str:
        is_command = function not in ("mean", "trace")
        return _WORDS.get(function, f"\\{function}" if is_command else rf"\operatorname{{{function}}}")

    def joined(self, left: Printed, sign: str, right: Node, divided: bool) -> Printed:
        if sign == "/":
            return rf"\frac{{{left[0]}}}{{{self.printed(right)[0]}}}", PRODUCT
        first, second = self.within(left, PRODUCT), self.at_least(POWER, right)
        return first + (r" \cdot " if sign == "@" or second[0].isdigit() else r" \, ") + second, PRODUCT

    def call(self, function: str, arguments: tuple[Node, ...]) -> Printed:
        if function in _AROUND:
            return _AROUND[function].format(*(self.printed(each)[0] for each in arguments)), ATOM
        return super().call(function, arguments)
