"""What each autograder.zip was built from, so that `status` can tell when one is out of date."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from ..course.deadlines import Deadline
from ..course.release import Release
from .late_days import course_file_of, freeze_free_days, takes_late_days
from .policy import load_adjustments
from .store import Gradebook
from .students import enrolled


def _state(book: Gradebook, name: str, accounts: int, budget: int, left: Mapping[str, int]) -> dict[str, int]:
    """By the words for it, a checksum of each thing that can change without a release."""
    kept = ("extension", "extra_minutes", "dropped", "given", "published")
    adjustments = load_adjustments(book, name)
    things = {"free late days": [budget, left], "extensions or adjustments": [adjustments.get(kind) for kind in kept]}
    sums = {words: zlib.crc32(json.dumps(thing, sort_keys=True).encode()) for words, thing in things.items()}
    return sums | {"students' ids or emails": accounts}


def _accounts(book: Gradebook) -> int:
    pairs = "SELECT value || ' ' || student AS pair FROM aliases WHERE kind != 'canvas' ORDER BY value, kind"
    return zlib.crc32((book.value(f"SELECT group_concat(pair) FROM ({pairs})") or "").encode())


def note_zip(book: Gradebook, release: Release) -> None:
    free = json.loads(freeze_free_days(book, release, enrolled(book)))
    book.set_meta(f"zip {release.name}", json.dumps(_state(book, release.name, _accounts(book), **free)))


def outdated_zips(book: Gradebook, releases: Sequence[Release]) -> Iterator[tuple[str, list[str]]]:
    """Each such assignment, and what has changed. `releases` are all, by due date, and their totals are stored."""
    settings, accounts = course_file_of(book), _accounts(book)
    late = "SELECT who, days_late FROM totals JOIN students ON id = who AND active "
    late += "WHERE assignment = ? AND days_late AND status != 'excused'"
    left: dict[str, int] = {}
    for release in releases:
        budget = settings.late_days if takes_late_days(release) else 0
        built = json.loads(book.meta(f"zip {release.name}") or "{}")
        state = _state(book, release.name, accounts, budget, left if budget else {})
        if changed := [words for words in built if built[words] != state[words]]:
            yield release.name, changed
        if budget and settings.counts(release.name):
            _spend(left, budget, Deadline(None, release.settings.late), book.rows(late, release.name))


def _spend(left: dict[str, int], budget: int, deadline: Deadline, late: Sequence[tuple[str, int]]) -> None:
    cost = cache(lambda free, days: deadline._replace(free_days=free).days_spent(days))
    for student, days in late:
        free = left.get(student, budget)
        if spent := cost(free, days):
            left[student] = free - spent
