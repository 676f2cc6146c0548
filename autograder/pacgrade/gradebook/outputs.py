"""Files that pacgrade wrote for staff. They are known by their content, so a renamed one counts and an edited one
does not."""

import hashlib
import sys
from pathlib import Path

from ..errors import PacgradeError
from ..files import write_whole
from .store import Gradebook

_KINDS = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".zip", ".html", ".pdf", ".docx", ".yaml", ".py", ".ipynb"}


def _key(content: bytes) -> str:
    return f"exported {hashlib.sha256(content).hexdigest()[:32]}"


def note_output(book: Gradebook, content: bytes) -> None:
    book.run("INSERT OR IGNORE INTO meta VALUES (?, '')", _key(content))


def is_output(book: Gradebook, path: Path) -> bool:
    return bool(book.value("SELECT 1 FROM meta WHERE key = ?", _key(path.read_bytes())))


def check_target(book: Gradebook, path: Path, *endings: str) -> None:
    """Refuses a name that promises another kind of file than `endings`, and a file that would be lost."""
    if path.is_dir():
        raise PacgradeError(f"{path} is a folder. Name a file, such as {path / ('output' + endings[0])}.")
    if path.suffix.lower() in _KINDS.difference(endings):
        raise PacgradeError(f"This cannot be written as {path.suffix}. Give it the ending {' or '.join(endings)}.")
    place = f"exported to {path.resolve()}"
    is_foreign = path.is_file() and path.stat().st_size and not is_output(book, path)
    if is_foreign and (book.meta(place) is not None or not _set_aside_if_from_format_1(book, path)):
        raise PacgradeError(
            f"{path} is kept: pacgrade did not write it, or it has been edited since. Choose another name, or delete "
            "it first."
        )
    book.set_meta(place, "")


def _set_aside_if_from_format_1(book: Gradebook, path: Path) -> bool:
    """An edit that kept the layout cannot be seen, so a copy is kept."""
    from .format_1_outputs import is_format_1_output

    was_upgraded, content = book.path.with_suffix(".format-1.sqlite").exists(), path.read_bytes()
    if not (was_upgraded and is_format_1_output(content)):
        return False
    copy = book.path.with_name("replaced") / f"{_key(content)[-8:]}-{path.name}"
    write_whole(copy, content)
    print(f"{path} is an export from before the upgrade. A copy is kept as {copy}.", file=sys.stderr)
    return True
