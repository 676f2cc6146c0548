"""The grades as they stood at an assignment's last export to Canvas or Moodle, or as feedback, and which have
changed since."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from ..course.deadlines import Deadline
from ..course.release import Release
from .grades import Grade
from .late_days import Budget
from .store import Gradebook
from .totals import DERIVED, FEEDBACK_OWED, totals_of

COURSE = ""  # in place of an assignment, for the course grades

_POSTED = "grades posted for {}"
_FEEDBACK = "feedback written for {}"


class Posted(NamedTuple):
    platform: str
    students: list[str]  # whose grade has been settled or has changed since


def figure(status: str, score: float, most: float) -> str:
    """A settled grade, to compare. It is empty for no work, which needs no row on the platform."""
    return {"excused": "EX", "missing": ""}.get(status, f"{score:.4f}/{most:g}")


def posted_figures(book: Gradebook, name: str) -> tuple[str, dict[str, str]]:
    platform, figures = json.loads(book.meta(_POSTED.format(name)) or '["", {}]')
    return platform, figures


def note_posted(book: Gradebook, name: str, platform: str, figures: Mapping[str, str]) -> None:
    earlier, known = posted_figures(book, name)
    book.set_meta(_POSTED.format(name), json.dumps([platform, {**(known if earlier == platform else {}), **figures}]))
    book.run("DELETE FROM meta WHERE key = ?", DERIVED.format(name))


def changed_since_posted(book: Gradebook, release: Release, budget: Budget, enrolled: int) -> Posted | None:
    """None if it was never exported. Its totals must be stored, and the answer is kept for as long as they are."""
    name = release.name
    if not book.value("SELECT 1 FROM meta WHERE key = ?", _POSTED.format(name)):
        return None
    basis, kept = [budget.checksum, enrolled], json.loads(book.meta(DERIVED.format(name)) or "[null]")
    if kept[0] == basis:
        return Posted(*kept[1])
    (platform, figures), changed = posted_figures(book, name), []
    for student, own in totals_of(book, release).items():
        if own.status == "excused" or (own.status in ("graded", "missing") and not own.doubt):
            score = own.raw_score
            if own.days_late and not own.total_set:
                deadline = Deadline(None, release.settings.late, None, budget.left.get(student, budget.days))
                score = round(score - deadline.penalty(score, own.days_late), 6)
            if figure(own.status, score, own.max_score) != figures.get(student, ""):
                changed.append(student)
    with suppress(sqlite3.OperationalError):  # another command is writing
        book.set_meta(DERIVED.format(name), json.dumps([basis, [platform, changed]]))
    return Posted(platform, changed)


def note_feedback(book: Gradebook, name: str, grades: Iterable[Grade]) -> None:
    """Of those to whom another export would give no more than this one."""
    told = [(g.student, g.raw_score, g.max_score, g.days_late) for g in grades if g.status == "graded"]
    book.set_meta(_FEEDBACK.format(name), json.dumps({"log": book.value("SELECT max(id) FROM log"), "told": told}))
    book.run("DELETE FROM meta WHERE key = ?", FEEDBACK_OWED.format(name))


def feedback_owed(book: Gradebook, name: str, graded: int) -> int | None:
    """How many of the `graded` lack a page with the marks that they have now. None if no pages have been written since
    publishing. The totals must be stored, and the answer is kept for as long as they are."""
    kept = json.loads(book.meta(FEEDBACK_OWED.format(name)) or "[null]")
    if kept[0] == graded:
        return int(kept[1])
    if not (written := book.meta(_FEEDBACK.format(name))):
        return None
    query = """SELECT count(*) FROM json_each(?2, '$.told')
        CROSS JOIN totals ON assignment = ?1 AND who = json_extract(value, '$[0]')
        WHERE status = 'graded' AND abs(raw_score - json_extract(value, '$[1]')) < 1e-7
        AND abs(max_score - json_extract(value, '$[2]')) < 1e-7 AND days_late = json_extract(value, '$[3]')
        AND who NOT IN (SELECT id FROM students WHERE NOT active UNION ALL SELECT student FROM log
            WHERE assignment = ?1 AND id > (SELECT json_extract(?2, '$.log')) AND change GLOB 'mark:*')"""
    owed: int = graded - book.value(query, name, written)
    with suppress(sqlite3.OperationalError):
        book.set_meta(FEEDBACK_OWED.format(name), json.dumps([graded, owed]))
    return owed


def platform_for(book: Gradebook, name: str) -> str:
    """Where an export would go, if the course has a sheet from there and the site does not send the grades itself."""
    query = "SELECT platform FROM sheet_rows WHERE platform = ? AND assignment = ?"
    if book.value("SELECT 1 FROM lti_columns WHERE assignment = ?", name):
        return ""
    return book.value(query, "moodle", name) or book.value(query, "canvas", "") or ""
