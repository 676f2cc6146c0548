"""What is stored about paper exams, besides their attempts and marks."""

import json

from .attempts import attempt_by_id, counting_attempt
from .marks import Mark
from .releases import SPARE_OWNER
from .scans import PUT_BY, write_entry
from .store import Gradebook

MAKE_UP_OWNER = SPARE_OWNER.format("make-up {}")


def stored_layout(book: Gradebook, name: str) -> str | None:
    return book.meta(f"exam layout {name}")


def save_layout(book: Gradebook, name: str, layout: str) -> None:
    book.set_meta(f"exam layout {name}", layout)


def paper_attempts(book: Gradebook, name: str, code: str) -> list[int]:
    """The ids of all that were made from the paper with this code, latest first."""
    query = "SELECT id FROM attempts WHERE assignment = ?1 AND platform = 'paper' AND (chosen_variant = ?3 OR "
    query += "chosen_variant = '' AND origin BETWEEN ?2 AND ?2 || '!') ORDER BY rank DESC, id DESC"
    return book.column(query, name, f"paper {code}", code)


def counts_for(book: Gradebook, name: str, code: str) -> str | None:
    """The student whose grade comes from the paper with this code."""
    for attempt in (attempt_by_id(book, name, number) for number in paper_attempts(book, name, code)):
        if attempt.student and counting_attempt(book, name, attempt.student) == attempt:
            return attempt.student
    return None


def marks_put_by(book: Gradebook, name: str, paper: str) -> dict[str, Mark]:
    """Those that count for nobody at present. `paper` is a scanned one's code, or a typed one's upload."""
    rows = book.rows("SELECT part, text FROM readings WHERE assignment = ? AND code = ?", name, paper)
    return {key.removesuffix(PUT_BY): Mark(**json.loads(text)) for key, text in rows if key.endswith(PUT_BY)}


def papers_with_marks_put_by(book: Gradebook, name: str) -> set[str]:
    return set(book.column("SELECT code FROM readings WHERE assignment = ? AND part LIKE ?", name, f"%{PUT_BY}"))


def ticks_put_by(book: Gradebook, name: str, part: str) -> dict[str, Mark]:
    """By paper, the marks on this part that are put by and have ticks."""
    rows = book.rows("SELECT code, text FROM readings WHERE assignment = ? AND part = ?", name, part + PUT_BY)
    return {paper: mark for paper, text in rows if (mark := Mark(**json.loads(text))).rubric}


def put_by(book: Gradebook, name: str, paper: str, part: str, mark: Mark | None) -> None:
    write_entry(book, name, paper, part + PUT_BY, json.dumps(mark._asdict()) if mark else "")


def was_marked(book: Gradebook, name: str, student: str, part: str, digest: str) -> bool:
    """Whether staff have taken away a score that was given for this answer."""
    query = "SELECT 1 FROM decisions WHERE assignment = ? AND topic = 'mark' AND json_extract(before, '$.digest') = ? "
    query += "AND json_extract(subject, '$.student') = ? AND json_extract(subject, '$.part') = ?"
    return bool(book.value(f"{query} AND json_extract(after, '$.score') IS NULL", name, digest, student, part))


def is_spare(owner: str) -> bool:
    return owner.startswith(SPARE_OWNER.format("")) and not owner.startswith(MAKE_UP_OWNER.format(""))


def free_spare(book: Gradebook, name: str, code: str, student: str) -> None:
    """Takes a spare, in all its issues, back from a student. Their own variants and make-up stay theirs."""
    owner = book.value(
        "SELECT owner FROM variants WHERE assignment = ? AND code = ? AND student = ?", name, code, student
    )
    if owner and is_spare(owner):
        book.run("UPDATE variants SET student = NULL WHERE assignment = ? AND owner = ?", name, owner)
        book.log(f"gave back the spare variant {code}", name, student)
