"""When a student's work is late, what that costs, and until when it earns anything. Nothing here reads a clock."""

import math
from datetime import datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from ..runtime.wording import counted
from .assignment import Late

_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)
_LONGEST_WAIT_DAYS = 365


class Deadline(NamedTuple):
    """One student's or one group's, with extensions already in `due`."""

    due: datetime | None
    late: Late | None = None
    zone: tzinfo | None = None  # a late day ends at the same time on this clock as `due` did
    free_days: int = 0  # late days that cost nothing, and come before those of the late policy

    def days_late(self, at: datetime) -> int:
        """A day that has begun counts; seconds and the grace period do not."""
        if not self.due or (moment := at.astimezone(timezone.utc) - self._grace - _MINUTE) < self.due:
            return 0
        start, end = (t.astimezone(self.zone or self.due.tzinfo).replace(tzinfo=None) for t in (self.due, moment))
        return max(1, (end - start) // _DAY + 1)

    def penalty_share(self, days: int) -> float:
        if not self.late or (days := days - self.free_days) <= 0:
            return 0
        if self.late.max_days is not None and days > self.late.max_days:
            return 1
        return min(1, days * self.late.percent_per_day / 100)

    def penalty(self, score: float, days: int) -> float:
        return round(score * self.penalty_share(days), 6)

    def days_spent(self, days: int) -> int:
        """The free days that work so late takes: only those that lessen its penalty."""
        least = self.penalty_share(days)
        return next(n for n in range(self.free_days + 1) if self._replace(free_days=n).penalty_share(days) == least)

    def is_on_time(self, at: datetime) -> bool:
        """Whether there is a due date, and work handed in then meets it."""
        return self.due is not None and not self.days_late(at)

    def is_open(self, at: datetime) -> bool:
        """Whether there is a due date, and work handed in then is within it or its late days."""
        return self.due is not None and self.days_late(at) <= self._late_days

    @property
    def closes(self) -> datetime | None:
        """The last minute that is open."""
        if not self.due:
            return None
        last_day = self.due.astimezone(self.zone or self.due.tzinfo) + self._late_days * _DAY
        return last_day.astimezone(timezone.utc) + self._grace

    @property
    def _grace(self) -> timedelta:
        return (self.late.grace_minutes if self.late else 0) * _MINUTE

    @property
    def _late_days(self) -> int:
        """Those on which work still earns marks. A policy that never runs out gives none, or feedback would never."""
        limits = [] if not self.late or self.late.max_days is None else [self.late.max_days]
        if self.late and self.late.percent_per_day:
            limits.append(math.ceil(round(100 / self.late.percent_per_day, 9)) - 1)
        return self.free_days + min((days for days in limits if days <= _LONGEST_WAIT_DAYS), default=0)


def late_words(days: int, free_days: int) -> str:
    return f"{counted(days, 'day')} late" + f", {free_days} of them free" * bool(free_days)
