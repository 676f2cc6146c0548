"""The one rule for what a student may see, and for work that arrives after they have seen it. Nothing here reads a
clock or the gradebook; `gradebook/shown.py` supplies the facts and records what was shown."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from .deadlines import Deadline

# "hints" is as much of "verdicts" as is safe while a student can still hand in again.
Level = Literal["public", "hints", "verdicts", "solutions"]
EARLY: tuple[Level, ...] = ("public", "hints")


class Showing(NamedTuple):
    student: str
    level: Level
    at: datetime


def can_hand_in(deadline: Deadline, published: datetime | None, now: datetime) -> bool:
    """Publishing ends the late days of those who were already past their due date, and nobody else's."""
    cut_short = published is not None and published <= now and not deadline.is_on_time(published)
    return deadline.is_open(now) and not cut_short


def level_for(deadline: Deadline, published: datetime | None, now: datetime, hints: bool = False) -> Level:
    """`hints` is whether the assignment allows them before its deadline."""
    if can_hand_in(deadline, published, now):
        return "hints" if hints else "public"
    return "solutions" if published else "verdicts"


def spoiled_by(
    deadline: Deadline, students: Collection[str], arrived: datetime, showings: Iterable[Showing]
) -> Showing | None:
    """The first showing that these students' work could have drawn on: their own verdicts, or anyone's keys."""
    if not deadline.due:
        return None
    telling = (s for s in showings if s.level == "solutions" or (s.level == "verdicts" and s.student in students))
    # Some platforms give times only to the minute.
    before = (showing for showing in telling if showing.at.replace(second=0, microsecond=0) <= arrived)
    return min(before, key=lambda showing: showing.at, default=None)
