"""When uploads were handed in, from a worksheet whose times are in the unnamed zone of whoever downloaded it.

They are read in the zone that staff named, or else the assignment's. Where a row's Status then disagrees, by no more
than zones can differ, it is the zone that is wrong, and the Status decides. So a stored time is right relative to its
row's due date, and if that is the student's own, the two may be off by the same hours."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from functools import cached_property
from typing import NamedTuple

from ..course.dates import parse_time, zone_named
from ..course.release import Release
from ..errors import PacgradeError
from .attempts import Attempt
from .moodle_zones import instants
from .policy import Policy, adjust, load_adjustments, named_zone
from .releases import find_release
from .sheets import SheetRow, sheet_rows
from .store import Gradebook

WESTMOST, EASTMOST = timedelta(hours=-12), timedelta(hours=14)
_RETIME = """
    UPDATE attempts SET platform_at = ?2, submitted_at = CASE submitted_at WHEN ?1 THEN ?2 ELSE submitted_at END
    WHERE assignment = ?3 AND platform = 'moodle' AND platform_at = ?1
    AND (student = ?4 OR ?5 AND ?4 IN (SELECT value FROM json_each(team)))"""


def ask_for_zone(name: str) -> str:
    return f"Give that of the profile that downloaded it: `pacgrade roster FILE --for {name} --timezone ZONE`"


class WorksheetTimes:
    """Its methods raise ValueError for a date that cannot be read."""

    def __init__(self, book: Gradebook, release: Release, rows: Collection[SheetRow]) -> None:
        self._release, self._rows, self._named = release, rows, named_zone(load_adjustments(book, release.name))

    def handed_in(self, row: SheetRow) -> datetime | None:
        written, by_status = self._readings(row)
        return by_status if written == by_status or self._deadlines_agree else written

    def needs_zone(self, row: SheetRow) -> bool:
        """Whether the upload is late in some zone, with only the assumed one to say whether it is."""
        written, _ = self._readings(row)
        if self._named or self._deadlines_agree or self._zone_is_confirmed:
            return False
        return bool(written and (due := self._due(row)) and written.replace(tzinfo=timezone.utc) - WESTMOST > due)

    def is_at_odds(self, row: SheetRow) -> bool:
        """Whether its Status calls an upload punctual that is late in the zone which other rows confirm."""
        written, by_status = self._readings(row)
        return written != by_status and not row.late_by and self._zone_is_confirmed

    @cached_property
    def _zone_is_confirmed(self) -> bool:
        for row in (row for row in self._rows if row.late_by and not row.due_dates):
            with suppress(ValueError):
                written, by_status = self._readings(row)
                return written == by_status
        return False

    def _due(self, row: SheetRow) -> datetime | None:
        return max(filter(None, [self._release.settings.due_time, *map(self._read, row.due_dates)]), default=None)

    def _read(self, text: str) -> datetime | None:
        """With no zone and no due date, times decide nothing."""
        zone = self._release.settings.zone
        return parse_time(text, self._named or zone) if zone and text not in ("", "-") else None

    def _readings(self, row: SheetRow) -> tuple[datetime | None, datetime | None]:
        """The time as it is written, and the nearest one that fits the Status."""
        due, written, status = self._due(row), self._read(row.cell("lastmodifiedsubmission")), row.cell("status")
        if not (written and due and status.startswith("Submitted")):
            return written, written
        due, zone = due.astimezone(timezone.utc), written.tzinfo
        if not row.late_by:
            # Uploads keep their order, within the deadline's own minute.
            return written, written if written <= due else (due + (written - due) / 10_000).astimezone(zone)
        amount, step = row.late_by
        earliest = due + amount
        return written, (earliest + (written - earliest) % step).astimezone(zone)

    @cached_property
    def _deadlines_agree(self) -> bool:
        """A Status says nothing of our deadline if the sheet shows that Moodle has another, or none."""
        for row in self._rows:
            with suppress(ValueError):
                written, by_status = self._readings(row)
                if (
                    written
                    and by_status
                    and not WESTMOST <= written.replace(tzinfo=timezone.utc) - by_status <= EASTMOST
                ):
                    return False
        return not any(map(self._is_not_yet_due, self._rows))

    def _is_not_yet_due(self, row: SheetRow) -> bool:
        """Whether Moodle still waits for a student whose work is overdue here."""
        status, due = row.cell("status"), self._release.settings.due_time
        is_waiting = status.startswith("No submission") and "overdue" not in status and not row.due_dates
        return is_waiting and due is not None and row.saved > due.timestamp()


@contextmanager
def times_in_step(book: Gradebook, name: str) -> Iterator[None]:
    """Around a change to the worksheet or its zone, which may change how the same upload's time is read."""
    release = find_release(book, name)
    before = _read_times(book, release) if release else {}
    yield
    for (student, text), (new, row) in _read_times(book, release).items() if release and before else ():
        if (old := before.get((student, text), (new,))[0]) != new:
            # In a team of Moodle's each member has a row of their own; in one of ours they share the sender's.
            book.run(_RETIME, old, new, name, student, not row.has("group"))


