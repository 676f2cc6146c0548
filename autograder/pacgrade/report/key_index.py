"""One problem's keys across the class: whose key an answer is, and how rare that is."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..course.drawing import draw_question
from ..course.problem import Problem
from ..course.variant import Question
from .values import Numbers, half_unit, numeric_key, rounds_to

# A small class says little about how rare a key is, so unissued variants make up the number.
FEWEST_VARIANTS = 400


class Suspect(NamedTuple):
    """A wrong answer with no innocent explanation."""

    name: str
    part: str
    given: Numbers
    key: Numbers
    digits: int | None  # to which it is compared with other keys


def comparable_keys(question: Question) -> dict[str, Numbers]:
    return {task.id: key for task in question.tasks if not task.part.few_answers and (key := numeric_key(task))}


def _position(value: Sequence[float]) -> float:
    """Sorts arrays along one line. Uneven weights keep apart those whose entries have the same sum."""
    return sum(abs(entry) * math.sqrt(place) for place, entry in enumerate(value, 1))


class KeyIndex:
    """Add every student's keys before the first search."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.owners: list[str] = []  # of the first rows; later rows were issued to nobody
        self.rows: list[Mapping[str, Numbers]] = []
        self._sorted: dict[str, list[tuple[float, int]]] = {}
        self._agreement: dict[tuple[tuple[str, int | None], ...], float] = {}

    def add(self, student: str, question: Question) -> None:
        self.owners.append(student)
        self.rows.append(comparable_keys(question))

    @property
    def is_small(self) -> bool:
        return len(self.rows) < FEWEST_VARIANTS

    def fill(self) -> None:
        for row in range(len(self.rows), FEWEST_VARIANTS):
            self.rows.append(comparable_keys(draw_question(self._problem, "q", f"unissued {row}").question))
        self._sorted.clear()

    def matching(self, answer: Suspect) -> set[int]:
        """The rows for which it is right."""
        part = answer.part
        if part not in self._sorted:
            self._sorted[part] = sorted((_position(keys[part]), n) for n, keys in enumerate(self.rows) if part in keys)
        line, centre = self._sorted[part], _position(answer.given)
        reach = _position([half_unit(entry * 1.2, answer.digits) for entry in answer.given]) + centre * 1e-12
        near = line[bisect_left(line, (centre - reach, -1)) : bisect_right(line, (centre + reach, len(self.rows)))]
        return {row for _, row in near if rounds_to(self.rows[row][part], answer.given, answer.digits)}

    def share(self, answers: Sequence[Suspect], matches: int) -> float:
        """The chance that a new variant makes all these answers right, given that `matches` rows do.

        One row is left out, as it is the one under suspicion. The count of the others is shrunk towards the rate at
        which any two rows agree on these parts, which can be far below one in the class.
        """
        return max(matches, 1) / (len(self.rows) - 1 + 1 / self._rate_of_agreement(answers))

    def _rate_of_agreement(self, answers: Sequence[Suspect]) -> float:
        parts = tuple((answer.part, answer.digits) for answer in answers)
        if parts not in self._agreement:
            cells = Counter(
                tuple(f"{entry:.{digits or 17}g}" for part, digits in parts for entry in keys.get(part, ()))
                for keys in self.rows
            )
            agreeing = sum(math.comb(count, 2) for count in cells.values())
            self._agreement[parts] = (agreeing + 1) / (math.comb(len(self.rows), 2) + 1)
        return self._agreement[parts]
