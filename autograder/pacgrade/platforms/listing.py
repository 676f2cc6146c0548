"""A download as a tree of names, whether it is a folder or a zip. Contents are read one upload at a time."""

import os
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, NamedTuple

from ..errors import PacgradeError
from ..grading.archives import Allowance, is_clutter, read_folder
from ..runtime.answers import Invalid
from ..zips import Member, members_of, open_zip, read_members


class OnDisk(NamedTuple):
    path: str
    name: str
    is_folder: bool
    is_link: bool = False

    def children(self) -> Sequence["DownloadItem"]:
        with os.scandir(self.path) as entries:
            found = [
                OnDisk(e.path, os.fsencode(e.name).decode(errors="replace"), e.is_dir(), e.is_symlink())
                for e in entries
                if not is_clutter(e.name) and (e.is_dir() or e.is_file() or e.is_symlink())
            ]
        return [] if self.is_link else sorted(found)

    def open(self) -> IO[bytes]:
        return open(self.path, "rb")

    def read(self, allowance: Allowance) -> dict[str, bytes]:
        """A folder's files by relative path, or a file under its own name. Raises Invalid past a limit."""
        if self.is_link:
            raise Invalid(f"{self.name} is a link, and links are not followed.")
        if self.is_folder:
            return read_folder(self.path)
        allowance.spend(os.path.getsize(self.path))
        with self.open() as file:
            return {self.name: file.read()}


class InZip(NamedTuple):
    archive: zipfile.ZipFile
    name: str
    is_folder: bool
    members: list[Member]  # by path below a folder; a file is its own only member

    def children(self) -> Sequence["DownloadItem"]:
        grouped: dict[tuple[str, bool], list[Member]] = {}
        for path, member in self.members:
            name, slash, rest = path.partition("/")
            grouped.setdefault((name, bool(slash)), []).append((rest or name, member))
        return [InZip(self.archive, *key, grouped[key]) for key in sorted(grouped)]

    def open(self) -> IO[bytes]:
        return self.archive.open(self.members[0][1])

    def read(self, allowance: Allowance) -> dict[str, bytes]:
        return read_members(self.archive, self.members, allowance.spend)


DownloadItem = OnDisk | InZip  # a file or a folder


def item_at(path: Path) -> OnDisk:
    if not (path.is_dir() or path.is_file()):
        raise PacgradeError(f"There is no folder or file {path}.")
    whole = os.path.abspath(path)
    return OnDisk(whole, os.fsencode(os.path.basename(whole)).decode(errors="replace"), path.is_dir())


def is_zip(item: DownloadItem) -> bool:
    return not item.is_folder and item.name.lower().endswith(".zip")


def contents(item: DownloadItem, stack: ExitStack) -> Sequence[DownloadItem]:
    """What a folder or a zip holds, hidden files aside. Raises Invalid for a zip that cannot be read."""
    if is_zip(item):
        # Seeking in a compressed member is slow, so a zip within a zip is read whole, as an upload would be.
        source = Path(item.path) if isinstance(item, OnDisk) else item.read(Allowance())[item.name]
        archive = stack.enter_context(open_zip(source, item.name))
        item = InZip(archive, item.name, True, [member for member in members_of(archive) if not is_clutter(member[0])])
    children = item.children() if item.is_folder else ()
    return [child for child in children if child.is_folder or not child.name.startswith((".", "~$"))]


def read_upload(items: Iterable[tuple[str, DownloadItem]]) -> tuple[dict[str, bytes], str]:
    """The files of one upload, each lone file under the name given, and the cause if they cannot be read."""
    files: dict[str, bytes] = {}
    allowance = Allowance()
    try:
        for name, item in items:
            for path, data in item.read(allowance).items():
                path = path if item.is_folder else name
                files[f"{item.name}/{path}" if path in files else path] = data
    except Invalid as cause:
        return {}, str(cause)
    except OSError as error:
        return {}, f"It cannot be read: {error.strerror or error}."
    return files, ""
