"""Deadlines, extensions, excusals and adjusted parts. They apply when a grade is read, so no code runs again."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from ..course.assignment import Late
from ..course.release import Release
from ..errors import PacgradeError, did_you_mean
from .store import Gradebook

# By kind (extension, excused, dropped, given or published), each target and its value. This is plain JSON.
Adjustments = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Policy:
    due: datetime | None
    late: Late | None
    adjustments: Adjustments

    @classmethod
    def of(cls, release: Release, adjustments: Adjustments) -> "Policy":
        return cls(release.settings.due_time, release.settings.late, adjustments)

    def targets(self, kind: str) -> Mapping[str, str]:
        return self.adjustments.get(kind, {})

    def due_for(self, student: str, platform_due: datetime | None = None) -> datetime | None:
        """The latest of the class's date, the student's extension and their date on the platform."""
        extension = self.targets("extension").get(student)
        dates = [self.due, platform_due, datetime.fromisoformat(extension) if extension else None]
        return max(filter(None, dates), default=None)

    def days_late(self, submitted: datetime, due: datetime) -> int:
        """A day that has begun counts; seconds and the grace period do not."""
        minutes = (submitted.timestamp() - due.timestamp()) // 60 - (self.late.grace_minutes if self.late else 0)
        return max(0, math.ceil(timedelta(minutes=minutes) / timedelta(days=1)))

    def penalty_share(self, days: int) -> float:
        if not self.late:
            return 0
        if self.late.max_days is not None and days > self.late.max_days:
            return 1
        return min(1, days * self.late.percent_per_day / 100)


def load_adjustments(book: Gradebook, name: str) -> Adjustments:
    adjustments: dict[str, dict[str, str]] = {}
    for kind, target, value in book.rows("SELECT kind, target, value FROM adjustments WHERE assignment = ?", name):
        adjustments.setdefault(kind, {})[target] = value
    return adjustments


def load_policy(book: Gradebook, release: Release) -> Policy:
    return Policy.of(release, load_adjustments(book, release.name))


def check_part(release: Release, part: str) -> None:
    if part not in release.part_points:
        raise PacgradeError(f"{release.name} has no part '{part}'.{did_you_mean(part, release.part_points)}")


def adjust(book: Gradebook, release: Release, kind: str, target: str, value: str | None, reason: str) -> None:
    """Sets an adjustment or, if `value` is None, removes it."""
    name, of_part = release.name, kind in ("dropped", "given")
    if of_part:
        check_part(release, target)
    with book.transaction():
        remove = "DELETE FROM adjustments WHERE assignment = ? AND kind = ? AND target = ?"
        # A part is dropped or given, never both.
        for replaced in ("dropped", "given") if of_part and value is not None else (kind,):
            book.run(remove, name, replaced, target)
        if value is not None:
            book.run("INSERT INTO adjustments VALUES (?, ?, ?, ?)", name, kind, target, value)
        change = f"no longer {kind}" if value is None else f"{kind} {value}".strip()
        book.log(change, name, "" if of_part else target, target if of_part else "", reason)
