"""Which names a statement reads and changes, so that a value computed from unfinished work is not called wrong.

None of this runs until some statement has failed.
"""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum
from types import CodeType, FunctionType
from typing import NamedTuple

from . import explain
from .splitter import DEFINITION, Statement

_CHANGING_METHODS = {
    *("append", "appendleft", "extend", "insert", "add", "update", "setdefault", "pop", "popleft", "remove"),
    *("discard", "clear", "sort", "reverse", "fill"),
}


class Reach(Enum):
    """Whom an unfinished name affects."""

    ALL = 1
    STATEMENTS = 2  # a function was changing it, perhaps as its cache, and may well work without it


class Reads(NamedTuple):
    directly: set[str]
    in_functions: set[str]  # those of the submission that it may call


def reads(statement: Statement, namespace: Mapping[str, object]) -> Reads:
    """The names whose earlier values it may use."""
    assert statement.code
    loaded, stored = _loads(statement.code, nested=not statement.text.startswith(("def ", "async def", "class ", "@")))
    return Reads(loaded, _read_by_functions(loaded, namespace) - stored)


def reads_of_call(name: str, namespace: Mapping[str, object]) -> Reads:
    return Reads(set(), _read_by_functions([name], namespace))


def sets_afresh(statement: Statement) -> set[str]:
    """The names that a statement which ran to its end has set, even if to the values that they had."""
    if DEFINITION.match(statement.text):
        return statement.names()[0]
    loop = ast.parse(statement.text).body[0]
    targets = ast.walk(loop.target) if isinstance(loop, ast.For) else ()
    return {target.id for target in targets if isinstance(target, ast.Name)}


def changes(
    statement: Statement, namespace: Mapping[str, object], statements: Collection[Statement]
) -> dict[str, Reach]:
    """The names whose values it changes in place, itself or through the submission's functions."""
    if statement.code is None:
        return {}
    tree, changed = ast.parse(statement.text), set()
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for function in _functions(_loads(statement.code)[0], namespace):
        if not (definition := explain.definition(function, statements)):
            continue
        inside, code = _changed_in_place(definition), function.__code__
        changed |= inside - {*code.co_varnames, *code.co_cellvars}
        changed |= {name for node in ast.walk(definition) if isinstance(node, ast.Global) for name in node.names}
        for call in calls:
            if isinstance(call.func, ast.Attribute) and call.func.attr == code.co_name:
                given = [call.func.value, *call.args]
            else:
                given = call.args if _root(call.func) == code.co_name else []
            changed |= {_root(value) for name, value in zip(code.co_varnames, given) if name in inside}
    found = dict.fromkeys(changed, Reach.STATEMENTS) | dict.fromkeys(_changed_in_place(tree), Reach.ALL)
    # `np.append(...)` changes nothing.
    return {name: reach for name, reach in found.items() if not isinstance(namespace.get(name), type(ast))}


def _changed_in_place(tree: ast.AST) -> set[str]:
    changed = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            changed.add(_root(node))
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _CHANGING_METHODS:
            changed.add(_root(node.func))
    return changed


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _loads(code: CodeType, nested: bool = True) -> tuple[set[str], set[str]]:
    """The global names that it loads before it stores them, and those that it stores."""
    import dis

    loaded: set[str] = set()
    stored: set[str] = set()
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            loaded |= {instruction.argval} - stored
        elif instruction.opname in ("STORE_NAME", "STORE_GLOBAL"):
            stored.add(instruction.argval)
        elif nested and isinstance(instruction.argval, CodeType):
            loaded |= _loads(instruction.argval)[0] - stored
    return loaded, stored


def _read_by_functions(names: Iterable[str], namespace: Mapping[str, object]) -> set[str]:
    return {name for function in _functions(names, namespace) for name in _loads(function.__code__)[0]}


def _functions(names: Iterable[str], namespace: Mapping[str, object]) -> Iterator[FunctionType]:
    """The submission's functions and methods that these names lead to."""
    waiting, seen = list(names), set(names)
    while waiting:
        value = namespace.get(waiting.pop())
        kind = value if isinstance(value, type) else type(value)
        members = vars(kind).values() if kind.__module__ == namespace["__name__"] else ()
        for function in (value, *members, getattr(value, "__wrapped__", None) if callable(value) else None):
            if isinstance(function, FunctionType) and function.__globals__ is namespace:
                yield function
                waiting += _loads(function.__code__)[0] - seen
                seen.update(waiting)
