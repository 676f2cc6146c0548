"""Shares scanned answers out among the people who are marking at one time."""

from datetime import datetime, timedelta
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ... import clock
from ...gradebook.live import LiveGrades
from ..guard import form_token

# An answer that one browser has been shown is not dealt to another for this long.
_HELD_FOR = timedelta(minutes=2)


class Spot(NamedTuple):
    part: str
    student: str


_dealt: "WeakKeyDictionary[LiveGrades, dict[Spot, tuple[str, datetime]]]" = WeakKeyDictionary()


def is_anothers(live: LiveGrades, spot: Spot) -> bool:
    browser, at = _dealt.get(live, {}).get(spot, ("", None))
    return bool(at and browser != form_token() and clock.now() - at < _HELD_FOR)


def deal(live: LiveGrades, spot: Spot | None) -> Spot | None:
    if spot and not is_anothers(live, spot):
        _dealt.setdefault(live, {})[spot] = form_token(), clock.now()
    return spot
