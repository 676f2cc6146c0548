"""Gradescope's submission_metadata.json. Otter's own routes supply an empty one."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

from ...course.dates import parse_time
from ..results import NO_ANSWERS, marker_of

_NEVER = datetime.fromtimestamp(0, timezone.utc)


class User(NamedTuple):
    email: str
    sid: str


class Metadata(NamedTuple):
    users: Sequence[User] = ()
    submitted: datetime | None = None
    due: datetime | None = None  # the latest that any submitter has
    closes: datetime | None = None  # likewise, with the late deadline
    earlier_work: bool = False


def read_metadata(path: Path) -> Metadata:
    data = json.loads(path.read_bytes().strip() or "{}")
    users = data.get("users") or []
    dates = [record.get("assignment") or {} for record in (data, *users)]
    return Metadata(
        [User(user.get("email") or "", str(user.get("sid") or "")) for user in users],
        _latest([data], "created_at"),
        _latest(dates, "due_date"),
        _latest(dates, "due_date", "late_due_date"),
        _had_answers(data.get("previous_submissions") or []),
    )


def _latest(records: Iterable[Mapping[str, object]], *keys: str) -> datetime | None:
    return max((parse_time(record[key], None) for record in records for key in keys if record.get(key)), default=None)


def _had_answers(previous: Iterable[Mapping[str, object]]) -> bool:
    """Gradescope keeps only the latest's results, so each says whether there was work before it.

    Never decided by a score, since a student could then test one answer at a time by uploading a blank."""
    for earlier in sorted(previous, key=lambda entry: _latest([entry], "submission_time") or _NEVER, reverse=True):
        marker = marker_of(earlier.get("results"))
        if marker is None or marker.get("status") != NO_ANSWERS:
            return True
        if "after_work" in marker:
            return bool(marker["after_work"])
    return False
