"""What Canvas's gradebook and Moodle's worksheets said, kept to match downloads and to write the upload file."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import timedelta, timezone
from functools import lru_cache
from typing import NamedTuple

from .. import clock
from ..course.dates import parse_time
from ..course.roster import Roster, RosterRow
from ..course.tables import column_key
from .outputs import is_output
from .store import Gradebook
from .teams import set_teams

_EXTENSION = re.compile(r"Extension granted until: (.+?)( - | -$|$)")
_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)
_UNITS = {"year": 365 * 24 * _HOUR, "day": 24 * _HOUR, "hour": _HOUR, "min": _MINUTE, "sec": _MINUTE / 60}
_AMOUNT = re.compile(rf"(\d{{1,3}}) ({'|'.join(_UNITS)})s?")
_LATE = re.compile(rf"({_AMOUNT.pattern} )+late\b")


class SheetRow(NamedTuple):
    student: str
    number: str
    cells: Mapping[str, str]  # by column title
    saved: float  # when it was read, in Unix time

    def cell(self, key: str) -> str:
        return next((text.strip() for title, text in self.cells.items() if column_key(title) == key), "")

    def has(self, key: str) -> bool:
        return key in map(column_key, self.cells)

    @property
    def sortable_name(self) -> str:
        """A Canvas row's."""
        return self.cell("student") or f"{self.cell('lastname')}, {self.cell('firstname')}"

    @property
    def late_by(self) -> tuple[timedelta, timedelta] | None:
        """By a Moodle row's Status, and the step that it is rounded down to: Moodle gives only two units."""
        if not (late := _LATE.search(self.cell("status"))):
            return None
        amount = sum((int(count) * _UNITS[unit] for count, unit in _AMOUNT.findall(late[0])), timedelta())
        return amount - amount % _MINUTE, _HOUR if amount >= _UNITS["day"] else _MINUTE

    @property
    def team(self) -> str:
        """A Moodle row's. For a student in no group or several, that cell may hold an explanation."""
        return "" if "unable to make submissions" in self.cell("group") else self.cell("group")

    @property
    def due_dates(self) -> list[str]:
        """A Moodle row's own, from an override or an extension, as they are written there."""
        extension = _EXTENSION.search(self.cell("status"))
        return [text for text in (self.cell("duedate"), extension[1] if extension else "") if text not in ("", "-")]


def _scope(platform: str, assignment: str) -> str:
    """Canvas has one gradebook for the course, Moodle a worksheet for each assignment."""
    return assignment if platform == "moodle" else ""


def _content_key(roster: Roster, assignment: str) -> str:
    """The same for a copy of a sheet, whatever its name, date or row order."""
    rows = sorted((entry.number, [text.strip() for text in entry.cells.values()]) for entry in roster.entries)
    content = json.dumps([_scope(roster.platform, assignment), rows, roster.canvas_points])
    return f"sheet {hashlib.sha256(content.encode()).hexdigest()[:32]}"


def is_known(book: Gradebook, roster: Roster, assignment: str) -> bool:
    """Whether the sheet was read before, or is a file for upload, which knows no more than its source did."""
    seen = book.value("SELECT 1 FROM meta WHERE key = ?", _content_key(roster, assignment))
    return bool(seen) or is_output(book, roster.path)


def _moment(text: str) -> float:
    """To put the dates of two worksheets in order. One that cannot be read is neither earlier nor later."""
    try:
        return 0 if text in ("", "-") else parse_time(text, timezone.utc).timestamp()
    except ValueError:
        return math.nan


def _is_behind(row: SheetRow, other: SheetRow) -> bool:
    """Whether `other` knows of a later upload or grade."""
    stamps = [(row.cell(key), other.cell(key)) for key in ("lastmodifiedsubmission", "lastmodifiedgrade")]
    return any(ours != theirs and _moment(ours) < _moment(theirs) for ours, theirs in stamps if ours)


def _loses_time(row: SheetRow, stored: SheetRow) -> bool:
    return max(map(_moment, row.due_dates), default=0) < max(map(_moment, stored.due_dates), default=0)


def _compare(rows: Mapping[str, SheetRow], stored: Mapping[str, SheetRow]) -> tuple[bool, bool, list[str]]:
    """Whether some row is newer than the stored one, whether some is older, and who would lose time."""
    # Other numbers mean another assignment in Moodle, whose times say nothing about this one's.
    same = ((row, stored[who]) for who, row in rows.items() if who in stored and row.number == stored[who].number)
    pairs = [(row, old) for row, old in same if row.cells != old.cells]
    newer, older = any(_is_behind(old, row) for row, old in pairs), any(_is_behind(row, old) for row, old in pairs)
    return newer, older, [row.student for row, old in pairs if _loses_time(row, old)]


def _store(book: Gradebook, platform: str, assignment: str, rows: Iterable[SheetRow]) -> None:
    values = [
        (platform, _scope(platform, assignment), row.student, row.number, json.dumps(row.cells), row.saved)
        for row in rows
    ]
    book.db.executemany("INSERT OR REPLACE INTO sheet_rows VALUES (?, ?, ?, ?, ?, ?)", values)


def merge_worksheet(book: Gradebook, assignment: str, theirs: Mapping[str, SheetRow]) -> None:
    """Takes a packet's rows as if they had been found beside a download, or its uploads would lose their extensions."""
    stored = sheet_rows(book, "moodle", assignment)
    newer, older, shortened = _compare(theirs, stored)
    if newer and not older:
        kept = set()
    else:
        kept = {who for who, old in stored.items() if who in theirs and theirs[who].saved <= old.saved}
        kept |= {*(() if newer else stored if older else shortened)}
    _store(book, "moodle", assignment, (row for who, row in theirs.items() if who not in kept))


