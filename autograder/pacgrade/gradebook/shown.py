"""Asks the disclosure rule with the gradebook's facts, and records what was shown."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache, cached_property

from .. import clock
from ..course.dates import instants
from ..course.deadlines import Deadline
from ..course.disclosure import EARLY, Level, Showing, can_hand_in, level_for, spoiled_by
from ..course.release import Release
from .attempts import Attempt, attempts_of
from .late_days import free_days_for
from .policy import load_policy, time_in_words
from .sheet_row import SheetRow, zones_named
from .sheets import sheet_rows
from .store import Gradebook
from .students import naming
from .teams import Team, teams_of
from .unseen import NEVER, comes_by_download, last_download, late_kits


class Disclosure:
    """What each student of one assignment may see at this moment. It reads `book` as it is asked."""

    def __init__(self, book: Gradebook, release: Release) -> None:
        self.release, self.now = release, clock.now()
        self.policy = load_policy(book, release).with_latest_dates()
        self._book, self._free_days = book, cache(free_days_for(book, release))

    @cached_property
    def _teams(self) -> dict[str, Team]:
        return teams_of(self._book, self.release.name)

    def deadline(self, student: str) -> Deadline:
        """The latest that applies to the student, to their team, or to any group that they have handed in with."""
        team = self._teams.get(student)
        groups: list[tuple[Sequence[str], datetime | None]] = [(team.members if team else [student], None)]
        groups += [(a.submitters, a.due_there) for a in attempts_of(self._book, self.release.name, student)]
        due = max(filter(None, (self.policy.due_for_group(*group) for group in groups)), default=None)
        # Any member who has free days left can still hand in for the rest.
        free_days = max(self._free_days(member) for members, _ in groups for member in members)
        return self.policy.deadline(due)._replace(free_days=free_days)

    def last_deadline(self) -> Deadline:
        """No student's is later."""
        query = "SELECT DISTINCT platform_due FROM attempts WHERE assignment = ? AND platform_due IS NOT NULL"
        given = [*self._book.column(query, self.release.name), *self.policy.targets("extension").values()]
        dues = [self.policy.due, *self.policy.on_moodle.values(), *map(datetime.fromisoformat, given)]
        dues += map(self.policy.due_for, self.policy.targets("extra_minutes"))
        return self.policy.deadline(max(filter(None, dues), default=None))._replace(free_days=self._free_days(""))

    def can_hand_in(self, student: str) -> bool:
        return can_hand_in(self.deadline(student), self.policy.published, self.now)

    @cached_property
    def early_download(self) -> datetime | None:
        """When the last download was graded, if somebody could still hand in then."""
        name = self.release.name
        at = last_download(self._book, name)
        is_early = at and can_hand_in(self.last_deadline(), self.policy.published, at)
        return at if is_early and comes_by_download(self._book, name) else None

    def awaits_download(self, student: str) -> bool:
        """Whether they could hand in after the last download."""
        at = self.early_download
        if not at or can_hand_in(self.policy.deadline(self.policy.due), self.policy.published, at):
            return bool(at)
        return can_hand_in(self.deadline(student), self.policy.published, at)

    @cached_property
    def late_kits(self) -> set[str]:
        """With no due date, only work that is graded after a student got their kit shows that they had a chance."""
        return set() if self.policy.due else late_kits(self._book, self.release.name)

    def download_notice(self) -> list[str]:
        """For a step that shows marks or keys, after which an upload with no time is held."""
        if not (at := self.early_download) or can_hand_in(self.last_deadline(), self.policy.published, self.now):
            return []
        when = f", at {time_in_words(self.release, at)}" * (at > NEVER)
        command = f"pacgrade grade {self.release.name} DOWNLOAD"
        return [f"Work could arrive after the last whole download{when}. Run `{command}` before anything goes out."]

    def level(self, student: str) -> Level:
        hints = self.release.settings.feedback == "verdicts"
        return level_for(self.deadline(student), self.policy.published, self.now, hints)

    def waiting(self, students: Iterable[str], lead: str) -> list[str]:
        """For staff, a line for each time until which some of these students can still hand in."""
        by_time: dict[datetime, list[str]] = {}
        for student in filter(self.can_hand_in, students):
            by_time.setdefault(self.deadline(student).closes or self.now, []).append(student)
        leads = {time: f"{lead} until {time_in_words(self.release, time)}" for time in sorted(by_time)}
        return [line for time in leads for line in naming(self._book, leads[time], by_time[time])]


