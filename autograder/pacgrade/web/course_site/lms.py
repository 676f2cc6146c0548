"""The instructor's page for the LMS: registering it, connecting courses, the class list, and grades on their way."""

from collections import Counter

from flask import flash, redirect, request, url_for
from werkzeug import Response

from ...errors import PacgradeError
from ...gradebook import lti
from ...gradebook.store import Gradebook
from ...site.lti import roster
from ...site.lti.connection import platform_from
from ...site.lti.passback import entries, linked_columns
from ...site.lti.syncing import read_courses
from ..site import field, page, refusable
from .sessions import current_book, current_site, pages_for

pages = pages_for("lms", "instructor")


def _register(book: Gradebook) -> str:
    lti.save_platform(book, platform_from(request.form))
    roster.follow_staff(book)
    return "The LMS is registered."


def _course(book: Gradebook) -> lti.LmsCourse:
    if course := lti.find_course(book, "".join(field("code").lower().split())):
        return course
    raise PacgradeError("No course has that code. Open the tool from your course, as its teacher, and copy the code.")


def _connect(book: Gradebook) -> str:
    lti.save_course(book, (course := _course(book))._replace(connected=True))
    book.log(f"connected the LMS course {course.title}")
    return f"{course.title} is connected."


def _disconnect(book: Gradebook) -> str:
    lti.forget_course(book, course := _course(book))
    roster.follow_staff(book)
    return f"{course.title} is disconnected."


def _sync(book: Gradebook) -> str:
    lti.retry_now(book)
    return "Grades that are waiting will be sent within a minute."


def _add(book: Gradebook) -> str:
    added = roster.add_members(book, set(request.form.getlist("account")))
    return f"Added {added} to the roster. Run pacgrade release for each assignment that they should get."


def _drop(book: Gradebook) -> str:
    chosen = [student for student in roster.absentees(book) if student.id in request.form.getlist("student")]
    for student in chosen:
        lti.set_enrolled(book, student.id, False)
    return f"Dropped {len(chosen)}, with their work kept."


def _match(book: Gradebook) -> str:
    return f"That account is now {roster.match_by_hand(book, field('account'), field('student'))}."


_ACTIONS = {do.__name__[1:]: do for do in (_register, _connect, _disconnect, _sync, _add, _drop, _match)}


@pages.route("/", methods=["GET", "POST"])
def home() -> Response:
    site, book = current_site(), current_book()
    if action := _ACTIONS.get(field("form")):
        with refusable():
            with site.writing(book):
                news = action(book)
            if action in (_connect, _sync):
                read_courses(site, book, at_once=True)
            flash(news[:300])
            return redirect(url_for(".home"), 303)
    with site.writing(book):
        strangers = roster.match_members(book)
    columns = [
        (column, release, list(entries(book, release, column))) for column, release in linked_columns(site, book)
    ]
    return page(
        "site/lms.html",
        address=site.address,
        platform=lti.load_platform(book),
        courses={course.code: course for course in lti.connected_courses(book)},
        members={member.account: member for member in lti.all_members(book) if member.role == "student"},
        matched=lti.matched_accounts(book),
        strangers=strangers,
        absentees=roster.absentees(book),
        columns=[(column, release, Counter(e.state for e in found), found) for column, release, found in columns],
    )
