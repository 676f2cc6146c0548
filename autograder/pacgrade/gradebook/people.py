"""Who may sign in to the course site, and the token in each one's private link."""

import secrets
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..errors import PacgradeError, did_you_mean
from .store import Gradebook

Role = Literal["student", "ta", "instructor"]
MAX_NAME = 100

# A student who has dropped keeps their token, but it opens nothing.
_STUDENTS = "SELECT 'student', id, name, token FROM student_links JOIN students ON student = id WHERE active"
_STAFF = "SELECT role, name, name, token FROM staff WHERE 1"


class Person(NamedTuple):
    role: Role
    id: str  # a student's permanent id, or the name under which staff appear in the log
    name: str
    token: str

    @property
    def is_staff(self) -> bool:
        return self.role != "student"


def _first(book: Gradebook, query: str, *values: str) -> Person | None:
    return next(map(Person._make, book.rows(query, *values)), None)


def _new_token() -> str:
    return secrets.token_hex(20)


def person_with(book: Gradebook, token: str) -> Person | None:
    return _first(book, f"{_STUDENTS} AND token = ?1 UNION ALL {_STAFF} AND token = ?1", token)


def student_person(book: Gradebook, student: str) -> Person | None:
    return _first(book, f"{_STUDENTS} AND id = ?", student)


def staff_person(book: Gradebook, name: str) -> Person | None:
    return _first(book, f"{_STAFF} AND name = ?", name)


def all_staff(book: Gradebook) -> list[Person]:
    return list(map(Person._make, book.rows(f"{_STAFF} ORDER BY role, name")))


def linked_students(book: Gradebook) -> list[Person]:
    """The enrolled class in roster order. Whoever has no link yet gets one."""
    if new := book.column("SELECT id FROM students WHERE active AND id NOT IN (SELECT student FROM student_links)"):
        with book.transaction():
            book.insert_rows("student_links", ("student", "token"), [(id, _new_token()) for id in new], "OR IGNORE")
    return list(map(Person._make, book.rows(f"{_STUDENTS} ORDER BY position")))


def set_staff(book: Gradebook, name: str, role: Role) -> Person:
    """Adds a member of staff, or changes their role. Their link stays."""
    if not (name := name.strip()) or not name.isprintable() or len(name) > MAX_NAME:
        raise PacgradeError(f"Give a name of 1 to {MAX_NAME} ordinary characters.")
    with book.transaction():
        known = staff_person(book, name)
        person = known._replace(role=role) if known else Person(role, name, name, _new_token())
        if person != known:
            book.insert("staff", {"name": person.id, "role": role, "token": person.token}, "OR REPLACE")
            book.log(f"gave {person.id} the role {role} on the site")
    return person


def find_staff(book: Gradebook, name: str) -> Person:
    if person := staff_person(book, name):
        return person
    raise PacgradeError(f"'{name}' is not on the site's staff.{did_you_mean(name, [p.id for p in all_staff(book)])}")


def remove_staff(book: Gradebook, name: str) -> None:
    with book.transaction():
        book.run("DELETE FROM staff WHERE name = ?", find_staff(book, name).id)
        book.log(f"removed {name} from the site's staff")


def revoke(book: Gradebook, people: Iterable[Person]) -> list[Person]:
    """Gives each a new link. The old one stops working, and so does every session of theirs."""
    renewed = []
    with book.transaction():
        for person in people:
            renewed.append(person._replace(token=_new_token()))
            if person.is_staff:
                book.run("UPDATE staff SET token = ? WHERE name = ?", renewed[-1].token, person.id)
                book.log(f"revoked the site link of {person.id}")
            else:
                book.run("UPDATE student_links SET token = ? WHERE student = ?", renewed[-1].token, person.id)
                book.log("revoked their site link", student=person.id)
    return renewed
