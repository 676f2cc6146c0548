"""Students' records of practice, as JSON."""

from .store import Gradebook


def records_of(book: Gradebook, student: str, problem: str | None = None) -> dict[str, str]:
    """By problem."""
    query = "SELECT problem, record FROM practice WHERE student = ? AND problem = coalesce(?, problem)"
    return dict(book.rows(query, student, problem))


def save_record(book: Gradebook, student: str, problem: str, record: str) -> None:
    book.run("INSERT OR REPLACE INTO practice VALUES (?, ?, ?)", student, problem, record)


def class_records(book: Gradebook) -> list[tuple[str, str]]:
    """Each with its problem, but with no name and none of the answers."""
    return book.rows("SELECT problem, json_remove(record, '$.round') FROM practice")
