"""What staff see of the class on the site."""

from datetime import datetime
from typing import NamedTuple

from .. import clock
from ..course.release import Release
from ..gradebook.attempts import held_attempts, submitter_count
from ..gradebook.drafts import all_sittings
from ..gradebook.grades import class_list
from ..gradebook.papers import stored_layout
from ..gradebook.policy import load_policy
from ..gradebook.shown import Disclosure
from ..gradebook.store import Gradebook
from ..gradebook.students import Student, all_students
from .exams import end_of, minutes_for


class State(NamedTuple):
    release: Release
    stage: str  # in words
    students: int
    handed_in: int
    held: int
    published: datetime | None
    waiting: list[str]  # lines that say who can still hand in


class Clock(NamedTuple):
    """One student's, in a timed exam."""

    student: Student
    stage: str  # in words
    minutes: int
    started: datetime | None
    ends: datetime | None


def state_of(book: Gradebook, release: Release) -> State:
    name, settings, rule = release.name, release.settings, Disclosure(book, release)
    everyone = class_list(book, name)
    waiting = rule.waiting([id for id in everyone if id not in rule.policy.targets("excused")], "Can still earn marks")
    if settings.opens_time and rule.now < settings.opens_time:
        stage = "Not open yet"
    elif rule.policy.published and not waiting:
        stage = "Published"
    elif settings.exam or stored_layout(book, name):
        stage = "On paper"
    else:
        stage = "Open" if waiting or not settings.due_time else "Closed"
    held = len(held_attempts(book, name))
    return State(release, stage, len(everyone), submitter_count(book, name), held, rule.policy.published, waiting)


def clocks(book: Gradebook, release: Release) -> list[Clock]:
    policy, students, now = load_policy(book, release), all_students(book), clock.now()
    sittings = {sitting.student: sitting for sitting in all_sittings(book, release.name)}

    def clock_of(id: str) -> Clock:
        minutes = minutes_for(release, policy, id)
        if not (sitting := sittings.get(id)):
            return Clock(students[id], "Not started", minutes, None, None)
        end = end_of(release, policy, sitting)
        stage = "Handed in" if sitting.finished else "Working" if now < end else "Ran out of time"
        return Clock(students[id], stage, minutes, sitting.started, end)

    return list(map(clock_of, class_list(book, release.name)))
