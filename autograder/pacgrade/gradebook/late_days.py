"""The late-day budget. Assignments take a student's free days in the order of their due dates, so what is left for
one depends only on those before it, and never on a score."""

import json
import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from ..course.course_file import NO_FILE, CourseFile, read_course_file
from ..course.deadlines import Deadline
from ..course.folder import STATE
from ..course.release import Release
from .attempts import attempts_of, standing
from .policy import Policy, load_policy
from .releases import current_releases
from .store import Gradebook

FROZEN = "free days"  # in `meta` of a packet or autograder.zip, which has no course.yaml and no other assignment

FreeDays = Callable[[str], int]  # how many a student can use on one assignment


class Budget(NamedTuple):
    """The class's free days for one assignment."""

    days: int
    left: Mapping[str, int]  # of those who have spent some

    @property
    def checksum(self) -> int:
        return zlib.crc32(json.dumps(self, sort_keys=True).encode())


def no_free_days(student: str) -> int:
    return 0


def course_file_of(book: Gradebook) -> CourseFile:
    """A rehearsal's copy of the gradebook lies one folder deeper."""
    folders = book.path.parent, book.path.parent.parent
    return next((read_course_file(folder.parent) for folder in folders if folder.name == STATE), NO_FILE)


def takes_late_days(release: Release) -> bool:
    """Where lateness costs nothing, no day could be spent."""
    settings, late = release.settings, release.settings.late
    has_penalty = late and (late.percent_per_day or late.max_days is not None)
    return bool(settings.due and has_penalty and not (settings.exam or settings.timed))


def by_due_date(releases: Iterable[Release]) -> list[Release]:
    """Those with no due date come last, and ties keep their order."""
    return sorted(releases, key=lambda release: due.timestamp() if (due := release.settings.due_time) else math.inf)


def free_days_for(book: Gradebook, release: Release) -> FreeDays:
    """The answer reads `book` when it is asked, unless that is a packet's or a zip's."""
    if frozen := book.meta(FROZEN):
        stored = json.loads(frozen)
        return lambda student: stored["left"].get(student, stored["budget"])
    settings = course_file_of(book)
    return _Ledger(book, release, settings).left if settings.late_days and takes_late_days(release) else no_free_days


def freeze_free_days(book: Gradebook, release: Release, students: Iterable[str]) -> str:
    free = free_days_for(book, release)
    budget = free("")
    left = {who: days for who in (students if budget else ()) if (days := free(who)) != budget}
    return json.dumps({"budget": budget, "left": left})


def budget_after(book: Gradebook, release: Release, budget: Budget) -> Budget:
    """What an assignment that takes late days leaves for the next. Its totals must be stored."""
    late = "SELECT who, days_late FROM totals JOIN students ON id = who AND active "
    late += "WHERE assignment = ? AND days_late AND status != 'excused'"
    cost = cache(lambda free, days: Deadline(None, release.settings.late, None, free).days_spent(days))
    left = dict(budget.left)
    for student, days in book.rows(late, release.name):
        free = left.get(student, budget.days)
        if spent := cost(free, days):
            left[student] = free - spent
    return Budget(budget.days, left)


class _Ledger:
    def __init__(self, book: Gradebook, release: Release, settings: CourseFile) -> None:
        self.book, self.release, self.settings = book, release, settings
        self._policies: dict[str, Policy] = {}

    @cached_property
    def _earlier(self) -> dict[str, Release]:
        # A rehearsal's release may have a due date that is not stored yet.
        every = by_due_date((current_releases(self.book) | {self.release.name: self.release}).values())
        before = every[: [release.name for release in every].index(self.release.name)]
        return {each.name: each for each in before if takes_late_days(each) and self.settings.counts(each.name)}

    @cached_property
    def _dues(self) -> str:
        dues = {name: release.settings.due_time for name, release in self._earlier.items()}
        return json.dumps({name: due.isoformat() for name, due in dues.items() if due})

    def left(self, student: str) -> int:
        query = "SELECT key FROM json_each(?) CROSS JOIN attempts ON assignment = key AND student = ? "
        maybe_late = self.book.column(f"{query} WHERE julianday(submitted_at) > julianday(value)", self._dues, student)
        left = self.settings.late_days
        for name in (name for name in self._earlier if name in maybe_late):
            if name not in self._policies:
                self._policies[name] = load_policy(self.book, self._earlier[name])
            policy, (attempt, _) = self._policies[name], standing(attempts_of(self.book, name, student))
            if attempt and attempt.summary and attempt.handed_in and student not in policy.targets("excused"):
                deadline = policy.deadline(policy.due_for_group(attempt.submitters, attempt.due_there))
                left -= deadline._replace(free_days=left).days_spent(deadline.days_late(attempt.handed_in))
        return left
