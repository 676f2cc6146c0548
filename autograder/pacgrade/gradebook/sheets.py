"""What Canvas's gradebook and Moodle's worksheets said, kept to match downloads and to write the upload file."""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ..course.roster import Entry, Roster
from ..course.tables import column_key
from .store import Gradebook

_EXTENSION = re.compile(r"Extension granted until: (.+?)( - | -$|$)")


class SheetRow(NamedTuple):
    student: str
    number: str
    cells: Mapping[str, str]  # by column title
    saved: float  # when its file was last changed

    def cell(self, key: str) -> str:
        return next((text.strip() for title, text in self.cells.items() if column_key(title) == key), "")

    @property
    def due_dates(self) -> list[str]:
        """A Moodle row's own, from an override or an extension, as they are written there."""
        extension = _EXTENSION.search(self.cell("status"))
        return [text for text in (self.cell("duedate"), extension[1] if extension else "") if text not in ("", "-")]


def _scope(platform: str, assignment: str) -> str:
    """Canvas has one gradebook for the course, Moodle a worksheet for each assignment."""
    return assignment if platform == "moodle" else ""


def _export_key(content: bytes) -> str:
    return f"exported {hashlib.sha256(content).hexdigest()[:32]}"


def note_export(book: Gradebook, content: bytes) -> None:
    """A file for upload looks like a fresh sheet, though it knows no more than the one that it was made from."""
    book.run("INSERT OR IGNORE INTO meta VALUES (?, '')", _export_key(content))


def is_export(book: Gradebook, roster: Roster) -> bool:
    return bool(book.value("SELECT 1 FROM meta WHERE key = ?", _export_key(roster.path.read_bytes())))


def save_sheet(book: Gradebook, roster: Roster, assignment: str, entries: Mapping[str, Entry]) -> list[str]:
    """Returns what to tell staff. Students whom this file lacks keep their rows, since it may cover one group only."""
    platform, name = roster.platform, roster.path.name
    if is_export(book, roster):
        return [f"pacgrade wrote {name}, so the rows that came from {platform.title()} are kept."]
    scope, saved = _scope(platform, assignment), roster.path.stat().st_mtime
    query = "SELECT student FROM sheet_rows WHERE platform = ? AND assignment = ? AND saved > ?"
    newer = {student for (student,) in book.rows(query, platform, scope, saved)}
    book.db.executemany(
        "INSERT OR REPLACE INTO sheet_rows VALUES (?, ?, ?, ?, ?, ?)",
        [
            (platform, scope, who, e.number, json.dumps(e.cells), saved)
            for who, e in entries.items()
            if who not in newer
        ],
    )
    if roster.canvas_points and not newer:
        book.run("INSERT OR REPLACE INTO meta VALUES ('canvas points', ?)", json.dumps(roster.canvas_points))
    older = f"{name} was saved before {platform.title()}'s sheet that is already here, so that one's rows are kept."
    return [older] if newer & entries.keys() else []


def sheet_rows(book: Gradebook, platform: str, assignment: str = "") -> dict[str, SheetRow]:
    """By student. A Moodle row's `number` is the participant number, and `cell("fullname")` the name there."""
    query = "SELECT student, number, cells, saved FROM sheet_rows WHERE platform = ? AND assignment = ? ORDER BY rowid"
    return {
        student: SheetRow(student, number, json.loads(cells), saved)
        for student, number, cells, saved in book.rows(query, platform, _scope(platform, assignment))
    }


@lru_cache(maxsize=1 << 14)
def _due_dates(cells: str) -> list[str]:
    return SheetRow("", "", json.loads(cells), 0).due_dates


def worksheet_dates(book: Gradebook, assignment: str) -> dict[str, list[str]]:
    """The `due_dates` of everyone who has some. Every look at a grade asks for them."""
    query = "SELECT student, cells FROM sheet_rows WHERE platform = 'moodle' AND assignment = ?"
    rows = book.rows(f"{query} AND (cells LIKE '%extension%' OR cells LIKE '%due date%')", assignment)
    return {student: dates for student, cells in rows if (dates := _due_dates(cells))}


def canvas_points(book: Gradebook) -> dict[str, str]:
    """Canvas's assignment columns, each with its points as Canvas wrote them."""
    return json.loads(book.value("SELECT value FROM meta WHERE key = 'canvas points'") or "{}")
