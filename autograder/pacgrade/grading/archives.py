"""Uploads as names and bytes. Archives are read in memory, within limits, and never unpacked onto a disk."""

import os
from collections.abc import Mapping
from pathlib import Path

from ..runtime.answers import Invalid
from ..zips import members_of, open_zip, read_members

MAX_UPLOAD_BYTES = 64 << 20  # with every archive expanded
MAX_FILES = 1000
MAX_ARCHIVE_DEPTH = 3

Files = Mapping[str, bytes]

_CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints", "__pycache__", ".git"}
_CLUTTER |= {".pytest_cache", ".venv", "venv", ".idea", ".vscode", ".OTTER_LOG"}


def is_clutter(path: str) -> bool:
    """Whether a system or a tool made the file, not the student."""
    steps = path.split("/")
    return not _CLUTTER.isdisjoint(steps) or steps[-1].startswith("._")


class Allowance:
    """What is left of one upload's limits."""

    def __init__(self) -> None:
        self._bytes, self._files = MAX_UPLOAD_BYTES, MAX_FILES

    def spend(self, size: int) -> None:
        self._bytes -= size
        self._files -= 1
        if self._bytes < 0:
            raise Invalid(f"The upload holds more than the limit of {MAX_UPLOAD_BYTES >> 20} MB.")
        if self._files < 0:
            raise Invalid(f"The upload holds more than the limit of {MAX_FILES:,} files.")


def read_folder(folder: Path | str) -> dict[str, bytes]:
    """A folder's ordinary files. Links are not followed, since they could point at a key."""
    files, allowance = {}, Allowance()
    folders = [(os.fspath(folder), "")]
    for path, prefix in folders:
        with os.scandir(path) as entries:
            for entry in entries:
                name = prefix + os.fsencode(entry.name).decode(errors="replace")
                if is_clutter(name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    allowance.spend(0)
                    folders.append((entry.path, name + "/"))
                elif entry.is_file(follow_symlinks=False):
                    allowance.spend(entry.stat().st_size)
                    with open(entry.path, "rb", buffering=0) as file:
                        files[name] = file.read()
    return files


def expand(files: Files, allowance: Allowance | None = None, depth: int = 0) -> dict[str, bytes]:
    """The files, with each zip replaced by a folder of the same name. Raises Invalid past a limit."""
    expanded: dict[str, bytes] = {}
    for name, data in files.items():
        if is_clutter(name):
            continue
        if not name.lower().endswith(".zip"):
            expanded[name] = data
            continue
        if depth == MAX_ARCHIVE_DEPTH:
            raise Invalid(f"{name} lies inside more than the limit of {MAX_ARCHIVE_DEPTH} archives.")
        allowance = allowance or Allowance()
        expanded |= expand(_unzipped(name, data, allowance), allowance, depth + 1)
    return expanded


def _unzipped(name: str, data: bytes, allowance: Allowance) -> dict[str, bytes]:
    # Listing an archive costs memory for each member, so they are counted first, by their directory records.
    if data.count(b"PK\1\2") > 20 * MAX_FILES:
        raise Invalid(f"{name} holds more than the limit of {MAX_FILES:,} files.")
    with open_zip(data, name) as archive:
        members = [member for member in members_of(archive) if not is_clutter(member[0])]
        return {f"{name}/{path}": file for path, file in read_members(archive, members, allowance.spend).items()}
