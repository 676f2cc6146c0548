"""The zip's data: a gradebook that holds one assignment as issued, and no work, marks or secret.

It is indexed, so loading one student does not depend on the size of the class.
"""

from pathlib import Path

from ...errors import PacgradeError
from ...gradebook.store import FORMAT, Gradebook
from ...gradebook.subset import write_subset
from ..seal import seal_key

FILE_NAME = "assignment.sqlite"


def freeze(book: Gradebook, name: str, folder: Path) -> Path:
    write_subset(book, name, folder / FILE_NAME, {"seal": seal_key(book, name).hex()})
    return folder / FILE_NAME


def open_frozen(source: Path) -> Gradebook:
    book = Gradebook(source / FILE_NAME)
    if 0 < book.format < FORMAT:
        # Under `otter run` an older zip meets the installed pacgrade. Otter has unpacked a copy, so the zip stays.
        from ...gradebook.migration import migrate

        migrate(book)
    if book.format != FORMAT:
        book.close()
        raise PacgradeError("This autograder.zip comes from another version of pacgrade. Release the assignment again.")
    return book


def frozen_key(book: Gradebook) -> bytes:
    return bytes.fromhex(book.meta("seal") or "")
