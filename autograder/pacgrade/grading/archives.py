"""Uploads as names and bytes. Archives are read in memory, within limits, and never unpacked onto a disk."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from ..runtime.answers import Invalid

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


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: Allowance) -> bytes:
    allowance.spend(member.file_size)
    # Only these two methods decompress within a bound, whatever size the archive claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Invalid(f"{member.filename} is compressed in an unusual way. Make an ordinary zip file.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise Invalid(f"{member.filename} cannot be read from its archive: {error}.") from None


def members_of(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """An archive's ordinary files, named with forward slashes."""
    named = [(member.filename.replace("\\", "/").removeprefix("./"), member) for member in archive.infolist()]
    return [
        (name, member)
        for name, member in named
        if not (name.endswith("/") or is_clutter(name) or stat.S_ISLNK(member.external_attr >> 16))
    ]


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
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Invalid(f"{name} is not a readable zip file.") from None
    files = {}
    for path, member in members_of(archive):
        if path.startswith("/") or ".." in path.split("/"):
            raise Invalid(f"{name} has a member, {path!r}, that points outside the archive.")
        if f"{name}/{path}" in files:
            raise Invalid(f"{name} has two members called {path!r}.")
        files[f"{name}/{path}"] = read_member(archive, member, allowance)
    return files
