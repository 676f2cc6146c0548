"""Every upload, its files and its result. Nothing here deletes one."""

import hashlib
import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from ..errors import PacgradeError
from ..grading.archives import Files
from ..grading.result import Result
from .releases import bind_spare, variant_by_code
from .store import Gradebook, now


class Arrival(NamedTuple):
    """An upload on its way into the gradebook."""

    origin: str
    files: Files
    student: str | None = None
    team: Sequence[str] = ()
    platform: str = "folder"
    submitted_at: datetime | None = None
    marked_late: bool = False
    platform_due: datetime | None = None
    platform_score: float | None = None
    hold: str = ""
    # The platform says that this is the one to count, even if it is older than another.
    active: bool = False


class Attempt(NamedTuple):
    """A row of the attempts table; schema.sql explains the columns."""

    id: int
    assignment: str
    student: str | None
    team: str
    origin: str
    platform: str
    upload: str
    submitted_at: str | None
    marked_late: bool
    platform_due: str | None
    platform_score: float | None
    imported_at: str
    rank: int
    hold: str
    dismissed: bool
    chosen_file: str
    chosen_variant: str
    assigned: bool
    graded_with: str
    held: str
    summary: str | None

    @property
    def cause(self) -> str:
        """Why it is held, if it is."""
        return self.hold or self.held

    @property
    def submitters(self) -> list[str]:
        return [self.student, *json.loads(self.team)] if self.student else []


def _select(book: Gradebook, where: str, *values: Any) -> list[Attempt]:
    return list(map(Attempt._make, book.rows(f"SELECT * FROM attempts WHERE {where}", *values)))


def attempt_by_id(book: Gradebook, name: str, attempt: int) -> Attempt:
    if found := _select(book, "assignment = ? AND id = ?", name, attempt):
        return found[0]
    raise PacgradeError(f"{name} has no attempt {attempt}.")


def attempts_of(book: Gradebook, name: str, student: str) -> list[Attempt]:
    """Highest rank first."""
    return _select(book, "assignment = ? AND student = ? ORDER BY rank DESC, id DESC", name, student)


def attempts_by_student(book: Gradebook, name: str) -> dict[str | None, list[Attempt]]:
    grouped: dict[str | None, list[Attempt]] = {}
    for attempt in _select(book, "assignment = ? ORDER BY rank DESC, id DESC", name):
        grouped.setdefault(attempt.student, []).append(attempt)
    return grouped


def standing(attempts: Sequence[Attempt]) -> tuple[Attempt | None, list[Attempt]]:
    """Of one student's attempts, highest rank first: the one that counts, and the held ones that came after it."""
    held = []
    for attempt in attempts:
        if not attempt.dismissed:
            if not attempt.cause:
                return attempt, held
            held.append(attempt)
    return None, held


def held_attempts(book: Gradebook, name: str) -> list[Attempt]:
    """The queue for staff: held uploads that no later upload has replaced."""
    held = _select(book, "assignment = ? AND NOT dismissed AND (hold != '' OR held != '') ORDER BY id", name)
    return [a for a in held if a.student is None or a in standing(attempts_of(book, name, a.student))[1]]


def files_of(book: Gradebook, attempt: Attempt) -> dict[str, bytes]:
    return dict(book.rows("SELECT name, content FROM files WHERE upload = ?", attempt.upload))


def result_of(book: Gradebook, attempt: Attempt) -> Result | None:
    stored = book.value("SELECT result FROM results WHERE attempt = ?", attempt.id)
    return Result.from_stored(json.loads(stored)) if stored else None


def _digest(files: Files) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(b"%d %d %b" % (len(name), len(files[name]), name.encode()))
        digest.update(files[name])
    return digest.hexdigest()[:32]


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def record(book: Gradebook, name: str, arrival: Arrival) -> int:
    """Stores an upload unless it is already there, and returns its attempt's id. Call it in a transaction."""
    upload = _digest(arrival.files)
    others = attempts_of(book, name, arrival.student) if arrival.student else []
    rank = _rank(arrival, others)
    seen = [a for a in _select(book, "assignment = ? AND upload = ?", name, upload) if _is_same(a, arrival)]
    if seen:
        _refresh(book, seen[0], arrival, rank, others)
        return seen[0].id
    rows = [(upload, path, data) for path, data in arrival.files.items()]
    book.db.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", rows)
    cursor = book.run(
        "INSERT INTO attempts (assignment, student, team, origin, platform, upload, submitted_at, marked_late, "
        "platform_due, platform_score, imported_at, rank, hold) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(name, arrival.student, json.dumps(list(arrival.team)), arrival.origin, arrival.platform, upload),
        *(_iso(arrival.submitted_at), arrival.marked_late, _iso(arrival.platform_due), arrival.platform_score),
        *(now(), rank, arrival.hold),
    )
    return cursor.lastrowid or 0


def _is_same(attempt: Attempt, arrival: Arrival) -> bool:
    same_student = arrival.student is not None and attempt.student == arrival.student
    matched_otherwise = attempt.student is None or arrival.student is None or attempt.assigned
    if not same_student and not (matched_otherwise and attempt.origin == arrival.origin):
        return False
    if not (attempt.submitted_at and arrival.submitted_at) or attempt.assigned:
        return True
    return datetime.fromisoformat(attempt.submitted_at) == arrival.submitted_at


