"""What a term needs of each grade. They are stored once worked out; triggers from store.py delete any that go stale.

A total leaves out whatever depends on another assignment, on course.yaml or on the time."""

import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from .. import __version__
from ..course.release import Release
from .grades import Grade, Status, grades_of, without_kit
from .late_days import no_free_days
from .store import Gradebook
from .unseen import newer_on_moodle

# Why it may yet change: an upload is held, it needs grading again, a mark is out of date, a page has not been scanned,
# or Moodle has newer work.
Doubt = Literal["", "upload", "regrade", "mark", "page", "download"]

# In `meta`, until one of the totals is stored afresh.
DERIVED, FEEDBACK_OWED = "from the totals of {}", "feedback owed for {}"
_RULES = "totals worked out by"
_ENROLLED = "FROM students LEFT JOIN totals ON assignment = ? AND who = id WHERE active"


class Total(NamedTuple):
    status: Status | Literal["no kit"]
    raw_score: float = 0
    max_score: float = 0
    days_late: int = 0
    total_set: bool = False
    doubt: Doubt = ""

    @classmethod
    def of(cls, grade: Grade) -> "Total":
        if not grade.flags:
            return cls(grade.status, grade.raw_score, grade.max_score)
        doubt: Doubt = ""
        if grade.has("later_held"):
            doubt = "upload"
        elif grade.has("not_run", "out_of_date"):
            doubt = "regrade"
        elif grade.mark_outdated:
            doubt = "mark"
        elif grade.has("unscanned") and grade.status == "pending":
            doubt = "page"
        return cls(grade.status, grade.raw_score, grade.max_score, grade.days_late, grade.total_set, doubt)


_COLUMNS = ", ".join(Total._fields)


@cache
def _rules() -> str:
    """Changes with the code that works out a grade."""
    package = Path(__file__).parent.parent
    sources = sorted([*package.glob("gradebook/*.py"), *package.glob("course/*.py")])
    return f"{__version__} {zlib.crc32(b''.join(map(Path.read_bytes, sources)))}"


def _store(book: Gradebook, name: str, totals: dict[str, Total]) -> None:
    """SQLite refuses at once if another command is writing, or has written since this transaction first read."""
    with suppress(sqlite3.OperationalError):
        if book.meta(_RULES) != _rules():
            book.run("DELETE FROM totals")
            book.set_meta(_RULES, _rules())
        book.run("DELETE FROM meta WHERE key IN (?, ?)", DERIVED.format(name), FEEDBACK_OWED.format(name))
        rows = ((name, student, *total) for student, total in totals.items())
        book.insert_rows("totals", ("assignment", "who", *Total._fields), rows, "OR REPLACE")


def grades_kept(book: Gradebook, release: Release, students: Sequence[str]) -> list[Grade]:
    """`grades_of` by the release in force, which also spares `status` and `grades` from working these out again."""
    with book.transaction(write=False):
        grades = grades_of(book, release, students)
        involved = [grade for grade in grades if grade.attempt or grade.status != "missing"]
        _store(book, release.name, _totals(book, release, involved))
    return grades


def _totals(book: Gradebook, release: Release, grades: Sequence[Grade]) -> dict[str, Total]:
    totals = {grade.student: Total.of(grade) for grade in grades}
    for student in newer_on_moodle(book, release, [*totals]):
        if not (totals[student].doubt or totals[student].total_set):
            totals[student] = totals[student]._replace(doubt="download")
    return totals


def _worked_out(book: Gradebook, release: Release, students: Sequence[str]) -> dict[str, Total]:
    totals = _totals(book, release, grades_of(book, release, students, None, no_free_days))
    missing = [student for student, total in totals.items() if total.status == "missing"]
    for student in without_kit(book, release.name, missing):
        totals[student] = totals[student]._replace(status="no kit")
    return totals


def totals_of(book: Gradebook, release: Release, student: str | None = None) -> dict[str, Total]:
    """Of one student, or of everyone who is enrolled. Call it in the transaction that read `release`."""
    if student is not None:
        return _worked_out(book, release, [student])
    rows = book.rows(f"SELECT id, {_COLUMNS} {_ENROLLED}", release.name)
    is_kept = book.meta(_RULES) == _rules()
    totals = {row[0]: Total._make(row[1:]) for row in rows if row[1] and is_kept}
    if lacking := [row[0] for row in rows if row[0] not in totals]:
        _store(book, release.name, fresh := _worked_out(book, release, lacking))
        totals |= fresh
    return totals


def count_totals(book: Gradebook, release: Release) -> list[tuple[str, Doubt, int]]:
    """Each status and doubt, with how many of the enrolled have them. A pair may come more than once."""
    if book.meta(_RULES) != _rules():
        return [(total.status, total.doubt, 1) for total in totals_of(book, release).values()]
    query = "SELECT status, doubt, count(*) FROM totals WHERE assignment = ? AND who NOT IN "
    counts = book.rows(f"{query} (SELECT id FROM students WHERE NOT active) GROUP BY status, doubt", release.name)
    if sum(count for *_, count in counts) == book.value("SELECT count(*) FROM students WHERE active"):
        return counts
    fresh = _worked_out(book, release, book.column(f"SELECT id {_ENROLLED} AND status IS NULL", release.name))
    _store(book, release.name, fresh)
    return [*counts, *((total.status, total.doubt, 1) for total in fresh.values())]
