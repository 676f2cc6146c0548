"""Which zones a Moodle worksheet may be in. It gives times on the clock of whoever downloaded it, and names none.

The signs are in what it says of Moodle's deadline, which is taken to be a due date that the assignment has had."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import NamedTuple

from ..course.dates import instants, zone_named
from .sheet_row import SheetRow, wall_time, wall_times

_NONE, _MINUTE, _HOUR, _EVER = timedelta(), timedelta(minutes=1), timedelta(hours=1), timedelta.max / 2
_NEARLY = timedelta(minutes=7)  # Moodle's deadline may be 23:55 or midnight where ours is 23:59


class Zones(NamedTuple):
    possible: list[tzinfo]  # the likeliest first
    by_our_deadline: bool  # so an upload that Moodle does not call late is on time in all of them


class _Clue(NamedTuple):
    """A time as the sheet has it, and how long after Moodle's deadline it really is."""

    written: datetime
    least: timedelta
    under: timedelta

    def fits(self, zone: tzinfo, due: datetime, slack: timedelta) -> bool:
        return any(self.least - slack <= at - due < self.under + slack for at in instants(self.written, zone))


def zones_of(
    rows: Sequence[SheetRow], dues: Sequence[datetime], usual: tzinfo, shift: timedelta, is_sequel: bool
) -> list[Zones]:
    """For each row of one worksheet, whose clock is likely to be `shift` ahead of `usual`. `dues` are newest first.

    One that `is_sequel` is on the clock of an earlier one, which was read in `usual`."""
    dues = [due.astimezone(timezone.utc).replace(second=0, microsecond=0) for due in dues]
    expected = _offset(dues[0], usual) + shift

    def unlikeliness(zone: tzinfo) -> tuple[object, ...]:
        offset = _offset(dues[0], zone)
        return offset != expected, bool(offset % _HOUR), abs(offset - expected), zone != usual

    every = _keeping_time(sorted(dict.fromkeys([usual, *_every_zone()]), key=unlikeliness), rows)
    times = wall_times(text for row in rows for text in (row.handed_in, *row.due_dates))
    hours = sorted({time.replace(minute=0) for time in times})
    lateness, bounds = _lateness(rows), _bounds(rows)
    readings = [[clue, *lateness] for clue in _class_dates(rows)] or [lateness]
    exact = readings[0]
    # Moodle says when work is overdue, so where it still waits for a student its deadline is a later one, or none.
    open_dues = [] if exact else [due for due in dues if any(_is_awaited(row, due) for row in rows)]
    fits = [[] if due in open_dues else _best(every, [clues + bounds for clues in readings], due) for due in dues]
    # A due date that was moved here and not in Moodle looks like another zone.
    if zones := next((fit for fit in fits if every[0] in fit), [zone for fit in fits for zone in fit]):
        return [Zones(_extremes(zones, hours), {*zones} == {*fits[0]})] * len(rows)
    if is_sequel and exact and usual in (zones := _fitting(every, exact, dues[0])):
        return [Zones(_extremes(zones, hours), False)] * len(rows)
    if dues[0] not in open_dues and all(_fitting(every, [clue], dues[0]) for clue in exact + bounds):
        # The rows are at odds only with each other, so each is believed.
        alone = cache(lambda clues: Zones(_extremes(_fitting(every, clues, dues[0]), hours) or every[:1], True))
        return [alone((*_class_dates([row]), *_lateness([row]), *_bounds([row]))) for row in rows]
    return [Zones(_extremes(every, hours), False)] * len(rows)


def _offset(moment: datetime, zone: tzinfo) -> timedelta:
    return moment.astimezone(zone).utcoffset() or _NONE


def _is_awaited(row: SheetRow, due: datetime) -> bool:
    status = row.cell("status")
    is_waiting = status.startswith("No submission") and "overdue" not in status and not row.due_dates
    return is_waiting and row.saved > due.timestamp()


