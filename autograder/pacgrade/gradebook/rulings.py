"""What staff decide about an upload: whose it is, whether it counts and when it was handed in."""

import json
from datetime import datetime, timedelta
from typing import NamedTuple

from ..errors import PacgradeError
from ..grading.result import Hold
from .attempts import IMPORTED, Attempt, attempt_by_id, attempts_of, rank_among, result_of, save_result, update
from .decisions import decisions_of, note_decision
from .releases import load_release
from .shown import LateArrivals
from .store import UNMATCHED, Gradebook
from .teams import copy_for, share_marks, teams_of, with_mates


class Ruling(NamedTuple):
    """The columns of an attempt that a ruling sets. The team, rank and hold follow from the others."""

    student: str | None
    chosen_file: str
    chosen_variant: str
    assigned: bool
    dismissed: bool
    team: str
    rank: int
    hold: str

    @classmethod
    def of(cls, attempt: Attempt) -> "Ruling":
        return cls._make(getattr(attempt, name) for name in cls._fields)

    def grades_like(self, other: "Ruling") -> bool:
        """Whether a result under one ruling holds under the other."""
        same = ("student", "chosen_file", "chosen_variant", "assigned")
        return all(getattr(self, field) == getattr(other, field) for field in same)

    def __str__(self) -> str:
        if self.dismissed or not self.assigned:
            return "dismissed" if self.dismissed else "as imported"
        how = f", file {self.chosen_file}" * bool(self.chosen_file)
        return f"assigned to {self.student}{how}" + f", variant {self.chosen_variant}" * bool(self.chosen_variant)


def assign(book: Gradebook, attempt: Attempt, student: str, file: str, variant: str, reason: str) -> None:
    """Staff say whose an upload is and that it counts, for their team too; optionally which file to grade, and on
    which variant."""
    name = attempt.assignment
    with book.transaction():
        if student not in attempt.submitters:
            for theirs in with_mates(book, attempt)[1:]:
                save_ruling(book, theirs, Ruling.of(theirs)._replace(dismissed=True), reason)
            team = teams_of(book, name).get(student)
            mates = [mate for mate in team.members if mate != student] if team else []
            for mate in mates:
                copy_for(book, attempt, mate, [student, *(other for other in mates if other != mate)])
            attempt = attempt._replace(student=student, team=json.dumps(mates))
        for own in with_mates(book, attempt):
            share_marks(book, own, own.mates)
            rank = rank_among(attempts_of(book, name, own.submitters[0]), own, active=True)
            save_ruling(book, own, Ruling(own.student, file, variant, True, False, own.team, rank, ""), reason)


def unassign(book: Gradebook, attempt: Attempt, reason: str) -> None:
    """Puts an upload back as it was before staff assigned it."""
    decisions = decisions_of(book, attempt.assignment)

    def before(own: Attempt) -> Ruling | None:
        made = (d for d in reversed(decisions) if (d.topic, d.subject) == ("ruling", {"attempt": own.id}))
        return next((state for d in made if not (state := Ruling(**d.before or {})).assigned), None)

    if not (attempt.assigned and (first := before(attempt))):
        raise PacgradeError(f"Attempt {attempt.id} was not assigned in this gradebook.")
    with book.transaction():
        for own in with_mates(book, attempt):
            if own.assigned and (state := before(own)):
                # The team had it only because it was assigned to one of them.
                lapses = own != attempt and first.student != attempt.student
                save_ruling(book, own, state._replace(dismissed=state.dismissed or lapses), reason)
        for own in with_mates(book, attempt._replace(student=first.student, team=first.team))[1:]:
            if first.student != attempt.student:
                save_ruling(book, own, Ruling.of(own)._replace(dismissed=first.dismissed), reason)


def dismiss(book: Gradebook, attempt: Attempt, reason: str, undo: bool = False) -> None:
    """A dismissed upload stays stored but never counts, for any of its team."""
    with book.transaction():
        for own in with_mates(book, attempt):
            save_ruling(book, own, Ruling.of(own)._replace(dismissed=not undo), reason)


def save_ruling(book: Gradebook, attempt: Attempt, ruling: Ruling, reason: str) -> None:
    with book.transaction():
        attempt = attempt_by_id(book, attempt.assignment, attempt.id)
        before = Ruling.of(attempt)
        new = attempt._replace(**ruling._asdict())
        result = result_of(book, attempt) if attempt.graded_with.startswith(IMPORTED) else None
        if before.grades_like(ruling):
            update(book, new)
        elif result and result.parts and not ruling.chosen_file and ruling.chosen_variant in ("", result.variant):
            # A platform's result needs no second run, which this machine may be unable to make.
            update(book, new)
            save_result(book, new, result._replace(held=Hold()), attempt.graded_with)
        else:
            update(book, new._replace(graded_with="", summary=None))
        note_decision(
            book,
            attempt.assignment,
            "ruling",
            {"attempt": attempt.id},
            before._asdict(),
            ruling._asdict(),
            reason=reason,
        )
        for student in {before.student, ruling.student} - {None} or {None}:
            change = f"attempt {attempt.id} ({attempt.origin}): {before} -> {ruling}"
            book.log(change, attempt.assignment, student or UNMATCHED, reason=reason)


def set_submitted(book: Gradebook, attempt: Attempt, moment: datetime | None, reason: str) -> None:
    """With no time, the platform's own counts again. A hold for arriving after feedback follows the time."""
    name, time = attempt.assignment, moment.isoformat() if moment else attempt.platform_at
    with book.transaction():
        late, hold = LateArrivals(book, load_release(book, name)), attempt.hold
        # Feedback is timed to the minute, so it may have followed an import in the same minute.
        earlier = datetime.fromisoformat(attempt.imported_at) - timedelta(minutes=1)
        could_be_held = hold or late.hold_of(attempt._replace(submitted_at=earlier.isoformat()))
        if could_be_held and not attempt.assigned and hold == late.hold_of(attempt):
            hold = late.hold_of(attempt._replace(submitted_at=time))
        book.run("UPDATE attempts SET submitted_at = ?, hold = ? WHERE id = ?", time, hold, attempt.id)
        states = ({"at": at} if at else None for at in (attempt.submitted_at, time))
        note_decision(book, name, "time", {"attempt": attempt.id}, *states, reason=reason)
        change = f"time of attempt {attempt.id}: {attempt.submitted_at or 'unknown'} -> {time or 'unknown'}"
        book.log(change, name, attempt.student or UNMATCHED, reason=reason)
