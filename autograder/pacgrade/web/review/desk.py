"""What a running review holds between requests."""

import hashlib
import secrets
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from flask import current_app
from werkzeug import Response

from ...course.folder import Course
from ...errors import PacgradeError
from ...gradebook.live import LiveGrades
from ...gradebook.releases import released_names
from ...gradebook.store import Gradebook


class Desk:
    def __init__(self, course: Course, book: Gradebook, assignment: str = "", trusted: bool = False) -> None:
        """With no `assignment`, the one released last opens first."""
        self.course, self.book, self.trusted = course, book, trusted
        if not (assignment or self.assignments):
            raise PacgradeError("Nothing has been released yet; run `pacgrade release ASSIGNMENT --roster FILE`.")
        self.first = self._last_shown = assignment or self.assignments[-1]
        self._opened: dict[str, LiveGrades] = {}
        self._file = book.path.stat().st_ino
        self._key = secrets.token_bytes(16)

    @property
    def assignments(self) -> list[str]:
        return released_names(self.book)

    def grades(self, name: str) -> LiveGrades:
        # Otherwise marks would go on being saved in a file that has been archived or replaced.
        if not self.book.path.exists() or self.book.path.stat().st_ino != self._file:
            raise PacgradeError("The gradebook has been moved or replaced. Start `pacgrade review` again.")
        if name not in self._opened:
            self._opened[name] = LiveGrades(self.book, name)
        self._opened[name].refresh()
        return self._opened[name]

    def show(self, view: Callable[..., Response], name: str, **arguments: Any) -> Response:
        live = self.grades(name)
        self._last_shown = name
        return view(live, **arguments)

    def catch_up(self) -> None:
        """Takes in other commands' changes before a page is asked for. That page will report any fault."""
        with suppress(PacgradeError, sqlite3.Error):
            self.grades(self._last_shown)

    def handle(self, student: str) -> str:
        """Stands for a student in an address without telling who they are."""
        return hashlib.blake2s(student.encode(), key=self._key, digest_size=8).hexdigest()


def current_desk() -> Desk:
    return cast(Desk, current_app.jinja_env.globals["desk"])
