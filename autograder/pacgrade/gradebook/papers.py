"""What is stored about paper exams, besides their attempts and marks."""

from .releases import SPARE_OWNER
from .store import Gradebook

MAKE_UP_OWNER = SPARE_OWNER.format("make-up {}")


def stored_layout(book: Gradebook, name: str) -> str | None:
    return book.meta(f"exam layout {name}")


def save_layout(book: Gradebook, name: str, layout: str) -> None:
    book.set_meta(f"exam layout {name}", layout)


def paper_attempts(book: Gradebook, name: str, code: str) -> list[int]:
    """The ids of all that were made from the paper with this code, latest first."""
    query = "SELECT id FROM attempts WHERE assignment = ?1 AND origin BETWEEN ?2 AND ?2 || '!' AND platform = 'paper'"
    return book.column(f"{query} ORDER BY rank DESC, id DESC", name, f"paper {code}")


def was_marked(book: Gradebook, name: str, student: str, part: str, digest: str) -> bool:
    """Whether staff have taken away a score that was given for this answer."""
    query = "SELECT 1 FROM decisions WHERE assignment = ? AND topic = 'mark' AND json_extract(before, '$.digest') = ? "
    query += "AND json_extract(subject, '$.student') = ? AND json_extract(subject, '$.part') = ?"
    return bool(book.value(f"{query} AND json_extract(after, '$.score') IS NULL", name, digest, student, part))


def free_spare(book: Gradebook, name: str, code: str, student: str) -> None:
    """Takes a spare, in all its issues, back from a student. Their own variants and make-up stay theirs."""
    owner = book.value(
        "SELECT owner FROM variants WHERE assignment = ? AND code = ? AND student = ?", name, code, student
    )
    if owner and owner.startswith(SPARE_OWNER.format("")) and not owner.startswith(MAKE_UP_OWNER.format("")):
        book.run("UPDATE variants SET student = NULL WHERE assignment = ? AND owner = ?", name, owner)
        book.log(f"gave back the spare variant {code}", name, student)
