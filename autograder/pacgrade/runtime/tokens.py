"""Splits an author's expression, or a formula as a student types it, into tokens."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

MAX_EXPONENT = 1000  # in a literal such as 1e-300

# What a formula may call, with the numbers of arguments that each takes.
FORMULA_FUNCTIONS = {
    **dict.fromkeys(["ln", "log2", "log10", "exp", "sqrt", "abs", "factorial", "gamma", "floor", "ceil"], (1,)),
    **dict.fromkeys(["binom", "beta"], (2,)),
    **dict.fromkeys(["min", "max"], (2, 3, 4)),
    "log": (1, 2),
}
_OF_TWO = {"c": "binom", "comb": "binom", "choose": "binom", "ncr": "binom", "binomial": "binom", "b": "beta"}
_SYNONYMS = [("epsilon", "eps"), ("lambda", "lam"), ("lambda", "lamda"), ("lambda", "lmbda"), ("phi", "varphi")]
_KEYWORDS = {"and", "or", "not", "in", "if", "else", "for"}
_TRUTHS = {"True": True, "true": True, "False": False, "false": False}

_NUMBER = r"(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]+))?)"
_AUTHOR_TOKEN = re.compile(
    rf"""{_NUMBER}|(?P<name>[^\W\d]\w*)|(?P<text>"[^"]*"|'[^']*')|(?P<sign>\*\*|//|[<>=!]=|[-+*/%^<>()\[\],:.!])"""
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ"
_FORMULA_TOKEN = re.compile(
    rf"{_NUMBER}|(?P<raised>⁻?[{_SUPERSCRIPTS}]+)"
    rf"|(?:(?:np|numpy|math)\.)?(?P<name>[^\W\d{_SUPERSCRIPTS}](?:_\{{\w+\}}|[^\W{_SUPERSCRIPTS}])*)"
    r"|(?P<sign>\*\*|[-+*/^()\[\]{},!|√])"
)
_TYPOGRAPHY = str.maketrans("−–—‐×·⋅∗÷⁄（）", "----****//()")


class ExpressionError(ValueError):
    """An expression that cannot be read or has no value. The message says where."""

    def __init__(self, problem: str, position: int | None = None) -> None:
        super().__init__(problem if position is None else f"{problem} (at character {position + 1})")


class Token(NamedTuple):
    kind: str  # literal, name, function, end, or the sign or keyword itself
    value: Any
    start: int
    end: int


def author_tokens(text: str) -> list[Token]:
    tokens = []
    for match in _matches(_AUTHOR_TOKEN, text):
        word = match[0]
        if match["number"]:
            tokens.append(_number(match))
        elif match["text"] or word in _TRUTHS:
            tokens.append(Token("literal", _TRUTHS.get(word, word[1:-1]), *match.span()))
        elif match["name"] and word not in _KEYWORDS:
            is_called = text[match.end() :].lstrip().startswith("(")
            tokens.append(Token("function" if is_called else "name", word, *match.span()))
        else:
            tokens.append(Token("^" if word == "**" else word, word, *match.span()))
    return tokens


def formula_tokens(text: str, variables: Collection[str]) -> list[Token]:
    text = text.translate(_TYPOGRAPHY)
    vocabulary = _Vocabulary(variables)
    tokens = []
    for match in _matches(_FORMULA_TOKEN, text):
        word, (start, end) = match[0], match.span()
        if match["number"]:
            tokens.append(_number(match))
        elif match["name"]:
            tokens += [Token(*meaning, start, end) for meaning in vocabulary.read(match["name"], text[end:], start)]
        elif match["raised"]:
            plain = unicodedata.normalize("NFKC", word)
            tokens.append(Token("^", word, start, end))
            tokens += [token._replace(start=start, end=end) for token in _raised(plain, variables, start)]
        elif word == "√":
            tokens.append(Token("function", "sqrt", start, end))
        else:
            tokens.append(Token("^" if word == "**" else word, word, start, end))
    return tokens


