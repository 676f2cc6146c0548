"""Reading each connected course's people and columns from the LMS."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, cast

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.names_roles import NamesRolesProvisioningService

from ... import clock
from ...gradebook import lti
from ...gradebook.lti import LmsColumn, LmsCourse, Member, Platform
from ...gradebook.store import Gradebook, now
from ..state import Site
from .connection import GRADE_SCOPE, LmsConnection, LmsFailed, asking_lms
from .launches import TAG
from .roster import follow_staff, match_members, member_from, plain

BETWEEN_READINGS = timedelta(minutes=15)


def read_courses(site: Site, book: Gradebook, at_once: bool = False) -> None:
    """A list that cannot be read whole changes nothing."""
    if not (platform := lti.load_platform(book)):
        return
    for course in lti.connected_courses(book):
        if at_once or not course.read_at or clock.now() >= datetime.fromisoformat(course.read_at) + BETWEEN_READINGS:
            connection, troubles = LmsConnection(book, platform), []
            for read in (_read_members, _read_columns):
                try:
                    read(site, book, connection, course)
                except LmsFailed as error:
                    troubles.append(str(error))
            with site.writing(book):
                if latest := lti.find_course(book, course.code):
                    lti.save_course(book, latest._replace(read_at=now(), trouble=" ".join(dict.fromkeys(troubles))))


def admit_member(site: Site, book: Gradebook, platform: Platform, course: LmsCourse, member: Member) -> bool:
    """Notes who has launched, unless they come as staff and the class list has them as a student.

    Moodle launches a non-editing teacher just as it does a teacher, and only its list tells them apart."""
    if member.role != "student" and course.members_url and lti.known_role(book, member) != member.role:
        with suppress(LmsFailed):
            _read_members(site, book, LmsConnection(book, platform), course)
        if lti.known_role(book, member) == "student":
            return False
    with site.writing(book):
        lti.save_members(book, [member])
    return True


def _read_members(site: Site, book: Gradebook, connection: LmsConnection, course: LmsCourse) -> None:
    if not course.members_url:
        raise LmsFailed("The LMS does not offer its class list, so students are known only once they open a link.")
    with asking_lms():
        listed = NamesRolesProvisioningService(
            connection, {"context_memberships_url": course.members_url}
        ).get_members()
        members = [member for told in listed if (member := member_from(course.code, told))]
    if not listed:
        raise LmsFailed("The LMS sent a class list with nobody in it.")
    with site.writing(book):
        if lti.find_course(book, course.code):
            lti.save_members(book, members, instead_of=course.code)
            match_members(book)
            follow_staff(book)


def _read_columns(site: Site, book: Gradebook, connection: LmsConnection, course: LmsCourse) -> None:
    scopes = [GRADE_SCOPE + s for s in ("lineitem.readonly", "lineitem") if GRADE_SCOPE + s in course.scopes.split()]
    if not (course.columns_url and scopes):
        return
    with asking_lms():
        service = AssignmentsGradesService(
            connection, cast(Any, {"scope": scopes[:1], "lineitems": course.columns_url})
        )
        listed = {
            item["id"]: item.get("tag") == TAG and plain(item.get("resourceId")) for item in service.get_lineitems()
        }
    with site.writing(book):
        if lti.find_course(book, course.code):
            lti.forget_deleted_columns(book, course.code, listed)
            for url, name in listed.items():
                # A link that was pointed at another assignment keeps its column's old name, so a launch knows better.
                if name:
                    lti.save_column(book, LmsColumn(url, course.code, name), replace=False)
