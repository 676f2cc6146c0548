"""What Canvas's gradebook and Moodle's worksheets said, kept to match downloads and to write the upload file."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from ..course.roster import Entry, Roster
from ..course.tables import column_key
from .store import Gradebook


class SheetRow(NamedTuple):
    student: str
    number: str
    cells: Mapping[str, str]  # by column title
    saved: float  # when its file was last changed

    def cell(self, key: str) -> str:
        return next((text.strip() for title, text in self.cells.items() if column_key(title) == key), "")


def _scope(platform: str, assignment: str) -> str:
    """Canvas has one gradebook for the course, Moodle a worksheet for each assignment."""
    return assignment if platform == "moodle" else ""


def save_sheet(book: Gradebook, roster: Roster, assignment: str, entries: Mapping[str, Entry]) -> None:
    """Students whom this file lacks keep their rows, since it may cover one group only."""
    scope, saved = _scope(roster.platform, assignment), roster.path.stat().st_mtime
    book.db.executemany(
        "INSERT OR REPLACE INTO sheet_rows VALUES (?, ?, ?, ?, ?, ?)",
        [(roster.platform, scope, who, entry.number, json.dumps(entry.cells), saved) for who, entry in entries.items()],
    )
    if roster.canvas_points:
        book.run("INSERT OR REPLACE INTO meta VALUES ('canvas points', ?)", json.dumps(roster.canvas_points))


def sheet_rows(book: Gradebook, platform: str, assignment: str = "") -> dict[str, SheetRow]:
    """By student. A Moodle row's `number` is the participant number, and `cell("fullname")` the name there."""
    query = "SELECT student, number, cells, saved FROM sheet_rows WHERE platform = ? AND assignment = ? ORDER BY rowid"
    return {
        student: SheetRow(student, number, json.loads(cells), saved)
        for student, number, cells, saved in book.rows(query, platform, _scope(platform, assignment))
    }


def canvas_points(book: Gradebook) -> dict[str, str]:
    """Canvas's assignment columns, each with its points as Canvas wrote them."""
    return json.loads(book.value("SELECT value FROM meta WHERE key = 'canvas points'") or "{}")
