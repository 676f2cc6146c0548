"""Whose upload it is. The platform says so; the header does only where no platform does."""

from collections.abc import Sequence
from typing import NamedTuple

from ...course.release import Release
from ...gradebook.releases import variant_by_code
from ...gradebook.store import Gradebook
from ...gradebook.students import known_as, match_account
from ...grading.archives import Files, expand
from ...grading.upload import find_candidates
from ...runtime.answers import Invalid
from .metadata import User


class Submitters(NamedTuple):
    students: Sequence[str] = ()
    strangers: Sequence[str] = ()  # those whom this zip does not know


def named_by_platform(book: Gradebook, users: Sequence[User]) -> Submitters:
    students: list[str] = []
    strangers: list[str] = []
    for user in users:
        matches = match_account(book, user)
        if len(matches) > 1:
            raise Invalid(f"The email {user.email} and the student id {user.sid} belong to different students.")
        students += matches
        strangers += [] if matches else [user.email or user.sid]
    return Submitters(list(dict.fromkeys(students)), strangers)


def named_by_header(book: Gradebook, release: Release, files: Files) -> Submitters:
    """The first header decides, and the grader refuses any other that disagrees with it."""
    for tier in find_candidates(release, expand(files)).tiers:
        for header in sorted(header for candidate in tier for header in candidate.headers):
            if header.assignment != release.name:
                continue
            if not header.student:
                spare = variant_by_code(book, release.name, header.variant)
                return Submitters([spare.student] if spare and spare.student else [])
            found = sorted(known_as(book, header.student))
            return Submitters(found) if len(found) == 1 else Submitters([], [header.student])
    return Submitters()
