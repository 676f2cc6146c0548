"""Class results in the terminal."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..gradebook.grades import Grade
from ..gradebook.moves import Move
from ..runtime.wording import counted
from .console import say, table

if TYPE_CHECKING:
    from ..marking.grade import GradeOutcome

MOST_LISTED = 10


def _standing(grade: Grade, with_most: bool) -> str:
    score = f"{grade.raw_score if grade.score is None else grade.score:g}" + f" of {grade.max_score:g}" * with_most
    if grade.score is not None:
        return score
    return f"{grade.status} ({score})" if grade.parts else grade.status


def show_scores(grades: Sequence[Grade]) -> None:
    if len(grades) <= 3:
        say(*(f"{grade.student}: {_standing(grade, True)}" for grade in grades))
        return
    statuses = Counter(grade.status for grade in grades)
    say(f"{len(grades)} students: {', '.join(f'{count} {status}' for status, count in statuses.most_common())}.")
    if scores := sorted(grade.score for grade in grades if grade.score is not None):
        median = (scores[len(scores) // 2] + scores[(len(scores) - 1) // 2]) / 2
        say(
            f"Out of {max(grade.max_score for grade in grades):g}: mean {sum(scores) / len(scores):.1f}, "
            f"median {median:g}, lowest {scores[0]:g}, highest {scores[-1]:g}."
        )


def show_parts(grades: Sequence[Grade]) -> None:
    rows = []
    for name in dict.fromkeys(name for grade in grades for name in grade.parts):
        parts = [grade.parts[name] for grade in grades if name in grade.parts]
        verdicts = ", ".join(f"{n} {verdict}" for verdict, n in Counter(part.verdict for part in parts).most_common())
        rows.append((name, f"{sum(part.score for part in parts) / len(parts):.2f} / {parts[0].max_score:g}", verdicts))
    say("")
    table(["part", "mean", "verdicts"], rows)
    say("")


def show_trouble(name: str, outcome: "GradeOutcome") -> None:
    if outcome.held:
        say(f"Held for staff: {len(outcome.held)}. `pacgrade held {name}` lists them, and how to settle each.")
        say(*(f"  {attempt.origin}: {attempt.cause}" for attempt in outcome.held[:MOST_LISTED]))
    untimed = Counter(f for g in outcome.grades if g.status == "held" for f in g.flags if f.code == "time_unknown")
    say(*(f"{counted(count, 'grade')} held, with the flag: {cause}." for cause, count in untimed.items()))
    for cause in dict.fromkeys(outcome.faults.values()):
        parts = ", ".join(part for part, own in outcome.faults.items() if own == cause)
        say(f"Fault in {parts}, which holds the grades that it affects: {cause}", aside=True)
    for attempt in (attempt for attempt in outcome.repeats if not attempt.dismissed):
        say(
            f"{attempt.origin} repeats attempt {attempt.id}, which a later upload replaced, so it changes nothing. "
            f"If the student went back to it, run `pacgrade assign {name} {attempt.id}`."
        )


def show_moves(moves: Sequence[Move], dry_run: bool = False) -> None:
    rows = []
    for move in moves:
        old, new, elsewhere = move
        change = round(new.raw_score - new.penalty - old.raw_score + old.penalty, 6)
        was, now = (_standing(grade, old.max_score != new.max_score) for grade in (old, new))
        why = move.parts + ["lateness"] * (old.days_late != new.days_late)
        who, why = (f"{new.student}, in {elsewhere}", ["free late days"]) if elsewhere else (new.student, why)
        rows.append((who, was, now, f"{change:+g}", ", ".join(why)))
    if rows:
        say(*[f"{counted(len(rows), 'grade')} moved:"] * (not dry_run))
        table(["student", *(["now", "would be"] if dry_run else ["was", "now"]), "change", "parts"], rows)