def _keeping_time(zones: list[tzinfo], rows: Collection[SheetRow]) -> list[tzinfo]:
    """How late an upload is for a date in its own row shows whether the clocks changed between the two."""
    spans: dict[tuple[datetime, date], _Clue] = {}
    for row in (row for row in rows if row.due_dates):
        if row.late_by and (due := wall_time(row.due_dates[-1])) and (time := wall_time(row.handed_in)):
            clue = _Clue(time, row.late_by[0], row.late_by[0] + row.late_by[1])
            spans[due, time.date()] = max(clue, spans.get((due, time.date()), clue))  # a day's last is enough

    def fits(zone: tzinfo) -> bool:
        return all(any(clue.fits(zone, at, _NONE) for at in instants(due, zone)) for (due, _), clue in spans.items())

    return list(filter(fits, zones)) or zones


def _class_dates(rows: Collection[SheetRow]) -> list[_Clue]:
    """The sheet has a column of due dates only if someone has an override. The class's is the commonest or, since a
    large group may have been given longer, the earliest."""
    counts = Counter(wall_times(row.cell("duedate") for row in rows))
    times = [min(counts, key=lambda time: (-counts[time], time)), min(counts)] if counts else []
    return [_Clue(time, _NONE, _MINUTE) for time in dict.fromkeys(times)]


def _lateness(rows: Collection[SheetRow]) -> list[_Clue]:
    clues: list[_Clue] = []
    for row in rows:
        if row.late_by and not row.due_dates:
            amount, step = row.late_by
            clues += (_Clue(time, amount, amount + step) for time in wall_times([row.handed_in]))
    return clues


def _bounds(rows: Collection[SheetRow]) -> list[_Clue]:
    """The deadline is after the last punctual upload, and before the first extension ends."""
    punctual = (r for r in rows if r.cell("status").startswith("Submitted") and not (r.late_by or r.due_dates))
    last = sorted(wall_times(row.handed_in for row in punctual))[-1:]
    first = sorted(wall_times(row.extension for row in rows if not row.has("duedate")))[:1]
    return [*(_Clue(time, -_EVER, _MINUTE) for time in last), *(_Clue(time, _NONE, _EVER) for time in first)]


def _fitting(zones: Sequence[tzinfo], clues: Collection[_Clue], due: datetime) -> list[tzinfo]:
    """A deadline that is some minutes off is allowed for only if the likeliest zone then fits. Otherwise it may as
    well be some hours off too, as 17:00 is from 23:59."""
    if found := [zone for zone in zones if all(clue.fits(zone, due, _NONE) for clue in clues)]:
        return found
    found = [zone for zone in zones if all(clue.fits(zone, due, _NEARLY) for clue in clues)]
    return found if zones[0] in found else []


def _best(zones: Sequence[tzinfo], readings: Sequence[Collection[_Clue]], due: datetime) -> list[tzinfo]:
    """The zones that fit any reading of the sheet, unless one reading leaves the likeliest zone standing."""
    fits = [_fitting(zones, clues, due) for clues in readings]
    return next((fit for fit in fits if zones[0] in fit), [zone for fit in fits for zone in fit])


def _extremes(zones: Sequence[tzinfo], times: Sequence[datetime]) -> list[tzinfo]:
    """The first zone and, of those whose clocks change together during `times`, the westmost and the eastmost."""
    families: dict[tuple[timedelta, ...], dict[timedelta, tzinfo]] = {}
    for zone in zones:
        first, *others = [zone.utcoffset(time) or _NONE for time in times] or [_NONE]
        families.setdefault(tuple(offset - first for offset in others), {}).setdefault(first, zone)
    ends = (family[end(family)] for family in families.values() for end in (min, max))
    return list(dict.fromkeys([*zones[:1], *ends]))


@cache
def _every_zone() -> list[tzinfo]:
    from zoneinfo import available_timezones

    # Some systems list their own zone as `localtime`, which means something else on the next machine.
    return [zone_named(name) for name in sorted(available_timezones()) if "/" in name]
