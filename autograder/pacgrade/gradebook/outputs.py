"""Files that pacgrade wrote for staff. They are known by their content, so a renamed one counts and an edited one
does not."""

import hashlib
from pathlib import Path

from ..errors import PacgradeError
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
    if path.is_file() and path.stat().st_size and not is_output(book, path):
        raise PacgradeError(
            f"{path} is kept: pacgrade did not write it, or it has been edited since. Choose another name, or delete "
            "it first."
        )
