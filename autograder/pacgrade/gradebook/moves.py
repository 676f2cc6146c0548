"""Which grades a command changed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from .grades import Grade, class_grades
from .releases import load_release
from .store import Gradebook


class Move(NamedTuple):
    before: Grade
    after: Grade

    @property
    def parts(self) -> list[str]:
        """Those whose score changed."""
        old = self.before.parts
        return [name for name, part in self.after.parts.items() if name in old and part.score != old[name].score]


def moves_between(before: Iterable[Grade], after: Iterable[Grade], first_grades: bool = False) -> list[Move]:
    """A student's first grade is a move only with `first_grades`."""
    earlier = {grade.student: grade for grade in before if first_grades or grade.parts or grade.total_set}
    pairs = (Move(earlier[grade.student], grade) for grade in after if grade.student in earlier)
    return [move for move in pairs if move.parts or _figures(move.before) != _figures(move.after)]


def _figures(grade: Grade) -> tuple[str, float, float, float]:
    return grade.status, grade.raw_score, grade.penalty, grade.max_score


@contextmanager
def watching(book: Gradebook, name: str) -> Iterator[list[Move]]:
    """Yields a list that, once the block has ended, holds the moves of the class's grades."""
    moves: list[Move] = []
    before = class_grades(book, load_release(book, name))
    yield moves
    moves += moves_between(before, class_grades(book, load_release(book, name)))
