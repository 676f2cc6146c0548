"""Marks, overrides and comments. They are kept apart from results, so a regrade cannot touch them."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..course.release import Release
from ..errors import PacgradeError
from .attempts import attempts_of, standing
from .decisions import note_decision
from .policy import check_part
from .store import Gradebook, now

WHOLE = ""  # in place of a part: the final score, or a comment on the whole assignment
MAX_COMMENT = 20_000


class Mark(NamedTuple):
    score: float | None
    comment: str
    rubric: Sequence[str]
    digest: str
    who: str
    at: str


def _mark(row: Sequence[Any]) -> Mark:
    return Mark(row[0], row[1], json.loads(row[2]), *row[3:])


def marks_by_student(book: Gradebook, name: str, student: str | None = None) -> dict[str, dict[str, Mark]]:
    query = "SELECT student, part, score, comment, rubric, digest, who, at FROM marks WHERE assignment = ?"
    marks: dict[str, dict[str, Mark]] = {}
    for row in book.rows(f"{query} AND student = ?", name, student) if student else book.rows(query, name):
        marks.setdefault(row[0], {})[row[1]] = _mark(row[2:])
    return marks


def mark_of(book: Gradebook, name: str, student: str, part: str) -> Mark | None:
    return marks_by_student(book, name, student).get(student, {}).get(part)


def answer_digest(parts: dict[str, Sequence[Any]], part: str) -> str:
    """What a mark on `part` was given for, from an attempt's summary."""
    if part == WHOLE:
        return " ".join(summary[3] for summary in parts.values())
    return parts[part][3] if part in parts else ""


def set_mark(
    book: Gradebook,
    release: Release,
    student: str,
    part: str,
    score: float | None,
    comment: str = "",
    reason: str = "",
    rubric: Sequence[str] = (),
    digest: str | None = None,
) -> None:
    """Marks the answer that counts now, or the one with `digest`. With no score and no comment it removes the mark."""
    if part != WHOLE:
        check_part(release, part)
    if len(comment) > MAX_COMMENT:
        raise PacgradeError(f"A comment can have at most {MAX_COMMENT:,} characters.")
    with book.transaction():
        attempt, _ = standing(attempts_of(book, release.name, student))
        parts = json.loads(attempt.summary)[2] if attempt and attempt.summary else {}
        if part != WHOLE and part not in parts and (score is not None or comment):
            raise PacgradeError(f"{student} has no graded answer {part} to mark. Mark the whole assignment instead.")
        most = parts[part][1] if part in parts else release.points
        if score is not None and not (math.isfinite(score) and 0 <= score <= most):
            raise PacgradeError(f"The score for {part or release.name} must lie between 0 and {most:g}, not {score:g}.")
        digest = answer_digest(parts, part) if digest is None else digest
        mark = Mark(score, comment, list(rubric), digest, book.who, now())
        save_mark(book, release.name, student, part, mark if score is not None or comment else None, reason)


def save_mark(book: Gradebook, name: str, student: str, part: str, mark: Mark | None, reason: str) -> None:
    """Stores or removes a mark as it is, and logs the change. Call it in a transaction."""
    before = mark_of(book, name, student, part)
    book.run("DELETE FROM marks WHERE assignment = ? AND student = ? AND part = ?", name, student, part)
    if mark:
        row = (mark.score, mark.comment, json.dumps(list(mark.rubric)), mark.digest, mark.who, mark.at)
        book.run("INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", name, student, part, *row)
    note_decision(book, name, "mark", [student, part], before, mark, reason)
    book.log(f"mark: {in_words(before)} -> {in_words(mark)}", name, student, part, reason)


def in_words(mark: Mark | None) -> str:
    if not mark:
        return "none"
    return " ".join(
        filter(None, ["" if mark.score is None else f"{mark.score:g}", mark.comment and f'"{mark.comment}"'])
    )
