"""What staff change after grading. Students are named by any alias, and times are read in the assignment's zone."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from ..course.folder import Course
from ..course.release import Release
from ..errors import PacgradeError
from ..files import write_whole
from ..gradebook import criteria
from ..gradebook.grades import Grade, class_list, grade_of
from ..gradebook.marks import mark_of, rubric_of, save_for_team, set_mark
from ..gradebook.policy import adjust, load_policy, local_time, time_in_words
from ..gradebook.shown import Disclosure, LateArrivals
from ..gradebook.store import Gradebook, exclusive, now
from ..gradebook.students import find_student
from ..gradebook.teams import team_of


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
        if old and score is None and old.score is not None:
            # A comment alone does not vouch for the score, so a flag that the answer has changed stays.
            new = old._replace(comment=comment or "", who=book.who, at=now())
            save_for_team(book, release.name, student, part, new, reason)
        else:
            set_mark(
                book, release, student, part, score, old.comment if old and comment is None else comment or "", reason
            )
    return grade_of(book, release, student)


def unmark(book: Gradebook, release: Release, who: str, part: str, reason: str) -> Grade:
    student = find_student(book, who).id
    if not mark_of(book, release.name, student, part):
        raise PacgradeError(f"There is nothing to undo: {student} has no mark on {part or release.name}.")
    set_mark(book, release, student, part, None, "", reason)
    return grade_of(book, release, student)


class Criterion(NamedTuple):
    text: str
    points: float | None
    source: str  # solution file, staff or nowhere
    students: Sequence[str]  # whose marks tick it


def list_criteria(book: Gradebook, release: Release, part: str) -> list[Criterion]:
    """The solution file's, those that staff added, and any that marks tick although they have left the rubric."""
    added, ticks = criteria.criteria_of(book, release, part), criteria.ticks_of(book, release.name, part)
    rubrics = (rubric_of(book, release, student, part) for student in class_list(book, release.name))
    rubric = next(filter(None, rubrics), {}) | added
    for text, students in ticks.items():
        if text not in rubric:  # a criterion may quote a student's own numbers
            rubric |= rubric_of(book, release, students[0], part)
    sources = dict.fromkeys(rubric, "solution file") | dict.fromkeys(added, "staff")
    return [Criterion(t, rubric.get(t), sources.get(t, "nowhere"), ticks.get(t, ())) for t in {**rubric, **ticks}]


def criterion_named(listed: Sequence[Criterion], wanted: str) -> str:
    """A number stands for that row of the list."""
    wanted = " ".join(wanted.split())
    if not wanted.isdecimal() or any(row.text == wanted for row in listed):
        return wanted
    if not 1 <= int(wanted) <= len(listed):
        raise PacgradeError(f"There is no criterion {wanted}: the list has {len(listed)}.")
    return listed[int(wanted) - 1].text


def change_criterion(
    book: Gradebook,
    release: Release,
    part: str,
    text: str,
    new_text: str,
    points: float | None,
    remove: bool,
    reason: str,
) -> None:
    """Adds, edits or removes one."""
    source = {row.text: row.source for row in list_criteria(book, release, part)}.get(text)
    if source == "solution file":
        raise PacgradeError(f"'{text}' is in the solution file. Edit it there, then accept the edit.")
    if not source and (remove or new_text or points is None):
        raise PacgradeError(f"{part} has no criterion '{text}'.")
    if remove:
        criteria.remove_criterion(book, release, part, text, reason)
    elif not source and points is not None:
        criteria.add_criterion(book, release, part, text, points, reason)
    else:
        criteria.edit_criterion(book, release, part, text, " ".join(new_text.split()) or text, points, reason)


def extend(book: Gradebook, release: Release, who: str, until: str | None, reason: str) -> Grade:
    """With no time, removes the extension."""
    student, due = find_student(book, who).id, release.settings.due_time
    moment = read_time(release, until) if until is not None else None
    if moment and due and moment < due:
        raise PacgradeError(f"{time_in_words(release, moment)} is before the due date, {time_in_words(release, due)}.")
    adjust(book, release, "extension", student, moment.isoformat() if moment else None, reason)
    return grade_of(book, release, student)


def extension_notice(book: Gradebook, release: Release, student: str) -> list[str]:
    """What becomes of the work of a student who may hand in although answers are out, or are about to be."""
    rule, name = Disclosure(book, release), release.name
    if not rule.can_hand_in(student):
        return []
    lead = f"The solutions of {name} are published. " if rule.policy.published else ""
    settle = f"will be held until you assign it; see `pacgrade held {name}`"
    if LateArrivals(book, release).hold(team_of(book, name, student).members, None, None, in_zip=False):
        return [f"{lead}Feedback that could help {student} has gone out, so any new upload of theirs {settle}."]
    if not lead:
        return []
    return [
        f"{lead}Once they reach anyone, by feedback, the site or Gradescope, any new upload from {student} {settle}. "
        f"To keep them back until then, run `pacgrade publish {name} --undo`."
    ]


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
