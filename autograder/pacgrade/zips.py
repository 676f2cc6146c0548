"""The one zip reader and the one zip writer. Reading raises Invalid, in words that a student may be shown."""

import io
import shutil
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .runtime.answers import Invalid

Member = tuple[str, zipfile.ZipInfo]  # by its path, with forward slashes
Contents = Mapping[str, str | bytes | Path] | Iterable[tuple[str, str | bytes | Path]]

MAX_MEMBERS = 1_000_000


def open_zip(source: Path | bytes, name: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Invalid(f"{name} is not a readable zip file.") from None
    if len(archive.infolist()) > MAX_MEMBERS:
        archive.close()
        raise Invalid(f"{name} holds more than the limit of {MAX_MEMBERS:,} files.")
    return archive


def members_of(archive: zipfile.ZipFile) -> list[Member]:
    """Its ordinary files: no folders and no links."""
    named = [(member.filename.replace("\\", "/").removeprefix("./"), member) for member in archive.infolist()]
    return [(path, info) for path, info in named if not (path.endswith("/") or stat.S_ISLNK(info.external_attr >> 16))]


@contextmanager
def _opened(archive: zipfile.ZipFile, path: str, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    if path.startswith("/") or ".." in path.split("/"):
        raise Invalid(f"The zip has a member, {path!r}, that points outside the archive.")
    # Only these two methods decompress within a bound, whatever size the archive claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Invalid(f"{member.filename} is compressed in an unusual way. Make an ordinary zip file.")
    try:
        with archive.open(member) as file:
            yield file
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise Invalid(f"{member.filename} cannot be read from its archive: {error}.") from None


def read_members(
    archive: zipfile.ZipFile, members: Iterable[Member], spend: Callable[[int], None] = lambda size: None
) -> dict[str, bytes]:
    """`spend` is told each size first, and may refuse it."""
    files = {}
    for path, member in members:
        if path in files:
            raise Invalid(f"The zip has two members called {path!r}.")
        spend(member.file_size)
        with _opened(archive, path, member) as file:
            files[path] = file.read(member.file_size + 1)
    return files


def extract(archive: zipfile.ZipFile, members: list[Member], folder: Path) -> None:
    """Streams files to disk, each at the path that it is paired with."""
    if sum(member.file_size for _, member in members) > shutil.disk_usage(folder).free:
        raise Invalid("It holds more than this disk has room for.")
    for path, member in members:
        with _opened(archive, path, member) as source:
            if Path(path).drive:
                raise ValueError("its name has a drive letter")
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with open(folder / path, "wb") as target:
                shutil.copyfileobj(source, target)


def unzipped(data: bytes, name: str) -> dict[str, bytes]:
    """Every file of a zip that pacgrade made, so with no limit on their size."""
    with open_zip(data, name) as archive:
        return read_members(archive, members_of(archive))


def write_zip(target: Path | IO[bytes], contents: Contents, quick: bool = False) -> None:
    """The same texts always give the same bytes. A Path is streamed from disk; a script with `#!` is executable."""
    level = 1 if quick else None
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=level, strict_timestamps=False) as archive:
        for name, content in contents.items() if isinstance(contents, Mapping) else contents:
            if isinstance(content, Path):
                archive.write(content, name)
                continue
            member = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            member.create_system = 3  # Unix, so that the mode counts
            member.external_attr = (0o100755 if content[:2] in ("#!", b"#!") else 0o100644) << 16
            method = zipfile.ZIP_STORED if name.endswith(".zip") else zipfile.ZIP_DEFLATED
            archive.writestr(member, content, method, level)


def zipped(contents: Contents, quick: bool = False) -> bytes:
    write_zip(buffer := io.BytesIO(), contents, quick)
    return buffer.getvalue()
