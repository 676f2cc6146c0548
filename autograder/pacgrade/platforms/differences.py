"""Where the grade of record differs from the score that a student sees on Gradescope, and why."""

from collections.abc import Iterator, Sequence

from ..course.release import Release
from ..gradebook.attempts import Attempt, attempts_by_student
from ..gradebook.grades import SET_BY_STAFF, Grade
from ..gradebook.policy import Policy, load_policy, time_in_words
from ..gradebook.store import Gradebook
from ..runtime.wording import counted

# Gradescope may round what it stores.
TOLERANCE = 0.0051


def gradescope_differences(book: Gradebook, release: Release, grades: Sequence[Grade]) -> list[str]:
    attempts, policy, lines = attempts_by_student(book, release.name), load_policy(book, release), []
    for grade in grades:
        shown = next((a for a in attempts.get(grade.student, ()) if a.platform_score is not None), None)
        if not shown or shown.platform_score is None:
            continue
        there = f"{shown.platform_score:g} on Gradescope"
        if grade.status == "excused":
            lines.append(f"{grade.student}: excused here, {there}")
        elif grade.score is not None and abs(grade.score - shown.platform_score) > TOLERANCE:
            reasons = list(_reasons(release, policy, grade, shown)) or ["graded again here, with another result"]
            lines.append(f"{grade.student}: {grade.score:g} here, {there} ({'; '.join(reasons)})")
    return lines


def _reasons(release: Release, policy: Policy, grade: Grade, shown: Attempt) -> Iterator[str]:
    if grade.total_set:
        yield SET_BY_STAFF
        return
    if not grade.attempt or grade.attempt.id != shown.id:
        yield "another upload counts"
        return
    if shown.platform_note:
        yield shown.platform_note
    if shown.assigned:
        yield "staff assigned the upload"
    for name, part in grade.parts.items():
        if part.note:
            kinds = [kind for kind in ("dropped", "given") if name in policy.targets(kind)]
            yield f"{name} {kinds[0] if kinds else 'marked by staff'}"
    due_there = shown.due_there or policy.due
    if grade.due and grade.due != due_there:
        yield f"extension until {time_in_words(release, grade.due)}"
    if shown.submitted_at != shown.platform_at:
        yield "staff corrected its time"
    if grade.free_days:
        yield f"{counted(grade.free_days, 'free late day')} here"
    if grade.penalty:
        yield f"late penalty of {grade.penalty:g} here"
