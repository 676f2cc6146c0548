"""The zip's data: a gradebook that holds one assignment as issued, and no work, marks or secret.

It is indexed, so loading one student does not depend on the size of the class.
"""

from pathlib import Path

from ...errors import PacgradeError
from ...gradebook.store import FORMAT, Gradebook
from ..seal import seal_key

FILE_NAME = "assignment.sqlite"

_ISSUED = "(SELECT student FROM variants WHERE assignment = ?)"
_QUERIES = {
    "students": f"SELECT id, '', email, '', '', 0, 1 FROM students WHERE id IN {_ISSUED}",
    "aliases": f"SELECT * FROM aliases WHERE student IN {_ISSUED}",
    "releases": "SELECT * FROM releases WHERE assignment = ? ORDER BY id DESC LIMIT 1",
    "variants": "SELECT * FROM variants WHERE assignment = ? ORDER BY rowid",
    "adjustments": "SELECT * FROM adjustments WHERE assignment = ?",
}


def freeze(book: Gradebook, name: str, folder: Path) -> Path:
    path = folder / FILE_NAME
    Gradebook.create(path)
    with Gradebook(path) as frozen, book.transaction(write=False):
        frozen.run("PRAGMA journal_mode = MEMORY")
        frozen.run("PRAGMA synchronous = OFF")
        with frozen.transaction():
            for table, query in _QUERIES.items():
                rows = book.run(query, name)
                frozen.db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows.description))})", rows)
            frozen.run("INSERT INTO meta VALUES ('seal', ?)", seal_key(book, name).hex())
    return path


def open_frozen(source: Path) -> Gradebook:
    book = Gradebook(source / FILE_NAME)
    if book.value("PRAGMA user_version") != FORMAT:
        book.close()
        raise PacgradeError("This autograder.zip comes from another version of pacgrade. Release the assignment again.")
    return book


def frozen_key(book: Gradebook) -> bytes:
    return bytes.fromhex(book.value("SELECT value FROM meta WHERE key = 'seal'"))
