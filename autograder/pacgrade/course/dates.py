"""Dates as people spell them."""

import warnings
from datetime import datetime, tzinfo
from functools import lru_cache

from ..errors import did_you_mean


def zone_named(name: str | None) -> tzinfo | None:
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name) if name else None
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(
            f"unknown time zone '{name}'.{did_you_mean(str(name), zoneinfo.available_timezones())}"
        ) from None


@lru_cache(maxsize=256)
def parse_time(text: str, zone: str | None) -> datetime:
    """An aware time. A date alone means 23:59. Raises ValueError for anything unclear."""
    from dateutil import parser

    text = text.strip()
    year_first = text[:4].isdigit()
    try:
        with warnings.catch_warnings():
            # dateutil only warns when it ignores a zone such as "EST".
            warnings.simplefilter("error")
            # Two readings with different defaults agree only if the text gives the whole date, in a clear order.
            first = parser.parse(text, default=datetime(2000, 1, 1, 0, 0))
            second = parser.parse(text, default=datetime(2004, 3, 3, 1, 0), dayfirst=not year_first)
    except (ValueError, OverflowError, Warning):
        raise ValueError(f"cannot read the time '{text}'. Write it like 2027-02-05 23:59.") from None
    if first.date() != second.date():
        raise ValueError(f"the date '{text}' is incomplete or can be read two ways. Write it like 2027-02-05 23:59.")
    moment = first if first.hour == second.hour else first.replace(hour=23, minute=59)
    if moment.tzinfo and any(f"{name}{sign}" in text for name in ("UTC", "GMT") for sign in "+-"):
        raise ValueError(f"write the offset in '{text}' without UTC or GMT, like 2027-02-05 23:59 -05:00.")
    if not (moment.tzinfo or zone):
        raise ValueError(
            f"'{text}' has no time zone. Give the assignment a `timezone`, such as America/New_York, or add an "
            "offset, such as -05:00."
        )
    return moment if moment.tzinfo else moment.replace(tzinfo=zone_named(zone))
