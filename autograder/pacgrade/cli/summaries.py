"""Class results in the terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ..gradebook.grades import Grade
from ..marking.grade import Outcome
from .console import say, table

MOST_LISTED = 10


def _standing(grade: Grade) -> str:
    return (
        f"{grade.score:g}"
        if grade.score is not None
        else f"{grade.status} ({grade.raw_score:g})"
        if grade.parts
        else grade.status
    )


def show_scores(grades: Sequence[Grade]) -> None:
    if len(grades) <= 3:
        say(*(f"{grade.student}: {_standing(grade)} of {grade.max_score:g}" for grade in grades))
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


def show_trouble(name: str, outcome: Outcome) -> None:
    if outcome.held:
        say(f"Held for staff: {len(outcome.held)}. `pacgrade held {name}` lists them, and how to settle each.")
        say(*(f"  {attempt.origin}: {attempt.cause}" for attempt in outcome.held[:MOST_LISTED]))
    for part, cause in outcome.faults.items():
        say(f"Fault in {part}, which holds the grades that it affects: {cause}", aside=True)
    if outcome.edited:
        say(
            f"Graded as released, without the edits to {', '.join(outcome.edited)}. Try them with --dry-run, and "
            f"apply them with `pacgrade release {name} --accept`.",
            aside=True,
        )


def show_moves(before: Mapping[str, Grade], after: Sequence[Grade]) -> None:
    rows = []
    for new in after:
        old = before[new.student]
        moved = [name for name, part in new.parts.items() if name in old.parts and part.score != old.parts[name].score]
        if moved or (old.status, old.score) != (new.status, new.score):
            change = new.raw_score - new.penalty - old.raw_score + old.penalty
            rows.append((new.student, _standing(old), _standing(new), f"{change:+g}", ", ".join(moved)))
    if rows:
        table(["student", "now", "would be", "change", "parts"], rows)
    say(f"Dry run: {len(rows)} of {len(after)} would move. Nothing was stored.")
