"""Staff's own pages on the site: each assignment's state, LMS downloads, exam clocks, and who may sign in."""

from flask import abort, current_app, flash, g, redirect, request, url_for
from werkzeug import Response

from ...course.release import Release
from ...errors import PacgradeError
from ...feedback.publishing import publish
from ...gradebook import people as accounts
from ...gradebook.releases import released_names
from ...gradebook.students import all_students
from ...marking.adjust import refresh_zip
from ...site import overview
from ...site.exams import give_extra_time
from ...site.intake import Intake, take_download
from ...site.limits import MAX_DOWNLOAD_BYTES
from ...site.links import link_of, links_table
from ..site import field, page, paged, refusable
from .sessions import admit, current_book, current_site, pages_for, sign_in

pages = pages_for("manage", "ta", "instructor")
KEPT_INTAKES = 20


def _release(name: str) -> Release:
    if name not in released_names(current_book()):
        abort(404, "No such assignment has been released.")
    return current_site().release(current_book(), name)


def _intakes() -> list[Intake]:
    intakes: list[Intake] = current_app.extensions["intakes"]
    return intakes


def _done(news: str, view: str, **arguments: str) -> Response:
    flash(news[:300])
    return redirect(url_for(view, **arguments), 303)  # type: ignore[arg-type]


@pages.get("/")
def home() -> Response:
    book = current_book()
    return page("site/manage.html", states=[overview.state_of(book, _release(name)) for name in released_names(book)])


@pages.get("/a/<name>")
def assignment(name: str) -> Response:
    book, release, wanted = current_book(), _release(name), request.args.get("q", "").casefold()
    clocks = overview.clocks(book, release) if release.settings.timed else []
    return page(
        "site/manage_assignment.html",
        state=overview.state_of(book, release),
        intakes=[intake for intake in reversed(_intakes()) if intake.assignment == name],
        clocks=clocks,
        rows=paged([clock for clock in clocks if wanted in str(clock.student).casefold()]),
        download_mb=MAX_DOWNLOAD_BYTES >> 20,
    )


@pages.post("/a/<name>/download")
def download(name: str) -> Response:
    files = {file.filename: file.stream for file in request.files.getlist("files") if file.filename}
    with refusable():
        intake = take_download(current_site(), _release(name).name, files, g.person.id)
        _intakes()[:] = [*_intakes()[-KEPT_INTAKES:], intake]
        return redirect(url_for(".assignment", name=name, _anchor="downloads"), 303)
    return assignment(name)


@pages.post("/a/<name>/extra-time")
def extra_time(name: str) -> Response:
    admit("instructor")
    with refusable():
        if not (field("minutes").isdecimal() and len(field("minutes")) < 10):
            raise PacgradeError("Give the extra time as a whole number of minutes, or 0 to take it back.")
        minutes = int(field("minutes")) or None
        news = give_extra_time(current_book(), _release(name), field("student"), minutes, field("reason"))
        return _done(news, ".assignment", name=name)
    return assignment(name)


@pages.post("/a/<name>/publish")
def publish_solutions(name: str) -> Response:
    admit("instructor")
    book, release = current_book(), _release(name)
    with refusable():
        if waiting := overview.state_of(book, release).waiting:
            raise PacgradeError(" ".join(["Nothing was published, since the solutions could be handed in.", *waiting]))
        publish(book, release, anyway=False, reason="")
        refresh_zip(current_site().course, book, release)
        return _done("The solutions are published.", ".assignment", name=name)
    return assignment(name)


def _change_people() -> Response:
    book, action, name = current_book(), field("action"), field("name")
    if action == "revoke student":
        person = accounts.student_person(book, name) or abort(404, "There is no such student.")
        accounts.revoke(book, [person])
        return _done(f"{person.name or person.id} has a new link. Send it to them.", ".people", q=person.id)
    known = accounts.staff_person(book, name)
    if action == "revoke":
        (renewed,) = accounts.revoke(book, [accounts.find_staff(book, name)])
        if known == g.person:
            sign_in(renewed)
        return _done(f"{renewed.id} has a new link.", ".people")
    if known == g.person:
        raise PacgradeError("Another instructor must change your role or remove you.")
    if action == "remove":
        accounts.remove_staff(book, name)
        return _done(f"Removed {name}.", ".people")
    person = accounts.set_staff(book, name, "instructor" if field("role") == "instructor" else "ta")
    return _done(f"{person.id} is now {'an instructor' if person.role == 'instructor' else 'a TA'}.", ".people")


@pages.route("/people", methods=["GET", "POST"])
def people() -> Response:
    admit("instructor")
    if request.method == "POST":
        with refusable():
            return _change_people()
    book, wanted = current_book(), request.args.get("q", "").casefold()
    emails = {id: student.email for id, student in all_students(book).items()}
    found = [p for p in accounts.linked_students(book) if wanted in f"{p.id} {p.name} {emails.get(p.id)}".casefold()]
    return page(
        "site/people.html",
        staff=accounts.all_staff(book),
        rows=paged(found),
        link_of=lambda person: link_of(current_site().address, person),
    )


@pages.get("/links.csv")
def links() -> Response:
    admit("instructor")
    response = Response(links_table(current_book(), current_site().address), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename="links.csv")
    return response