def save_sheet(
    book: Gradebook, roster: Roster, assignment: str, entries: Mapping[str, RosterRow], found: bool = False
) -> list[str]:
    """Returns what to tell staff. Students whom this file lacks keep their rows, since it may cover one group only.

    Only content says which of two sheets is the newer. If it does not, a sheet that staff named wins; one that was
    merely `found` beside a download takes no extension away, and changes no Canvas row."""
    platform, name = roster.platform, roster.path.name
    if is_output(book, roster.path):
        return [f"pacgrade wrote {name}, so the rows that came from {platform.title()} are kept."]
    stored, now = sheet_rows(book, platform, assignment), clock.now().timestamp()
    rows = {who: SheetRow(who, entry.number, entry.cells, now) for who, entry in entries.items()}
    changed = any(who in stored and row != stored[who]._replace(saved=now) for who, row in rows.items())
    newer, older, shortened = _compare(rows, stored)
    notes = [f"{name} takes away the extension of {', '.join(shortened)}."] * bool(shortened)
    outdated = is_known(book, roster, assignment) or (older and not newer) or (found and platform == "canvas")
    if outdated:
        kept = set(stored)
        notes = [f"{name} is older than {platform.title()}'s sheet that is here, whose rows are kept."] * changed
    else:
        kept = set(shortened if found and not newer else ())
    _store(book, platform, assignment, (row for who, row in rows.items() if who not in kept))
    if platform == "moodle" and roster.has_teams:
        notes += set_teams(book, assignment, worksheet_teams(book, assignment))
    if roster.canvas_points:
        statement = f"INSERT OR {'IGNORE' if outdated else 'REPLACE'} INTO meta VALUES ('canvas points', ?)"
        book.run(statement, json.dumps(roster.canvas_points))
    if not (found and platform == "canvas"):
        book.run("INSERT OR IGNORE INTO meta VALUES (?, '')", _content_key(roster, assignment))
    return notes


def sheet_rows(book: Gradebook, platform: str, assignment: str = "") -> dict[str, SheetRow]:
    """By student. A Moodle row's `number` is the participant number, and `cell("fullname")` the name there."""
    query = "SELECT student, number, cells, saved FROM sheet_rows WHERE platform = ? AND assignment = ? ORDER BY rowid"
    return {
        student: SheetRow(student, number, json.loads(cells), saved)
        for student, number, cells, saved in book.rows(query, platform, _scope(platform, assignment))
    }


def rows_with(book: Gradebook, assignment: str, text: str, most: int) -> list[SheetRow]:
    """The first few of a worksheet's rows that hold `text`, without reading the rest."""
    query = "SELECT student, number, cells, saved FROM sheet_rows WHERE platform = 'moodle' AND assignment = ?"
    rows = book.rows(f"{query} AND cells LIKE ? LIMIT ?", assignment, f"%{text}%", most)
    return [SheetRow(student, number, json.loads(cells), saved) for student, number, cells, saved in rows]


@lru_cache(maxsize=1 << 14)
def _due_dates(cells: str) -> list[str]:
    return SheetRow("", "", json.loads(cells), 0).due_dates


def worksheet_dates(book: Gradebook, assignment: str) -> dict[str, list[str]]:
    """The `due_dates` of everyone who has some. Every look at a grade asks for them."""
    query = "SELECT student, cells FROM sheet_rows WHERE platform = 'moodle' AND assignment = ?"
    rows = book.rows(f"{query} AND (cells LIKE '%extension%' OR cells LIKE '%due date%')", assignment)
    return {student: dates for student, cells in rows if (dates := _due_dates(cells))}


def not_downloaded(book: Gradebook, assignment: str) -> set[str]:
    """The enrolled who handed in, by Moodle's worksheet, but have no upload here, no total and no excusal."""
    query = """
        SELECT student, cells FROM sheet_rows s JOIN students ON id = student AND active
        WHERE platform = 'moodle' AND assignment = ?1
        AND NOT EXISTS (SELECT 1 FROM attempts WHERE assignment = ?1 AND student = s.student)
        AND student NOT IN (SELECT student FROM marks WHERE assignment = ?1 AND score IS NOT NULL)
        AND student NOT IN (SELECT target FROM adjustments WHERE assignment = ?1 AND kind = 'excused')"""
    rows = (SheetRow(student, "", json.loads(cells), 0) for student, cells in book.rows(query, assignment))
    return {row.student for row in rows if row.cell("status").startswith("Submitted")}


def numbers_elsewhere(book: Gradebook, assignment: str) -> set[str]:
    """The participants' numbers of other assignments. A Moodle site uses each only once."""
    return {*book.column("SELECT number FROM sheet_rows WHERE platform = 'moodle' AND assignment != ?", assignment)}


def worksheet_teams(book: Gradebook, assignment: str) -> dict[str, str]:
    """Each student's team, if Moodle has the assignment as one for teams."""
    rows = sheet_rows(book, "moodle", assignment).values()
    return {row.student: row.team for row in rows if row.has("group")}


def canvas_points(book: Gradebook) -> dict[str, str]:
    """Canvas's assignment columns, each with its points as Canvas wrote them."""
    return json.loads(book.value("SELECT value FROM meta WHERE key = 'canvas points'") or "{}")
