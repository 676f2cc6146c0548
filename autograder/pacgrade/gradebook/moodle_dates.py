"""How late a date in Moodle's worksheet may really be, since the sheet does not name its zone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta, timezone

from ..course.release import Release
from .policy import Policy, local_time
from .sheets import SheetRow, rows_with, worksheet_dates
from .store import Gradebook

WESTMOST, EASTMOST = timedelta(hours=-12), timedelta(hours=14)
_ENOUGH_ROWS = 25


def with_latest_dates(book: Gradebook, release: Release, policy: Policy) -> Policy:
    """For deciding who can still hand in. Lateness needs no such care, since a row's Status gives it."""
    if not (policy.on_moodle and policy.due):
        return policy
    due = policy.due.astimezone(timezone.utc)
    offset = due.astimezone(policy.zone).utcoffset() or timedelta()
    usual = _usual_date(book, release)
    lags = [due - usual] if usual else []
    lags += _lags(release, due, rows_with(book, release.name, " late", _ENOUGH_ROWS))
    # A lag that no zone explains means that Moodle has another deadline, and says nothing.
    lag = max((lag for lag in lags if WESTMOST <= offset - lag <= EASTMOST), default=None)

    def latest(read: datetime) -> datetime:
        if lag is None and read != usual:
            return read.replace(tzinfo=timezone(WESTMOST))
        return read.astimezone(timezone.utc) + max(lag or timedelta(), timedelta())

    return replace(policy, on_moodle={student: latest(read) for student, read in policy.on_moodle.items()})


def _usual_date(book: Gradebook, release: Release) -> datetime | None:
    """The class's due date as the sheet gives it. It has that column only if someone has an override."""
    if not any(row.has("duedate") for row in rows_with(book, release.name, "due date", 1)):
        return None
    counts = Counter(dates[0] for dates in worksheet_dates(book, release.name).values())
    most = max(counts.values())
    with suppress(ValueError):
        return min(local_time(release, text) for text, count in counts.items() if count == most)
    return None


def _lags(release: Release, due: datetime, rows: Sequence[SheetRow]) -> Iterator[timedelta]:
    """By how much each upload that missed the class's due date was really later than its time reads."""
    for row in rows:
        if row.late_by and not row.due_dates:
            amount, step = row.late_by
            with suppress(ValueError):
                least = due + amount - local_time(release, row.cell("lastmodifiedsubmission"))
                yield least + -least % step
