"""Splits a formula into tokens. A word may be several names run together, as in N1ln or X^TX."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unicodedata import combining, normalize

from ..tokens import NUMBER, ExpressionError, Token, number_token
from .notation import GREEK, Plain

# Each variable's dimensions, which are whole numbers or the names of other variables. A number has none.
Variables = Mapping[str, Sequence[int | str]]
Meaning = tuple[str, Any]  # a token's kind and value

# What a formula may call, with the fewest and the most arguments that each takes.
FUNCTIONS = {
    **dict.fromkeys(["ln", "log2", "log10", "exp", "sqrt", "cbrt", "abs", "factorial", "gamma"], (1, 1)),
    **dict.fromkeys(["floor", "ceil", "order", "transpose", "inverse", "trace", "det", "eye"], (1, 1)),
    **dict.fromkeys(["binom", "beta", "pow", "dot", "fraction", "solve"], (2, 2)),
    **dict.fromkeys(["min", "max"], (2, 99)),
    **dict.fromkeys(["log", "norm"], (1, 2)),
}
_FOR_ARRAYS = {"transpose", "inverse", "trace", "det", "eye", "dot", "norm", "inv", "tr", "mean", "solve"}
_OTHER_NAMES = {
    "loge": "ln", "Gamma": "gamma", "ceiling": "ceil", "power": "pow", "fact": "factorial", "fabs": "abs",
    "minimum": "min", "maximum": "max", "inv": "inverse", "tr": "trace", "rational": "fraction",
}  # fmt: skip
_SERIES = {"sum": "sum", "prod": "prod", "product": "prod", "mean": "mean"}
_OF_TWO = {"beta": "beta", "b": "beta"} | dict.fromkeys(["c", "comb", "choose", "ncr", "nchoosek", "binomial"], "binom")
_OF_TWO["bincoeff"] = "binom"  # Octave's
_SYNONYMS = [("epsilon", "eps"), ("lambda", "lam"), ("lambda", "lamda"), ("lambda", "lmbda"), ("phi", "varphi")]
_CONSTANTS = {"const", "constant", "constants", "cst", "c", "k", "z"}
_SPELLINGS = {ord(letter): name for name, letter in GREEK.items()}
_SPELLINGS |= {ord(letter.upper()): name.title() for name, letter in GREEK.items()}

_LIBRARY = r"(?:(?:np|numpy|[mM]ath|sp|sympy|scipy|special|linalg)\.)*"
_TOKEN = re.compile(
    rf"{NUMBER}|(?P<series>[ΣΠ])|(?P<sign>\*\*|//|\.[*/^]|\.\.\.?|\.T\b|(?<=\|)_(?:F|\{{ *F\}})"
    rf"|[-+*/@^()\[\]{{}},!|√∛_=≤≥∈'⊤])"
    rf"|{_LIBRARY}(?P<name>[^\W\d_](?:_\{{[\w ]+\}}|[^\WΣΠ])*)"
)
_SIGNS = {"**": "^", "...": "..", ".T": "'"}
_ROOTS = {"√": "sqrt", "∛": "cbrt"}


def spelt(word: str) -> str:
    """The word without subscript marks and with Greek letters spelt out: φ_{1} is phi1."""
    return re.sub(r"[_{} ]", "", word.translate(_SPELLINGS))


def tokens(source: Plain, variables: Variables, up_to: str | None) -> list[Token]:
    text, vocabulary = source.text, _Vocabulary(source.text, variables, up_to)
    found: list[Token] = []
    at = 0
    gap: str | None = " "
    while at < len(text):
        if text[at].isspace():
            at, gap = at + 1, " "
            continue
        position = source.spans[at][0]
        if not (match := _TOKEN.match(text, at)):
            accented = normalize("NFC", text[at - 1 : at + 1]) if at and combining(text[at]) else text[at]
            raise ExpressionError(f"unexpected {accented!r}", position)
        end = match.end()
        follows = found[-1].kind if found and match["name"] else ""
        if follows == "_" or (follows == "^" and vocabulary.starts_with_transpose(match[0])):
            end = at + 1
            meanings = vocabulary.read(text[at], "", position)
        elif match["name"]:
            meanings, length = vocabulary.read_start(match["name"], text[end:], position)
            end = match.start("name") + length
        else:
            meanings = list(_signs(match, variables, position))
        for kind, value in meanings:
            found.append(Token(kind, value, position, source.spans[end - 1][1], gap))
            gap = None
        at, gap = end, ""
    return _with_times(found)


def _signs(match: re.Match[str], variables: Variables, position: int) -> Iterator[Meaning]:
    sign = match[0]
    if match["number"]:
        if re.match("0[0-9]", sign) and match.string.endswith(",", 0, match.start()):
            raise ExpressionError("write the number without a comma", position)
        if re.search(r"_(?![0-9]{3}(?![0-9]))", sign):
            raise ExpressionError("write a subscript before the power, as in N_1^2", position)
        yield "literal", number_token(match, position).value
    elif match["series"]:
        is_variable = spelt(sign) in variables and not match.string.startswith("_", match.end())
        yield ("name", spelt(sign)) if is_variable else ("series sign", "sum" if sign == "Σ" else "prod")
    elif sign in (".*", "./", ".^"):
        if any(variables.values()):
            raise ExpressionError(f"write a sum over the entries, without {sign}", position)
        yield sign[1], sign[1]
    elif sign in _ROOTS:
        yield "function", _ROOTS[sign]
    elif "F" not in sign:  # the norm of a matrix is Frobenius's anyway
        yield _SIGNS.get(sign, sign), sign


def _with_times(found: list[Token]) -> list[Token]:
    """Stubs print the sign for times as x."""
    for place, (before, token, after) in enumerate(zip(found, found[1:], found[2:]), 1):
        if token.value in ("x", "times") and token.gap == after.gap == " ":
            if token.kind == "name" and before.kind == after.kind == "literal":
                raise ExpressionError("write * to show whether x is the variable or means times", token.start)
            if token.kind == "x" and after.kind in ("literal", "name", "function", "(", "[", "|"):
                found[place] = token._replace(kind="*")
    return found


def _opens_two_arguments(text: str) -> bool:
    depth = 0
    for character in text.lstrip():
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0 or (depth == 1 and character == ","):
            return depth == 1
    return False


def unknown_name(word: str, variables: Variables, position: int) -> ExpressionError:
    allowed = f"use {', '.join(variables)}" if variables else "use numbers only"
    return ExpressionError(f"unknown name '{word}'; {allowed}", position)


class _Vocabulary:
    """The variables, constants and functions of one formula, under each spelling that is not ambiguous."""

    def __init__(self, text: str, variables: Variables, up_to: str | None) -> None:
        self.variables, self.up_to = variables, up_to
        words = {name: ("function", _OTHER_NAMES.get(name, name)) for name in (*FUNCTIONS, *_OTHER_NAMES)}
        words |= {name: ("series", operation) for name, operation in _SERIES.items()}
        words |= {"e": ("name", "e"), "pi": ("name", "pi")}
        if any(variables.values()):
            words |= {"T": ("⊤", "T"), "I": ("identity", "I")}
            words |= {f"{spelt(name)}bar": ("mean", name) for name, shape in variables.items() if len(shape) == 1}
        else:
            words = {name: meaning for name, meaning in words.items() if name not in _FOR_ARRAYS}
        del words["beta"], words["order"]
        if up_to == "order":  # its base is 2 to some and 10 to others
            words["lg"] = ("function", "log2")
        if re.search(r"(?i:sum|prod|mean)|[ΣΠ]", text) or any(variables.values()):
            declared = re.findall(r"(?<![^\W_])([a-z])(?= *=)|_[{( ]*([a-z])\b", text)
            words |= {index: ("name", index) for index in ("i", "j", "k", *map("".join, declared))}
        for pair in _SYNONYMS:
            words |= {other: ("name", name) for name, other in (pair, pair[::-1]) if name in variables}
        self.words = words | {spelt(name): ("name", name) for name in variables}

    def read_start(self, word: str, rest: str, position: int) -> tuple[list[Meaning], int]:
        """The meanings of a word or, if something in it takes a subscript, of what comes before that."""
        try:
            return self.read(word, rest, position), len(word)
        except ExpressionError:
            for mark in re.finditer("_", word):
                readings = self._readings(word[: mark.start()])
                if len(readings) == 1 and self._takes_subscript(*readings[0][-1]):
                    return readings[0], mark.start()
            raise

    def starts_with_transpose(self, word: str) -> bool:
        return self.words.get(word[0]) == ("⊤", "T") and not any(map(word.startswith, self.words.keys() - {"T"}))

    def _takes_subscript(self, kind: str, value: str) -> bool:
        if kind == "name":
            return bool(self.variables.get(value))
        return kind in ("series", "identity") or value in ("log", "min", "max")

    def read(self, word: str, rest: str, position: int) -> list[Meaning]:
        folded = spelt(word).lower()
        if folded in _OF_TWO and _opens_two_arguments(rest):
            return [("function", _OF_TWO[folded])]
        if self.up_to == "order" and spelt(word) in ("O", "Theta", "Omega") and word not in self.variables:
            return [("function", "order")]
        readings = self._readings(word)
        if len(readings) == 1:
            return readings[0]
        if readings:
            raise ExpressionError(f"'{word}' can be read in two ways; check its spelling and write each *", position)
        if re.fullmatch("ln[1-9][0-9]*", word):
            return [("function", "ln"), ("literal", int(word[2:]))]
        if re.fullmatch(r"\w+C\w+", spelt(word)) and spelt(word).split("C")[0] in self.variables:
            raise ExpressionError("write a binomial coefficient as in binom(n, k)", position)
        if folded in ("choose", "over", "to"):
            return [(".." if folded == "to" else folded, word)]
        if word in ("x", "times") and rest.startswith(" "):
            return [("x", word)]
        if folded in _CONSTANTS and self.up_to:
            return [("constant", word)]
        if folded.startswith("const"):
            raise ExpressionError("no constant is free here, so write it out", position)
        raise unknown_name(word, self.variables, position)

    def _readings(self, word: str) -> list[list[Meaning]]:
        if word in self.variables:
            return [[("name", word)]]
        letters = spelt(word)
        subscripts = {len(spelt(word[: mark.start()])) for mark in re.finditer("_", word)}
        if len(letters) in subscripts:
            return []
        if letters in self.words:
            return [[self.words[letters]]]
        in_any_case = {meaning for known, meaning in self.words.items() if known.lower() == letters.lower()}
        return [[meaning] for meaning in in_any_case] or self._products(letters, subscripts)

    def _products(self, word: str, subscripts: set[int]) -> list[list[Meaning]]:
        """Up to two ways to read a word as known words run together. A subscript never starts a factor."""
        readings: dict[int, list[list[Meaning]]] = {len(word): [[]]}
        for start in reversed(range(len(word))):
            readings[start] = [
                [meaning, *rest]
                for known, meaning in self.words.items()
                if known and start not in subscripts and word.startswith(known, start)
                for rest in readings[start + len(known)]
            ][:2]
        return readings[0]
