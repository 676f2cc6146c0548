"""Cuts a submission into top-level statements, so that a syntax error costs only the statement that holds it.

A line that starts at the margin may begin a statement. If the text up to the next such line compiles, it does. Only
otherwise are strings and brackets followed, to tell a statement that goes on from one that is broken.
"""

import ast
import contextlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from types import CodeType
from typing import NamedTuple

from . import exports, magics, syntax

FILE_PREFIX = "<statement "  # a code object's file name carries its statement's position
# An exported script holds some cells in strings. Their lines count from QUOTED * (the string's position + 1).
QUOTED = 1_000_000
_POSTPONED_ANNOTATIONS = 0x1000000

_GOES_ON = r"(?:else|elif|except|finally|return)\b"
_MARGIN = re.compile(rf"\n(?=[^\s#)\]}}])(?!{_GOES_ON})")
_FIRST_CODE = re.compile(r"^[ \t\f]*[^ \t\f\n#]", re.M)
_DEFINES = r"(?:(?:async +)?def|class) +\w|import +\w|from +[\w.]+ +import\b|@\w|\w+(?: *, *\w+)* *(?::[^=\n]+)?=(?!=)"
DEFINITION = re.compile(_DEFINES)
_FRESH_START = re.compile(rf"\n(?={_DEFINES}|# ?%%|(?:if|for|while|with|try)\b[^#\n]*: *(?:#.*)?\n[\s#])")
_TOKEN = re.compile(
    r"""\#[^\n]*|\\\n|[][(){}\n]|^@"""
    r"""|\"\"\"(?:[^\\]|\\.)*?(?:\"\"\"|\\?\Z)|'''(?:[^\\]|\\.)*?(?:'''|\\?\Z)"""
    r"""|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?""",
    re.S | re.M,
)
_SEMICOLON = re.compile(r"^[^#\n]*;", re.M)  # the prose of a stub has many, and parsing is slow
_BLOCK = re.compile(r"\s*(?:@|(?:async|def|class|if|for|while|with|try|match)\b)")
_FUNCTION = re.compile(r"(?:@.*\n)*[ \t]*(?:async +)?(?:def|class) +(\w+)")
_TARGETS = re.compile(r"(?:^|;)[ \t]*(?:def +(\w+)|(\w+(?: *, *\w+)*)(?:\[.*\])? *(?::[^=\n]+)?[-+*/]?=(?!=))", re.M)
# The end of a string whose closing quotes were meant to open another: a value, an argument or a docstring.
_MEANT_TO_OPEN = re.compile(r"""(?:(?:\w *=|\() *|:[ \t]*\n[ \t]+)[rRfF]?["']{3}\Z""")


class Statement(NamedTuple):
    position: int  # of its first line, counting from 0 through all the cells
    text: str
    code: CodeType | None = None
    error: str = ""  # why there is no code
    error_line: int = 1  # within the text
    shown_by: int = 0  # the number of the notebook cell whose output is this expression's value

    def names(self) -> tuple[set[str], set[str]]:
        """The global names that it sets, and those whose items or attributes it sets."""
        if self.code is None:
            function = _FUNCTION.match(self.text)
            targets = [function[1]] if function else ["".join(found) for found in _TARGETS.findall(self.text)]
            return {name.strip() for target in targets for name in target.split(",")}, set()
        bound, changed = set(), set()
        nodes: list[ast.AST] = [ast.parse(self.text)]
        while nodes:
            node = nodes.pop()
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                bound.add(node.name)
            elif isinstance(node, ast.alias):
                bound.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                bound.add(node.id)
            elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
                while isinstance(node, ast.Subscript | ast.Attribute):
                    node = node.value
                changed.add(getattr(node, "id", ""))
            elif not isinstance(node, ast.comprehension | ast.Lambda):
                nodes.extend(ast.iter_child_nodes(node))
        return bound, changed


