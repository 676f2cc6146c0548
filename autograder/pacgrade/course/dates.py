"""Dates as people spell them."""

import re
import time
from datetime import datetime, timezone, tzinfo
from functools import lru_cache

from ..errors import did_you_mean

_EXAMPLE = "Write it like 2027-02-05 23:59."
_DOTTED_CLOCK = re.compile(r"(?<![\d.:/-])(\d\d?)[.,](\d\d)(?![\d/]|[.,]\d|-\d\d?-)")
# dateutil would drop what follows the point, or read the offset with its sign reversed.
_MISREAD = re.compile(r"(?<![\d.:])\d\d?[.,]\d(?![\d.])|[A-Z]{3}[+-]\d")
_MERIDIEM = re.compile(r"(?<![a-z])([ap])\.m\b\.?", re.IGNORECASE)
# Where an abbreviation such as EST is looked for, if it is not one of the assignment's own zone.
_REGIONS = """
    America/New_York America/Chicago America/Denver America/Los_Angeles America/Anchorage
    America/Halifax America/St_Johns Pacific/Honolulu Europe/London Europe/Lisbon Europe/Berlin Europe/Athens
    Europe/Moscow Asia/Kolkata Europe/Dublin Asia/Jerusalem Asia/Karachi Asia/Jakarta Asia/Shanghai Asia/Hong_Kong
    Asia/Tokyo Asia/Seoul Australia/Sydney Australia/Brisbane Australia/Adelaide Australia/Perth Pacific/Auckland
    Africa/Lagos Africa/Maputo Africa/Johannesburg Africa/Nairobi
"""


def zone_named(name: str) -> tzinfo:
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"unknown time zone '{name}'.{did_you_mean(name, zoneinfo.available_timezones())}") from None


@lru_cache(maxsize=256)
def parse_time(text: str, zone: tzinfo | None, local: bool = False, issued: bool = False) -> datetime:
    """An aware time. A date alone means 23:59. Raises ValueError for anything unclear.

    A time that names no zone is in `zone`, or with `local` in this machine's. One that was `issued` to students is
    past correcting, so it gets its likeliest reading."""
    from dateutil import parser

    text, named = text.strip(), [""]
    tidy = _DOTTED_CLOCK.sub(r"\1:\2", _MERIDIEM.sub(r"\1m", text))

    def note_zone(name: str | None, offset: int | None) -> int | None:
        named.append(name or "")
        return offset

    try:
        # Two readings with different defaults agree only if the text gives the whole date, in a clear order.
        first = parser.parse(tidy, default=datetime(2000, 1, 1, 0, 0), tzinfos=note_zone)
        second = parser.parse(tidy, default=datetime(2004, 3, 3, 1, 0), dayfirst=not text[:4].isdigit(), ignoretz=True)
        offset = first.utcoffset()
    except (ValueError, OverflowError):
        raise ValueError(f"cannot read the time '{text}'. {_EXAMPLE}") from None
    if not issued and (first.date() != second.date() or f"{first.year:04}" not in text):
        raise ValueError(f"the date '{text}' is incomplete or can be read two ways. {_EXAMPLE}")
    if not issued and _MISREAD.search(tidy):
        raise ValueError(f"the time in '{text}' can be read two ways. Write it like 2027-02-05 23:59 -05:00.")
    moment = first if first.hour == second.hour else first.replace(hour=23, minute=59)
    if offset is not None:
        return moment.replace(tzinfo=timezone(offset))
    if named[-1]:
        return _abbreviated(moment, named[-1], zone, issued)
    if not (zone or local):
        raise ValueError(
            f"'{text}' has no time zone. Give the assignment a `timezone`, such as America/New_York, or add an "
            "offset, such as -05:00."
        )
    return moment.replace(tzinfo=zone) if zone else moment.astimezone()


def _abbreviated(wall: datetime, name: str, zone: tzinfo | None, issued: bool) -> datetime:
    """The time in a region whose clocks are called `name` on that date."""

    def called_so(zones: list[tzinfo]) -> list[datetime]:
        return [at for z in zones for fold in (0, 1) if (at := wall.replace(tzinfo=z, fold=fold)).tzname() == name]

    if zone and (fits := called_so([zone])):
        return fits[0]
    regions = list(map(zone_named, _REGIONS.split()))
    fits, here = called_so(regions), wall.astimezone()
    if here.tzname() == name or (issued and name in time.tzname):
        return next((at for at in fits if at.utcoffset() == here.utcoffset()), here)
    if len({at.utcoffset() for at in fits}) == 1 or (issued and fits):
        return fits[0]
    if issued:
        seasons = (datetime(wall.year, month, 1, tzinfo=region) for region in regions for month in (1, 7))
        return wall.replace(tzinfo=next((at.tzinfo for at in seasons if at.tzname() == name), zone or timezone.utc))
    raise ValueError(
        f"'{name}' does not name one time zone on {wall:%Y-%m-%d}. Give the assignment a `timezone`, such as "
        f"America/New_York, and leave '{name}' out. {_EXAMPLE}"
    )


def instants(written: datetime, zone: tzinfo | None) -> list[datetime]:
    """What a time on this zone's clock may mean. The two differ in the hour that comes twice."""
    return [written.replace(tzinfo=zone, fold=fold).astimezone(timezone.utc) for fold in (0, 1)]


def in_words(moment: datetime, zone: tzinfo | None) -> str:
    """A form that `parse_time` reads back. With no zone, this machine's."""
    moment = moment.astimezone(zone)
    name = moment.tzname() or ""
    return f"{moment:%Y-%m-%d %H:%M} {name if name.isalpha() else f'{moment:%z}'}"
