"""Settling held uploads."""

from collections.abc import Callable
from pathlib import Path

from ..course.folder import Course
from ..course.release import Release
from ..errors import PacgradeError, did_you_mean
from ..files import folder_name, write_tree
from ..gradebook import rulings
from ..gradebook.attempts import Attempt, attempt_by_id, attempts_of, counting_attempt, files_of, standing
from ..gradebook.releases import variant_by_code, variants_of
from ..gradebook.store import Gradebook
from ..gradebook.students import find_student, known_as
from ..gradebook.teams import with_mates
from .adjust import read_time
from .listing import uploaded_files

# Given an assignment and a student, has their upload graded elsewhere, perhaps later.
HandOver = Callable[[str, str], None]


def assign(
    course: Course,
    book: Gradebook,
    release: Release,
    attempt_id: int,
    who: str = "",
    file: str = "",
    variant: str = "",
    reason: str = "",
    trusted: bool = False,
    hand_over: HandOver | None = None,
) -> Attempt:
    """Makes an upload count for a student, by default the one it matched, and grades it. It may be held again.

    `variant` is a variant's code, or a student whose numbers to grade it on."""
    from ..paper.stored import check_assignment

    attempt = attempt_by_id(book, release.name, attempt_id)
    student = find_student(book, who).id if who else attempt.student
    if not student:
        raise PacgradeError(f"Attempt {attempt_id} matches nobody, so say whose it is.")
    chosen_file, code = _file_named(book, attempt, file) if file else "", _variant_code(book, release, variant)
    check_assignment(book, attempt, student, code)
    rulings.assign(book, attempt, student, chosen_file, code, reason)
    return _settle(course, book, release, attempt, reason, trusted, hand_over)


def unassign(
    course: Course,
    book: Gradebook,
    release: Release,
    attempt_id: int,
    reason: str = "",
    trusted: bool = False,
    hand_over: HandOver | None = None,
) -> Attempt:
    attempt = attempt_by_id(book, release.name, attempt_id)
    rulings.unassign(book, attempt, reason)
    return _settle(course, book, release, attempt, reason, trusted, hand_over)


def dismiss(
    course: Course,
    book: Gradebook,
    release: Release,
    attempt_id: int,
    reason: str = "",
    undo: bool = False,
    trusted: bool = False,
    hand_over: HandOver | None = None,
) -> Attempt:
    attempt = attempt_by_id(book, release.name, attempt_id)
    if attempt.dismissed != undo:
        raise PacgradeError(f"Attempt {attempt_id} is {'not' if undo else 'already'} dismissed.")
    rulings.dismiss(book, attempt, reason, undo)
    return _settle(course, book, release, attempt, reason, trusted, hand_over)


def _settle(
    course: Course,
    book: Gradebook,
    release: Release,
    before: Attempt,
    reason: str,
    trusted: bool,
    hand_over: HandOver | None = None,
) -> Attempt:
    """Grades whatever now counts for the students concerned and has no result yet.

    A paper is judged again in any case, which claims its spare and its scores."""
    from ..paper.stored import PLATFORM, withdraw
    from .grade import grade_attempt

    with book.transaction():
        withdraw(book, release, before, reason)
    for student in {*before.submitters, *attempt_by_id(book, release.name, before.id).submitters}:
        tried = set()
        while counting := counting_attempt(book, release.name, student):
            if counting.id in tried or (counting.summary and counting.platform != PLATFORM):
                break
            tried.add(counting.id)
            if hand_over and counting.platform != PLATFORM:
                hand_over(release.name, student)
            else:
                grade_attempt(course, book, release, counting, trusted)
    return attempt_by_id(book, release.name, before.id)


def _file_named(book: Gradebook, attempt: Attempt, wanted: str) -> str:
    names = sorted(uploaded_files(book, attempt))
    found = [wanted] if wanted in names else [name for name in names if name.endswith(f"/{wanted}")]
    if len(found) != 1:
        how_many = "several files" if found else "no file"
        hint = f" They are: {', '.join(found)}." if found else did_you_mean(wanted, names)
        raise PacgradeError(f"Attempt {attempt.id} has {how_many} called '{wanted}'.{hint}")
    return found[0]


def _variant_code(book: Gradebook, release: Release, text: str) -> str:
    if not text:
        return ""
    if variant := variant_by_code(book, release.name, text):
        return variant.code
    if known_as(book, text) and (variants := variants_of(book, release.name, find_student(book, text).id)):
        return variants[0].code
    raise PacgradeError(f"'{text}' is neither the code of a variant of {release.name} nor a student who has one.")


def set_submitted(
    course: Course, book: Gradebook, release: Release, who: str, when: str | None, reason: str = ""
) -> Attempt:
    """Corrects the time of a student's latest upload, for their team too. With no time, the platform's counts again.

    A held upload is passed over for one that counts, so that a time meant for that one never lets it in."""
    student = find_student(book, who)
    with book.transaction():
        counting, held = standing(attempts_of(book, release.name, student.id))
        if not (attempt := counting or next(iter(held), None)):
            raise PacgradeError(f"{student} has no upload for {release.name}.")
        for own in with_mates(book, attempt):
            rulings.set_submitted(book, own, None if when is None else read_time(release, when), reason)
    now = attempt_by_id(book, release.name, attempt.id)
    return now if now.hold == attempt.hold else _settle(course, book, release, attempt, reason, False)


def save_files(book: Gradebook, attempt: Attempt, folder: Path) -> Path:
    """Writes an upload into a folder of its own inside `folder`, whatever its files are called."""
    target = folder / f"attempt-{attempt.id}"
    safe = {
        "/".join(folder_name(step).replace("%20", " ") for step in name.split("/") if step): data
        for name, data in files_of(book, attempt).items()
    }
    for name, data in safe.items():
        if (target / name).exists() and (target / name).read_bytes() != data:
            raise PacgradeError(f"{target / name} is kept, as it differs from the upload. Choose another folder.")
    write_tree(target, safe)
    return target
