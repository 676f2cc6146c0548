"""The site's address, and the table of private links."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..course.tables import csv_text, for_excel, inert
from ..errors import PacgradeError
from ..gradebook.outputs import check_target, note_output
from ..gradebook.people import Person, linked_students
from ..gradebook.store import Gradebook
from ..gradebook.students import all_students, find_student

DEFAULT_PORT = 8000

_PUBLIC = re.compile(r"https://[A-Za-z0-9.-]+(:\d{1,5})?(/[\w~-][\w.~-]*)*/?", re.ASCII | re.IGNORECASE)


def public_address(url: str) -> str:
    if not _PUBLIC.fullmatch(url):
        raise PacgradeError(
            f"'{url}' is not an address such as https://ml.example.edu. It must use HTTPS, since a private link or a "
            "cookie that is read on its way gives away the student's account."
        )
    host, slash, path = url[len("https://") :].rstrip("/").partition("/")
    return f"https://{host.lower().removesuffix(':443')}{slash}{path}"


def local_address(port: int) -> str:
    return f"http://127.0.0.1:{port}"


def last_address(book: Gradebook) -> str:
    """Where the site was last served."""
    return book.meta("site address") or local_address(DEFAULT_PORT)


def remember_address(book: Gradebook, address: str) -> None:
    book.set_meta("site address", address)


def link_of(address: str, person: Person) -> str:
    return f"{address}/link/{person.token}"


def students_named(book: Gradebook, names: Sequence[str]) -> list[Person]:
    """By any alias."""
    enrolled = {person.id: person for person in linked_students(book)}
    students = [find_student(book, name) for name in names]
    if dropped := [student for student in students if student.id not in enrolled]:
        raise PacgradeError(f"{dropped[0]} has dropped the course, so no link of theirs works.")
    return [enrolled[student.id] for student in students]


def links_table(book: Gradebook, address: str, people: Sequence[Person] | None = None) -> bytes:
    """By default, of the whole class."""
    people, students = linked_students(book) if people is None else people, all_students(book)
    rows = [[*map(inert, (p.id, p.name, students[p.id].email)), link_of(address, p)] for p in people]
    return for_excel(csv_text([["id", "name", "email", "link"], *rows]))


def write_links(book: Gradebook, address: str, path: Path) -> None:
    check_target(book, path, ".csv")
    note_output(book, table := links_table(book, address))
    path.touch(0o600)  # each link opens a student's account
    path.write_bytes(table)
