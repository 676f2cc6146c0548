"""Criteria that staff add to a written part's rubric while they mark it. Marks follow every change."""

import math
from typing import NamedTuple

from ..course.release import Release
from ..errors import PacgradeError, did_you_mean
from ..runtime.wording import counted
from .decisions import note_decision
from .marks import Mark, added_criteria, follow_rubrics, rubric_of, save_mark, ticked_marks
from .papers import put_by, ticks_put_by
from .policy import check_part
from .scans import holder_of
from .store import Gradebook

MAX_TEXT = 300


class Weight(NamedTuple):
    points: float
    out_of: float  # what the part was worth at the time


def criteria_of(book: Gradebook, release: Release, part: str) -> dict[str, float]:
    """Each added criterion and its points, oldest first."""
    check_part(release, part)
    return added_criteria(book, release.name, part, release.part_points[part])


def ticks_of(book: Gradebook, name: str, part: str) -> dict[str, list[str]]:
    """For each criterion that is ticked, the students whose marks tick it, on a paper that counts or not."""
    students: dict[str, list[str]] = {}
    marks = [(student, mark) for student, marked, mark in ticked_marks(book, name) if marked == part]
    for paper, mark in ticks_put_by(book, name, part).items():
        marks.append((holder_of(book, name, paper) or "a dismissed paper", mark))
    for student, mark in marks:
        for text in mark.rubric:
            students.setdefault(text, []).append(student)
    return students


def add_criterion(book: Gradebook, release: Release, part: str, text: str, points: float, reason: str = "") -> None:
    with book.transaction():
        if text in criteria_of(book, release, part):
            raise PacgradeError("That criterion is already in the rubric.")
        save_criterion(book, release.name, part, text, _weight(release, part, text, points), reason)
        follow_rubrics(book, release, text)


def edit_criterion(
    book: Gradebook, release: Release, part: str, text: str, new_text: str, points: float | None, reason: str = ""
) -> None:
    """Rewords or reweighs an added criterion. For one that has left the solution file, it moves the ticks."""
    name = release.name
    with book.transaction():
        added, ticks = criteria_of(book, release, part), ticks_of(book, name, part)
        rubrics = [rubric_of(book, release, student, part) for student in ticks.get(text, ())]
        if text in added:
            if new_text != text and (new_text in added or any(new_text in rubric for rubric in rubrics)):
                raise PacgradeError("That criterion is already in the rubric.")
            weight = _weight(release, part, new_text, added[text] if points is None else points)
            save_criterion(book, name, part, text, weight, reason, new_text)
        elif not rubrics:
            raise PacgradeError(f"Staff have added no criterion '{text}' to {part}.{did_you_mean(text, added)}")
        elif any(text in rubric for rubric in rubrics):
            raise PacgradeError("That criterion is in the solution file. Edit it there, then accept the edit.")
        elif points is not None:
            save_criterion(book, name, part, new_text, _weight(release, part, new_text, points), reason)
        elif not all(new_text in rubric for rubric in rubrics if rubric):
            raise PacgradeError("That criterion has left the rubric. Give the text of one that is in it, or points.")
        if new_text != text:
            _move_ticks(book, name, part, text, new_text, reason or "a criterion was reworded")
        follow_rubrics(book, release, new_text)


def _move_ticks(book: Gradebook, name: str, part: str, text: str, new_text: str, reason: str) -> None:
    def moved(mark: Mark) -> Mark:
        return mark._replace(rubric=list(dict.fromkeys(new_text if tick == text else tick for tick in mark.rubric)))

    for student, marked, mark in ticked_marks(book, name):
        if marked == part and text in mark.rubric:
            save_mark(book, name, student, part, moved(mark), reason)
    for paper, mark in ticks_put_by(book, name, part).items():
        put_by(book, name, paper, part, moved(mark))


def remove_criterion(book: Gradebook, release: Release, part: str, text: str, reason: str = "") -> None:
    """Only one that no mark uses, so that every score can still be explained."""
    with book.transaction():
        if count := len(ticks_of(book, release.name, part).get(text, ())):
            raise PacgradeError(f"That criterion is ticked in {counted(count, 'mark')}, so it stays.")
        if weight_of(book, release.name, part, text):
            save_criterion(book, release.name, part, text, None, reason)


def _weight(release: Release, part: str, text: str, points: float) -> Weight:
    most = release.part_points[part]
    if not 0 < len(text) <= MAX_TEXT:
        raise PacgradeError(f"A criterion needs a text of at most {MAX_TEXT} characters.")
    if not (math.isfinite(points) and abs(points) <= most):
        raise PacgradeError(f"A criterion of {part} is worth between {-most:g} and {most:g} points, not {points:g}.")
    return Weight(points, most)


def weight_of(book: Gradebook, name: str, part: str, text: str) -> Weight | None:
    source = "criteria WHERE assignment = ? AND part = ? AND text = ?"
    return next(iter(book.records(Weight, source, name, part, text)), None)


def save_criterion(
    book: Gradebook, name: str, part: str, text: str, weight: Weight | None, reason: str, new_text: str = ""
) -> None:
    """Stores or removes a criterion as it is, and logs the change. One that is reworded keeps its place."""
    before, new_text = weight_of(book, name, part, text), new_text or text
    which = "WHERE assignment = ? AND part = ? AND text = ?"
    if not weight:
        book.run(f"DELETE FROM criteria {which}", name, part, text)
        change = f'removed the criterion "{text}"'
    elif before:
        book.run(f"UPDATE criteria SET text = ?, points = ?, out_of = ? {which}", new_text, *weight, name, part, text)
        change = f'criterion: "{text}" ({before.points:g}) -> "{new_text}" ({weight.points:g})'
    else:
        book.insert("criteria", {"assignment": name, "part": part, "text": text, **weight._asdict()})
        change = f'added the criterion "{text}" ({weight.points:g})'
    old, new = (state._asdict() if state else None for state in (before, weight))
    for subject, states in ({text: (old, None)} | {new_text: (old if new_text == text else None, new)}).items():
        note_decision(book, name, "criterion", {"part": part, "text": subject}, *states, reason=reason)
    book.log(change, name, part=part, reason=reason)