def name_zone(book: Gradebook, release: Release, zone: str) -> None:
    try:
        zone_named(zone)
    except ValueError as error:
        raise PacgradeError(f"--timezone: {error}") from None
    with times_in_step(book, release.name):
        adjust(book, release, "moodle_zone", "", zone, "")


def _read_times(book: Gradebook, release: Release) -> dict[tuple[str, str], tuple[str, SheetRow]]:
    """By student and the time as it is written."""
    rows, found = sheet_rows(book, "moodle", release.name).values(), {}
    times = WorksheetTimes(book, release, rows)
    for row in rows:
        with suppress(ValueError):
            if (time := times.handed_in(row)) and not times.is_at_odds(row):
                found[row.student, row.cell("lastmodifiedsubmission")] = time.isoformat(), row
    return found


def with_latest_dates(policy: Policy) -> Policy:
    """For deciding who can still hand in: each date as late as it can be, in any zone that the sheet may be in."""
    latest = {
        read: max(at for zone in (read.tzinfo, *policy.moodle_zones) for at in instants(read, zone))
        for read in {*policy.on_moodle.values()}
    }
    return replace(policy, on_moodle={student: latest[read] for student, read in policy.on_moodle.items()})


class Reading(NamedTuple):
    """An upload's time, and a policy that has its submitters' dates on the same clock."""

    policy: Policy
    handed_in: datetime | None
    is_sure: bool = True  # that every zone that the sheet may be in gives as many late days


def reading_of(policy: Policy, attempt: Attempt) -> Reading:
    """The stored one, unless the sheet shows that it gives the wrong number of late days."""
    stored = Reading(policy, at := attempt.handed_in)
    if not (policy.moodle_zones and at and policy.due) or policy.targets("moodle_zone"):
        return stored
    read = {who: policy.on_moodle[who] for who in attempt.submitters if who in policy.on_moodle}
    from_sheet = attempt.platform == "moodle" and attempt.submitted_at == attempt.platform_at
    due = policy.due.astimezone(timezone.utc)

    def days(reading: Reading) -> int:
        own = reading.policy.due_for_group(attempt.submitters, attempt.due_there)
        return policy.deadline(own).days_late(reading.handed_in or due)

    found: dict[int, Reading] = {}
    for zone in policy.moodle_zones if read else ():
        real = {who: max(instants(date, zone)[0], due) for who, date in read.items()}
        # A team's upload may have its time from any member's row.
        for who in attempt.submitters:
            shift = real[who] - max(read[who], due) if from_sheet and who in read else timedelta()
            reading = Reading(replace(policy, on_moodle=real), at.astimezone(timezone.utc) + shift)
            found[days(reading)] = reading
    if found.keys() <= {days(stored)}:
        return stored
    return stored._replace(is_sure=False) if len(found) > 1 else found.popitem()[1]
