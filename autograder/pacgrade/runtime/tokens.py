"""Tokens, and the splitting of an author's expression into them."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

MAX_EXPONENT = 1000  # in a literal such as 1e-300

_KEYWORDS = {"and", "or", "not", "in", "if", "else", "for"}
_TRUTHS = {"True": True, "true": True, "False": False, "false": False}

NUMBER = r"(?P<number>(?:[0-9]+(?:_[0-9]+)*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]+))?)"
_AUTHOR_TOKEN = re.compile(
    rf"""{NUMBER}|(?P<name>[^\W\d]\w*)|(?P<text>"[^"]*"|'[^']*')|(?P<sign>\*\*|//|[<>=!]=|[-+*/%^<>()\[\],:.!])"""
)


class ExpressionError(ValueError):
    """An expression that cannot be read or has no value. The message says where."""

    def __init__(self, problem: str, position: int | None = None) -> None:
        super().__init__(problem if position is None else f"{problem} (at character {position + 1})")


class Token(NamedTuple):
    kind: str  # literal, name, function, end, or the sign or keyword itself
    value: Any
    start: int
    end: int
    gap: str | None = " "  # before it in a formula: a space, nothing, or None inside a word


def author_tokens(text: str) -> list[Token]:
    tokens = []
    for match in _matches(text):
        word = match[0]
        if match["number"]:
            tokens.append(number_token(match, match.start()))
        elif match["text"] or word in _TRUTHS:
            tokens.append(Token("literal", _TRUTHS.get(word, word[1:-1]), *match.span()))
        elif match["name"] and word not in _KEYWORDS:
            is_called = text[match.end() :].lstrip().startswith("(")
            tokens.append(Token("function" if is_called else "name", word, *match.span()))
        else:
            tokens.append(Token("^" if word == "**" else word, word, *match.span()))
    return tokens


def _matches(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        elif match := _AUTHOR_TOKEN.match(text, position):
            yield match
            position = match.end()
        else:
            complaint = "use == to compare" if text[position] == "=" else f"unexpected {text[position]!r}"
            raise ExpressionError(complaint, position)


def number_token(match: re.Match[str], position: int) -> Token:
    if abs(int(match["exponent"] or 0)) > MAX_EXPONENT:
        raise ExpressionError(f"the exponent of a number is limited to {MAX_EXPONENT}", position)
    digits = match[0].replace("_", "")
    return Token("literal", int(digits) if digits.isdigit() else Fraction(digits), *match.span())
