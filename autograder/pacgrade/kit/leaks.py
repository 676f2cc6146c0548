"""Searches what students receive for anything that gives an answer away."""

import ast
import base64
import contextlib
import html
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from ..course.task import Task
from ..course.variant import Question
from ..render.markup import plain
from ..render.question import question_view
from ..runtime.answers import Invalid
from ..runtime.header import find_headers
from ..runtime.kit.folder import ISSUED
from ..zips import unzipped
from .runtime_zip import is_runtime_file

# A number with fewer significant digits than this turns up by chance.
TELLING_DIGITS = 4

_ENCODED = re.compile(r"[A-Za-z0-9+/]{40,}={0,2}")
_DIGEST = re.compile(r"(?<![0-9A-Za-z])(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{32,}(?![0-9A-Za-z])")
_REALIZABILITY = re.compile(
    r"\bdef (?:realize\w*|shatters|hard_sets|vc_dimension)\(|\.vc_dimension\b|^ +vc_dimension =|\bpacgrade\.theory\b",
    re.M,
)
_SECRET_FIELD = re.compile(r'"(key|answer|solution|seed|secret|vc_dimension)": ?[-\d\["]')
_NUMBER = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?(?:e[-+]?\d{1,3})?)(?:/(\d+))?(?!\w|\.\d)")
# Styles, drawing coordinates, the due date and the memory limit.
_FURNITURE = re.compile(
    r"<style>.*?</style>|<(?:svg|path|rect|circle|text|g)\b[^<>]*>|\d{4}-\d\d-\d\d \d\d:\d\d|\d+ MB|\"memory_mb\": \d+",
    re.S,
)


class PrintedNumber(NamedTuple):
    """A number as some text writes it."""

    value: Fraction
    digits: int
    unit: Fraction  # of its last digit; 0 if it is exact


class Text(NamedTuple):
    where: str
    text: str
    packed: str  # without white space


def find_leaks(
    files: Mapping[str, str | bytes], questions: Sequence[Question], private: Mapping[str, str] = {}
) -> list[str]:
    """A sentence for each leak in one student's files, inside archives and encoded text too.

    `private` names further text that must be absent, such as a classmate's name.
    """
    public_files = (item for question in questions for item in question.problem.source.files.items())
    data = {found.text for name, content in public_files for found in _texts(name, content)}
    every = [found for name, content in files.items() for found in _texts(name, content)]
    leaks = [f"{where} holds realizability code" for where, text, _ in every if _REALIZABILITY.search(text)]
    texts = [found for found in every if not is_runtime_file(found.where, found.text)]
    leaks += [f"{where} holds {what}" for what, words in private.items() for where, text, _ in texts if words in text]
    texts = [found for found in texts if found.text not in data and found.where != ISSUED]
    authored = "\n".join(question.problem.source.yaml for question in questions)
    for where, text, _ in texts:
        if any(digest not in authored for digest in _DIGEST.findall(text)):
            leaks.append(f"{where} holds a secret, a seed or a hash")
        if (field := _SECRET_FIELD.search(text)) and field[1] not in re.findall(r'"(\w+)"', authored):
            leaks.append(f"{where} holds a field named {field[1]}")
    headers = {header for found in texts for header in find_headers(found.text)}
    if len(headers) > 1:
        leaks.append(f"the files name more than one variant: {', '.join(sorted(h.variant for h in headers))}")
    numbers = {where: _telling(_numbers(_FURNITURE.sub(" ", text))) for where, text, _ in texts}
    public = {question.key: _numbers(_public_text(question)) for question in questions}
    for question in questions:
        # Another problem's text cannot know this one's key, so a match there is chance.
        others = [shown for key, listed in public.items() if key != question.key for shown in listed]
        others += _typed_numbers(question.problem.source.yaml)
        others += _numbers(" ".join(header.student for header in headers))
        for task in question.tasks:
            leaks += _code_leaks(task, texts)
            keys = [key for key in _own_keys(question, task) if not any(_is(shown, key) for shown in _telling(others))]
            leaks += [
                f"{where} holds the key of {task.name}"
                for where, listed in numbers.items()
                if any(_is(shown, key) for key in keys for shown in listed)
            ]
    return list(dict.fromkeys(leaks))


def keys_in_statement(question: Question) -> list[str]:
    """The answers whose key, however short, is in the problem's text. Only over many variants is that a leak."""
    numbers = _numbers(_public_text(question))
    return [
        task.name
        for task in question.tasks
        if (keys := _own_keys(question, task)) and all(any(_is(shown, key) for shown in numbers) for key in keys)
    ]


def keys_among_constants(question: Question) -> list[str]:
    """The parts whose key is a number typed in the text. That may be fair: the larger of two given numbers is one."""
    typed = set(_typed_numbers(question.problem.source.yaml)) & set(_numbers(_public_text(question)))
    return [
        task.id
        for task in question.tasks
        if any(_is(shown, key) for key in _own_keys(question, task) for shown in typed)
    ]


@lru_cache(maxsize=256)
def _typed_numbers(yaml: str) -> list[PrintedNumber]:
    return _telling(_numbers(yaml))


