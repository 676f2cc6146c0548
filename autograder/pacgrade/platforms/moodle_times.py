"""When uploads were handed in, from a worksheet whose times are in the unnamed zone of whoever downloaded it.

They are read in the assignment's zone. Where a row's Status then disagrees, by no more than zones can differ, it is the
zone that is wrong, and the Status decides."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timezone
from functools import cached_property

from ..course.dates import parse_time
from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook.moodle_dates import EASTMOST, WESTMOST
from ..gradebook.policy import local_time
from ..gradebook.sheets import SheetRow, sheet_rows
from ..gradebook.store import Gradebook


class WorksheetTimes:
    """Its methods raise ValueError for a date that cannot be read."""

    def __init__(self, release: Release, rows: Collection[SheetRow]) -> None:
        self._release, self._rows = release, rows

    def handed_in(self, row: SheetRow) -> datetime | None:
        written, by_status = self._readings(row)
        return by_status if written == by_status or self._deadlines_agree else written

    def _read(self, text: str) -> datetime | None:
        """With no zone and no due date, times decide nothing."""
        return local_time(self._release, text) if text not in ("", "-") and self._release.settings.zone else None

    def _readings(self, row: SheetRow) -> tuple[datetime | None, datetime | None]:
        """The time as it is written, and the nearest one that fits the Status."""
        due = max(filter(None, [self._release.settings.due_time, *map(self._read, row.due_dates)]), default=None)
        written, status = self._read(row.cell("lastmodifiedsubmission")), row.cell("status")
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


def check_dates(book: Gradebook, release: Release) -> None:
    """For steps that must not overlook the extension of someone who has handed in nothing yet."""
    rows = sheet_rows(book, "moodle", release.name).values()
    times = WorksheetTimes(release, rows)
    try:
        for row in rows:
            times.handed_in(row)
    except ValueError as error:
        raise PacgradeError(f"In Moodle's worksheet, {error}") from None


def last_graded(row: SheetRow) -> str:
    """The latest that the row's grade can have changed, with an offset, since Moodle would assume the site's zone."""
    latest = datetime.fromtimestamp(row.saved, timezone.utc)
    with suppress(ValueError):
        latest = min(latest, parse_time(row.cell("lastmodifiedgrade"), timezone(WESTMOST)))
    return latest.astimezone(timezone.utc).isoformat(timespec="seconds")
