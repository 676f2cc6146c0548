"""Letting worked solutions out."""

from ..course.release import Release
from ..errors import PacgradeError
from ..gradebook.grades import class_list
from ..gradebook.packets import packet_label
from ..gradebook.policy import adjust
from ..gradebook.shown import Disclosure
from ..gradebook.store import Gradebook
from ..gradebook.students import all_students

_OPEN = "Can still earn marks"


def publish(book: Gradebook, release: Release, anyway: bool, reason: str) -> list[str]:
    """Returns who must wait for their solutions. Unless `anyway`, nobody may still be able to hand in."""
    with book.transaction():
        before = Disclosure(book, release)
        # Keys help the whole class, of which a packet lists only its TA's share.
        everyone = all_students(book) if packet_label(book) else class_list(book, release.name)
        students = [id for id in everyone if id not in before.policy.targets("excused")]
        if not anyway and (lines := before.waiting(students, _OPEN)):
            advice = "Nothing was published, since the solutions could be handed in. Wait, or add --anyway."
            raise PacgradeError("\n".join([*lines, advice]))
        # Publishing again matters only if it ends late days that the first time did not.
        on_time = (before.deadline(id).is_on_time(before.now) for id in filter(before.can_hand_in, students))
        if not (before.policy.published and all(on_time)):
            adjust(book, release, "published", "", before.now.isoformat(), reason)
        return Disclosure(book, release).waiting(students, _OPEN)