def _texts(where: str, content: str | bytes) -> Iterator[Text]:
    if isinstance(content, bytes):
        if content.startswith((b"\x89PNG", b"\xff\xd8\xff", b"<svg ")):
            return  # a picture's bytes could spell a key by chance; the handout has each drawn figure as text
        if content.startswith(b"PK"):
            with contextlib.suppress(Invalid):
                yield from _members(where, content)
                return
        with contextlib.suppress(zlib.error):
            yield from _texts(where, zlib.decompress(content, 32 + zlib.MAX_WBITS))
            return
        content = content.decode("utf-8", "replace")
    if content.startswith("{"):
        with contextlib.suppress(ValueError):
            long = [
                text
                for text in _leaves(json.loads(content))
                if isinstance(text, str) and json.dumps(text)[1:-1] != text
            ]
            content = "\n".join(
                [re.sub(r'"(?:[^"\\]|\\.)*"', lambda found: "" if "\\" in found[0] else found[0], content), *long]
            )
    for encoded in _ENCODED.findall(content):
        if not _DIGEST.fullmatch(encoded) and not encoded.isdigit():
            with contextlib.suppress(ValueError):
                yield from _texts(f"{where} (encoded)", base64.b64decode(encoded))
                content = content.replace(encoded, " ")
    text = html.unescape(content) if where.endswith(".html") else content
    yield Text(where, text, _packed(text))


@lru_cache(maxsize=8)
def _members(where: str, content: bytes) -> list[Text]:
    members = unzipped(content, where)
    listed = {
        name: data for name, data in members.items() if not (name.endswith(".pyc") and is_runtime_file(name, data))
    }
    return [found for name, data in listed.items() for found in _texts(f"{where}: {name}", data)]


def _packed(text: str) -> str:
    return "".join(text.replace("#", "").replace("'", '"').split())


def _leaves(value: object) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value


def _sizes(value: object) -> set[Fraction]:
    """Of the finite numbers in a value, without their signs."""
    numbers: Iterator[Any] = (
        leaf for leaf in _leaves(value) if isinstance(leaf, int | float | Fraction) and not isinstance(leaf, bool)
    )
    return {abs(Fraction(number)) for number in numbers if abs(number) < float("inf")}


def _own_keys(question: Question, task: Task) -> set[Fraction]:
    """The key's numbers, apart from those that were drawn as parameters: a maximum is one of the data."""
    if isinstance(task.key, dict):
        return set()  # a certificate, which is sought as code
    problem = question.problem
    drawn = [
        value
        for name, value in question.params.items()
        if isinstance(value, list) or not hasattr(problem.samplers[name], "expr")
    ]
    return _sizes(task.key) - _sizes(drawn)


def _numbers(text: str) -> list[PrintedNumber]:
    found = []
    for written, denominator in set(_NUMBER.findall(text)):
        if len(written) > 1000 or len(denominator) > 1000:
            continue
        decimal = Decimal(written)
        unit = Fraction(0) if written.isdigit() else Fraction(10) ** int(decimal.as_tuple().exponent)
        digits = len("".join(map(str, decimal.as_tuple().digits)).strip("0"))
        found.append(PrintedNumber(Fraction(decimal), digits, unit if digits >= TELLING_DIGITS else Fraction(0)))
        if denominator.strip("0"):
            ratio = Fraction(decimal) / int(denominator)
            found.append(
                PrintedNumber(ratio, len(f"{ratio.numerator}{str(ratio.denominator).rstrip('0')}"), Fraction(0))
            )
    return found


def _telling(numbers: Iterable[PrintedNumber]) -> list[PrintedNumber]:
    return [shown for shown in numbers if shown.digits >= TELLING_DIGITS]


def _is(shown: PrintedNumber, key: Fraction) -> bool:
    if not shown.unit or key.denominator == 1:
        return shown.value == key
    return abs(shown.value - key) <= max(shown.unit / 2, key / 10**12)


def _public_text(question: Question) -> str:
    view = question_view(question)
    texts = [view.statement, *(picture["alt"] for picture in view.pictures)]
    texts += [text for part in view.parts for text in (part.prompt, part.instructions)]
    return "\n".join(map(plain, texts))


def _code_leaks(task: Task, texts: Sequence[Text]) -> Iterator[str]:
    worked, source = task.worked_solution, task.part.source(task)
    sought = {
        "the key": [source, source.replace(" =", '":', 1)],  # as code and as JSON
        "the reference": _telling_code(task.solution.source, task.id),
        "the worked solution": [worked, plain(worked)] if len(worked) > 60 else [],
    }
    for what, pieces in sought.items():
        packed = list(map(_packed, pieces))
        yield from (f"{t.where} holds {what} of {task.name}" for t in texts if any(p in t.packed for p in packed))
    if not task.part.exhaustive and (calls := task.part.ask(task).calls):
        shown = _packed(repr(task.part.public_check(task)))
        hidden = {case for call in calls if len(case := _packed(repr(list(call)))) > 4 and case not in shown}
        for found in texts:
            if sum(case in found.packed or f"({case[1:-1]})" in found.packed for case in hidden) > max(
                1, len(hidden) // 2
            ):
                yield f"{found.where} holds the hidden cases of {task.name}"


@lru_cache(maxsize=1024)
def _telling_code(source: str, name: str) -> list[str]:
    """A function's first line and longest simple statement, as written and as a key file has them."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            statements = [inner for inner in ast.walk(node) if isinstance(inner, ast.Return | ast.Assign)]
            longest = sorted(statements, key=lambda inner: len(ast.unparse(inner)))[-1:]
            pieces = [text for s in longest for text in (ast.unparse(s), ast.get_source_segment(source, s) or "")]
            return [f"def {name}({ast.unparse(node.args)}):", *(text for text in pieces if len(text) > 30)]
    return []
