"""One student's row of Canvas's gradebook or of a Moodle worksheet."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple

from ..course.dates import parse_time, zone_named
from ..course.tables import column_key

OWN_ZONE = "own"

_NEVER = datetime(9000, 1, 1)  # the end of 9999 would leave no room for zones and late days
_EXTENSION = re.compile(r"Extension granted until: (.+?)( - | -$|$)")
_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)
_UNITS = {"year": 365 * 24 * _HOUR, "day": 24 * _HOUR, "hour": _HOUR, "min": _MINUTE, "sec": _MINUTE / 60}
_AMOUNT = re.compile(rf"(\d{{1,3}}) ({'|'.join(_UNITS)})s?")
_LATE = re.compile(rf"({_AMOUNT.pattern} )+late\b")


class SheetRow(NamedTuple):
    student: str
    number: str
    cells: Mapping[str, str]  # by column title
    saved: float  # when it was read, in Unix time
    zones: str = ""  # these two are explained in schema/core.sql
    zone_basis: str = ""

    def cell(self, key: str) -> str:
        return next((text.strip() for title, text in self.cells.items() if column_key(title) == key), "")

    def has(self, key: str) -> bool:
        return key in map(column_key, self.cells)

    @property
    def sortable_name(self) -> str:
        """A Canvas row's."""
        return self.cell("student") or f"{self.cell('lastname')}, {self.cell('firstname')}"

    @property
    def late_by(self) -> tuple[timedelta, timedelta] | None:
        """By a Moodle row's Status, and the step that it is rounded down to: Moodle gives only two units."""
        if not (late := _LATE.search(self.cell("status"))):
            return None
        amount = sum((int(count) * _UNITS[unit] for count, unit in _AMOUNT.findall(late[0])), timedelta())
        return amount - amount % _MINUTE, _HOUR if amount >= _UNITS["day"] else _MINUTE

    @property
    def team(self) -> str:
        """A Moodle row's. For a student in no group or several, that cell may hold an explanation."""
        return "" if "unable to make submissions" in self.cell("group") else self.cell("group")

    @property
    def handed_in(self) -> str:
        """A Moodle row's time of upload, as it is written."""
        return self.cell("lastmodifiedsubmission").strip("-")

    @property
    def extension(self) -> str:
        return found[1] if (found := _EXTENSION.search(self.cell("status"))) else ""

    @property
    def due_dates(self) -> list[str]:
        """A Moodle row's own, from an override or an extension, as they are written there."""
        return [text for text in (self.cell("duedate"), self.extension) if text not in ("", "-")]


@lru_cache(maxsize=256)
def zones_named(names: str, own: tzinfo) -> tuple[tzinfo, ...]:
    """A row's `zones`. Without any, it is read in the assignment's."""
    return tuple(own if name == OWN_ZONE else zone_named(name) for name in names.split()) or (own,)


def wall_times(texts: Iterable[str]) -> Iterator[datetime]:
    """Those that can be read, without a zone."""
    return filter(None, map(wall_time, texts))


@lru_cache(maxsize=1 << 14)
def wall_time(text: str) -> datetime | None:
    with suppress(ValueError):
        return min(parse_time(text, timezone.utc).replace(tzinfo=None), _NEVER)
    return None
