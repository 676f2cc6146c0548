"""The copy of runtime/ that a kit carries: one zip, which Python imports from, with only the modules that it uses."""

import ast
import base64
import importlib.util
import marshal
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from .. import runtime
from ..files import as_bytes
from ..runtime.kit.folder import CHECKS
from ..zips import zipped

PACKAGE = "kit_runtime"
_ROOT = Path(runtime.__file__).parent
# Bytecode that Python takes without comparing it with its source (PEP 552).
_UNCHECKED = (1).to_bytes(4, "little")


def readers_of(tests: Mapping[str, str]) -> frozenset[str]:
    """The modules that the public checks name, which no import statement does."""
    return frozenset(re.findall(r'"reader": "(\w+)\.', tests[CHECKS]))


@lru_cache(maxsize=16)
def kit_runtime(readers: frozenset[str]) -> bytes:
    """Python caches no bytecode for a zip, so this brings its own. Other versions of Python use the source."""
    sources = _sources(["kit.command", "kit.live", "worker"], readers)
    return zipped(sources | {f"{name}c": _bytecode(name, source) for name, source in sources.items()})


@lru_cache(maxsize=16)
def notebook_runtime(readers: frozenset[str], data: tuple[tuple[str, str | bytes], ...]) -> str:
    """In base 64, with the problems' data files."""
    files = _sources(["kit.live", "worker"], readers) | {f"data/{name}": as_bytes(content) for name, content in data}
    return base64.b64encode(zipped(files)).decode()


def is_runtime_file(path: str, content: str | bytes) -> bool:
    """Whether this member of a runtime zip is exactly what pacgrade puts there."""
    _, found, name = path.rpartition(f"{PACKAGE}/")
    original = _ROOT / name.removesuffix("c")
    if not found or not original.is_file():
        return False
    source = original.read_bytes()
    return content == (_bytecode(f"{PACKAGE}/{name[:-1]}", source) if name.endswith(".pyc") else source.decode())


@cache
def _bytecode(name: str, source: bytes) -> bytes:
    code = marshal.dumps(compile(source, name, "exec", dont_inherit=True, optimize=2))
    return importlib.util.MAGIC_NUMBER + _UNCHECKED + importlib.util.source_hash(source) + code


def _sources(entries: Iterable[str], readers: frozenset[str]) -> dict[str, bytes]:
    unused = set() if "certificates" in readers else {_ROOT / "plotting.py"}
    waiting = [path for name in (*entries, *readers) for path in _files(_ROOT, name)]
    found = {_ROOT / "__init__.py"}
    while waiting:
        if (path := waiting.pop()) not in found | unused:
            found.add(path)
            waiting += _imported(path)
    return {f"{PACKAGE}/{path.relative_to(_ROOT).as_posix()}": path.read_bytes() for path in sorted(found)}


def _files(folder: Path, module: str) -> Iterator[Path]:
    """Those that importing `module` from `folder` runs."""
    for name in filter(None, module.split(".")):
        folder /= name
        yield from (path for path in (folder / "__init__.py", folder.with_suffix(".py")) if path.is_file())


@cache
def _imported(path: Path) -> list[Path]:
    return [
        file
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.level
        for alias in node.names
        for file in _files(path.parents[node.level - 1], f"{node.module or ''}.{alias.name}")
    ]
