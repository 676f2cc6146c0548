"""YAML as authors mean it: exact numbers, no surprises such as `no` for false, and a line for every key."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import yaml

from ..errors import AuthorError, did_you_mean
from ..theory.parameters import Whole, written

MAX_BYTES = 1_000_000
MAX_NODES = 100_000  # with aliases expanded
MAX_DEPTH = 40

T = TypeVar("T")
Location = Sequence[str | int]

_INTEGER = re.compile(r"[-+]?\d{1,4000}", re.ASCII)
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?|\d+ */ *0*[1-9]\d*)", re.ASCII)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_TOO_SHORT_TO_OVERFLOW = 4000
_TOO_LARGE = f"with its aliases it passes the limit of {MAX_NODES:,} values or {MAX_DEPTH} levels."
_BLOCK_CONTEXTS = (
    None,
    "while parsing a block mapping",
    "while parsing a block collection",
    "while scanning a simple key",
)
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Document:
    def __init__(self, path: str, text: str) -> None:
        self.path, self._merges = path, 0
        self._marks: dict[tuple[str | int, ...], tuple[int, bool]] = {(): (1, False)}
        if len(text) > MAX_BYTES:
            raise AuthorError(f"{path}: the file is over the limit of {MAX_BYTES:,} characters.")
        try:
            if len(text) > _TOO_SHORT_TO_OVERFLOW:
                self._refuse_deep_nesting(text)
            root = yaml.compose(text, Loader=_Loader)
        except yaml.MarkedYAMLError as error:
            # A line that cannot be a key is noticed only on the next one.
            mark = error.context_mark if error.context == "while scanning a simple key" else error.problem_mark
            line = mark.line + 1 if mark else 1
            raise AuthorError(f"{path}:{line}: not valid YAML: {error.problem}. {_advice(text, line, error)}") from None
        except yaml.YAMLError as error:
            raise AuthorError(f"{path}: not valid YAML: {error}") from None
        self.data: Any = self._convert(root, ()) if root else None
        if not isinstance(self.data, dict):
            raise self.fault((), "expected keys and values, such as `title: ...`.")

    def _refuse_deep_nesting(self, text: str) -> None:
        # The C composer recurses without a limit, so depth is measured on the flat stream of events first.
        depth = 0
        for event in yaml.parse(text, Loader=_Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise self.fault((), f"nested deeper than the limit of {MAX_DEPTH} levels.")

    def _convert(self, node: yaml.Node, at: tuple[str | int, ...]) -> Any:
        if len(self._marks) > MAX_NODES or len(at) > MAX_DEPTH:
            raise self.fault((), _TOO_LARGE)
        line = self._marks[at][0] if at in self._marks else node.start_mark.line + 1
        self._marks[at] = line, getattr(node, "style", None) in ("|", ">")
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else _plain_scalar(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [self._convert(item, (*at, index)) for index, item in enumerate(node.value)]
        mapping = {}
        for key, value in self._merged(node, at):
            place = (*at, key.value)
            first = self._marks.get(place)
            self._marks[place] = key.start_mark.line + 1, False
            if first:
                raise self.fault(place, f"'{key.value}' is repeated from line {first[0]}. Remove or rename one.")
            mapping[key.value] = self._convert(value, place)
        return mapping

    def _merged(self, node: yaml.Node, at: Location, depth: int = 0) -> list[tuple[yaml.Node, yaml.Node]]:
        """A mapping's keys and values, with those that `<<: *anchor` brings in. Its own win, then the earlier ones."""
        self._merges += 1
        if depth > MAX_DEPTH or self._merges > MAX_NODES:
            raise self.fault((), _TOO_LARGE)
        if not isinstance(node, yaml.MappingNode):
            raise self.fault(at, "`<<` takes keys and values, as in `<<: *shared`, or a list of those.")
        if not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
            raise self.fault(at, "a key must be plain text.")
        pairs, taken = [], {key.value for key, _ in node.value}
        for key, value in node.value:
            if key.value != "<<" or key.style:
                pairs.append((key, value))
                continue
            for other in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                brought = self._merged(other, at, depth + 1)
                self._merges += len(brought)
                pairs += [pair for pair in brought if pair[0].value not in taken]
                taken |= {name.value for name, _ in brought}
        return pairs

    def fault(self, at: Location, message: str, text_line: int = 1) -> AuthorError:
        """An error on the line of `at`, or on the given line of the block of text there."""
        place = tuple(at)
        while place not in self._marks:
            place = place[:-1]
        line, is_block = self._marks[place]
        return AuthorError(f"{self.path}:{line + text_line * is_block}: {message}")

    def validate(self, parse: Callable[[Any], T]) -> T:
        from pydantic import ValidationError

        try:
            return parse(self.data)
        except ValidationError as error:
            faults = [self.fault(*_explain(detail)) for detail in error.errors()[:10]]
            raise AuthorError("\n".join(map(str, faults))) from None


def _is_misplaced(text: str, line: int, error: yaml.MarkedYAMLError) -> bool:
    """Whether the line would do if it stood further in or out: it is valid alone, and no bracket or quote is open."""
    alone = "".join(text.split("\n")[line - 1 : line])[:_TOO_SHORT_TO_OVERFLOW]
    if error.context not in _BLOCK_CONTEXTS:
        return False
    try:
        yaml.compose(alone, Loader=_Loader)
    except yaml.YAMLError:
        return False
    return True


def _advice(text: str, at: int, error: yaml.MarkedYAMLError) -> str:
    if found := re.search(r"(:|^ *-?)\xa0", text, re.M):
        line = text.count("\n", 0, found.start()) + 1
        return f"Line {line} has a no-break space, as text from a web page can. Type a plain one."
    if text.startswith("```"):
        return "Remove the lines with ```."
    if re.search(r"^ *\t", text, re.M):
        return "Indent with spaces."
    if _is_misplaced(text, at, error):
        return "Check the indentation here and on the line above: keys of one level line up, and each ends in ': '."
    return "Text with ': ', '#' or a leading [ or { needs quotes."


def _plain_scalar(text: str) -> Any:
    if _INTEGER.fullmatch(text):
        return Whole(text)
    if len(text) <= 4000 and _NUMBER.fullmatch(text):
        return written(text.replace(" ", ""))
    return _WORDS.get(text.lower(), text)


def _explain(detail: Any) -> tuple[Location, str]:
    at, context = [step for step in detail["loc"] if step != "[key]"], detail.get("ctx", {})
    if detail["type"] == "located":
        return [*at, context["key"]], context["message"]
    if detail["type"] == "missing":
        what = f"the key '{at[-1]}'" if isinstance(at[-1], str) else "a value"
        return at, f"{what} is missing{' from ' + '.'.join(map(str, at[:-1])) if at[:-1] else ''}."
    message = detail["msg"].removeprefix("Value error, ").replace("Input should be", "expected").rstrip(".")
    message = re.sub(r"a valid dictionary.*", "keys and values", message).replace("a valid tuple", "a list")
    if detail["type"] == "literal_error":
        hint = did_you_mean(str(detail["input"]), re.findall(r"'(.*?)'", context["expected"]))
        message += f".{hint}" if "Did" in hint else ""
    return at, f"{'.'.join(map(str, at))}{': ' * bool(at)}{message}{'' if message.endswith('?') else '.'}"
