"""Writing files safely, and names that are safe as paths."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def folder_name(student: str) -> str:
    """A student's id as one path component on any system; `urllib.parse.unquote` reverses it."""
    name = "".join(character if character.isalnum() else quote(character, safe="@+") for character in student)
    if name.startswith(".") or _RESERVED_ON_WINDOWS.match(name):
        name = f"%{ord(name[0]):02X}{name[1:]}"
    return name[:-1] + "%2E" if name.endswith(".") else name


def write_whole(path: Path, content: str | bytes) -> None:
    """The file gets all of its new content or keeps all of its old."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not path.is_file():
        path.write_bytes(as_bytes(content))  # a device or a pipe
        return
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(as_bytes(content))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_tree(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Writes files by relative path, quickly and not atomically."""
    root = os.fspath(folder)
    for parent in sorted({os.path.dirname(name) for name in files}):
        os.makedirs(os.path.join(root, parent), exist_ok=True)
    for name, content in files.items():
        with open(os.path.join(root, name), "wb") as file:
            file.write(as_bytes(content))


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
