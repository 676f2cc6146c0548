"""The times of Moodle's worksheet, for the steps that send something out."""

from contextlib import suppress
from datetime import datetime, timedelta, timezone

from ..course.dates import parse_time
from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook.moodle_times import handed_in
from ..gradebook.sheet_row import SheetRow
from ..gradebook.sheets import sheet_rows
from ..gradebook.store import Gradebook

_WESTMOST = timezone(timedelta(hours=-12))


def check_dates(book: Gradebook, release: Release) -> None:
    """For steps that must not overlook the extension of someone who has handed in nothing yet."""
    try:
        for row in sheet_rows(book, "moodle", release.name).values():
            handed_in(release, row)
    except ValueError as error:
        raise PacgradeError(f"In Moodle's worksheet, {error}") from None


def last_graded(row: SheetRow) -> str:
    """The latest that the row's grade can have changed, with an offset, since Moodle would assume the site's zone."""
    latest = datetime.fromtimestamp(row.saved, timezone.utc)
    with suppress(ValueError):
        latest = min(latest, parse_time(row.cell("lastmodifiedgrade"), _WESTMOST))
    return latest.astimezone(timezone.utc).isoformat(timespec="seconds")
