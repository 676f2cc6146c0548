"""Every upload, its files and its result. Nothing here deletes one."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from os.path import commonprefix
from typing import NamedTuple

from ..errors import PacgradeError
from ..grading.archives import Files, expand
from ..grading.result import ATTACHED_AFTER_WORK, BLANK_AFTER_WORK, Hold, Result
from ..runtime.answers import Invalid
from .releases import bind_spare, variant_by_code
from .store import Gradebook, digest_of, now
from .summary import Summary

IMPORTED = "imported"  # starts the `graded_with` of a result that came from a platform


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
    """A row of the attempts table, which schema/core.sql explains, and the summary of its result."""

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
    summary: Summary | None = None  # None until it is graded

    @property
    def cause(self) -> str:
        """Why it is held, if it is: a doubt at its import, or what stopped its grading."""
        return self.hold or (self.summary.hold if self.summary and self.summary.held else "")

    @property
    def handed_in(self) -> datetime | None:
        return datetime.fromisoformat(self.submitted_at) if self.submitted_at else None

    @property
    def time_there(self) -> datetime | None:
        """When the platform says that it was handed in, whatever staff have said since."""
        return datetime.fromisoformat(self.platform_at) if self.platform_at else None

    @property
    def due_there(self) -> datetime | None:
        return datetime.fromisoformat(self.platform_due) if self.platform_due else None

    @property
    def mates(self) -> list[str]:
        return [] if self.team == "[]" else json.loads(self.team)

    @property
    def submitters(self) -> list[str]:
        return [self.student, *self.mates] if self.student else []


_COLUMNS = Attempt._fields[:-1]
_SELECT = f"SELECT {', '.join(_COLUMNS + Summary._fields)} FROM attempts LEFT JOIN summaries ON attempt = id"


def _select(book: Gradebook, where: str, *values: object) -> list[Attempt]:
    count = len(_COLUMNS)
    return [
        Attempt._make((*row[:count], None if row[count] is None else Summary._make(row[count:])))
        for row in book.rows(f"{_SELECT} WHERE {where}", *values)
    ]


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


def counting_attempt(book: Gradebook, name: str, student: str) -> Attempt | None:
    return standing(attempts_of(book, name, student))[0]


def held_attempts(book: Gradebook, name: str) -> list[Attempt]:
    """The queue for staff: held uploads that no later upload has replaced."""
    held = _select(book, "assignment = ? AND NOT dismissed AND (hold != '' OR held != '') ORDER BY id", name)
    return [a for a in held if a.student is None or a in standing(attempts_of(book, name, a.student))[1]]


def unmatched_count(book: Gradebook, name: str) -> int:
    return book.value("SELECT count(*) FROM attempts WHERE assignment = ? AND student IS NULL AND NOT dismissed", name)


def dropped_with_work(book: Gradebook, name: str) -> list[str]:
    query = "SELECT DISTINCT student FROM attempts JOIN students ON student = students.id WHERE assignment = ?"
    return book.column(f"{query} AND NOT active AND NOT dismissed", name)


def files_of(book: Gradebook, attempt: Attempt) -> dict[str, bytes]:
    return book.files(attempt.upload)


def newest_id(book: Gradebook) -> int:
    return book.value("SELECT coalesce(max(id), 0) FROM attempts")


def submitter_count(book: Gradebook, name: str) -> int:
    return book.value("SELECT count(DISTINCT student) FROM attempts WHERE assignment = ?", name)


def result_of(book: Gradebook, attempt: Attempt) -> Result | None:
    stored = book.value("SELECT result FROM results WHERE attempt = ?", attempt.id)
    return Result.from_stored(json.loads(stored)) if stored else None


def results_of(book: Gradebook, attempts: Iterable[Attempt | None]) -> Iterator[Result | None]:
    return (result_of(book, attempt) if attempt and attempt.summary else None for attempt in attempts)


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
    if seen := same_attempt(book, new, arrival.files, others):
        _refresh(book, seen, new, others, arrival.active)
        return seen.id
    return insert(book, new._replace(rank=rank_among(others, new, arrival.active)), arrival.files)


def insert(book: Gradebook, attempt: Attempt, files: Files) -> int:
    rows = [(attempt.upload, name, content) for name, content in files.items()]
    book.insert_rows("files", ("upload", "name", "content"), rows, "OR IGNORE")
    return book.insert("attempts", dict(zip(_COLUMNS, attempt), id=None))


def same_attempt(book: Gradebook, new: Attempt, files: Files, others: Sequence[Attempt]) -> Attempt | None:
    """The stored attempt that `new` repeats: the same files, handed in at the same time, by the same student."""
    by_origin = _select(book, "assignment = ? AND origin = ? AND upload = ?", new.assignment, new.origin, new.upload)
    # An upload keeps its name in a download, whoever it was matched to since.
    candidates = [*others, *(a for a in by_origin if not a.student or not new.student or a.assigned)]
    candidates = [a for a in candidates if _order_in_time(a, new) in (0, None)]
    if same := next((a for a in candidates if a.upload == new.upload), None):
        return same
    # The same work may come again in another folder or zip.
    graded = [a for a in candidates if a in others and not a.cause]
    content = _content(files) if graded else None
    return next((a for a in graded if _content(files_of(book, a)) == content), None)


def _content(files: Files) -> Files:
    """The files, without the zips and folders around them all."""
    with suppress(Invalid):
        files = expand(files)
    around = commonprefix(list(files)).rfind("/") + 1
    return {path[around:]: data for path, data in files.items()}


def _order_in_time(first: Attempt, second: Attempt) -> float | None:
    """Positive if the platform had `second` later; None if it does not say."""
    if (earlier := first.time_there) and (later := second.time_there):
        return (later - earlier).total_seconds()
    return second.serial - first.serial if first.serial and second.serial else None


def _comes_after(other: Attempt, new: Attempt) -> bool:
    """By the platform's order, or else by when each was first imported."""
    if order := _order_in_time(other, new):
        return order > 0
    return not new.id or (new.imported_at, new.id) >= (other.imported_at, other.id)


