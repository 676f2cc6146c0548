"""Opening the gradebook, its transactions and its log."""

import getpass
import os
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from .. import clock
from ..course.folder import Course
from ..errors import PacgradeError

FORMAT = 1
FILE_NAME = "gradebook.sqlite"
WAIT_SECONDS = 120
SCHEMA = Path(__file__).with_name("schema")  # a file for each feature's tables


def now() -> str:
    return clock.now().isoformat(timespec="microseconds")


def current_user() -> str:
    return os.environ.get("PACGRADE_USER") or getpass.getuser()


class LogEntry(NamedTuple):
    at: str
    who: str
    assignment: str
    student: str
    part: str
    change: str
    reason: str


class Gradebook:
    """A connection. The other modules of this package hold the queries, one table or topic each."""

    def __init__(self, path: Path, who: str = "") -> None:
        self.path, self._who = path, who
        self.db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", WAIT_SECONDS, isolation_level=None, uri=True)
        self.db.execute("PRAGMA foreign_keys = ON")

    @classmethod
    def create(cls, path: Path) -> None:
        """Makes an empty gradebook, which appears whole or not at all."""
        draft = path.with_suffix(".new")
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as db:
            schema = "".join(part.read_text(encoding="utf-8") for part in sorted(SCHEMA.glob("*.sql")))
            db.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT; PRAGMA journal_mode = WAL;")
        draft.replace(path)

    @classmethod
    def open(cls, course: Course, who: str = "") -> "Gradebook":
        path = course.state / FILE_NAME
        if not path.is_file():
            raise PacgradeError(
                f"The gradebook {path} is missing. If this course has been used, bring it back with `pacgrade "
                "restore BACKUP DIR`. For a fresh copy of a course's problems, run `pacgrade init .`"
            )
        try:
            book = cls(path, who)
            version = book.db.execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.DatabaseError as error:
            raise PacgradeError(f"The gradebook {path} cannot be opened: {error}.") from None
        if version != FORMAT:
            book.close()
            cause = "Upgrade pacgrade." if version > FORMAT else "It is empty or damaged; restore a backup."
            raise PacgradeError(f"The gradebook {path} has format {version}, and this pacgrade reads {FORMAT}. {cause}")
        return book

    def __enter__(self) -> "Gradebook":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def copy_to(self, path: Path) -> None:
        """A consistent snapshot, even while others write."""
        with closing(sqlite3.connect(path)) as copy:
            self.db.backup(copy)

    @property
    def who(self) -> str:
        return self._who or current_user()

    def rows(self, query: str, *values: Any) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def value(self, query: str, *values: Any) -> Any:
        row = self.db.execute(query, values).fetchone()
        return row[0] if row else None

    def run(self, statement: str, *values: Any) -> sqlite3.Cursor:
        return self.db.execute(statement, values)

    @contextmanager
    def transaction(self, keep: bool = True, write: bool = True) -> Iterator[None]:
        """All or nothing. It joins an enclosing transaction; with `keep` false it is a rehearsal."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            if keep:
                self.db.commit()
        finally:
            self.db.rollback()

    def log(self, change: str, assignment: str = "", student: str = "", part: str = "", reason: str = "") -> None:
        entry = LogEntry(now(), self.who, assignment, student, part, change, reason)
        self.run("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *entry)

    def history(self, assignment: str, student: str | None = None) -> Sequence[LogEntry]:
        """Oldest first. A student's history includes changes made for the whole class."""
        query = "SELECT at, who, assignment, student, part, change, reason FROM log WHERE assignment = ?"
        if student is None:
            return [LogEntry(*row) for row in self.rows(f"{query} ORDER BY id", assignment)]
        return [LogEntry(*row) for row in self.rows(f"{query} AND student IN (?, '') ORDER BY id", assignment, student)]


@contextmanager
def exclusive(course: Course) -> Iterator[None]:
    """Lets one long command at a time change a course. SQLite's lock is portable and dies with its process."""
    with closing(sqlite3.connect(course.state / "lock", timeout=0, isolation_level=None)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if "locked" not in str(error):
                raise
            print("Waiting for another pacgrade command in this course to finish...", file=sys.stderr)
            lock.execute("PRAGMA busy_timeout = 86400000")
            lock.execute("BEGIN EXCLUSIVE")
        yield
