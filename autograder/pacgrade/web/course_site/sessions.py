"""Who is signed in, and blueprints that admit only them. Other features of the site build on this module."""

import hashlib
import hmac
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from flask import Blueprint, abort, current_app, g, jsonify, request, session
from werkzeug import Response
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from ...errors import AuthorError, PacgradeError
from ...gradebook import people
from ...gradebook.people import Person
from ...gradebook.store import Gradebook
from ...sandbox import SandboxError
from ...site.state import Site, log
from ...site.work import Closed
from ...site.workers import Busy
from ..site import page, prepare

SIGN_IN = "You are not signed in. Open the private link that your course's staff sent you, or ask them for a new one."


class MenuItem(NamedTuple):
    label: str
    endpoint: str
    roles: tuple[str, ...]


def current_site() -> Site:
    site: Site = current_app.extensions["site"]
    return site


def current_book() -> Gradebook:
    """This request's connection. Write inside `current_site().writing(book)`."""
    if "book" not in g:
        g.closing = ExitStack()
        g.book = g.closing.enter_context(current_site().book())
    book: Gradebook = g.book
    return book


def _seal(person: Person) -> str:
    return hashlib.sha256(person.token.encode()).hexdigest()[:32]


def sign_in(person: Person) -> None:
    """The form token follows from the link, so a tab that was left open works again once they are back."""
    session.clear()
    session.update({"staff" if person.is_staff else "student": person.id, "csrf": _seal(person)})
    g.person = person


def sign_in_student(student: str) -> Person:
    """By their permanent id."""
    book = current_book()
    people.linked_students(book)
    if not (person := people.student_person(book, student)):
        abort(403, "You are not enrolled in this course. Ask its staff.")
    sign_in(person)
    return person


def sign_in_staff(name: str, is_instructor: bool) -> Person:
    """Adds them to the staff, or changes their role. `name` is their identity, and is what the log shows."""
    sign_in(person := people.set_staff(current_book(), name, "instructor" if is_instructor else "ta"))
    return person


def signed_in() -> Person | None:
    """Asked of the gradebook on each request, so that a revoked link or a changed role tells at once."""
    if "person" not in g:
        person = None
        if "student" in session:
            person = people.student_person(current_book(), session["student"])
        elif "staff" in session:
            person = people.staff_person(current_book(), session["staff"])
        g.person = person if person and hmac.compare_digest(_seal(person), session.get("csrf", "")) else None
    found: Person | None = g.person
    return found


def admit(*roles: str) -> Person:
    """The person who is signed in. Anyone else, or with another role, is refused."""
    if not (person := signed_in()):
        abort(403, SIGN_IN)
    if person.role not in roles:
        whose = "students" if "student" in roles else "the course's staff" if "ta" in roles else "instructors"
        abort(403, f"This is only for {whose}.")
    current_site().requests.spend(person.token)
    current_book().who = person.id
    return person


def pages_for(name: str, *roles: str) -> Blueprint:
    """A blueprint that only these roles reach, with `g.person` set. It needs a view called `home`."""
    pages = Blueprint(name, __name__)

    @pages.before_request
    def admit_them() -> None:
        admit(*roles)

    prepare(pages)
    handle_errors(pages.register_error_handler)
    return pages


def handle_errors(register: Callable[[type[Exception], Callable[[Exception], Response]], None]) -> None:
    for kind in (HTTPException, PacgradeError, sqlite3.OperationalError):
        register(kind, _refusal)


def _refusal(error: Exception) -> Response:
    """JSON, as {"message": text}, for a script that asks for it."""
    status, message = 429 if isinstance(error, Busy) else 409 if isinstance(error, Closed) else 400, str(error)
    if isinstance(error, RequestEntityTooLarge):
        status, message = 413, f"Nothing was saved: that is over the limit of {size_limit()}."
    elif isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or ""
    elif isinstance(error, AuthorError | SandboxError | sqlite3.OperationalError):
        # Their text may quote a solution file.
        log.error("%s failed: %s", request.endpoint, error)
        status, message = 500, "That was not done, because of a fault on our side. Try again, or tell your staff."
    if request.accept_mimetypes.best == "application/json":
        response = jsonify(message=message)
        response.status_code = status
        return response
    return page("site/error.html", status, message=message)


def size_limit() -> str:
    return f"{(request.max_content_length or 0) >> 20} MB"
