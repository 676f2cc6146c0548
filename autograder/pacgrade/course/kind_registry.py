"""Finds the answer kinds: each class in a module of `kinds/` that declares `kind: str = "its-name"`."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .task import Part

_PACKAGE = "pacgrade.kinds"


@cache
def known_kinds() -> dict[str, str]:
    """Each kind's module. The files are read and not imported, so a command pays only for the kinds that it meets."""
    files = sorted(file for folder in import_module(_PACKAGE).__path__ for file in Path(folder).glob("*.py"))
    return {
        kind.decode(): f"{_PACKAGE}.{file.stem}"
        for file in files
        for kind in re.findall(rb'\n    kind: str = "([\w-]+)"', file.read_bytes())
    }


@cache
def part_class(kind: str) -> type["Part"]:
    members = vars(import_module(known_kinds()[kind])).values()
    return next(member for member in members if isinstance(member, type) and _declares(member, kind))


def _declares(member: type, kind: str) -> bool:
    fields = getattr(member, "model_fields", {})
    return "kind" in fields and fields["kind"].default == kind
