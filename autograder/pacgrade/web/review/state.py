"""What the review pages hold between requests."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from typing import NamedTuple

from flask import g
from werkzeug import Response

from ...course.folder import Course
from ...errors import PacgradeError
from ...gradebook.live import LiveGrades
from ...gradebook.releases import released_names
from ...gradebook.scans import has_printed
from ...gradebook.store import Gradebook
from ...marking.queue import HandOver


class Staff(NamedTuple):
    name: str  # for the log
    is_instructor: bool  # a TA cannot set a total, give an extension or excuse a student


class ReviewState:
    """Requests take turns with `book` and the grades worked out from it, so nothing else may use that connection."""

    def __init__(
        self,
        course: Course,
        book: Gradebook,
        assignment: str = "",
        trusted: bool = False,
        author_code: AbstractContextManager[object] | None = None,
        hand_over: HandOver | None = None,
    ) -> None:
        """With no `assignment`, the one released last opens first. `author_code` is held while a page is made."""
        self.course, self.book, self.trusted, self.hand_over = course, book, trusted, hand_over
        self._author_code = author_code or nullcontext()
        self._first = self._last_shown = assignment
        self._opened: dict[str, LiveGrades] = {}
        self._file = book.path.stat().st_ino
        self._turn = threading.RLock()

    @property
    def assignments(self) -> list[str]:
        return released_names(self.book)

    def has_printed(self, name: str) -> bool:
        return has_printed(self.book, name)

    def grades(self, name: str = "") -> LiveGrades:
        # Otherwise marks would go on being saved in a file that has been archived or replaced.
        if not self.book.path.exists() or self.book.path.stat().st_ino != self._file:
            raise PacgradeError("The gradebook has been moved or replaced. Stop pacgrade and start it again.")
        if not (name := name or self._first or next(reversed(self.assignments), "")):
            raise PacgradeError("Nothing has been released yet; run `pacgrade release ASSIGNMENT --roster FILE`.")
        if name not in self._opened:
            self._opened[name] = LiveGrades(self.book, name)
        self._opened[name].refresh()
        return self._opened[name]

    def show(self, view: Callable[..., Response], name: str = "", **arguments: object) -> Response:
        with ExitStack() as g.locks:
            return view(self._take_turn(name), **arguments)

    def _take_turn(self, name: str) -> LiveGrades:
        g.locks.enter_context(self._turn)
        live = self.grades(name)
        self._last_shown, self.book.who = name, g.staff.name
        g.locks.enter_context(self._author_code)
        return live

    @contextmanager
    def out_of_turn(self, name: str) -> Iterator[None]:
        """Lets other requests by during a view's slow work, which must use neither `book` nor a solution file."""
        g.locks.close()
        yield
        self._take_turn(name)

    def catch_up(self) -> None:
        """Takes in other commands' changes before a page is asked for. That page will report any fault."""
        with self._turn, suppress(PacgradeError, sqlite3.Error):
            self.grades(self._last_shown)