def rank_among(others: Sequence[Attempt], new: Attempt, active: bool = False) -> int:
    """The latest import counts, unless it comes from an older download than one that is already here."""
    if not others:
        return 1
    for index, other in enumerate(others):
        if active or _comes_after(other, new):
            # It shares a rank with the attempt that it follows, and wins the tie by its higher id.
            return other.rank + (index == 0)
    return others[-1].rank - 1


def _refresh(book: Gradebook, attempt: Attempt, new: Attempt, others: Sequence[Attempt], active: bool) -> None:
    """Takes what a later download knows about the same upload. What staff decided stands.

    Content that was seen before counts again only if the platform says that it is the latest."""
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
        is_latest = active or (_order_in_time(top, new) or 0) > 0
        if not attempt.student or (is_latest and top.id != attempt.id and not (top.assigned or new.hold)):
            fresh = fresh._replace(rank=rank_among(others, fresh, is_latest))
    if fresh != attempt:
        update(book, fresh)


def update(book: Gradebook, attempt: Attempt) -> None:
    """An attempt without a summary loses the one that it had, and so awaits grading."""
    row = {column: value for column, value in zip(_COLUMNS, attempt) if column not in ("id", "assignment")}
    book.run(f"UPDATE attempts SET {' = ?, '.join(row)} = ? WHERE id = ?", *row.values(), attempt.id)
    if not attempt.summary:
        book.run("DELETE FROM summaries WHERE attempt = ?", attempt.id)


def save_result(book: Gradebook, attempt: Attempt, result: Result, graded_with: str) -> None:
    """Call it in a transaction."""
    if attempt.student and not result.held:
        if result.blank and not attempt.assigned and _follows_work(book, attempt):
            result = result._replace(held=BLANK_AFTER_WORK)
        elif result.only_attached and not attempt.assigned and _follows_work(book, attempt, or_pending=False):
            result = result._replace(held=ATTACHED_AFTER_WORK)
        elif (result.flags or graded_with.startswith(IMPORTED)) and not _may_use(book, attempt, result.variant):
            text = f"It answers the variant {result.variant}, which is another student's."
            result = result._replace(held=Hold(text, "foreign_variant"))
    book.run("UPDATE attempts SET graded_with = ? WHERE id = ?", graded_with, attempt.id)
    write_result(book, attempt.id, result)


def write_result(book: Gradebook, attempt: int, result: Result) -> None:
    book.insert("summaries", {"attempt": attempt, **Summary.of(result)._asdict()}, "OR REPLACE")
    book.insert("results", {"attempt": attempt, "result": json.dumps(result.to_stored())}, "OR REPLACE")


def _follows_work(book: Gradebook, attempt: Attempt, or_pending: bool = True) -> bool:
    """Never decided by a score: students see the hold, and could test one answer at a time by uploading a blank."""
    no_answer = ("unanswered",) if or_pending else ("unanswered", "pending")
    others = [a for a in attempts_of(book, attempt.assignment, attempt.student or "") if a.id != attempt.id]
    # Work that has not been run yet may have answers too.
    return attempt.scored_before or any(
        not other.summary or any(part.verdict not in no_answer for part in other.summary.parts.values())
        for other in others
        if not other.dismissed and not other.cause and other.rank <= attempt.rank
    )


def _may_use(book: Gradebook, attempt: Attempt, code: str) -> bool:
    variant = variant_by_code(book, attempt.assignment, code)
    if variant and not variant.student:
        return bind_spare(book, attempt.assignment, code, attempt.submitters[0])
    return bool(attempt.chosen_variant or (variant and variant.student in attempt.submitters))