def _rank(arrival: Arrival, others: Sequence[Attempt]) -> int:
    """The latest import counts, unless its own time shows that it comes from an older download."""
    if not others:
        return 1
    top = others[0]
    if arrival.submitted_at and top.submitted_at and not arrival.active:
        if arrival.submitted_at < datetime.fromisoformat(top.submitted_at):
            return others[-1].rank - 1
    elif top.marked_late and not arrival.marked_late and top.platform == arrival.platform and not arrival.active:
        return others[-1].rank - 1
    return top.rank + 1


def _refresh(book: Gradebook, attempt: Attempt, arrival: Arrival, rank: int, others: Sequence[Attempt]) -> None:
    """Takes what a later download knows about the same upload. What staff decided stands."""
    new = attempt._replace(
        submitted_at=attempt.submitted_at or _iso(arrival.submitted_at),
        platform_due=_iso(arrival.platform_due) or attempt.platform_due,
        platform_score=attempt.platform_score if arrival.platform_score is None else arrival.platform_score,
    )
    if not attempt.assigned and not attempt.dismissed:
        new = new._replace(student=arrival.student or attempt.student, team=json.dumps(list(arrival.team)))
        new = new._replace(hold=arrival.hold)
        if others and others[0].id != attempt.id and rank > others[0].rank and not others[0].assigned:
            new = new._replace(rank=rank)
    if new != attempt:
        _update(book, new)


def _update(book: Gradebook, attempt: Attempt) -> None:
    columns = ", ".join(f"{column} = ?" for column in Attempt._fields[2:])
    book.run(f"UPDATE attempts SET {columns} WHERE id = ?", *attempt[2:], attempt.id)


def save_result(book: Gradebook, attempt: Attempt, result: Result, graded_with: str) -> None:
    """Call it in a transaction."""
    name, student = attempt.assignment, attempt.student
    if student and not result.held:
        if result.blank and not attempt.assigned and _scored_before(book, attempt):
            result = result._replace(held="The upload has no answers, but an earlier one scored.")
        elif result.flags and not _may_use(book, attempt, result.variant):
            result = result._replace(held=f"The spare variant {result.variant} is already another student's.")
    summary = json.dumps([result.variant, result.flags, result.summary], separators=(",", ":"))
    update = "UPDATE attempts SET graded_with = ?, held = ?, summary = ? WHERE id = ? AND assignment = ?"
    book.run(update, graded_with, result.held, summary, attempt.id, name)
    book.run("INSERT OR REPLACE INTO results VALUES (?, ?)", attempt.id, json.dumps(result))


def _scored_before(book: Gradebook, attempt: Attempt) -> bool:
    others = [a for a in attempts_of(book, attempt.assignment, attempt.student or "") if a.id != attempt.id]
    # Work that has not been run yet may score too.
    return any(
        not other.summary or any(part[0] or part[2] == "pending" for part in json.loads(other.summary)[2].values())
        for other in others
        if not other.dismissed and not other.cause and other.rank <= attempt.rank
    )


def _may_use(book: Gradebook, attempt: Attempt, code: str) -> bool:
    variant = variant_by_code(book, attempt.assignment, code)
    if variant and not variant.student:
        return bind_spare(book, attempt.assignment, code, attempt.submitters[0])
    return bool(attempt.chosen_variant or (variant and variant.student in attempt.submitters))


def assign(book: Gradebook, attempt: Attempt, student: str, file: str, variant: str, reason: str) -> None:
    """Staff say whose an upload is and that it counts; optionally which file to grade, and on which variant."""
    with book.transaction():
        others = attempts_of(book, attempt.assignment, student)
        chosen = {"chosen_file": file, "chosen_variant": variant, "assigned": True, "dismissed": False}
        team = attempt.team if student == attempt.student else "[]"
        rank = others[0].rank + 1 if others else 1
        new = attempt._replace(student=student, team=team, rank=rank, hold="", held="", graded_with="", summary=None)
        _update(book, new._replace(**chosen))  # type: ignore[arg-type]
        how = f", file {file}" * bool(file) + f", variant {variant}" * bool(variant)
        book.log(f"assigned attempt {attempt.id} ({attempt.origin}){how}", attempt.assignment, student, reason=reason)


def dismiss(book: Gradebook, attempt: Attempt, reason: str) -> None:
    """The upload stays stored but never counts."""
    with book.transaction():
        book.run("UPDATE attempts SET dismissed = 1 WHERE id = ?", attempt.id)
        change = f"dismissed attempt {attempt.id} ({attempt.origin})"
        book.log(change, attempt.assignment, attempt.student or "", reason=reason)


def set_submitted(book: Gradebook, attempt: Attempt, moment: datetime, reason: str) -> None:
    with book.transaction():
        book.run("UPDATE attempts SET submitted_at = ? WHERE id = ?", moment.isoformat(), attempt.id)
        change = f"set the time of attempt {attempt.id} to {moment.isoformat()}"
        book.log(change, attempt.assignment, attempt.student or "", reason=reason)
