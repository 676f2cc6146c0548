"""A problem's solution file: its references, known mistakes and worked solutions."""

import ast
import inspect
import io
import re
import traceback
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import IO, Any

from ..errors import AuthorError
from ..files import as_bytes
from ..mistakes import Function, Mistake
from ..runtime.calls import copied
from ..theory.parameters import floats
from .frozen_sets import FrozenSets

# Rises when a change to pacgrade would give an issued problem other hidden inputs, or the same answer other credit.
# Each problem is issued with the number of its day, and is judged by those rules until staff accept the newer ones.
CURRENT_RULES = 2

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)


@cache
def _named_parameters(function: Function) -> list[inspect.Parameter]:
    parameters = inspect.signature(function.function if isinstance(function, Mistake) else function).parameters
    return [each for each in parameters.values() if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


@cache
def arguments_of(function: Function) -> tuple[str, ...]:
    """The arguments that must be filled by name: those without a default."""
    return tuple(each.name for each in _named_parameters(function) if each.default is each.empty)


@cache
def optional_arguments_of(function: Function) -> tuple[str, ...]:
    return tuple(each.name for each in _named_parameters(function) if each.default is not each.empty)


class Solution:
    sets, seed = FrozenSets(), ""  # its release sets these
    images: Mapping[str, str | bytes] = {}  # and its problem this

    def __init__(
        self,
        path: str,
        source: str,
        classes: Mapping[str, str],
        files: Mapping[str, str | bytes],
        rules: int = CURRENT_RULES,
        hidden_files: Mapping[str, str | bytes] = {},
    ) -> None:
        self.path, self.source, self.rules = path, source, rules
        self._classes, self._files = classes, {**files, **hidden_files}
        self.has_hidden_files = bool(hidden_files)
        self._standalone: dict[str, str] = {}
        self._needed: dict[str, list[ast.stmt]] = {}
        self.uses_floats: set[Function] = set()  # the functions that have refused fractions
        self.tilt = 0.0  # see theory/exact_floats.py

    @cached_property
    def namespace(self) -> dict[str, Any]:
        # `dataclass` looks a class's module up by name, so the name is that of a real one.
        namespace: dict[str, Any] = {"__name__": __name__, "open": self.open_file}
        self.guarded("loading it", lambda: exec(compile(self.source, self.path, "exec"), namespace))
        return namespace

    @cached_property
    def may_round(self) -> bool:
        """Only NumPy and the libraries on it turn exact numbers into floats, so no other key is worked out to see."""
        return bool(re.search("numpy|scipy|pandas|sklearn", self.source))

    def call(self, function: Function, filled: Mapping[str, Any]) -> Any:
        """Call with exact values. Most of NumPy and SciPy refuses fractions, and then they are disguised as floats."""
        try:
            # A function that sorts or edits a list must not change the student's parameters.
            return function(**{name: copied(value) for name, value in filled.items()})
        except (TypeError, AttributeError):
            if self.rules == 1:
                return function(**{name: floats(value) for name, value in filled.items()})
        from ..theory.exact_floats import disguised, revealed

        self.uses_floats.add(function)
        return revealed(function(**disguised(dict(filled), self.tilt)))

    def open_file(self, name: str, mode: str = "r", *_: object, encoding: str | None = None, **__: object) -> IO[Any]:
        """A solution reads the problem's frozen data files, wherever it is grading."""
        if name not in self._files:
            raise FileNotFoundError(f"'{name}' is not among the problem's `files` or `hidden_files`")
        content = self._files[name]
        if "b" in mode:
            return io.BytesIO(as_bytes(content))
        return io.StringIO(content if isinstance(content, str) else content.decode(encoding or "utf-8"), newline=None)

    @cached_property
    def all_mistakes(self) -> list[Mistake]:
        return [value for value in self.namespace.values() if isinstance(value, Mistake)]

    def check_mistake_names(self) -> None:
        """A second function of the same name would silently remove a mistake, and its credit with it."""
        lines: dict[str, int] = {}
        for node in ast.parse(self.source).body:
            if isinstance(node, ast.FunctionDef):
                if first := lines.get(node.name):
                    raise AuthorError(f"{self.path}:{node.lineno}: '{node.name}' is repeated from line {first}.")
                if any(map(_is_mistake, node.decorator_list)):
                    lines[node.name] = node.lineno

    def unused(self, wanted: set[str]) -> list[tuple[str, int]]:
        """Each function, class or value, with its line, that is replaced or that nothing in `wanted` leads to."""
        statements = [node for node in ast.parse(self.source).body if not _is_main_guard(node)]
        named = [node for node in statements if isinstance(node, _DEFINITIONS) and not _changes(node)]
        kept = {node for node in statements if node not in named}
        last = {node.name: node for node in named if isinstance(node, ast.FunctionDef)}
        live = [node for node in named if not isinstance(node, ast.FunctionDef) or last[node.name] is node]
        wanted = wanted.union(*map(_uses, kept), *map(_template_words, kept))
        while fresh := [node for node in live if node not in kept and _defines(node) & wanted]:
            kept.update(fresh)
            wanted = wanted.union(*map(_uses, fresh), *map(_template_words, fresh))
        unused = [(name, node.lineno) for node in named if node not in kept for name in sorted(_defines(node))]
        return [(name, line) for name, line in unused if not name.startswith("__")]

    def has(self, name: str) -> bool:
        found = inspect.unwrap(self.namespace[name]) if name in self.namespace else None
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
        message = f"{self.path}{f':{line}' if line else ''}: {doing} raised {type(error).__name__}: {error}"
        if isinstance(error, OSError) and (name := next((name for name in self._files if name in str(error)), None)):
            message += f'. A solution file reads its data through `open`, so give the library open("{name}", "rb")'
        return AuthorError(message)

    def standalone(self, name: str) -> str:
        """The function `name` and all that it uses, without docstrings or decorators, for a submission to hold."""
        if name not in self._standalone:
            self._standalone[name] = self._extract(name)
        return self._standalone[name]

    def files_read_by(self, name: str) -> set[str]:
        """The data files that a function, or anything that it uses, may open."""
        if name not in self._needed:
            self._needed[name] = self._needed_by(name)
        nodes = [inner for node in self._needed[name] for inner in ast.walk(node)]
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        opens = any(isinstance(node, ast.Name) and node.id == "open" for node in nodes)
        return (self._files.keys() & texts or set(self._files)) if opens else set()

    def _needed_by(self, name: str) -> list[ast.stmt]:
        tree = _without_annotations(ast.parse(self.source))
        statements = [single for node in tree.body if not _is_main_guard(node) for single in _one_name_per_import(node)]
        imported = set[str]().union(*(_defines(node) for node in ast.walk(tree) if isinstance(node, _IMPORTS)))
        sets = {node: _defines(node) | (_changes(node) - imported) for node in statements}
        wanted, kept = {name}, set()
        while fresh := [node for node in statements if node not in kept and sets[node] & wanted]:
            for node in fresh:
                if isinstance(node, ast.FunctionDef):
                    node.decorator_list = [d for d in node.decorator_list if not _is_mistake(d)]
                    node.body = node.body[1:] or node.body if ast.get_docstring(node) else node.body
                kept.add(node)
                wanted |= _uses(node)
        return [node for node in statements if node in kept]

    def _extract(self, name: str) -> str:
        kept = self._needed_by(name)
        for node in kept:
            if isinstance(node, _IMPORTS) and "pacgrade" in ast.unparse(node):
                raise AuthorError(
                    f"{self.path}:{node.lineno}: '{name}' answers a code part, so it may use only what students can "
                    "import, not pacgrade."
                )
        return "\n".join(map(ast.unparse, kept))


def _without_annotations(tree: ast.Module) -> ast.Module:
    """They may name things that students cannot import, or that do not exist."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return tree


def _is_mistake(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func) in ("mistake", "pacgrade.mistake")


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def _template_words(node: ast.stmt) -> set[str]:
    """A worked solution can call the file's functions."""
    texts = (inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant) and type(inner.value) is str)
    return {
        word for text in texts for code in re.findall(r"(?s)<[<%].*?[>%]>", text) for word in re.findall(r"\w+", code)
    }


def _one_name_per_import(node: ast.stmt) -> list[ast.stmt]:
    if not isinstance(node, _IMPORTS):
        return [node]
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    aliases = node.names
    if aliases[0].name == "*":
        starred: dict[str, Any] = {}
        exec(ast.unparse(node), starred)
        aliases = [ast.alias(name) for name in starred]
    return [ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node) for alias in aliases]


def _defines(node: ast.AST) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, _IMPORTS):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    return set() if isinstance(node, ast.comprehension) else set().union(*map(_defines, ast.iter_child_nodes(node)))


def _changes(node: ast.AST) -> set[str]:
    """The names that a statement changes in place, as `table[0] = 1` and `rows.append(1)` do."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return set()
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
        node = node.value.func
    elif not (isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store)):
        return set().union(*map(_changes, ast.iter_child_nodes(node)))
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _uses(node: ast.stmt) -> set[str]:
    """Global names that a statement reads. An argument may share its name with another part's function."""
    import symtable

    names, tables = set(), [symtable.symtable(ast.unparse(node), "solution", "exec")]
    for scope in tables:
        tables.extend(scope.get_children())
        names |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return names