class Splitter:
    """`answers` are the names asked for. Statements at the positions in `unsafe` are never given to the compiler."""

    def __init__(self, answers: Collection[str] = (), unsafe: Collection[int] = (), notebook: bool = False) -> None:
        self._answers = answers
        self._unsafe = unsafe
        self._notebook = notebook
        self.in_doubt: list[int] = []  # positions of comments that may have been magics
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    def split(self, cells: Sequence[str], announce: Callable[[int, str], object]) -> Iterator[Statement]:
        """The statements in order. `announce` hears of each one's position and text before it is compiled."""
        first_line = number = 0
        for cell in cells:
            number += self._notebook and bool(cell.strip())  # as a fresh kernel counts them
            pieces, in_doubt = ([cell], []) if self._notebook else exports.read(cell)
            self.in_doubt += [first_line + line for line in in_doubt]
            for piece in pieces:
                yield from self._cell(magics.python_cell(piece, self._notebook), first_line, announce, number)
                first_line += piece.count("\n") + 1

    def _cell(
        self, cell: str, position: int, announce: Callable[[int, str], object], number: int = 0
    ) -> Iterator[Statement]:
        end = previous = 0
        while found := _FIRST_CODE.search(cell, end):
            start = found.start()
            position += cell.count("\n", previous, start)
            previous = start
            cell = magics.without_prompts(cell, start)
            margin = _MARGIN.search(cell, start)
            end = margin.end() if margin else len(cell)
            text = cell[start:end]
            announce(position, text)
            statement = self._compile(position, text)
            if statement.code is None:
                statement, end = self._recover(cell, start, position)
            parts = [statement]
            if statement.code:
                if position < QUOTED and (quoted := magics.quoted_cell(statement.text)):
                    yield from self._cell(quoted, (position + 1) * QUOTED, announce, number)
                    continue
                if ";" in statement.text and _SEMICOLON.search(statement.text):
                    parts = list(self._between_semicolons(statement))
                elif statement.text.startswith("import ") and "," in statement.text:
                    parts = list(self._one_import_each(statement))
                if number and not _FIRST_CODE.search(cell, end) and not magics.is_silenced(statement.text):
                    parts[-1] = self._shown(parts[-1], number)
            yield from parts

    def _shown(self, statement: Statement, number: int) -> Statement:
        """The last statement of a cell. If it is an expression, its code gives the value."""
        if statement.code and not DEFINITION.match(statement.text) and not _BLOCK.match(statement.text):
            with contextlib.suppress(SyntaxError):
                code = compile(statement.text, statement.code.co_filename, "eval", self._flags, dont_inherit=True)
                return statement._replace(code=code, shown_by=number)
        return statement

    def _compile(self, position: int, text: str) -> Statement:
        if position in self._unsafe:
            return Statement(position, text, None, "SyntaxError: this statement is too complex for Python")
        try:
            code, text = syntax.compiled(text, f"{FILE_PREFIX}{position}>", self._flags)
        except SyntaxError as error:
            line = min(error.lineno or 1, text.rstrip().count("\n") + 1)
            return Statement(position, text, None, f"{type(error).__name__}: {error.msg}", max(line, 1))
        except (ValueError, RecursionError, MemoryError, OverflowError) as error:
            return Statement(position, text, None, f"SyntaxError: {str(error) or 'this statement is too complex'}")
        self._flags |= code.co_flags & _POSTPONED_ANNOTATIONS
        return Statement(position, text, code)

    def _recover(self, cell: str, start: int, position: int) -> tuple[Statement, int]:
        """The statement at `start` and its end, when its first lines do not compile alone."""
        line_end = cell.find("\n", start) + 1 or len(cell)
        if magics.is_one_line(cell[start:line_end]):
            while cell.endswith("\\\n", start, line_end) and line_end < len(cell):
                line_end = cell.find("\n", line_end) + 1 or len(cell)
            line = cell[start:line_end].replace("\\\n", " ").strip()
            return self._compile(position, magics.python_line(line) or "pass"), line_end
        end = _balanced_end(cell, start)
        statement = self._without_magics(position, cell[start:end])
        if statement.code and not self._has_stray_quotes(statement.text):
            return statement, end
        # An open bracket or quote must not swallow the answers after it.
        header = _FUNCTION.match(cell, start)
        body = header.end() if header else start
        if (fresh := _FRESH_START.search(cell, body, end)) and fresh.end() < end:
            end = fresh.end()
            statement = self._without_magics(position, cell[start:end])
        if statement.error.startswith(("IndentationError", "TabError")):
            lines = cell[start:end].split("\n")
            for cut in range(max(statement.error_line - 1, 1), len(lines)):
                if self._stands_alone(lines[0], lines[cut]):
                    above = "\n".join(lines[:cut]) + "\n"
                    return self._without_magics(position, above), start + len(above)
                if statement.error_line > 1:
                    break
        return statement, end

    def _has_stray_quotes(self, text: str) -> bool:
        """Whether a string runs over answers by accident. Quotes that comment out old work on purpose do not."""
        for token in _TOKEN.finditer(text):
            string = token[0]
            if string.startswith(('"""', "'''")) and any(map(self._sets_an_answer, string.split("\n")[1:])):
                runs_into_another_cell = token.start() > 0 and "\n# %%" in string
                if runs_into_another_cell or _MEANT_TO_OPEN.search(string[-200:]):
                    return True
        return False

    def _sets_an_answer(self, line: str) -> bool:
        found = _TARGETS.match(line)
        return found is not None and (found[1] or found[2]) in self._answers

    def _stands_alone(self, first_line: str, line: str) -> bool:
        """Whether a wrongly indented line is a statement of its own, and no part of the one above."""
        return self._sets_an_answer(line) if _BLOCK.match(first_line) else bool(_FIRST_CODE.match(line))

    def _without_magics(self, position: int, text: str) -> Statement:
        """Only a line that Python refuses is taken for a magic: `% 2` may continue an expression."""
        while True:
            statement = self._compile(position, text)
            if statement.code:
                return statement
            lines = text.split("\n")
            python = magics.python_line(lines[statement.error_line - 1])
            if python is None:
                return statement
            lines[statement.error_line - 1] = python
            text = "\n".join(lines)

    def _between_semicolons(self, statement: Statement) -> Iterator[Statement]:
        nodes = [] if _BLOCK.match(statement.text) else ast.parse(statement.text).body
        if not 1 < len(nodes) <= 100:
            yield statement
            return
        for node in nodes:
            text = ast.get_source_segment(statement.text, node) or ""
            yield self._compile(statement.position, "\n" * (node.lineno - 1) + text)

    def _one_import_each(self, statement: Statement) -> Iterator[Statement]:
        """A package that grading lacks must not take the others on its line with it."""
        node, *others = ast.parse(statement.text).body
        if others or not isinstance(node, ast.Import) or len(node.names) > 100:
            yield statement
            return
        for alias in node.names:
            yield self._compile(statement.position, f"import {ast.unparse(alias)}")


def _balanced_end(cell: str, start: int) -> int:
    """Where the next line at the margin begins, outside strings and brackets and not after a decorator."""
    depth = 0
    decorating = False
    for token in _TOKEN.finditer(cell, start):
        text = token[0]
        if text in "([{":
            depth += 1
        elif text in ")]}":
            depth -= 1
        elif text == "@":
            decorating = depth <= 0
        elif text == "\n" and depth <= 0 and _MARGIN.match(cell, token.start()):
            if not (decorating and cell.startswith(("@", "def", "class", "async"), token.end())):
                return token.end()
            decorating = False
    return len(cell)
