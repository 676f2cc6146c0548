"""The clock of a timed exam."""

from datetime import datetime, timedelta

from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook.drafts import Sitting, sitting_of
from ..gradebook.policy import Policy, adjust, load_policy, time_in_words
from ..gradebook.store import Gradebook
from ..gradebook.students import find_student

# An answer that was sent in the exam's last moment may still be on its way.
GRACE = timedelta(seconds=10)
MAX_EXTRA_MINUTES = 7 * 24 * 60


def minutes_for(release: Release, policy: Policy, student: str) -> int:
    return release.settings.timed.minutes + policy.extra_minutes(student) if release.settings.timed else 0


def end_of(release: Release, policy: Policy, sitting: Sitting) -> datetime:
    """When their minutes run out, or their window closes if that is sooner."""
    by_clock = sitting.started + timedelta(minutes=minutes_for(release, policy, sitting.student))
    return min(by_clock, policy.due_for(sitting.student) or by_clock)


def give_extra_time(book: Gradebook, release: Release, who: str, minutes: int | None, reason: str) -> str:
    """Replaces any that they had; with no `minutes`, takes it back. Returns what to tell staff."""
    if not release.settings.timed:
        raise PacgradeError(f"{release.name} is not a timed exam. For a later due date, use `pacgrade extend`.")
    if minutes is not None and not 0 < minutes <= MAX_EXTRA_MINUTES:
        raise PacgradeError(f"Extra time is a whole number of minutes, from 1 to {MAX_EXTRA_MINUTES:,}.")
    student = find_student(book, who)
    adjust(book, release, "extra_minutes", student.id, str(minutes) if minutes else None, reason)
    policy, sitting = load_policy(book, release), sitting_of(book, release.name, student.id)
    text = f"{student} has {minutes_for(release, policy, student.id)} minutes"
    if sitting and sitting.finished:
        return f"{text}, but has handed in already, so their exam stays over."
    end = end_of(release, policy, sitting) if sitting else policy.due_for(student.id)
    assert end
    return f"{text}, and their {'exam ends' if sitting else 'window closes'} at {time_in_words(release, end)}."
