"""Where one student stands with one assignment: what they may see and do on the site at this moment."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ..course.deadlines import Deadline
from ..course.disclosure import EARLY, Level
from ..course.release import Release
from ..course.variant import Variant
from ..gradebook.drafts import Sitting, levels_shown, sitting_of
from ..gradebook.papers import stored_layout
from ..gradebook.releases import variants_of
from ..gradebook.shown import Disclosure
from ..gradebook.store import Gradebook
from .exams import GRACE, end_of, minutes_for

Stage = Literal[
    "upcoming",  # before it opens
    "ready",  # a timed exam that they may start
    "sitting",  # a timed exam whose clock is running
    "open",  # homework that they may hand in
    "sealed",  # an exam that they cannot work on, and may not look at yet
    "closed",
]


@dataclass(frozen=True)
class Standing:
    release: Release
    student: str
    variant: Variant
    stage: Stage
    level: Level
    deadline: Deadline
    now: datetime
    on_paper: bool
    minutes: int = 0  # that they have for a timed exam
    sitting: Sitting | None = None
    ends: datetime | None = None  # of the sitting

    @property
    def name(self) -> str:
        return self.release.name

    @property
    def sees_questions(self) -> bool:
        return self.stage in ("sitting", "open", "closed")

    @property
    def can_answer(self) -> bool:
        return self.stage in ("sitting", "open")

    @property
    def has_kit(self) -> bool:
        return self.sees_questions and not (self.on_paper or self.minutes)

    @property
    def sees_marks(self) -> bool:
        return self.stage == "closed" and self.level not in EARLY


def standing_of(book: Gradebook, release: Release, student: str) -> Standing | None:
    """None if the assignment was not issued to them."""
    if not (variants := variants_of(book, release.name, student)):
        return None
    rule, settings = Disclosure(book, release), release.settings
    now, policy, deadline = rule.now, rule.policy, rule.deadline(student)
    level, is_open = rule.level(student), rule.can_hand_in(student)
    on_paper = bool(settings.exam or stored_layout(book, release.name))
    sitting = sitting_of(book, release.name, student) if settings.timed else None
    ends = end_of(release, policy, sitting) if sitting else None
    # No date says when such an assignment is over, so the site waits until staff have let its marks out.
    undated = on_paper or not settings.due_time
    if undated and level == "verdicts" and levels_shown(book, release.name, student) <= {*EARLY}:
        level, is_open = "hints" if settings.feedback == "verdicts" else "public", True

    stage: Stage
    if settings.opens_time and now < settings.opens_time:
        stage = "upcoming"
    elif sitting and ends and not sitting.finished and is_open and now < ends + GRACE:
        stage = "sitting"
    elif settings.timed and not sitting and not on_paper and is_open and deadline.due and now < deadline.due:
        stage = "ready"
    elif settings.timed or on_paper:
        # Whoever missed it may yet be given another date.
        stage = "closed" if level == "solutions" or (level == "verdicts" and (sitting or on_paper)) else "sealed"
    else:
        stage = "open" if is_open else "closed"
    minutes = minutes_for(release, policy, student)
    return Standing(release, student, variants[0], stage, level, deadline, now, on_paper, minutes, sitting, ends)
