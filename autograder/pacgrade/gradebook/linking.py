"""Telling the gradebook that an id, email or login is a student's, or that two records are one person."""

import json

from ..course.roster import fold
from ..errors import PacgradeError
from .decisions import Fields, note_decision
from .restricted import share_places
from .store import Gradebook
from .students import PERSONAL, Student, add_alias, claim_rows, student_by_id


def holder_of(book: Gradebook, alias: str) -> Fields | None:
    """The `student` for whom an alias stands, and its `kind`."""
    rows = book.rows("SELECT student, kind FROM aliases WHERE value = ? ORDER BY kind = 'canvas', kind", fold(alias))
    return next(({"student": student, "kind": kind} for student, kind in rows), None)


def link(book: Gradebook, student: Student, alias: str, kind: str, reason: str = "") -> Student | None:
    """Makes an alias the student's. If it is another record's permanent id, that record is absorbed and returned."""
    if not alias.strip() or not alias.isprintable():
        raise PacgradeError(f"{alias!r} cannot be an alias.")
    with book.transaction():
        kinds = PERSONAL if kind in PERSONAL else (kind,)
        rows = book.rows("SELECT kind, student FROM aliases WHERE value = ?", fold(alias))
        holder = next((holder for held, holder in rows if held in kinds and holder != student.id), None)
        other = student_by_id(book, holder) if holder else None
        if other and fold(other.id) != fold(alias):
            raise PacgradeError(f"'{alias}' belongs to {other}. If they are one person, link the id {other.id}.")
        before = holder_of(book, alias)
        if other:
            _absorb(book, student, other)
        add_alias(book, student.id, kind, alias)
        claim_rows(book)
        note_decision(book, "", "alias", {"alias": fold(alias)}, before, holder_of(book, alias), reason=reason)
        book.log(f"{'absorbed the record' if other else 'linked the ' + kind} {alias}", "", student.id, reason=reason)
    return other


def unlink(book: Gradebook, student: Student, alias: str, reason: str = "") -> None:
    if fold(alias) == fold(student.id):
        raise PacgradeError(f"{student.id} is the student's permanent id, which stays.")
    with book.transaction():
        before = holder_of(book, alias)
        if not book.run("DELETE FROM aliases WHERE student = ? AND value = ?", student.id, fold(alias)).rowcount:
            raise PacgradeError(f"'{alias}' does not stand for {student}.")
        note_decision(book, "", "alias", {"alias": fold(alias)}, before, holder_of(book, alias), reason=reason)
        book.log(f"unlinked {alias}", "", student.id, reason=reason)


def _absorb(book: Gradebook, student: Student, other: Student) -> None:
    work = "SELECT assignment FROM attempts WHERE student = ?1 AND NOT dismissed "
    work += "UNION SELECT assignment FROM marks WHERE student = ?1 "
    work += "UNION SELECT assignment FROM outside_scores WHERE student = ?1"
    if both := set(book.rows(work, student.id)) & set(book.rows(work, other.id)):
        raise PacgradeError(
            f"{student} and {other} both have work or marks in {min(both)[0]}, so they may be two people. If they are "
            "one, dismiss one record's uploads and remove its marks first."
        )
    share_places(book, student.id, other.id)
    for table in (table for table in book.tables() if "student" in book.columns(table)):
        book.run(f"UPDATE OR REPLACE {table} SET student = ? WHERE student = ?", student.id, other.id)
    book.run(
        "UPDATE attempts SET team = replace(team, ?, ?) WHERE team != '[]'",
        json.dumps(other.id),
        json.dumps(student.id),
    )
    personal = "target = ? AND kind IN ('extension', 'extra_minutes', 'excused')"
    book.run(f"UPDATE OR IGNORE adjustments SET target = ? WHERE {personal}", student.id, other.id)
    book.run(f"DELETE FROM adjustments WHERE {personal}", other.id)
    book.run("DELETE FROM students WHERE id = ?", other.id)
    book.run("UPDATE students SET active = ? WHERE id = ?", student.active or other.active, student.id)
