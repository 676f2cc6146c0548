"""Each form carries a note of what its page showed, so that a save cannot land on something its sender never saw."""

from ...errors import PacgradeError
from ...gradebook.live import LiveGrades
from ...gradebook.marks import Mark, answer_digest, counting_summary, mark_of
from ...gradebook.policy import time_in_words
from ...gradebook.summary import Summary
from ..site import field

AGAIN = "The page now shows the change, with what you typed. Check it, then save again."


def mark_seen(answers: Summary | None, part: str, mark: Mark | None) -> str:
    return f"{answer_digest(answers, part)}|{mark.at if mark else ''}"


def check_mark_seen(live: LiveGrades, student: str, part: str) -> Mark | None:
    """The mark that is about to be replaced. Call it in the transaction that replaces it."""
    mark = mark_of(live.book, live.name, student, part)
    digest, _, time = field("seen").partition("|")
    if digest != answer_digest(counting_summary(live.book, live.name, student), part):
        raise PacgradeError(f"Not saved: the answer changed after you opened it. {AGAIN}")
    if time != (mark.at if mark else ""):
        change = f"{mark.who} marked it at {time_in_words(live.release, mark.at)}" if mark else "its mark was removed"
        raise PacgradeError(f"Not saved: {change}, after you opened it. {AGAIN}")
    return mark


def check_seen(state: str, what: str) -> None:
    if field("seen") != state:
        raise PacgradeError(f"Not saved: {what} changed after you opened this page. {AGAIN}")