def showings(book: Gradebook, name: str) -> list[Showing]:
    rows = book.rows("SELECT student, level, at FROM shown WHERE assignment = ? ORDER BY at", name)
    return [Showing(student, level, datetime.fromisoformat(at)) for student, level, at in rows]


def record_shown(book: Gradebook, name: str, levels: Mapping[str, Level]) -> None:
    """Call it before the pages leave, so that a stopped command cannot show what it has not recorded."""
    with book.transaction():
        known, now = {showing[:2] for showing in showings(book, name)}, clock.now().isoformat()
        rows = [(name, *shown, now) for shown in levels.items() if shown not in known]
        book.db.executemany("INSERT INTO shown VALUES (?, ?, ?, ?)", rows)


class LateArrivals:
    """Finds the uploads that could have drawn on feedback. Every route by which students hand in must ask it."""

    def __init__(self, book: Gradebook, release: Release) -> None:
        self._book, self.release, self.policy = book, release, load_policy(book, release)
        seen = showings(book, release.name)
        self.possible = any(showing.level not in EARLY for showing in seen)  # so an upload's time matters
        self._keys = [showing for showing in seen if showing.level == "solutions"][:1]
        self._own: dict[str, list[Showing]] = {}
        for showing in seen:
            self._own.setdefault(showing.student, []).append(showing)

    @cached_property
    def _worksheet(self) -> Mapping[str, SheetRow]:
        return sheet_rows(self._book, "moodle", self.release.name)

    def at_the_latest(self, student: str, at: datetime) -> datetime:
        """A time from Moodle's worksheet, in whichever zone that may be in."""
        if not (self.possible and student in self._worksheet and (own := self.policy.zone)):
            return at
        zones = zones_named(self._worksheet[student].zones, own)
        return max(at, min(clock.now(), max(instants(at.astimezone(zones[0]), zone)[1] for zone in zones)))

    def hold_of(self, attempt: Attempt) -> str:
        """For a stored upload, which arrived no later than it was imported."""
        imported = datetime.fromisoformat(attempt.imported_at)
        at = min(imported, datetime.fromisoformat(attempt.submitted_at or attempt.imported_at))
        return self.hold(attempt.submitters, at, attempt.due_there, attempt.platform == "gradescope", imported)

    def hold(
        self,
        students: Collection[str],
        at: datetime | None,
        due_there: datetime | None,
        in_zip: bool,
        imported: datetime | None = None,
    ) -> str:
        """Why such an upload is held, if it is. One with no time arrives now.

        With `in_zip` it came through autograder.zip, which gives out keys from the moment that they are published."""
        seen = [*self._keys, *(showing for student in sorted(students) for showing in self._own.get(student, ()))]
        if in_zip and self.policy.published:
            seen.append(Showing("", "solutions", self.policy.published))
        if not (seen := [showing for showing in seen if not imported or showing.at <= imported]):
            return ""
        deadline = self.policy.deadline(self.policy.due_for_group(students, due_there))
        if not (showing := spoiled_by(deadline, students, at or clock.now(), seen)):
            return ""
        what = "keys were given out" if showing.level == "solutions" else f"{showing.student} was shown verdicts"
        return f"It arrived after {what}, at {time_in_words(self.release, showing.at)}. Assign it if it should count."
