"""What each autograder.zip was built from, so that `status` can tell when one is out of date."""

import json
import zlib
from collections.abc import Iterator, Mapping

from ..course.release import Release
from .late_days import Budget, freeze_free_days
from .policy import load_adjustments
from .store import Gradebook
from .students import enrolled


def _state(book: Gradebook, name: str, accounts: int, budget: Budget) -> dict[str, int]:
    """By the words for it, a checksum of each thing that can change without a release."""
    kept = ("extension", "extra_minutes", "dropped", "given", "published")
    adjustments = load_adjustments(book, name)
    things = {"free late days": budget, "extensions or adjustments": [adjustments.get(kind) for kind in kept]}
    sums = {words: zlib.crc32(json.dumps(thing, sort_keys=True).encode()) for words, thing in things.items()}
    return sums | {"students' ids or emails": accounts}


def _accounts(book: Gradebook) -> int:
    pairs = "SELECT value || ' ' || student AS pair FROM aliases WHERE kind != 'canvas' ORDER BY value, kind"
    return zlib.crc32((book.value(f"SELECT group_concat(pair) FROM ({pairs})") or "").encode())


def note_zip(book: Gradebook, release: Release) -> None:
    free = json.loads(freeze_free_days(book, release, enrolled(book)))
    budget = Budget(free["budget"], free["left"])
    book.set_meta(f"zip {release.name}", json.dumps(_state(book, release.name, _accounts(book), budget)))


def outdated_zips(book: Gradebook, budgets: Mapping[str, Budget]) -> Iterator[tuple[str, list[str]]]:
    """Each such assignment, of those whose `budgets` are given, and what has changed."""
    accounts = _accounts(book)
    for name, budget in budgets.items():
        built, state = json.loads(book.meta(f"zip {name}") or "{}"), _state(book, name, accounts, budget)
        if changed := [words for words in built if built[words] != state[words]]:
            yield name, changed
