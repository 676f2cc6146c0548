"""A problem's solution file: its references, known mistakes and worked solutions."""

import ast
import inspect
import io
import traceback
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any

from ..errors import AuthorError
from ..mistakes import Function, Mistake


@cache
def arguments_of(function: Function) -> tuple[str, ...]:
    """The arguments that are filled by name: those without a default."""
    parameters = inspect.signature(function.function if isinstance(function, Mistake) else function).parameters
    return tuple(name for name, parameter in parameters.items() if parameter.default is parameter.empty)


class Solution:
    def __init__(self, path: str, source: str, classes: Mapping[str, str], files: Mapping[str, str]) -> None:
        self.path, self.source, self._classes, self._files = path, source, classes, files
        self._standalone: dict[str, str] = {}

    @cached_property
    def namespace(self) -> dict[str, Any]:
        namespace: dict[str, Any] = {"__name__": "solution", "open": self.open_file}
        self.guarded("loading it", lambda: exec(compile(self.source, self.path, "exec"), namespace))
        return namespace

    def open_file(self, name: str, *_: Any, **__: Any) -> io.StringIO:
        """A solution reads the problem's frozen data files, wherever it is grading."""
        if name not in self._files:
            raise FileNotFoundError(f"'{name}' is not among the problem's `files`")
        return io.StringIO(self._files[name])

    @cached_property
    def all_mistakes(self) -> list[Mistake]:
        return [value for value in self.namespace.values() if isinstance(value, Mistake)]

    def has(self, name: str) -> bool:
        found = self.namespace.get(name)
        return inspect.isfunction(found) and found.__code__.co_filename == self.path

    def function(self, name: str) -> Function:
        if not self.has(name):
            raise AuthorError(f"{self.path}: there is no function '{name}'.")
        return self.namespace[name]

    def class_source(self, name: str) -> str | None:
        """The text of the course's classes/<name>.py, or None if the class is not the course's own."""
        return self._classes.get(name)

    def guarded(self, doing: str, action: Callable[[], Any]) -> Any:
        try:
            return action()
        except AuthorError:
            raise
        except (Exception, SystemExit) as error:
            raise self.fault(doing, error) from error

    def fault(self, doing: str, error: BaseException) -> AuthorError:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.path]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        return AuthorError(f"{self.path}{f':{line}' if line else ''}: {doing} raised {type(error).__name__}: {error}")

    def standalone(self, name: str) -> str:
        """The function `name` and all that it uses, without docstrings or decorators, for a submission to hold."""
        if name not in self._standalone:
            self._standalone[name] = self._extract(name)
        return self._standalone[name]

    def _extract(self, name: str) -> str:
        statements = [single for node in ast.parse(self.source).body for single in _one_name_per_import(node)]
        wanted, kept = {name}, set()
        while fresh := [node for node in statements if node not in kept and _defines(node) & wanted]:
            for node in fresh:
                if isinstance(node, ast.FunctionDef):
                    node.decorator_list = [d for d in node.decorator_list if not ast.unparse(d).startswith("mistake(")]
                    node.body = node.body[1:] or node.body if ast.get_docstring(node) else node.body
                kept.add(node)
                wanted |= _uses(node)
        for node in kept:
            if isinstance(node, ast.Import | ast.ImportFrom) and "pacgrade" in ast.unparse(node):
                raise AuthorError(
                    f"{self.path}:{node.lineno}: '{name}' answers a code part, so it may use only what students can "
                    "import, not pacgrade."
                )
        return "\n".join(ast.unparse(node) for node in statements if node in kept)


def _one_name_per_import(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.ImportFrom):
        return [ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node) for alias in node.names]
    return [node]


def _defines(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)}


def _uses(node: ast.stmt) -> set[str]:
    """Global names that a statement reads. An argument may share its name with another part's function."""
    import symtable

    names, tables = set(), [symtable.symtable(ast.unparse(node), "solution", "exec")]
    for scope in tables:
        tables.extend(scope.get_children())
        names |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return names
