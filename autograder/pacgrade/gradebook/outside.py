"""Scores from outside pacgrade, such as a project's."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..errors import PacgradeError, did_you_mean
from .packets import packet_label
from .releases import released_names
from .store import Gradebook


class Score(NamedTuple):
    earned: float | None  # None for a student who is excused
    out_of: float

    def __str__(self) -> str:
        return "excused" if self.earned is None else f"{self.earned:g} of {self.out_of:g}"


def outside_names(book: Gradebook) -> list[str]:
    return book.column("SELECT DISTINCT assignment FROM outside_scores ORDER BY assignment")


def outside_scores(book: Gradebook, name: str, student: str | None = None) -> dict[str, Score]:
    query = "SELECT student, score, out_of FROM outside_scores WHERE assignment = ?"
    rows = book.rows(query, name) if student is None else book.rows(f"{query} AND student = ?", name, student)
    return {who: Score(earned, out_of) for who, earned, out_of in rows}


def lacking_scores(book: Gradebook, name: str) -> list[str]:
    scored = "SELECT student FROM outside_scores WHERE assignment = ?"
    return book.column(f"SELECT id FROM students WHERE active AND id NOT IN ({scored}) ORDER BY position", name)


def save_scores(book: Gradebook, name: str, scores: Mapping[str, Score], reason: str) -> list[str]:
    """Other students' scores stay. Returns a line for each score that it replaced."""
    if not re.fullmatch(r"\w[\w -]{0,99}", name):
        raise PacgradeError(f"'{name}' cannot name scores. Use letters, digits, - and _, as in project.")
    if packet_label(book):
        raise PacgradeError("A packet holds one assignment. Import other scores in the course's own folder.")
    with book.transaction():
        if name.casefold() in map(str.casefold, released_names(book)):
            raise PacgradeError(f"{name} is graded by pacgrade. Change a score there with `pacgrade mark`.")
        for other in (other for other in outside_names(book) if other != name and other.casefold() == name.casefold()):
            raise PacgradeError(f"There are scores called '{other}', and names must differ by more than letter case.")
        before = outside_scores(book, name)
        if len(maxima := {score.out_of for score in {**before, **scores}.values()}) > 1:
            raise PacgradeError(
                f"Some scores of {name} would be out of {min(maxima):g} and others out of {max(maxima):g}. Import "
                f"everyone's at once, or first run `pacgrade scores {name} --remove`."
            )
        changed = {student: score for student, score in scores.items() if score != before.get(student)}
        rows = ((name, student, *score) for student, score in changed.items())
        book.insert_rows("outside_scores", ("assignment", "student", "score", "out_of"), rows, "OR REPLACE")
        for student, score in changed.items():
            book.log(f"score: {before.get(student, 'none')} -> {score}", name, student, reason=reason)
    return [f"{student}: {before[student]} -> {score}" for student, score in changed.items() if student in before]


def remove_scores(book: Gradebook, name: str, reason: str, student: str | None = None) -> int:
    """Returns how many it removed. The log keeps each."""
    with book.transaction():
        if not (scores := outside_scores(book, name, student)):
            hint = "" if student else did_you_mean(name, outside_names(book))
            raise PacgradeError(f"There is no score called '{name}' to remove.{hint}")
        for who, score in scores.items():
            book.run("DELETE FROM outside_scores WHERE assignment = ? AND student = ?", name, who)
            book.log(f"score: {score} -> none", name, who, reason=reason)
    return len(scores)
