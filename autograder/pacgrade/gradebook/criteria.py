"""Criteria that staff add to a written part's rubric while they mark it."""

import math

from ..course.release import Release
from ..errors import PacgradeError
from .policy import check_part
from .store import Gradebook

MAX_TEXT = 300


def criteria_of(book: Gradebook, name: str, part: str) -> dict[str, float]:
    """Each criterion and its points, oldest first. Negative points are a deduction."""
    query = "SELECT text, points FROM criteria WHERE assignment = ? AND part = ? ORDER BY rowid"
    return dict(book.rows(query, name, part))


def add_criterion(book: Gradebook, release: Release, part: str, text: str, points: float) -> None:
    check_part(release, part)
    most = release.part_points[part]
    if not 0 < len(text) <= MAX_TEXT:
        raise PacgradeError(f"A criterion needs a text of at most {MAX_TEXT} characters.")
    if not (math.isfinite(points) and abs(points) <= most):
        raise PacgradeError(f"A criterion of {part} is worth between {-most:g} and {most:g} points, not {points:g}.")
    with book.transaction():
        if text in criteria_of(book, release.name, part):
            raise PacgradeError("That criterion is already in the rubric.")
        book.run("INSERT INTO criteria VALUES (?, ?, ?, ?)", release.name, part, text, points)
        book.log(f'added the criterion "{text}" ({points:g})', release.name, part=part)


def remove_criterion(book: Gradebook, name: str, part: str, text: str) -> None:
    """Only one that no mark uses, so that every score can still be explained."""
    uses = "SELECT count(*) FROM marks, json_each(rubric) WHERE assignment = ? AND part = ? AND value = ?"
    with book.transaction():
        if count := book.value(uses, name, part, text):
            raise PacgradeError(f"That criterion is ticked in {count} mark{'s' * (count > 1)}, so it stays.")
        if book.run("DELETE FROM criteria WHERE assignment = ? AND part = ? AND text = ?", name, part, text).rowcount:
            book.log(f'removed the criterion "{text}"', name, part=part)
