"""Which zones a Moodle worksheet may be in. It gives times on the clock of whoever downloaded it, and names none."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple

from ..course.dates import parse_time, zone_named
from .sheets import rows_with
from .store import Gradebook

_ENOUGH_ROWS = 25
_NEARLY = timedelta(minutes=7)  # Moodle's deadline may be 23:55 or midnight where ours is 23:59


class _Clue(NamedTuple):
    """A time as the sheet has it, and the span in which it really lies."""

    written: datetime
    start: datetime
    length: timedelta = timedelta()

    def fits(self, zone: tzinfo) -> bool:
        return any(-_NEARLY <= at - self.start <= self.length + _NEARLY for at in instants(self.written, zone))


def instants(written: datetime, zone: tzinfo | None) -> list[datetime]:
    """What a time on this zone's clock may mean. The two differ in the hour that comes twice."""
    return [written.replace(tzinfo=zone, fold=fold).astimezone(timezone.utc) for fold in (0, 1)]


def possible_zones(
    book: Gradebook, name: str, due: datetime, written: Mapping[str, list[str]], named: tzinfo | None
) -> tuple[tzinfo, ...]:
    """One for each way to read the students' `written` dates. A zone that staff `named` stands if the sheet allows."""
    clues = frozenset(_clues(book, name, due.astimezone(timezone.utc), written))
    if named and (all(clue.fits(named) for clue in clues) or not _fitting(clues)):
        return (named,)
    return _distinct(clues, frozenset(text for texts in written.values() for text in texts))


def _on_the_clock(texts: Collection[str]) -> Iterator[datetime]:
    for text in texts:
        with suppress(ValueError):
            yield parse_time(text, timezone.utc)


def _clues(book: Gradebook, name: str, due: datetime, written: Mapping[str, list[str]]) -> Iterator[_Clue]:
    # The sheet has a column of due dates only if someone has an override. The commonest is the class's.
    if any(row.has("duedate") for row in rows_with(book, name, "due date", 1)):
        counts = Counter(dates[0] for dates in written.values())
        most = max(counts.values())
        usual = sorted(_on_the_clock([text for text, count in counts.items() if count == most]))
        yield from (_Clue(time, due) for time in usual[:1])
    for row in rows_with(book, name, " late", _ENOUGH_ROWS):
        if row.late_by and not row.due_dates:
            amount, step = row.late_by
            yield from (_Clue(time, due + amount, step) for time in _on_the_clock([row.cell("lastmodifiedsubmission")]))


@cache
def _every_zone() -> list[tzinfo]:
    from zoneinfo import available_timezones

    return [zone_named(name) for name in sorted(available_timezones())]


@lru_cache(maxsize=64)
def _fitting(clues: frozenset[_Clue]) -> list[tzinfo]:
    return [zone for zone in _every_zone() if all(clue.fits(zone) for clue in clues)]


@lru_cache(maxsize=64)
def _distinct(clues: frozenset[_Clue], texts: frozenset[str]) -> tuple[tzinfo, ...]:
    """Clues that no zone explains mean that Moodle has another deadline, and say nothing."""
    times = sorted(_on_the_clock(texts))
    readings = {
        tuple(zone.utcoffset(time.replace(tzinfo=None)) for time in times): zone
        for zone in _fitting(clues) or _every_zone()
    }
    return tuple(readings.values())
