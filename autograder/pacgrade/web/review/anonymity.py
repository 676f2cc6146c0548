"""Marking without knowing whose work it is."""

import hashlib
from functools import cache

from flask import after_this_request, request
from werkzeug import Response

from ...gradebook.live import LiveGrades
from ...gradebook.secret import course_fingerprint

_NAMES_COOKIE, _YEAR = "pacgrade-names", 365 * 86400


def names_hidden() -> bool:
    """The choice has a cookie of its own, since the session ends with the server."""
    if choice := request.args.get("names"):

        @after_this_request
        def remember(response: Response) -> Response:
            response.set_cookie(_NAMES_COOKIE, choice[:4], _YEAR, httponly=True, samesite="Lax")
            return response

    return (choice or request.cookies.get(_NAMES_COOKIE)) == "hide"


@cache
def _handle(course: str, student: str) -> str:
    return hashlib.blake2s(f"{course} {student}".encode(), digest_size=8).hexdigest()


def handles_of(live: LiveGrades) -> dict[str, str]:
    """What stands for each student in an address, without telling who they are."""
    course = course_fingerprint(live.book)
    return {student: _handle(course, student) for student in live.grades}
