"""Students' work on the course site: drafts, sittings of timed exams, and the public checks of hand-ins."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from ..grading.grader import PublicReport
from ..runtime.checks import Outcome
from .store import Gradebook, now

PLATFORM = "site"

_OWN = "assignment = ? AND student = ?"


class Sitting(NamedTuple):
    student: str
    started: datetime
    finished: bool
    collected: bool


def sync_commits(book: Gradebook) -> None:
    """A commit then outlasts a power cut, however SQLite was built."""
    book.run("PRAGMA synchronous = FULL")


def load_draft(book: Gradebook, name: str, student: str) -> dict[str, str]:
    return dict(book.rows(f"SELECT part, text FROM drafts WHERE {_OWN}", name, student))


def draft_time(book: Gradebook, name: str, student: str) -> datetime | None:
    """When it last changed."""
    at = book.value(f"SELECT max(at) FROM drafts WHERE {_OWN}", name, student)
    return datetime.fromisoformat(at) if at else None


def typed_since(book: Gradebook, name: str, student: str, moment: datetime) -> set[str]:
    """The parts whose text has changed since then."""
    times = book.rows(f"SELECT part, at FROM drafts WHERE {_OWN}", name, student)
    return {part for part, at in times if datetime.fromisoformat(at) >= moment}


def save_draft(book: Gradebook, name: str, student: str, answers: Mapping[str, str], at: datetime) -> None:
    """Parts that are not named stay as they were. Call it in a transaction."""
    known, time = load_draft(book, name, student), at.isoformat(timespec="microseconds")
    if rows := [(name, student, part, text, time) for part, text in answers.items() if text != known.get(part, "")]:
        book.insert_rows("drafts", ("assignment", "student", "part", "text", "at"), rows, "OR REPLACE")
        book.run(f"UPDATE sittings SET collected = 0 WHERE collected AND {_OWN}", name, student)


def _sittings(book: Gradebook, where: str, *values: str) -> list[Sitting]:
    rows = book.rows(f"SELECT student, started, finished, collected FROM sittings WHERE {where}", *values)
    return [Sitting(who, datetime.fromisoformat(at), bool(done), bool(taken)) for who, at, done, taken in rows]


def sitting_of(book: Gradebook, name: str, student: str) -> Sitting | None:
    return next(iter(_sittings(book, _OWN, name, student)), None)


def all_sittings(book: Gradebook, name: str) -> list[Sitting]:
    return _sittings(book, "assignment = ? ORDER BY started", name)


def uncollected(book: Gradebook, name: str) -> list[Sitting]:
    return _sittings(book, "assignment = ? AND NOT collected", name)


def start_sitting(book: Gradebook, name: str, student: str) -> None:
    """A second start changes nothing."""
    book.insert("sittings", {"assignment": name, "student": student, "started": now()}, "OR IGNORE")


def close_sitting(book: Gradebook, name: str, student: str, finished: bool) -> None:
    book.run(f"UPDATE sittings SET collected = 1, finished = ? WHERE {_OWN}", finished, name, student)


def levels_shown(book: Gradebook, name: str, student: str) -> set[str]:
    return set(book.column(f"SELECT level FROM shown WHERE {_OWN}", name, student))


def bytes_handed_in(book: Gradebook, name: str, student: str) -> int:
    uploads = f"SELECT upload FROM attempts WHERE {_OWN}"
    return book.value(f"SELECT coalesce(sum(length(content)), 0) FROM files WHERE upload IN ({uploads})", name, student)


def awaiting_grades(book: Gradebook) -> list[tuple[str, str]]:
    """Each assignment and student with an upload that has not been run, and that no graded one has replaced."""
    later = (
        "SELECT 1 FROM attempts AS later JOIN summaries ON attempt = later.id WHERE later.assignment = own.assignment "
        "AND later.student = own.student AND later.rank > own.rank AND NOT later.dismissed AND later.hold || held = ''"
    )
    unrun = "graded_with = '' AND platform = ? AND hold = '' AND NOT dismissed AND student IS NOT NULL"
    query = f"SELECT DISTINCT assignment, student FROM attempts AS own WHERE {unrun} AND NOT EXISTS ({later})"
    return book.rows(query, PLATFORM)


def save_report(book: Gradebook, attempt: int, report: PublicReport) -> None:
    stored = {"outcomes": [outcome._asdict() for outcome in report.outcomes], "notes": list(report.notes)}
    book.insert("public_reports", {"attempt": attempt, "report": json.dumps(stored)}, "OR REPLACE")


def report_of(book: Gradebook, attempt: int) -> PublicReport | None:
    if not (text := book.value("SELECT report FROM public_reports WHERE attempt = ?", attempt)):
        return None
    stored = json.loads(text)
    return PublicReport([Outcome(**outcome) for outcome in stored["outcomes"]], stored["notes"])
