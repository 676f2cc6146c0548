"""Deadlines, extensions, excusals and adjusted parts. They apply when a grade is read, so no code runs again."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone, tzinfo

from ..course.assignment import Late
from ..course.dates import in_words, parse_time, zone_named
from ..course.deadlines import Deadline
from ..course.release import Release
from ..errors import PacgradeError, did_you_mean
from .decisions import Fields, note_decision
from .moodle_zones import possible_zones
from .sheets import worksheet_dates
from .store import Gradebook

# By kind (extension, extra_minutes, excused, dropped, given, published or moodle_zone), each target and its value.
Adjustments = Mapping[str, Mapping[str, str]]

_OF_A_PART = ("dropped", "given")
_UNSET = {kind: f"is not {kind}" for kind in (*_OF_A_PART, "excused", "published")}
_UNSET |= {"extension": "has no extension", "extra_minutes": "has no extra time"}


@dataclass(frozen=True)
class Policy:
    due: datetime | None
    late: Late | None
    adjustments: Adjustments
    on_moodle: Mapping[str, datetime] = field(default_factory=dict)  # students' own dates in the worksheet
    zone: tzinfo | None = None
    bonus: frozenset[str] = frozenset()  # the parts that are not in the total
    moodle_zones: tuple[tzinfo, ...] = ()  # those that `on_moodle` may really be in

    def targets(self, kind: str) -> Mapping[str, str]:
        return self.adjustments.get(kind, {})

    def due_for(self, student: str, platform_due: datetime | None = None) -> datetime | None:
        """The latest of the class's date, the student's extension and their platform's date, plus extra time."""
        extension, extra = self.targets("extension").get(student), self.extra_minutes(student)
        if not (extension or extra or platform_due or self.on_moodle):
            return self.due
        dates = [
            self.due,
            platform_due,
            self.on_moodle.get(student),
            datetime.fromisoformat(extension) if extension else None,
        ]
        due = max(filter(None, dates), default=None)
        return due.astimezone(timezone.utc) + timedelta(minutes=extra) if due and extra else due

    def extra_minutes(self, student: str) -> int:
        """In a timed exam. They lengthen both the student's clock and their window."""
        return int(self.targets("extra_minutes").get(student, 0))

    def due_for_group(self, students: Iterable[str], platform_due: datetime | None) -> datetime | None:
        """A group hands in one upload, so the latest date of any member applies."""
        return max(filter(None, (self.due_for(student, platform_due) for student in students)), default=None)

    def deadline(self, due: datetime | None) -> Deadline:
        return Deadline(due, self.late, self.zone)

    @property
    def published(self) -> datetime | None:
        """When the solutions were published."""
        text = self.targets("published").get("")
        return datetime.fromisoformat(text) if text else None


def local_time(release: Release, text: str) -> datetime:
    """A time that names no zone is in the assignment's, or else this machine's. Raises ValueError if it is unclear."""
    return parse_time(text, release.settings.zone, local=True)


def time_in_words(release: Release, moment: datetime | str) -> str:
    return in_words(datetime.fromisoformat(moment) if isinstance(moment, str) else moment, release.settings.zone)


def load_adjustments(book: Gradebook, name: str) -> Adjustments:
    adjustments: dict[str, dict[str, str]] = {}
    for kind, target, value in book.rows("SELECT kind, target, value FROM adjustments WHERE assignment = ?", name):
        adjustments.setdefault(kind, {})[target] = value
    return adjustments


def named_zone(adjustments: Adjustments) -> tzinfo | None:
    """That of Moodle's worksheet, if staff have given it."""
    return next(map(zone_named, adjustments.get("moodle_zone", {}).values()), None)


def _moodle_dues(written: Mapping[str, list[str]], zone: tzinfo | None) -> dict[str, datetime]:
    """A date that cannot be read is left out here, and holds the student's upload on import."""
    times = {}
    for text in {text for texts in written.values() for text in texts}:
        with suppress(ValueError):
            times[text] = parse_time(text, zone)
    return {who: max(own) for who, texts in written.items() if (own := [times[t] for t in texts if t in times])}


def load_policy(book: Gradebook, release: Release) -> Policy:
    settings, adjustments = release.settings, load_adjustments(book, release.name)
    due, zone, named = settings.due_time, settings.zone, named_zone(adjustments)
    written = worksheet_dates(book, release.name) if zone else {}
    zones = possible_zones(book, release.name, due, written, named) if written and due else ()
    return Policy(
        due, settings.late, adjustments, _moodle_dues(written, named or zone), zone, release.bonus_parts, zones
    )


def check_part(release: Release, part: str) -> None:
    if part not in release.part_points:
        raise PacgradeError(f"{release.name} has no part '{part}'.{did_you_mean(part, release.part_points)}")


def adjustment_subject(kind: str, target: str) -> Fields:
    """How a decision names an adjustment."""
    if kind in _OF_A_PART:
        return {"kind": _OF_A_PART[0], "part": target}
    return {"kind": kind, "student": target} if target else {"kind": kind}


def adjustment_of(book: Gradebook, name: str, kind: str, target: str) -> Fields | None:
    """The `kind` and `value` in force. A part is dropped or given, never both, so asking for either finds the other."""
    kinds = _OF_A_PART if kind in _OF_A_PART else (kind, kind)
    query = "SELECT kind, value FROM adjustments WHERE assignment = ? AND kind IN (?, ?) AND target = ?"
    return next(({"kind": found, "value": value} for found, value in book.rows(query, name, *kinds, target)), None)


def adjust(book: Gradebook, release: Release, kind: str, target: str, value: str | None, reason: str) -> None:
    """Sets an adjustment or, if `value` is None, removes it."""
    name, of_part = release.name, kind in _OF_A_PART
    if of_part:
        check_part(release, target)
    with book.transaction():
        before = adjustment_of(book, name, kind, target)
        if value is None and not (before and before["kind"] == kind):
            raise PacgradeError(f"There is nothing to undo: {target or name} {_UNSET[kind]}.")
        if before:
            book.run(
                "DELETE FROM adjustments WHERE assignment = ? AND kind = ? AND target = ?", name, before["kind"], target
            )
        if value is not None:
            book.run("INSERT INTO adjustments VALUES (?, ?, ?, ?)", name, kind, target, value)
        after = None if value is None else {"kind": kind, "value": value}
        note_decision(book, name, "adjustment", adjustment_subject(kind, target), before, after, reason=reason)
        change = f"undone: {kind}" if value is None else f"{kind} {value}".strip()
        book.log(change, name, "" if of_part else target, target if of_part else "", reason)