def _raised(plain: str, variables: Collection[str], position: int) -> list[Token]:
    try:
        return formula_tokens(f"({plain})", variables)
    except ExpressionError:
        raise ExpressionError(f"cannot read the exponent {plain}", position) from None


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(text):
        if text[position].isspace() and text[position] != "\f":
            position += 1
        elif match := pattern.match(text, position):
            yield match
            position = match.end()
        else:
            raise ExpressionError(_complaint(text[position], pattern is _FORMULA_TOKEN), position)


def _complaint(character: str, is_formula: bool) -> str:
    if character == "=":
        return "write the formula alone, without '='" if is_formula else "use == to compare"
    if character in "\\\a\b\f$":  # Python turns the start of "\alpha", "\beta" and "\frac" into control characters
        return "write plain text, such as ln(x)/2, and not LaTeX"
    return f"unexpected {character!r}"


def _number(match: re.Match[str]) -> Token:
    if abs(int(match["exponent"] or 0)) > MAX_EXPONENT:
        raise ExpressionError(f"the exponent of a number is limited to {MAX_EXPONENT}", match.start())
    digits = match[0].replace("_", "")
    return Token("literal", int(digits) if digits.isdigit() else Fraction(digits), *match.span())


def _spelt(word: str) -> str:
    """The word without subscript marks and with Greek letters spelt out: φ_{1} is phi1."""
    letters = []
    for letter in unicodedata.normalize("NFKC", word):
        name = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA")
        if name.startswith("GREEK"):
            letter = name.split()[-1].title() if letter.isupper() else name.split()[-1].lower()
        letters.append("" if letter in "_{}" else letter)
    return "".join(letters)


def _opens_two_arguments(text: str) -> bool:
    depth = 0
    for character in text.lstrip():
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0 or (depth == 1 and character == ","):
            return depth == 1
    return False


class _Vocabulary:
    """The variables, constants and functions of one formula, under each spelling that is not ambiguous."""

    def __init__(self, variables: Collection[str]) -> None:
        self.variables = variables
        self.words = {name: ("function", name) for name in FORMULA_FUNCTIONS if name != "beta"}
        self.words |= {"Gamma": ("function", "gamma"), "e": ("name", "e"), "pi": ("name", "pi")}
        for pair in _SYNONYMS:
            self.words |= {other: ("name", name) for name, other in (pair, pair[::-1]) if name in variables}
        self.words |= {_spelt(name): ("name", name) for name in variables}

    def read(self, word: str, rest: str, position: int) -> list[tuple[str, str]]:
        spelt = _spelt(word)
        folded = spelt.lower()
        if (folded == "beta" or folded in _OF_TWO) and _opens_two_arguments(rest):
            return [("function", _OF_TWO.get(folded, folded))]
        if word in self.variables:
            return [("name", word)]
        if spelt in self.words:
            return [self.words[spelt]]
        in_any_case = {meaning for known, meaning in self.words.items() if known.lower() == folded}
        readings = [[meaning] for meaning in in_any_case] or self._products(spelt)
        if len(readings) == 1:
            return readings[0]
        if readings:
            raise ExpressionError(f"'{word}' can be read in two ways; check its spelling and write each *", position)
        allowed = f"use {', '.join(self.variables)}" if self.variables else "use numbers only"
        raise ExpressionError(f"unknown name '{word}'; {allowed}", position)

    def _products(self, word: str) -> list[list[tuple[str, str]]]:
        """Up to two ways to read a word such as N1ln as known words run together."""
        readings: dict[int, list[list[tuple[str, str]]]] = {len(word): [[]]}
        for start in reversed(range(len(word))):
            readings[start] = [
                [meaning, *rest]
                for known, meaning in self.words.items()
                if known and word.startswith(known, start)
                for rest in readings[start + len(known)]
            ][:2]
        return readings[0] if word else []
