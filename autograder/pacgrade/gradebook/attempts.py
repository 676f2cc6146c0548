"""Every upload, its files and its result. Nothing here deletes one."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from ..errors import PacgradeError
from ..grading.archives import Files
from ..grading.result import Result
from .releases import bind_spare, variant_by_code
from .store import Gradebook, now

IMPORTED = "imported"  # starts the `graded_with` of a result that came from a platform
BLANK_AFTER_WORK = "The upload has no answers, but an earlier one scored."
STALE_ZIP = "graded on Gradescope by an out-of-date autograder.zip"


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
    serial: int = 0
    platform_note: str = ""
    scored_before: bool = False


class Attempt(NamedTuple):
    """A row of the attempts table; schema/core.sql explains the columns."""

    id: int
    assignment: str
    student: str | None
    team: str
    origin: str
    platform: str
    upload: str
    submitted_at: str | None
    platform_at: str | None
    serial: int
    marked_late: bool
    platform_due: str | None
    platform_score: float | None
    platform_note: str
    scored_before: bool
    imported_at: str
    rank: int
    hold: str
    dismissed: bool = False
    chosen_file: str = ""
    chosen_variant: str = ""
    assigned: bool = False
    graded_with: str = ""
    held: str = ""
    summary: str | None = None

    @property
    def cause(self) -> str:
        """Why it is held, if it is."""
        return self.hold or self.held

    @property
    def mates(self) -> list[str]:
        return [] if self.team == "[]" else json.loads(self.team)

    @property
    def submitters(self) -> list[str]:
        return [self.student, *self.mates] if self.student else []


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
    held: list[Attempt] = []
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


def results_of(book: Gradebook, attempts: Iterable[Attempt | None]) -> Iterator[Result | None]:
    return (result_of(book, attempt) if attempt and attempt.summary else None for attempt in attempts)


def digest_of(files: Files) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(b"%d %d %b" % (len(name), len(files[name]), name.encode()))
        digest.update(files[name])
    return digest.hexdigest()[:32]


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None


def record(book: Gradebook, name: str, arrival: Arrival) -> int:
    """Stores an upload unless it is already there, and returns its attempt's id. Call it in a transaction."""
    time = _iso(arrival.submitted_at)
    new = Attempt(
        id=0,
        assignment=name,
        student=arrival.student,
        team=json.dumps(arrival.team) if arrival.team else "[]",
        origin=arrival.origin,
        platform=arrival.platform,
        upload=digest_of(arrival.files),
        submitted_at=time,
        platform_at=time,
        serial=arrival.serial,
        marked_late=arrival.marked_late,
        platform_due=_iso(arrival.platform_due),
        platform_score=arrival.platform_score,
        platform_note=arrival.platform_note,
        scored_before=arrival.scored_before,
        imported_at=now(),
        rank=0,
        hold=arrival.hold,
    )
    others = attempts_of(book, name, new.student) if new.student else []
    new = new._replace(rank=rank_among(others, new, arrival.active))
    if seen := same_attempt(book, new, others):
        _refresh(book, seen, new, others)
        return seen.id
    return insert(book, new, arrival.files)


def insert(book: Gradebook, attempt: Attempt, files: Files) -> int:
    book.db.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", [(attempt.upload, *f) for f in files.items()])
    return book.run(f"INSERT INTO attempts VALUES (NULL{', ?' * (len(attempt) - 1)})", *attempt[1:]).lastrowid or 0


def same_attempt(book: Gradebook, new: Attempt, others: Sequence[Attempt]) -> Attempt | None:
    """The stored attempt that `new` repeats: the same files, handed in at the same time, by the same student."""
    by_origin = _select(book, "assignment = ? AND origin = ? AND upload = ?", new.assignment, new.origin, new.upload)
    # An upload keeps its name in a download, whoever it was matched to since.
    candidates = [*others, *(a for a in by_origin if not a.student or not new.student or a.assigned)]
    return next((a for a in candidates if a.upload == new.upload and _order_in_time(a, new) in (0, None)), None)


