"""What staff change after grading. Students are named by any alias, and times are read in the assignment's zone."""

from datetime import datetime

from ..course.folder import Course
from ..course.release import Release
from ..errors import PacgradeError
from ..files import write_whole
from ..gradebook.grades import Grade, grade_of
from ..gradebook.marks import mark_of, set_mark
from ..gradebook.policy import adjust, load_policy, local_time, time_in_words
from ..gradebook.store import Gradebook, exclusive
from ..gradebook.students import find_student


def read_time(release: Release, text: str) -> datetime:
    try:
        return local_time(release, text)
    except ValueError as error:
        raise PacgradeError(str(error)) from None


def mark(
    book: Gradebook, release: Release, who: str, part: str, score: float | None, comment: str | None, reason: str
) -> Grade:
    """Sets the score, the comment or both; the one that is None stays. An empty `part` is the whole assignment."""
    student = find_student(book, who).id
    with book.transaction():
        old = mark_of(book, release.name, student, part)
        rubric = old.rubric if old and score is None else ()
        if old and score is None and old.score is not None:
            # A comment alone does not vouch for the score, so a flag that the answer has changed stays.
            set_mark(book, release, student, part, old.score, comment or "", reason, rubric, old.digest)
        else:
            kept = old.comment if old and comment is None else comment or ""
            set_mark(book, release, student, part, score, kept, reason, rubric)
    return grade_of(book, release, student)


def unmark(book: Gradebook, release: Release, who: str, part: str, reason: str) -> Grade:
    student = find_student(book, who).id
    if not mark_of(book, release.name, student, part):
        raise PacgradeError(f"There is nothing to undo: {student} has no mark on {part or release.name}.")
    set_mark(book, release, student, part, None, "", reason)
    return grade_of(book, release, student)


def extend(book: Gradebook, release: Release, who: str, until: str | None, reason: str) -> Grade:
    """With no time, removes the extension."""
    student, due = find_student(book, who).id, release.settings.due_time
    moment = read_time(release, until) if until is not None else None
    if moment and due and moment < due:
        raise PacgradeError(f"{time_in_words(release, moment)} is before the due date, {time_in_words(release, due)}.")
    adjust(book, release, "extension", student, moment.isoformat() if moment else None, reason)
    return grade_of(book, release, student)


def excuse(book: Gradebook, release: Release, who: str, undo: bool, reason: str) -> Grade:
    student = find_student(book, who).id
    adjust(book, release, "excused", student, None if undo else "", reason)
    return grade_of(book, release, student)


def adjust_parts(book: Gradebook, release: Release, kind: str, name: str, undo: bool, reason: str) -> list[str]:
    """Makes a part, or every part of a problem such as q3, `dropped` or `given`. Returns the parts."""
    parts = [part for part in release.part_points if part.partition("_")[0] == name] or [name]
    with book.transaction():
        adjusted = [part for part in parts if part in load_policy(book, release).targets(kind)]
        parts = adjusted if undo and adjusted else parts
        for part in parts:
            adjust(book, release, kind, part, None if undo else "", reason)
    return parts


def refresh_zip(course: Course, book: Gradebook, release: Release) -> bool:
    """Rewrites autograder.zip, which carries the adjustments, if this folder has one."""
    path = course.out(release.name) / "staff" / "autograder.zip"
    if not path.is_file():
        return False
    from ..gradebook.releases import load_release
    from ..platforms.autograder_zip import build_zip

    with exclusive(course):
        write_whole(path, build_zip(course, book, load_release(book, release.name)))
    return True
