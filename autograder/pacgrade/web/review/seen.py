"""Each form carries a note of what its page showed, so that a save cannot land on something its sender never saw."""

import hashlib
from itertools import zip_longest

from ...errors import PacgradeError
from ...gradebook.attempts import Attempt, counting_attempt
from ...gradebook.live import LiveGrades
from ...gradebook.marks import Mark, answer_digest, mark_of, scans_seen
from ...gradebook.policy import time_in_words
from ...gradebook.store import Gradebook
from ..site import field

AGAIN = "The page now shows the change, with what you typed. Check it, then save again."


def mark_seen(book: Gradebook, attempt: Attempt | None, part: str, mark: Mark | None) -> str:
    """Call it in the transaction that read the attempt that counts."""
    answers = attempt.summary if attempt else None
    most = answers.parts[part].max_score if answers and part in answers.parts else None
    answer = note_of((answer_digest(answers, part), scans_seen(book, attempt, part)))
    return f"{answer}|{mark and mark.at}|{mark and mark.score} of {most}"


def check_mark_seen(live: LiveGrades, student: str, part: str) -> None:
    """Call it in the transaction that replaces the mark."""
    mark = mark_of(live.book, live.name, student, part)
    now = mark_seen(live.book, counting_attempt(live.book, live.name, student), part, mark)
    marked = f"{mark.who} marked it at {time_in_words(live.release, mark.at)}" if mark else "its mark was removed"
    changes = "the answer changed", marked, "its points changed"
    for change, seen, current in zip_longest(changes, field("seen").split("|", 2), now.split("|")):
        if seen != current:
            raise PacgradeError(f"Not saved: {change} after you opened it. {AGAIN}")


def note_of(state: object) -> str:
    """For a state that is too long to carry in a form."""
    return hashlib.blake2s(ascii(state).encode(), digest_size=8).hexdigest()


def check_seen(state: str, what: str) -> None:
    if field("seen") != state:
        raise PacgradeError(f"Not saved: {what} changed after you opened this page. {AGAIN}")
