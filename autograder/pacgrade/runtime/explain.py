"""Words for what went wrong in a submission, with the student's own line numbers and lines."""

import ast
import os
import re
from collections.abc import Collection, Iterable, Sequence
from types import FunctionType
from typing import Any

from .answers import Program
from .splitter import FILE_PREFIX, QUOTED, Statement
from .wording import counted

_LINE_NUMBER = re.compile(r"(?<=line )\d+")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_NO_POWER = "in Python, ^ is not a power; write **, as in 2**10"
# 0 and 1 may be bits.
_CARET_FOR_POWER = re.compile(r"[^#'\"\n]*(?:(?<![\w.])(?:[2-9]|[1-9]\d+) *\^|\^ *(?:[2-9]|[1-9]\d))")
_RULES = "in grading, code cannot start a process, use the network, or use files outside its own folder"


class SourceLines:
    """Finds lines by position, which counts from 0 through all the cells."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._lines: list[tuple[int, int, str]] = []

    def _line(self, position: int) -> tuple[int, int, str]:
        if not self._lines:
            for cell_number, cell in enumerate(self._program.cells, 1):
                self._lines += [(cell_number, number, line) for number, line in enumerate(cell.split("\n"), 1)]
        if position >= QUOTED:
            position = position // QUOTED - 1
        return self._lines[min(position, len(self._lines) - 1)]

    def place(self, position: int) -> str:
        cell, number, _ = self._line(position)
        return f"line {number} of code cell {cell}" if self._program.notebook else f"line {number}"

    def at(self, position: int, what: str) -> str:
        """For instance 'Line 3: what', and below it the line."""
        return f"{self.place(position).capitalize()}: {what}\n    {self._line(position)[2].strip()[:200]}"

    def syntax_error(self, statement: Statement) -> str:
        lines_before = self._line(statement.position)[1] - 1
        error = _LINE_NUMBER.sub(lambda number: str(int(number[0]) + lines_before), statement.error)
        return self.at(statement.position + statement.error_line - 1, error)

    def exception(self, error: BaseException) -> str:
        """The error, at the innermost of the student's own lines."""
        what = _describe(error)
        position = None
        in_helper = ""
        trace = error.__traceback__
        while trace:
            file = trace.tb_frame.f_code.co_filename
            if file.startswith(FILE_PREFIX):
                position = position_of(file) + (trace.tb_lineno or 1) - 1
                in_helper = ""
            elif self._program.helpers:
                for helper in self._program.helpers:
                    if file == os.path.abspath(helper):
                        in_helper = f" (in {helper}, line {trace.tb_lineno})"
            trace = trace.tb_next
        return what + in_helper if position is None else self.at(position, what + in_helper)


def position_of(file_name: str) -> int:
    return int(file_name[len(FILE_PREFIX) : -1])


def only_in_grading(error: BaseException) -> bool:
    """Whether the same statement may well run to its end on the student's own machine."""
    return isinstance(error, ImportError | OSError | EOFError)


def _outside(error: OSError) -> bool:
    path = error.filename
    return isinstance(path, str) and not os.path.abspath(path).startswith(os.getcwd())


def _describe(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "the code tried to end the program (SystemExit)"
    if isinstance(error, RecursionError):
        return "RecursionError: the recursion does not end, or goes too deep"
    if isinstance(error, PermissionError):
        return f"PermissionError: {_RULES}"
    if isinstance(error, FileNotFoundError) and _outside(error):
        return f"FileNotFoundError: {_RULES}"
    try:
        text = _ADDRESS.sub("", str(error)[:400])
    except Exception:
        text = ""
    if isinstance(error, TypeError) and text.startswith(("unsupported operand type(s) for ^", "ufunc 'bitwise_xor'")):
        return f"TypeError: {_NO_POWER}"
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def nearest(name: str, found: Iterable[str], cutoff: float) -> str:
    """A sentence, with a leading space, on the most similar name; or nothing."""
    by_folded = {other.casefold(): other for other in found if not other.startswith("__")}
    if not by_folded:
        return ""
    import difflib

    matches = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=cutoff)
    return f" The nearest name found is {by_folded[matches[0]]}." if matches else ""


def under_main_guard(name: str, statements: Iterable[Statement]) -> bool:
    guards = (statement for statement in statements if statement.text.startswith("if __name__"))
    return any(name in guard.text and name in guard.names()[0] for guard in guards)


def caret_for_power(name: str, statements: Sequence[Statement], source: SourceLines) -> str:
    """Says so if the answer is set as in `2^10`, which Python makes 8 without complaint."""
    for statement in reversed(statements):
        if statement.text.startswith((f"{name} ", f"{name}=")):
            is_meant = "^" in statement.text and _CARET_FOR_POWER.match(statement.text)
            return source.at(statement.position, _NO_POWER) if is_meant else ""
    return ""


def wiped_by_the_stub(name: str, statements: Iterable[Statement]) -> list[Statement]:
    """An answer, and the stub's placeholder for it that was left further down; or nothing."""
    setting = [each for each in statements if each.code and name in each.code.co_names]
    if len(setting) < 2:
        return []
    nodes = [(each, ast.parse(each.text).body[0]) for each in setting if name in each.names()[0]]
    blank = [
        is_stub(node) if isinstance(node, ast.FunctionDef) else ast.unparse(node) == f"{name} = ..."
        for _, node in nodes
    ]
    answers = [each for (each, _), is_blank in zip(nodes, blank) if not is_blank]
    return [answers[-1], nodes[-1][0]] if answers and blank[-1] else []


def wrong_arguments(name: str, function: Any, arguments: Sequence[Any]) -> str:
    """A sentence if the function cannot take that many arguments."""
    import inspect

    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return ""
    try:
        signature.bind(*arguments)
    except TypeError:
        count = counted(len(arguments), "argument")
        return f"{name} is called with {count}, but it is defined as {name}({', '.join(signature.parameters)})."
    return ""


def definition(function: object, statements: Collection[Statement]) -> ast.FunctionDef | None:
    """The `def` in the main file that made this function."""
    if not isinstance(function, FunctionType):
        return None
    code = function.__code__
    for statement in statements:
        if statement.code and statement.code.co_filename == code.co_filename:
            for node in ast.walk(ast.parse(statement.text)):
                if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                    return node
    return None


def is_stub(function: ast.FunctionDef) -> bool:
    """Whether the body holds only a docstring, `...` or `pass`."""
    return all(
        isinstance(node, ast.Pass) or isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for node in function.body
    )


def returns_a_value(function: ast.FunctionDef) -> bool:
    nodes: list[ast.AST] = list(function.body)
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Return) and node.value:
            return True
        if not isinstance(node, ast.FunctionDef):
            nodes.extend(ast.iter_child_nodes(node))
    return False
