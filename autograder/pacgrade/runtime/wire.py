"""The format in which values cross between processes: JSON, where every object is a tag.

`{"fraction": [n, d]}` and `{"dict": [[key, value], ...]}` are values; `{"failure": [verdict, message]}` stands for a
whole answer or one call. Student code can write anything here, so `decode_answer` trusts none of it.
"""

import json
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from .answers import Answer, Failure, Invalid, Plain

MAX_ANSWER_BYTES = 4 << 20
MAX_VALUES = 1_000_000
MAX_DEPTH = 32
MAX_DIGITS = 4000
MAX_TEXT = 100_000
MAX_MESSAGE = 1000
VERDICTS = ("unanswered", "invalid", "error", "timeout", "memory")

TOO_LARGE = f"is too large: the limits are {MAX_VALUES:,} values and {MAX_ANSWER_BYTES >> 20} MB"
TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"
TOO_MANY_DIGITS = f"holds a number of more than {MAX_DIGITS:,} digits"
TOO_LONG = f"holds a text of more than {MAX_TEXT:,} characters"
UNREADABLE = "could not be read"

_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")
_LONG_NUMBER = b"0" * (MAX_DIGITS + 1)
_SCALARS = frozenset({int, float, bool, type(None), Fraction})
_CONTAINERS = frozenset({list, tuple, dict, Failure})


class SharedCalls(list[Any]):
    """Calls that many submissions get, and that are encoded only once. They must not change afterwards."""

    @cached_property
    def encoded(self) -> bytes:
        return encode(list(self))


def encode_calls(calls: Sequence[Sequence[Plain]]) -> bytes:
    return calls.encoded if isinstance(calls, SharedCalls) else encode(list(calls))


def encode(answer: Answer) -> bytes:
    # Long lists seldom hold anything that needs a tag, and then need no walk in Python.
    if type(answer) is list and Failure not in map(type, answer) and "{" not in (text := _write(answer)):
        return text.encode("ascii")
    return _write(_tagged(answer)).encode("ascii")


def decode(data: bytes) -> Plain:
    """A value from a trusted writer."""
    return _read(data.decode("ascii"))[0]


def decode_answer(data: bytes, calls: int | None) -> Answer:
    """A variable's value, or the results of that many calls. Raises `Invalid` with a predicate such as `TOO_DEEP`."""
    if len(data) > MAX_DIGITS:
        if len(data) > MAX_ANSWER_BYTES or sum(map(data.count, b",[")) > 2 * MAX_VALUES:
            raise Invalid(TOO_LARGE)
        if _LONG_NUMBER in data.translate(_DIGITS_TO_ZERO):
            raise Invalid(TOO_MANY_DIGITS)
    try:
        answer, end = _read(data.decode("ascii"))
    except RecursionError:
        raise Invalid(TOO_DEEP) from None
    except (ValueError, TypeError):
        raise Invalid(UNREADABLE) from None
    if end != len(data):
        raise Invalid(UNREADABLE)
    if type(answer) is Failure:
        return answer
    if calls is None:
        _check([answer])
    elif type(answer) is list and len(answer) == calls:
        _check([result for result in answer if type(result) is not Failure])
    else:
        raise Invalid(UNREADABLE)
    return answer


def printable(message: str) -> str:
    """A message cut to length, without control characters that a terminal would obey."""
    if len(message) > MAX_MESSAGE:
        message = message[: MAX_MESSAGE - 3] + "..."
    if message.isprintable():
        return message
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in message)


def _check(level: list[Any]) -> None:
    count = 0
    for _ in range(MAX_DEPTH + 1):
        count += len(level)
        if count > MAX_VALUES:
            raise Invalid(TOO_LARGE)
        if _SCALARS.issuperset(map(type, level)):
            return
        below: list[Any] = []
        for value in level:
            kind = type(value)
            if kind is list:
                below += value
            elif kind is dict:
                below += value
                below += value.values()
            elif kind is Failure:
                raise Invalid(UNREADABLE)
            elif kind is str:
                _check_text(value)
        level = below
    if level:
        raise Invalid(TOO_DEEP)


def _check_text(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise Invalid(TOO_LONG)
    try:
        text.encode("utf-8")
    except UnicodeEncodeError:
        raise Invalid("holds text that is not valid Unicode") from None


def _tagged(value: Any) -> Any:
    kind = type(value)
    if kind is list or kind is tuple:
        return value if _CONTAINERS.isdisjoint(map(type, value)) else [_tagged(item) for item in value]
    if kind is dict:
        return {"dict": [[key, _tagged(item)] for key, item in value.items()]}
    return {"failure": list(value)} if kind is Failure else value


def _fraction(value: Fraction) -> dict[str, list[int]]:
    return {"fraction": [value.numerator, value.denominator]}


def _untagged(pairs: list[tuple[str, Any]]) -> Any:
    ((tag, body),) = pairs
    if type(body) is not list:
        raise ValueError(tag)
    if tag == "dict" and all(type(pair) is list and len(pair) == 2 and type(pair[0]) is str for pair in body):
        return dict(body)
    first, second = body
    if tag == "fraction" and type(first) is int and type(second) is int and second > 0:
        return Fraction(first, second)
    if tag == "failure" and first in VERDICTS and type(second) is str:
        return Failure(first, printable(second))
    raise ValueError(tag)


# Bound now, so that a submission which replaces json.dumps still gets its answers out.
_write = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=_fraction).encode
_read = json.JSONDecoder(object_pairs_hook=_untagged).raw_decode
