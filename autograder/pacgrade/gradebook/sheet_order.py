"""Which of two Moodle worksheets is the newer, and whether they are on one clock. Only their content can say."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta

from .sheet_row import SheetRow, wall_time, wall_times

_STAMPS = ("lastmodifiedsubmission", "lastmodifiedgrade")
_NONE, _MINUTE, _HOUR = timedelta(), timedelta(minutes=1), timedelta(hours=1)
_WIDEST = 26 * _HOUR  # between any two zones


def _pairs(rows: Mapping[str, SheetRow], stored: Mapping[str, SheetRow]) -> list[tuple[SheetRow, SheetRow]]:
    """Other numbers mean another assignment in Moodle, whose times say nothing about this one's."""
    return [(row, stored[who]) for who, row in rows.items() if who in stored and row.number == stored[who].number]


def shares_a_time(rows: Mapping[str, SheetRow], stored: Mapping[str, SheetRow]) -> bool:
    """If so, the two worksheets are on one clock."""
    return any(
        {*wall_times([row.extension, *map(row.cell, (*_STAMPS, "duedate"))])}
        & {*wall_times([old.extension, *map(old.cell, (*_STAMPS, "duedate"))])}
        for row, old in _pairs(rows, stored)
    )


def clock_shift(rows: Mapping[str, SheetRow], stored: Mapping[str, SheetRow]) -> timedelta:
    """How far one worksheet's clock is ahead of another's: no time is the same, and several differ as zones do."""
    signs = set()
    for row, old in () if shares_a_time(rows, stored) else _pairs(rows, stored):
        # An upload that is as late as it was is the same upload, so it is a second sign.
        for key in _STAMPS if row.late_by == old.late_by else _STAMPS[1:]:
            if (new := wall_time(row.cell(key))) and (was := wall_time(old.cell(key))):
                signs |= {(new - was, was, None), (new - was, was, row.late_by if key == _STAMPS[0] else None)}
    gaps = Counter(gap for gap, _, _ in signs if abs(gap) <= _WIDEST and not gap % (15 * _MINUTE))
    # Summer time may have begun or ended in one of the two zones, so gaps that differ by an hour agree.
    return next((gap for gap, count in gaps.most_common() if count + gaps[gap + _HOUR] + gaps[gap - _HOUR] > 1), _NONE)


def _lead(ours: str, theirs: str, shift: timedelta) -> timedelta:
    """How much later our time is, on a clock that is `shift` ahead. One that cannot be read is neither."""
    first, second = (datetime.min if text in ("", "-") else wall_time(text) for text in (ours, theirs))
    lead = first - second - shift if first and second and ours != theirs else _NONE
    return _NONE if shift and abs(lead) <= _HOUR else lead


def gap_between(row: SheetRow, old: SheetRow, shift: timedelta) -> timedelta:
    """The `shift` between two worksheets' clocks as it was when this student handed in, which may differ by an hour."""
    lead = _lead(row.handed_in, old.handed_in, _NONE) - shift if shift else _NONE
    return shift + _HOUR if lead == _HOUR else shift - _HOUR if -_HOUR <= lead < _NONE else shift


def _last_date(row: SheetRow) -> str:
    return max(row.due_dates, key=lambda text: wall_time(text) or datetime.min, default="")


def compare(rows: Mapping[str, SheetRow], stored: Mapping[str, SheetRow]) -> tuple[bool, bool, list[str]]:
    """Whether some row is newer than the stored one, whether some is older, and who would lose time."""
    pairs = [(row, old) for row, old in _pairs(rows, stored) if row.cells != old.cells]
    shift = clock_shift(rows, stored) if pairs else _NONE
    leads = [
        _lead(r.cell(key), old.cell(key), shift) for r, old in pairs for key in _STAMPS if r.cell(key) and old.cell(key)
    ]
    if not shift and not shares_a_time(rows, stored):
        # The clocks may differ, so what no zone could explain, such as an upload that only one has, comes first.
        leads = [lead for lead in leads if abs(lead) > _WIDEST] or leads
    shortened = [row.student for row, old in pairs if _lead(_last_date(row), _last_date(old), shift) < _NONE]
    return max(leads, default=_NONE) > _NONE, min(leads, default=_NONE) < _NONE, shortened
