"""Keeps the zones of a Moodle worksheet's rows, and the times of the uploads that were read by them, in step."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta, tzinfo
from itertools import groupby

from ..course.dates import parse_time, zone_named
from ..course.release import Release
from ..course.roster import RosterRow
from ..errors import PacgradeError
from .attempts import Attempt, attempts_by_student, update
from .moodle_zones import zones_of
from .releases import due_dates_so_far, find_release
from .sheet_order import clock_shift, gap_between, shares_a_time
from .sheet_row import OWN_ZONE, SheetRow, wall_times, zones_named
from .sheets import sheet_rows, store_rows
from .store import Gradebook

Rows = Mapping[str, SheetRow]


def ask_for_zone(name: str) -> str:
    command = f"pacgrade roster WORKSHEET --for {name} --timezone ZONE"
    return f"Name the zone of the Moodle profile that downloaded it: `{command}`"


def handed_in(release: Release, row: SheetRow) -> datetime | None:
    """Raises ValueError if a date of the row cannot be read. With no zone and no due date, times decide nothing."""
    if not (own := release.settings.zone):
        return None
    zone = zones_named(row.zones, own)[0]
    for text in row.due_dates:
        parse_time(text, zone)
    return parse_time(row.handed_in, zone) if row.handed_in else None


def _other_offset(row: SheetRow, due: datetime, own: tzinfo) -> str:
    """Two zones that agree at the due date may differ at the row's own times, if the clocks change in only one."""
    if (zone := zones_named(row.zones, own)[0]) == own:
        return ""
    times = [due.astimezone(zone), *(at.replace(tzinfo=zone) for at in wall_times([row.handed_in, *row.due_dates]))]
    return next((f"UTC{at:%z}" for at in times if at.utcoffset() != at.astimezone(own).utcoffset()), "")


def zone_notice(book: Gradebook, release: Release) -> list[str]:
    """For staff, if a worksheet is read in another zone than the assignment's. Another deadline would look the same."""
    own, due = release.settings.zone, release.settings.due_time
    if not (own and due):
        return []
    rows = [row for row in sheet_rows(book, "moodle", release.name).values() if row.zones and row.zone_basis != "named"]
    if not (others := [offset for row in rows if (offset := _other_offset(row, due, own))]):
        return []
    extent = f" in {len(others)} of {len(rows)} rows" * (len(others) < len(rows))
    return [
        f"By Moodle's deadline, its worksheet is not in {release.name}'s time zone, so it is read as "
        f"{' or '.join(sorted({*others}))}{extent}. If Moodle has another due date or none, that may be wrong. "
        f"{ask_for_zone(release.name)}."
    ]


@contextmanager
def times_in_step(book: Gradebook, name: str) -> Iterator[None]:
    """Around a change to the worksheet, its zone or the due date. Any of them may change how a time is read."""
    earlier, before = find_release(book, name), sheet_rows(book, "moodle", name)
    yield
    release, after = find_release(book, name), sheet_rows(book, "moodle", name)
    if not (after and release and (own := release.settings.zone)):
        return
    old = (earlier or release).settings
    has_moved = (old.due_time, old.zone) != (release.settings.due_time, own)
    unread = [row for row in after.values() if not row.zones or (has_moved and row.zone_basis != "named")]
    dues = due_dates_so_far(book, name)
    shifts: dict[str, timedelta] = {}
    for _, group in groupby(sorted(unread, key=lambda row: row.saved), key=lambda row: row.saved):
        sheet = {row.student: row for row in group}
        shifts |= dict.fromkeys(sheet, shift := clock_shift(sheet, before))
        rows = _with_zones(sheet, {} if has_moved else before, shift, dues, own)
        store_rows(book, "moodle", name, rows)
        after |= {row.student: row for row in rows}
    retime = Retiming(before, after, shifts, old.zone or own, own)
    for attempts in attempts_by_student(book, name).values() if before != after or has_moved else ():
        for attempt in attempts:
            if (retimed := retime(attempt)) != attempt:
                update(book, retimed)


def _with_zones(sheet: Rows, before: Rows, shift: timedelta, dues: Sequence[datetime], own: tzinfo) -> list[SheetRow]:
    """A worksheet is likeliest to be on the clock of the one that it replaces."""
    rows, replaced = list(sheet.values()), [before[who] for who in sheet if who in before and before[who].zones]
    last = max(replaced, key=lambda row: row.saved, default=None)
    usual = zones_named(last.zones if last else "", own)[0]
    is_sequel = bool(last) and shares_a_time(sheet, before)
    found = zones_of(rows, dues, usual, shift, is_sequel) if dues else []
    is_alike = not shift and all(zones.possible[0] == usual for zones in found)
    if last and last.zone_basis == "named" and (is_alike or is_sequel):
        return [row._replace(zones=last.zones, zone_basis="named") for row in rows]
    return [
        row._replace(
            zones=" ".join(OWN_ZONE if zone == own else str(zone) for zone in zones.possible),
            zone_basis="deadline" if zones.by_our_deadline else "",
        )
        for row, zones in zip(rows, found)
    ]


class Retiming:
    """Gives an upload that was timed by one set of rows its time by another. Earlier uploads move with the latest."""

    def __init__(self, old: Rows, new: Rows, shifts: Mapping[str, timedelta], old_zone: tzinfo, zone: tzinfo) -> None:
        self._clocks = {}
        for who in (who for who in old.keys() & new.keys() if old[who].number == new[who].number):
            shift = gap_between(new[who], old[who], shifts.get(who, timedelta()))
            self._clocks[who] = zones_named(old[who].zones, old_zone)[0], shift, zones_named(new[who].zones, zone)[0]

    def __call__(self, attempt: Attempt) -> Attempt:
        clocks = next((self._clocks[who] for who in attempt.submitters if who in self._clocks), None)
        if not (clocks and attempt.platform == "moodle" and (at := attempt.time_there)):
            return attempt
        old_zone, shift, zone = clocks
        if (time := (at.astimezone(old_zone) + shift).replace(tzinfo=zone)).timestamp() == at.timestamp():
            return attempt
        submitted_at = time.isoformat() if attempt.submitted_at == attempt.platform_at else attempt.submitted_at
        return attempt._replace(platform_at=time.isoformat(), submitted_at=submitted_at)


def name_zone(book: Gradebook, name: str, entries: Sequence[RosterRow], zone: str) -> None:
    """That of the worksheet with these rows, which has been imported."""
    try:
        zone_named(zone)
    except ValueError as error:
        raise PacgradeError(f"--timezone: {error}") from None
    stored, cells = sheet_rows(book, "moodle", name), {entry.number: entry.cells for entry in entries}
    given = {who: row._replace(cells=cells[row.number]) for who, row in stored.items() if row.number in cells}
    if clock_shift(given, stored):
        raise PacgradeError("A newer worksheet is here, and it is in another zone. Name the zone of that one.")
    with times_in_step(book, name):
        store_rows(book, "moodle", name, [stored[w]._replace(zones=zone, zone_basis="named") for w in given])
    book.log(f"named {zone} as the zone of Moodle's worksheet", name)
