"""One syntax on every Python: that of 3.10, the oldest that grades, and the freer f-strings of 3.12."""

import ast
import re
import sys
from types import CodeType

# A release from before this rule allows whatever the grader's Python does. Each submission's process sets it.
allows_later = False

_OLDEST = (3, 10)
_TOO_NEW = f"this needs a later Python than {_OLDEST[0]}.{_OLDEST[1]}, whose syntax grading uses"
# Quick to look for, and only a hint: `except*`, `except A, B`, `type X =`, `def f[T]`, `x[*y]` and t-strings.
_MAY_BE_NEW = re.compile(
    r"""except(?: *\*| [\w.]+ *,)|type +\w+ *[=\[]|def +\w+ *\[|class +\w+ *\[|\[(?:[^][]*,)?\s*\*|t(?<!\wt)["']"""
)
_NEW_STATEMENT = re.compile(r"[ \t]*(?:except *\*|type +\w+ *[=\[]|(?:async +)?(?:def|class) +\w+ *\[)")
_STRING_START = re.compile(r"""(?<!\w)([rRbBuUfF]{0,2})('''|\"\"\"|'|")|()('''|\"\"\"|'|")""")
_CODE_TOKEN = re.compile(rf"{_STRING_START.pattern}|#[^\n]*|[=!<>]=|[][(){{}}!:=]")
_BETWEEN_STRINGS = re.compile(r"(?:[ \t]|\\\n)*"), re.compile(r"(?:\s|\\\n|#[^\n]*\n)*")  # outside and in brackets


def compiled(text: str, file_name: str, flags: int = 0) -> tuple[CodeType, str]:
    """The code, and its text as this Python can parse it, line for line."""
    try:
        code = compile(text, file_name, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        rewritten = _without_f_strings(text) if sys.version_info < (3, 12) else text
        try:
            code, text = compile(rewritten, file_name, "exec", flags, dont_inherit=True), rewritten
        except SyntaxError:
            raise _refusal(text, error.lineno or 1) or error from None
    if not allows_later and _MAY_BE_NEW.search(text):
        _refuse_new_syntax(text)
    return code, text


def _refusal(text: str, line: int) -> SyntaxError | None:
    is_new = _NEW_STATEMENT.match("".join(text.split("\n")[line - 1 : line]))
    return _too_new(line) if is_new else None


def _too_new(line: int) -> SyntaxError:
    return SyntaxError(_TOO_NEW, ("", line, 1, ""))


def _refuse_new_syntax(text: str) -> None:
    for node in ast.walk(ast.parse(text)):
        kind = type(node).__name__
        if kind == "TryStar":
            raise _too_new(vars(node)["handlers"][0].lineno)
        if kind in ("TypeAlias", "TemplateStr") or getattr(node, "type_params", None):
            raise _too_new(vars(node)["lineno"])
        if isinstance(node, ast.Subscript) and _is_bare_tuple(text, node.slice):
            if any(isinstance(item, ast.Starred) for item in vars(node.slice)["elts"]):
                raise _too_new(node.lineno)
        elif isinstance(node, ast.ExceptHandler) and _is_bare_tuple(text, node.type):
            raise _too_new(node.lineno)


def _is_bare_tuple(text: str, node: ast.expr | None) -> bool:
    return isinstance(node, ast.Tuple) and not (ast.get_source_segment(text, node) or "").startswith("(")


def _without_f_strings(text: str) -> str:
    """Each f-string becomes a call of `format`, whose arguments may hold any quotes, backslashes and line breaks."""
    if not re.search(r"""[fF][rR]?["']""", text):
        return text
    try:
        return _code(text, 0, False)[0]
    except (IndexError, ValueError, RecursionError):  # no Python would take it
        return text


def _code(text: str, at: int, in_field: bool) -> tuple[str, int]:
    """The code from `at`, rewritten, and where it ends: with the text, or with the expression of a field."""
    written, depth = [], 0
    while token := _CODE_TOKEN.search(text, at):
        written.append(text[at : token.start()])
        if in_field and not depth and token[0] in ("}", "!", ":", "="):
            return "".join(written), token.start()
        if token[2] or token[4]:
            strings, at = _adjacent_strings(text, token.start(), in_field or depth > 0)
            written.append(strings)
        else:
            depth += (token[0] in "([{") - (token[0] in ")]}")
            written.append(token[0])
            at = token.end()
    return "".join(written) + text[at:], len(text)


def _adjacent_strings(text: str, at: int, in_brackets: bool) -> tuple[str, int]:
    start, written, formatted, gap = at, [], False, ""
    while opening := _STRING_START.match(text, at + len(gap)):
        prefix, quote = (opening[1] or "").lower(), opening[2] or opening[4]
        arguments: list[str] | None = [] if "f" in prefix else None
        body, at = _literal(text, opening.end(), quote, "r" in prefix, arguments)
        call = "" if arguments is None else f".format({', '.join(arguments)})"
        written.append(f"{gap}{prefix.replace('f', '')}{quote}{body}{quote}{call}")
        formatted |= bool(call)
        gap = _BETWEEN_STRINGS[in_brackets].findall(text, at, at + 1000)[0]
    return f"({'+'.join(written)})" if formatted else text[start:at], at


def _literal(text: str, at: int, closing: str, raw: bool, arguments: list[str] | None) -> tuple[str, int]:
    """The text up to `closing`, and the place after that. Fields are emptied into `arguments`, if there are any."""
    written = []
    while not text.startswith(closing, at):
        length = 1
        if text[at] == "\\" and text[at + 1] not in "{}":
            length = max(text.find("}", at) + 1 - at, 2) if not raw and text.startswith("N{", at + 1) else 2
        elif text.startswith(("{{", "}}"), at) and closing != "}":
            length = 2
        elif text[at] == "}" and arguments is not None:
            raise ValueError(at)
        elif text[at] == "{" and arguments is not None:
            field, at = _field(text, at + 1, raw, arguments)
            written.append(field)
            continue
        written.append(text[at : at + length])
        at += length
    return "".join(written), at + len(closing)


def _field(text: str, start: int, raw: bool, arguments: list[str]) -> tuple[str, int]:
    expression, at = _code(text, start, True)
    label = conversion = ""
    if not expression.strip():
        raise ValueError(start)
    if text[at] == "=":
        at = len(text) - len(text[at + 1 :].lstrip())
        arguments.append(repr(text[start:at]))
        label, conversion = "{}", "!r" if text[at] == "}" else ""
    arguments.append(f"({expression})")
    if text.startswith(("!r", "!s", "!a"), at):
        conversion, at = text[at : at + 2], at + 2
    at = len(text) - len(text[at:].lstrip())
    if text[at] not in ":}":
        raise ValueError(at)
    layout, at = _literal(text, at, "}", raw, arguments)
    return f"{label}{{{conversion}{layout}}}", at
