"""Each decision of staff as data, with the state before and after it, so that a packet's work can be replayed."""

import json
import os
from typing import Any, NamedTuple

from .store import Gradebook


class Decision(NamedTuple):
    uid: str
    assignment: str
    topic: str  # mark, adjustment, ruling or time
    subject: Any
    before: Any
    after: Any
    who: str
    reason: str


def note_decision(book: Gradebook, name: str, topic: str, subject: Any, before: Any, after: Any, reason: str) -> None:
    store_decision(book, Decision(os.urandom(12).hex(), name, topic, subject, before, after, book.who, reason))


def store_decision(book: Gradebook, decision: Decision) -> None:
    states = map(json.dumps, decision[3:6])
    book.run("INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *decision[:3], *states, *decision[6:])


def decisions_of(book: Gradebook, name: str) -> list[Decision]:
    """Oldest first."""
    rows = book.rows("SELECT * FROM decisions WHERE assignment = ? ORDER BY rowid", name)
    return [Decision._make((*row[:3], *map(json.loads, row[3:6]), *row[6:])) for row in rows]


def is_known(book: Gradebook, decision: Decision) -> bool:
    return bool(book.value("SELECT 1 FROM decisions WHERE uid = ?", decision.uid))
