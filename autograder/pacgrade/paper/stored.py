"""Typed papers in the gradebook: their scores as marks, and what follows when staff take one away from a student."""

from collections.abc import Collection, Mapping

from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook import attempts, rulings, scans
from ..gradebook.attempts import Attempt, attempt_by_id
from ..gradebook.grades import Grade
from ..gradebook.marks import Mark, marks_of, set_mark
from ..gradebook.papers import free_spare, paper_attempts, was_marked
from ..gradebook.sights import Sight, sights_of
from ..gradebook.store import Gradebook
from ..grading.result import UNSCORED, Result
from .following import follow_paper, follow_reading
from .judging import BLANK, IF_RIGHT, NO_PAGE, SCORE, UNREAD, Transcript, read_score
from .machine import ScannedPaper

PLATFORM = "paper"
UNUSED = "Every box of this paper is empty."  # the hold of one that was dismissed for that, and not by staff


def is_unused(attempt: Attempt) -> bool:
    return attempt.dismissed and attempt.hold == UNUSED


def typed_answers(book: Gradebook, attempt: Attempt) -> Transcript:
    return Transcript.from_files(attempts.files_of(book, attempt))


def all_answers(book: Gradebook, attempt: Attempt) -> Transcript:
    """With what was read from its scans. A person's reading comes first, then typed text, then the machine's."""
    typed, name = typed_answers(book, attempt), attempt.assignment
    code = attempt.chosen_variant or typed.code
    # A paper with nothing typed came from a scan, even if that has since been placed elsewhere.
    if not (
        (not typed.cells or scans.is_scanned(book, name, code)) and (latest := scans.printed_paper(book, name, code))
    ):
        return typed
    paper = ScannedPaper(book, name, code)
    cells = {part: paper.cell(part) for part in paper.boxes}
    unread = {box.part: UNREAD for box in latest.boxes if box.part}
    sights = sights_of(book, name, code)
    read = {part: _cell(one, sights.get(part, Sight())) for part, one in scans.readings_of(book, name, code).items()}
    cells = {**unread, **cells, **typed.cells, **read}
    lacking = {part: NO_PAGE for part in unread if part not in paper.boxes and cells[part] == UNREAD}
    return typed._replace(cells=cells | lacking)


def _cell(reading: scans.Reading, now: Sight) -> str:
    seen = Sight.read(reading.seen)
    return reading.text if seen.covers(now) else IF_RIGHT + reading.text if seen.covers(now, True) else UNREAD


def note_typed(book: Gradebook, name: str, code: str, cells: Mapping[str, str]) -> None:
    """Text that has just been typed for a scanned paper replaces what was read from it."""
    if scans.is_scanned(book, name, code):
        for column, text in cells.items():
            if not column.endswith(SCORE):
                scans.save_reading(book, name, code, column, scans.Reading(text or BLANK, book.who))


def papers_with_code(book: Gradebook, name: str, code: str) -> list[Attempt]:
    """Latest first, whoever they have been assigned to."""
    return [attempt_by_id(book, name, number) for number in paper_attempts(book, name, code)]


def typed_papers(book: Gradebook, release: Release, student: str) -> list[tuple[Attempt, Transcript]]:
    """Latest first, the dismissed ones included."""
    found = attempts.attempts_of(book, release.name, student)
    return [(attempt, typed_answers(book, attempt)) for attempt in found if attempt.platform == PLATFORM]


def waiting_parts(book: Gradebook, attempt: Attempt, grade: Grade) -> dict[str, str]:
    """The parts that have no score yet, each with why its text could not be read. For prose that is empty."""
    judged = (attempts.result_of(book, attempt) or Result()).parts
    waiting = {name for name, part in grade.parts.items() if part.verdict in UNSCORED}
    return {name: part.detail for name, part in judged.items() if name in waiting}


def mark_scores(
    book: Gradebook, release: Release, attempt: Attempt, just_typed: Collection[str] = ()
) -> dict[str, Mark]:
    """If this paper counts, makes marks of its scores, and returns the marks that they replace.

    Only a column that was `just_typed` replaces a later mark, or brings back one that staff removed."""
    replaced: dict[str, Mark] = {}
    if attempt.platform != PLATFORM or not (student := attempt.student):
        return replaced
    follow_paper(book, release, student)
    counting = attempts.counting_attempt(book, release.name, student)
    if not counting or not counting.summary or counting.id != attempt.id:
        return replaced
    typed, marks = typed_answers(book, attempt), marks_of(book, release.name, student)
    for name, part in (attempts.result_of(book, attempt) or Result()).parts.items():
        mark, text = marks.get(name), typed.cells.get(name + SCORE, BLANK)
        exact = read_score(text, part.max_score)
        score = None if exact is None else min(round(float(exact), 6), part.max_score)
        old = mark.score if mark and not mark.reopened else None
        if mark and mark.reopened and name in just_typed and score is None:
            follow_reading(book, release, student, name, from_paper=True)
        # Such a mark was given for another paper, or for another score on this one.
        outdated = mark is not None and not counting.summary.has_answer(name, mark.digest)
        from_scan = mark and mark.score is not None and Sight.read(mark.terms).pictures is not None
        is_due = part.verdict == "pending" and (old is None or outdated) and not from_scan
        if is_due and old is None and score is not None:
            is_due = not was_marked(book, release.name, student, name, part.digest)
        if (is_due or name + SCORE in just_typed) and (score != old or (outdated and score is not None)):
            comment, reason = mark.comment if mark else "", f"typed from paper {typed.code}"
            set_mark(book, release, student, name, score, comment, reason, from_paper=True)
            if mark and old is not None and old != score:
                replaced[name] = mark
    return replaced


def check_assignment(book: Gradebook, attempt: Attempt, student: str, variant: str) -> None:
    """Scans go by the code that is printed on them, so they must not come to count on another, or for two students."""
    if attempt.platform != PLATFORM:
        return
    name, typed = attempt.assignment, typed_answers(book, attempt)
    own, code = attempt.chosen_variant or typed.code, variant or typed.code
    # A held row of a sheet may have the code of a scanned paper by a slip of the typist's.
    is_scan = not typed.cells or (scans.is_scanned(book, name, own) and not attempt.cause)
    if is_scan and variant not in ("", own):
        raise PacgradeError(f"Attempt {attempt.id} is a scanned paper, and its variant, {own}, is printed on it.")
    for other in papers_with_code(book, name, code) if variant and scans.is_scanned(book, name, code) else ():
        goes_too = own == code and other.student in attempt.submitters and other.rank <= attempt.rank
        if not (other.dismissed or other.cause or other.student == student or goes_too):
            raise PacgradeError(
                f"The scanned paper {code} counts for {other.student}, as attempt {other.id}. Assign that one instead."
            )


def withdraw(book: Gradebook, release: Release, before: Attempt, reason: str) -> None:
    """After a ruling on the paper `before`. If it has left its student, so do its earlier versions, spare and marks."""
    after, student = attempts.attempt_by_id(book, release.name, before.id), before.student
    if before.platform != PLATFORM or not student or before.dismissed or before.cause:
        return
    if after.student == student and not (after.dismissed or after.hold):
        return
    code, in_use = typed_answers(book, before).code, False
    for other, typed in typed_papers(book, release, student):
        if typed.code == code and not (other.dismissed or other.hold):
            if (other.rank, other.id) < (before.rank, before.id):
                rulings.dismiss(book, other, reason or f"an earlier version of attempt {before.id}")
            else:
                in_use = True
    if not in_use:
        free_spare(book, release.name, code, student)
    follow_paper(book, release, student, before)
