"""Opening the gradebook, its transactions and its log."""

import getpass
import hashlib
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .. import clock
from ..course.folder import Course
from ..errors import PacgradeError

Record = TypeVar("Record", bound=NamedTuple)

FORMAT = 2
FILE_NAME = "gradebook.sqlite"
WAIT_SECONDS = 120
SCHEMA = Path(__file__).with_name("schema")  # a file for each feature's tables
UNMATCHED = "(nobody)"  # in the log, the student of an upload that matched nobody

# In each table that has long rows, the JSON nearest their end.
_JSON_COLUMNS = {
    "releases": "release",
    "variants": "draws",
    "results": "result",
    "summaries": "remarks",
    "marks": "rubric",
    "decisions": "after",
}

# Each table that a grade reads, and the stored totals that a change to one of its rows outdates.
_OUTDATES = {
    **dict.fromkeys(("attempts", "marks", "variants"), "assignment = {0}.assignment AND who = {0}.student"),
    **dict.fromkeys(("adjustments", "releases", "sheet_rows"), "assignment = {0}.assignment"),
    "summaries": "(assignment, who) = (SELECT assignment, student FROM attempts WHERE id = {0}.attempt)",
}


def schema() -> str:
    parts = [part.read_text(encoding="utf-8") for part in sorted(SCHEMA.glob("*.sql"))]
    for table, totals in _OUTDATES.items():
        for event, rows in {"insert": ["new"], "update": ["old", "new"], "delete": ["old"]}.items():
            body = " ".join(f"DELETE FROM totals WHERE {totals.format(row)};" for row in rows)
            parts.append(f"CREATE TRIGGER totals_{table}_{event} AFTER {event} ON {table} BEGIN {body} END;")
    return "\n".join(parts)


def digest_of(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(b"%d %d %b" % (len(name), len(files[name]), name.encode()))
        digest.update(files[name])
    return digest.hexdigest()[:32]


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
    """A connection, for one thread at a time. The other modules of this package hold the queries."""

    def __init__(self, path: Path, who: str = "") -> None:
        self.path, self._who = path, who
        address = f"{path.resolve().as_uri()}?mode=rw"
        self.db = sqlite3.connect(address, WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        self.db.execute("PRAGMA foreign_keys = ON")

    @classmethod
    def create(cls, path: Path) -> None:
        """Makes an empty gradebook, which appears whole or not at all."""
        draft = path.with_suffix(".new")
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as db:
            db.executescript(f"BEGIN; {schema()} PRAGMA user_version = {FORMAT}; COMMIT; PRAGMA journal_mode = WAL;")
        draft.replace(path)

    @classmethod
    def open(cls, course: Course, who: str = "", quiet: bool = False) -> "Gradebook":
        """One of an earlier format is upgraded, and unless `quiet` the user is told what that changed."""
        path = course.state / FILE_NAME
        if not path.is_file():
            raise PacgradeError(
                f"The gradebook {path} is missing. If this course has been used, bring it back with `pacgrade "
                "restore BACKUP DIR`. For a fresh copy of a course's problems, run `pacgrade init .`"
            )
        book = cls(path, who)
        try:
            if book.format == 1:
                # The migration builds on every other module here, so it is loaded by name.
                lines = import_module(f"{__package__}.migration").migrate(book)
                sys.stderr.writelines(f"{line}\n" for line in lines if not quiet)
            if book.format < FORMAT:
                raise book.damaged("it is empty")
            if book.format > FORMAT:
                raise PacgradeError(f"The gradebook {path} has format {book.format}, which is newer. Upgrade pacgrade.")
        except BaseException:
            with book:
                raise
        return book

    def __enter__(self) -> "Gradebook":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        """An error that bad data could cause is checked against the file, so that damage is named as such."""
        with closing(self.db):
            suspect = isinstance(error, sqlite3.DatabaseError | ValueError | LookupError | TypeError)
            if suspect and (found := self.damage(thorough=False)):
                raise self.damaged(found) from None

    def damage(self, thorough: bool = True) -> str:
        """What is wrong with the file, if anything. SQLite checks only its own structures, and not long values."""
        try:
            if (found := self.value("PRAGMA integrity_check(1)")) != "ok":
                return found.splitlines()[-1]
            for table, column in _JSON_COLUMNS.items():
                if table in self.tables() and self.value(f"SELECT 1 FROM {table} WHERE NOT json_valid({column})"):
                    return f"a row of its {table} cannot be read"
            for upload in self.column("SELECT DISTINCT upload FROM files") if thorough else ():
                if digest_of(self.files(upload)) != upload:
                    return "a stored upload has changed"
        except sqlite3.DatabaseError as error:
            return "" if "locked" in str(error) else str(error)
        return ""

    def damaged(self, found: str) -> PacgradeError:
        return PacgradeError(
            f"The gradebook {self.path} is damaged: {found}. Keep the file, and bring the course back with `pacgrade "
            "restore BACKUP DIR`, into a new folder. Then grade again whatever was downloaded since that backup."
        )

    @property
    def format(self) -> int:
        return self.value("PRAGMA user_version")

    def close(self) -> None:
        self.db.close()

    def copy_to(self, path: Path) -> None:
        """A consistent snapshot, even while others write."""
        with closing(sqlite3.connect(path)) as copy:
            self.db.backup(copy)

    @contextmanager
    def as_it_stands(self) -> Iterator["Gradebook"]:
        """A second connection, which goes on seeing the gradebook as it is now."""
        with Gradebook(self.path) as past, past.transaction(write=False):
            past.meta("secret")
            yield past

    @property
    def who(self) -> str:
        return self._who or current_user()

    @who.setter
    def who(self, name: str) -> None:
        self._who = name

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def records(self, kind: type[Record], source: str, *values: object) -> list[Record]:
        """Rows of a table whose columns have the names of `kind`'s fields. `source` is what follows FROM."""
        return list(map(kind._make, self.run(f"SELECT {', '.join(kind._fields)} FROM {source}", *values)))

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, values)]

    def value(self, query: str, *values: object) -> Any:
        row = self.db.execute(query, values).fetchone()
        return row[0] if row else None

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self.db.execute(statement, values)

    def insert(self, table: str, row: Mapping[str, object], conflict: str = "") -> int:
        """Returns the new row's id."""
        return self.run(_insertion(table, tuple(row), conflict), *row.values()).lastrowid or 0

    def insert_rows(
        self, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]], conflict: str = ""
    ) -> None:
        self.db.executemany(_insertion(table, tuple(columns), conflict), rows)

    def tables(self) -> list[str]:
        return self.column("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")

    def columns(self, table: str) -> list[str]:
        return self.column("SELECT name FROM pragma_table_info(?)", table)

    def files(self, upload: str) -> dict[str, bytes]:
        return dict(self.rows("SELECT name, content FROM files WHERE upload = ?", upload))

    def meta(self, key: str) -> str | None:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def set_meta(self, key: str, value: str) -> None:
        self.insert("meta", {"key": key, "value": value}, "OR REPLACE")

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
        self.insert("log", entry._asdict())

    def history(self, assignment: str, student: str | None = None) -> Sequence[LogEntry]:
        """Oldest first. A student's history includes changes made for the whole class."""
        if student is None:
            return self.records(LogEntry, "log WHERE assignment = ? ORDER BY id", assignment)
        return self.records(
            LogEntry, "log WHERE assignment = ? AND student IN (?, '') ORDER BY id", assignment, student
        )


@cache
def _insertion(table: str, columns: tuple[str, ...], conflict: str) -> str:
    return f"INSERT {conflict} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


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
