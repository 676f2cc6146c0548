"""Deadlines, extensions, excusals and adjusted parts. They apply when a grade is read, so no code runs again."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache

from ..course.assignment import Late
from ..course.dates import in_words, instants, parse_time
from ..course.deadlines import Deadline
from ..course.release import Release
from ..errors import PacgradeError, did_you_mean
from .attempts import Attempt
from .decisions import Fields, note_decision
from .sheet_row import wall_times, zones_named
from .sheets import worksheet_dates
from .store import Gradebook

# By kind (extension, extra_minutes, excused, dropped, given or published), each target and its value.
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
    # By student, those that their row of the worksheet may be in. It was read in the first.
    moodle_zones: Mapping[str, tuple[tzinfo, ...]] = field(default_factory=dict)
    in_named_zone: Collection[str] = ()  # the students for whose row staff have named it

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

    def depends_on_zone(self, attempt: Attempt) -> bool:
        """Whether the zones that Moodle's worksheet may be in give this upload different numbers of late days."""
        group, at, days = attempt.submitters, attempt.handed_in, set()
        if not at:
            return False
        from_sheet = attempt.platform == "moodle" and attempt.submitted_at == attempt.platform_at
        for zones in filter(None, map(self.moodle_zones.get, group)):
            for zone in zones if zones[1:] else ():
                dates = {who: instants(self.on_moodle[who], zone)[0] for who in group if who in self.on_moodle}
                due = replace(self, on_moodle=dates).due_for_group(group, attempt.due_there)
                days.add(self.deadline(due).days_late(instants(at.astimezone(zones[0]), zone)[0] if from_sheet else at))
        return len(days) > 1

    def with_latest_dates(self) -> "Policy":
        """For deciding who can still hand in: each date from Moodle as late as it can be.

        A worksheet that seems to be in another zone may be in the assignment's, if Moodle has another deadline."""
        latest = cache(lambda wall, *zones: max(at for zone in zones for at in instants(wall, zone)))
        dates = {
            who: latest(
                at.replace(tzinfo=None), *self.moodle_zones[who], *[self.zone] * (who not in self.in_named_zone)
            )
            for who, at in self.on_moodle.items()
        }
        return replace(self, on_moodle=dates)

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


def load_policy(book: Gradebook, release: Release) -> Policy:
    settings, dates, zones, named = release.settings, {}, {}, set()
    if own := settings.zone:
        for student, names, basis, texts in worksheet_dates(book, release.name):
            zones[student] = zones_named(names, own)
            # A date that cannot be read is left out here, and holds the student's upload on import.
            if times := list(wall_times(texts)):
                dates[student] = max(times).replace(tzinfo=zones[student][0])
            if basis == "named":
                named.add(student)
    adjustments = load_adjustments(book, release.name)
    return Policy(settings.due_time, settings.late, adjustments, dates, own, release.bonus_parts, zones, named)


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
