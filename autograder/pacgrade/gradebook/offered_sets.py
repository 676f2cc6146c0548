"""Remembers that sets which refute an upper bound wait for staff, so that `pacgrade status` can say so."""

from .store import Gradebook


def note_offered_sets(book: Gradebook, assignment: str, count: int) -> None:
    with book.transaction():
        book.insert("offered_sets", {"assignment": assignment, "count": count}, "OR REPLACE")
