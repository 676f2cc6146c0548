"""Which grades a command changed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from .grades import Grade, class_grades, grades_of
from .late_days import by_due_date, takes_late_days
from .releases import current_releases, load_release
from .store import Gradebook


class Move(NamedTuple):
    before: Grade
    after: Grade
    elsewhere: str = ""  # another assignment, which now has more or fewer free late days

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


def knock_on(
    past: Gradebook, book: Gradebook, name: str, before: Iterable[Grade], after: Iterable[Grade]
) -> list[Move]:
    """The moves in other assignments, where a change to this one's grades has taken or given back free late days."""
    spent = {grade.student: _days(grade) for grade in before}
    if not (students := [grade.student for grade in after if _days(grade) != spent.get(grade.student, (0, 0))]):
        return []
    return [
        move._replace(elsewhere=other.name)
        for other in by_due_date(current_releases(book).values())
        if other.name != name and takes_late_days(other)
        for move in moves_between(grades_of(past, other, students), grades_of(book, other, students))
        if move.before.free_days != move.after.free_days and move.after.status != "excused"
    ]


def _days(grade: Grade) -> tuple[int, int]:
    return (grade.days_late, grade.free_days) if grade.free_days and grade.status != "excused" else (0, 0)


@contextmanager
def watching(book: Gradebook, name: str) -> Iterator[list[Move]]:
    """Yields a list that, once the block has ended, holds the moves of the class's grades."""
    moves: list[Move] = []
    with book.as_it_stands() as past:
        before = class_grades(book, load_release(book, name))
        yield moves
        after = class_grades(book, load_release(book, name))
        moves += [*moves_between(before, after), *knock_on(past, book, name, before, after)]
