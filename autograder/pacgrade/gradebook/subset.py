"""A gradebook with one assignment and no secret, for a TA's packet or for autograder.zip."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from .late_days import FROZEN, freeze_free_days
from .releases import load_release
from .store import Gradebook
from .unseen import DOWNLOADED, downloaded_at

_ASSIGNMENT = "assignment = :name"
_ISSUED = "IN (SELECT student FROM variants WHERE assignment = :name)"
_CHOSEN = "IN (SELECT value FROM json_each(:students))"
# Unmatched uploads go to every TA.
_THEIRS = f"{_ASSIGNMENT} AND (student IS NULL OR student {_CHOSEN})"
_THEIR_ATTEMPTS = f"attempt IN (SELECT id FROM attempts WHERE {_THEIRS})"
_THEIR_CODES = f"SELECT code FROM variants WHERE {_THEIRS} UNION SELECT chosen_variant FROM attempts WHERE {_THEIRS}"
_THEIR_PAPERS = f"{_ASSIGNMENT} AND (code = '' OR code IN ({_THEIR_CODES}))"

# Which rows of which tables each holds. The zip has the assignment as issued, and no names, work or marks.
_ZIP = {
    "students": f"id {_ISSUED}",
    "aliases": f"student {_ISSUED} AND kind != 'canvas'",
    "releases": f"id = (SELECT max(id) FROM releases WHERE {_ASSIGNMENT})",
    "variants": _ASSIGNMENT,
    # An excusal changes nothing on Gradescope.
    "adjustments": f"{_ASSIGNMENT} AND (kind IN ('dropped', 'given', 'published') OR "
    f"kind IN ('extension', 'extra_minutes') AND target {_ISSUED})",
}
_PACKET = _ZIP | {
    "students": "1",
    "aliases": "1",
    "adjustments": _ASSIGNMENT,
    "sheet_rows": "assignment IN (:name, '')",
    "attempts": _THEIRS,
    "summaries": _THEIR_ATTEMPTS,
    "results": _THEIR_ATTEMPTS,
    "files": f"upload IN (SELECT upload FROM attempts WHERE {_THEIRS})",
    "marks": _THEIRS,
    "criteria": _ASSIGNMENT,
    "printed_papers": _ASSIGNMENT,
    "scans": _THEIR_PAPERS,
    "scan_pictures": f"digest IN (SELECT digest FROM scans WHERE {_THEIR_PAPERS})",
    "readings": _THEIR_PAPERS,
    "shown": _ASSIGNMENT,
    "teams": _ASSIGNMENT,
    "log": _ASSIGNMENT,
    # The secret's fingerprint tells terms apart, and reveals nothing of the secret.
    "meta": "key IN ('secret', 'canvas points')",
}
# Emails are matched as aliases, and of this one it matters only whether there is any.
_ZIP_STUDENT = {"email": "CASE email WHEN '' THEN '' ELSE '@' END"}
_ZIP_STUDENT |= {"name": "''", "section": "''", "seat": "''", "position": "0", "active": "1"}


def write_subset(
    book: Gradebook, name: str, path: Path, meta: Mapping[str, str], students: Sequence[str] | None = None
) -> None:
    """With `students` it is a packet with their work; without, the zip's. `meta` is added to that table."""
    tables, student = (_ZIP, _ZIP_STUDENT) if students is None else (_PACKET, {"active": f"id {_CHOSEN}"})
    values = {"name": name, "students": json.dumps(students)}
    # Rows are copied into an empty gradebook, since deleted ones would linger in a copied file.
    Gradebook.create(path)
    with Gradebook(path) as subset, book.transaction(write=False):
        if students is None:
            subset.run("PRAGMA journal_mode = MEMORY")  # Gradescope only reads it
        subset.run("PRAGMA synchronous = OFF")
        with subset.transaction():
            for table, rows in tables.items():
                columns = book.columns(table)
                chosen = [student.get(column, column) for column in columns] if table == "students" else columns
                order = "" if table == "aliases" else "ORDER BY rowid"
                query = f"SELECT {', '.join(chosen)} FROM {table} WHERE {rows} {order}"
                subset.insert_rows(table, columns, book.db.execute(query, values))
            free_days = freeze_free_days(book, load_release(book, name), subset.column("SELECT id FROM students"))
            if students is not None:
                subset.set_meta(DOWNLOADED.format(name), downloaded_at(book, name))
            for key, value in {**meta, FROZEN: free_days}.items():
                subset.set_meta(key, value)