def _order_in_time(first: Attempt, second: Attempt) -> float | None:
    """Positive if the platform had `second` later; None if it does not say."""
    if first.platform_at and second.platform_at:
        return (datetime.fromisoformat(second.platform_at) - datetime.fromisoformat(first.platform_at)).total_seconds()
    return second.serial - first.serial if first.serial and second.serial else None


def rank_among(others: Sequence[Attempt], new: Attempt, active: bool = False) -> int:
    """The latest import counts, unless it comes from an older download than one that is already here."""
    if not others:
        return 1
    for index, other in enumerate(others):
        if active or (_order_in_time(other, new) or 0) >= 0:
            # It shares a rank with the attempt that it follows, and wins the tie by its higher id.
            return other.rank + (index == 0)
    return others[-1].rank - 1


def _refresh(book: Gradebook, attempt: Attempt, new: Attempt, others: Sequence[Attempt]) -> None:
    """Takes what a later download knows about the same upload. What staff decided stands."""
    fresh = attempt._replace(
        submitted_at=attempt.submitted_at or new.submitted_at,
        platform_at=attempt.platform_at or new.platform_at,
        platform_due=new.platform_due or attempt.platform_due,
    )
    if new.platform == attempt.platform:
        # Canvas takes LATE off an upload when the student is given an extension there.
        fresh = fresh._replace(marked_late=attempt.marked_late and new.marked_late)
    elif attempt.platform == "folder":
        fresh = fresh._replace(platform=new.platform, marked_late=new.marked_late, serial=new.serial)
    if new.platform == "gradescope":
        fresh = fresh._replace(platform_score=new.platform_score, platform_note=new.platform_note)
    if not attempt.assigned and not attempt.dismissed and (new.student or not attempt.student):
        # A doubt that arises later does not take back an upload that already counts.
        fresh = fresh._replace(student=new.student, team=new.team, hold=attempt.hold and new.hold)
        if fresh.submitters != attempt.submitters:
            fresh = fresh._replace(graded_with="")
        top = others[0] if others else attempt
        is_back = top.id != attempt.id and new.rank > top.rank and not (top.assigned or new.hold)
        if is_back or not attempt.student:
            fresh = fresh._replace(rank=new.rank)
    if fresh != attempt:
        update(book, fresh)


def update(book: Gradebook, attempt: Attempt) -> None:
    columns = ", ".join(f"{column} = ?" for column in Attempt._fields[2:])
    book.run(f"UPDATE attempts SET {columns} WHERE id = ?", *attempt[2:], attempt.id)


def save_result(book: Gradebook, attempt: Attempt, result: Result, graded_with: str) -> None:
    """Call it in a transaction."""
    name, student = attempt.assignment, attempt.student
    if student and not result.held:
        if result.blank and not attempt.assigned and _scored_before(book, attempt):
            result = result._replace(held=BLANK_AFTER_WORK)
        elif (result.flags or graded_with.startswith(IMPORTED)) and not _may_use(book, attempt, result.variant):
            result = result._replace(held=f"It answers the variant {result.variant}, which is another student's.")
    summary = json.dumps([result.variant, result.flags, result.summary], separators=(",", ":"))
    statement = "UPDATE attempts SET graded_with = ?, held = ?, summary = ? WHERE id = ? AND assignment = ?"
    book.run(statement, graded_with, result.held, summary, attempt.id, name)
    book.run("INSERT OR REPLACE INTO results VALUES (?, ?)", attempt.id, json.dumps(result))


def _scored_before(book: Gradebook, attempt: Attempt) -> bool:
    others = [a for a in attempts_of(book, attempt.assignment, attempt.student or "") if a.id != attempt.id]
    # Work that has not been run yet may score too.
    return attempt.scored_before or any(
        not other.summary or any(part[0] or part[2] == "pending" for part in json.loads(other.summary)[2].values())
        for other in others
        if not other.dismissed and not other.cause and other.rank <= attempt.rank
    )


def _may_use(book: Gradebook, attempt: Attempt, code: str) -> bool:
    variant = variant_by_code(book, attempt.assignment, code)
    if variant and not variant.student:
        return bind_spare(book, attempt.assignment, code, attempt.submitters[0])
    return bool(attempt.chosen_variant or (variant and variant.student in attempt.submitters))
