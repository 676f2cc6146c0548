"""What Canvas's gradebook and Moodle's worksheets said, kept to match downloads and to write the upload file."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from .. import clock
from ..course.roster import Roster, RosterRow
from .outputs import is_output
from .sheet_order import compare, shares_a_time
from .sheet_row import SheetRow
from .store import Gradebook
from .teams import set_teams

_UNCLAIMED = "unclaimed rows of "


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


def store_rows(book: Gradebook, platform: str, assignment: str, rows: Iterable[SheetRow]) -> None:
    values = [(platform, _scope(platform, assignment), *row[:2], json.dumps(row.cells), *row[3:]) for row in rows]
    book.db.executemany("INSERT OR REPLACE INTO sheet_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)


def merge_worksheet(book: Gradebook, assignment: str, theirs: Mapping[str, SheetRow]) -> None:
    """Takes a packet's rows as if they had been found beside a download, or its uploads would lose their extensions."""
    stored = sheet_rows(book, "moodle", assignment)
    newer, older, shortened = compare(theirs, stored)
    if newer and not older:
        kept = set()
    else:
        kept = {who for who, old in stored.items() if who in theirs and theirs[who].saved <= old.saved}
        kept |= {*(() if newer else stored if older else shortened)}
    named = {who: row for who, row in theirs.items() if row.zone_basis == "named"}
    taken = [named.get(who, row._replace(zones="", zone_basis="")) for who, row in theirs.items() if who not in kept]
    if named and shares_a_time(named, stored):
        unnamed = (stored[who] for who in kept & named.keys() & stored.keys() if stored[who].zone_basis != "named")
        taken += [row._replace(zones=named[row.student].zones, zone_basis="named") for row in unnamed]
    store_rows(book, "moodle", assignment, taken)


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
    changed = any(who in stored and row[:3] != stored[who][:3] for who, row in rows.items())
    newer, older, shortened = compare(rows, stored)
    notes = [f"{name} takes away the extension of {', '.join(shortened)}."] * bool(shortened)
    outdated = is_known(book, roster, assignment) or (older and not newer) or (found and platform == "canvas")
    if outdated:
        kept = set(stored)
        notes = [f"{name} is older than {platform.title()}'s sheet that is here, whose rows are kept."] * changed
    else:
        kept = set(shortened if found and not newer else ())
    store_rows(book, platform, assignment, (row for who, row in rows.items() if who not in kept))
    if platform == "moodle":
        numbers = {row.number for row in rows.values()}
        new = {e.number: SheetRow("", e.number, e.cells, now) for e in roster.entries if e.number not in numbers}
        old = {row.number: row for row in unclaimed_rows(book, assignment) if row.number not in numbers}
        keep_unclaimed(book, assignment, (new | old if outdated else old | new).values())
    if platform == "moodle" and roster.has_teams:
        notes += set_teams(book, assignment, worksheet_teams(book, assignment))
    if roster.canvas_points:
        statement = f"INSERT OR {'IGNORE' if outdated else 'REPLACE'} INTO meta VALUES ('canvas points', ?)"
        book.run(statement, json.dumps(roster.canvas_points))
    if not (found and platform == "canvas"):
        book.run("INSERT OR IGNORE INTO meta VALUES (?, '')", _content_key(roster, assignment))
    return notes


def unclaimed_rows(book: Gradebook, assignment: str) -> list[SheetRow]:
    """A worksheet's rows for people who were not enrolled when it was read. They have no `student`."""
    return [SheetRow(*row) for row in json.loads(book.meta(_UNCLAIMED + assignment) or "[]")]


def keep_unclaimed(book: Gradebook, assignment: str, rows: Iterable[SheetRow]) -> None:
    book.set_meta(_UNCLAIMED + assignment, json.dumps([row[:4] for row in rows]))


def with_unclaimed(book: Gradebook) -> list[str]:
    keys = book.column("SELECT key FROM meta WHERE key GLOB ? AND value != '[]'", f"{_UNCLAIMED}*")
    return [key.removeprefix(_UNCLAIMED) for key in keys]


def sheet_rows(
    book: Gradebook, platform: str, assignment: str = "", among: Sequence[str] | None = None
) -> dict[str, SheetRow]:
    """By student. A Moodle row's `number` is the participant number, and `cell("fullname")` the name there."""
    query = f"SELECT {', '.join(SheetRow._fields)} FROM sheet_rows WHERE platform = ? AND assignment = ?"
    values = [platform, _scope(platform, assignment)]
    if among is not None:
        query += " AND student IN (SELECT value FROM json_each(?))"
        values.append(json.dumps(among))
    return {
        student: SheetRow(student, number, json.loads(cells), *rest)
        for student, number, cells, *rest in book.rows(f"{query} ORDER BY rowid", *values)
    }


@lru_cache(maxsize=1 << 14)
def _due_dates(cells: str) -> list[str]:
    return SheetRow("", "", json.loads(cells), 0).due_dates


def worksheet_dates(book: Gradebook, assignment: str) -> list[tuple[str, str, str, list[str]]]:
    """Everyone whose lateness may turn on their row, with its zones, their basis and its `due_dates`."""
    query = """
        SELECT student, zones, zone_basis,
            CASE WHEN cells LIKE '%extension%' OR cells LIKE '%due date%' THEN cells ELSE '{}' END AS dated
        FROM sheet_rows WHERE platform = 'moodle' AND assignment = ?
        AND (dated != '{}' OR zones LIKE '% %' AND (zone_basis = '' OR cells LIKE '% late%'))"""
    return [(who, zones, basis, _due_dates(cells)) for who, zones, basis, cells in book.rows(query, assignment)]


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
