"""Each decision of staff as data, with the state before and after it, so that a packet's work can be replayed."""

import json
import os
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from .store import Gradebook

Topic = Literal["mark", "adjustment", "ruling", "time", "criterion", "alias", "place", "reading", "team"]
Fields = Mapping[str, Any]  # a JSON object; replay.py has each topic's fields

_JSON = ("subject", "before", "after")


class Decision(NamedTuple):
    uid: str
    assignment: str  # empty for an alias
    topic: Topic
    subject: Fields  # which mark, upload or the like
    before: Fields | None
    after: Fields | None
    who: str
    reason: str


def note_decision(
    book: Gradebook, name: str, topic: Topic, subject: Fields, *states: Fields | None, reason: str
) -> None:
    """`states` are those before and after."""
    before, after = states
    store_decision(book, Decision(os.urandom(12).hex(), name, topic, subject, before, after, book.who, reason))


def store_decision(book: Gradebook, decision: Decision) -> None:
    row = decision._asdict()
    book.insert("decisions", row | {field: json.dumps(row[field]) for field in _JSON}, "OR IGNORE")


def decisions_of(book: Gradebook, name: str) -> list[Decision]:
    """Those about an assignment or about aliases, oldest first."""
    stored = book.records(Decision, "decisions WHERE assignment IN (?, '') ORDER BY rowid", name)
    return [row._replace(**{field: json.loads(getattr(row, field)) for field in _JSON}) for row in stored]


def is_known(book: Gradebook, decision: Decision) -> bool:
    return bool(book.value("SELECT 1 FROM decisions WHERE uid = ?", decision.uid))
