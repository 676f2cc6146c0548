"""What staff decide about an upload: whose it is, whether it counts and when it was handed in."""

from datetime import datetime
from typing import NamedTuple

from ..errors import PacgradeError
from ..grading.result import Hold
from .attempts import IMPORTED, Attempt, attempt_by_id, attempts_of, rank_among, result_of, save_result, update
from .decisions import decisions_of, note_decision
from .store import UNMATCHED, Gradebook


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
    """Staff say whose an upload is and that it counts; optionally which file to grade, and on which variant."""
    with book.transaction():
        rank = rank_among(attempts_of(book, attempt.assignment, student), attempt, active=True)
        team = attempt.team if student == attempt.student else "[]"
        save_ruling(book, attempt, Ruling(student, file, variant, True, False, team, rank, ""), reason)


def unassign(book: Gradebook, attempt: Attempt, reason: str) -> None:
    """Puts an upload back as it was before staff assigned it."""
    decisions = decisions_of(book, attempt.assignment)
    states = [
        Ruling(**d.before or {}) for d in decisions if (d.topic, d.subject) == ("ruling", {"attempt": attempt.id})
    ]
    unassigned = [state for state in states if not state.assigned]
    if not (attempt.assigned and unassigned):
        raise PacgradeError(f"Attempt {attempt.id} was not assigned in this gradebook.")
    save_ruling(book, attempt, unassigned[-1], reason)


def dismiss(book: Gradebook, attempt: Attempt, reason: str, undo: bool = False) -> None:
    """A dismissed upload stays stored but never counts."""
    save_ruling(book, attempt, Ruling.of(attempt)._replace(dismissed=not undo), reason)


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
    """With no time, the platform's own counts again."""
    name, time = attempt.assignment, moment.isoformat() if moment else attempt.platform_at
    with book.transaction():
        book.run("UPDATE attempts SET submitted_at = ? WHERE id = ?", time, attempt.id)
        states = ({"at": at} if at else None for at in (attempt.submitted_at, time))
        note_decision(book, name, "time", {"attempt": attempt.id}, *states, reason=reason)
        change = f"time of attempt {attempt.id}: {attempt.submitted_at or 'unknown'} -> {time or 'unknown'}"
        book.log(change, name, attempt.student or UNMATCHED, reason=reason)
