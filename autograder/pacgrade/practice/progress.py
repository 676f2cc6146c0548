"""What one student has done on one problem, and what a class finds hard.

A round is one set of numbers. It is clean if each part is right at the first try, before its solution is seen.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from .shelf import Shelved

CLEAN_ROUNDS = 2  # in a row, for mastery
GAVE_UP = "gave_up"
# An answer that was blank or could not be read is no try, and nor is one that we failed to judge.
_NO_TRY = ("unanswered", "invalid", "grader_error")
_RIGHT = ("correct", "pending")


class Round(BaseModel):
    number: int = 1
    texts: dict[str, str] = {}
    first: dict[str, str] = {}  # by part, the verdict on its first try
    settled: set[str] = set()  # parts that were right in the end, or whose solution was seen
    is_over: bool = False

    @property
    def is_clean(self) -> bool:
        return all(verdict in _RIGHT for verdict in self.first.values())


class Record(BaseModel):
    round: Round = Round()
    streak: int = 0
    is_mastered: bool = False
    # Over all rounds, by part.
    tries: Counter[str] = Counter()
    misses: Counter[str] = Counter()
    mistakes: dict[str, Counter[str]] = {}

    @property
    def coming(self) -> Round:
        """The round to show to someone who opens the problem."""
        return Round(number=self.round.number + 1) if self.round.is_over else self.round

    def note(self, part: str, verdict: str, mistakes: Sequence[str], parts: Collection[str]) -> None:
        """A verdict on one of the problem's `parts`, or GAVE_UP when its solution is asked for."""
        round = self.round
        if round.is_over or verdict in _NO_TRY:
            return
        if part not in round.first:
            round.first[part] = verdict
            self.tries[part] += verdict != "pending"
            self.misses[part] += verdict not in _RIGHT
            self.mistakes.setdefault(part, Counter()).update(mistakes)
        if verdict in (*_RIGHT, GAVE_UP):
            round.settled.add(part)
        round.is_over = round.settled >= set(parts)
        self.streak = self.streak + round.is_over if round.is_clean else 0
        self.is_mastered |= self.streak >= CLEAN_ROUNDS


def suggestion(problems: Sequence[Shelved], records: Mapping[str, Record], after: str = "") -> Shelved | None:
    """A problem that is not mastered: the next in the topic of `after`, or else one that has been started."""
    ids = [problem.id for problem in problems]
    start = ids.index(after) + 1 if after in ids else 0
    left = [p for p in (*problems[start:], *problems[:start]) if not (p.id in records and records[p.id].is_mastered)]
    if start:
        return min(left, key=lambda problem: problem.topic != problems[start - 1].topic, default=None)
    return min(left, key=lambda problem: problem.id not in records, default=None)


class Struggle(NamedTuple):
    """A class's first tries at one part."""

    part: str
    tries: int
    misses: int
    mistakes: list[tuple[str, int]]  # the commonest first


def struggles(records: Iterable[Record]) -> list[Struggle]:
    """The hardest part first."""
    total = Record()
    for record in records:
        total.tries.update(record.tries)
        total.misses.update(record.misses)
        for part, made in record.mistakes.items():
            total.mistakes.setdefault(part, Counter()).update(made)
    found = [
        Struggle(part, n, total.misses[part], total.mistakes[part].most_common(3)) for part, n in (+total.tries).items()
    ]
    return sorted(found, key=lambda struggle: -struggle.misses / struggle.tries)
