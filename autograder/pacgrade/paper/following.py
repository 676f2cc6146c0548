"""Marks are stored by student, but are given for a paper. Those that do not fit what counts now are put by with it."""

from collections.abc import Mapping

from ..course.release import Release
from ..gradebook.attempts import Attempt, attempts_of, files_of, standing
from ..gradebook.marks import WHOLE, Mark, follow_rubrics, mark_of, marks_of, save_mark
from ..gradebook.papers import marks_put_by, put_by
from ..gradebook.sights import Sight, sights_of
from ..gradebook.store import Gradebook
from .judging import Transcript


def _stands(part: str, mark: Mark, sights: Mapping[str, Sight]) -> bool:
    return mark.score is None or Sight.read(mark.terms).covers(sights.get(part, Sight()), mark.score >= mark.out_of)


def to_score_again(book: Gradebook, attempt: Attempt, code: str, sights: Mapping[str, Sight]) -> set[str]:
    """The boxes whose pages have changed since a person scored them."""
    own = marks_of(book, attempt.assignment, attempt.student).items() if attempt.student else ()
    given = [(part, mark) for part, mark in own if part != WHOLE and Sight.read(mark.terms).paper == code]
    marks = [*given, *marks_put_by(book, attempt.assignment, code).items()]
    return {part for part, mark in marks if not _stands(part, mark, sights)}


def follow_paper(book: Gradebook, release: Release, student: str, left: Attempt | None = None) -> None:
    """Leaves a student with the marks of the paper that counts, as its pages are now. Call it in a transaction.

    `left` is a paper that has just been taken from them, as it was before."""
    name, own = release.name, attempts_of(book, release.name, student)
    counting = standing(own)[0]
    papers = {
        attempt: Transcript.from_files(files_of(book, attempt))
        for attempt in (left, *own)
        if attempt and attempt.platform == "paper" and (attempt is left or not attempt.dismissed)
    }
    typed = papers.get(counting) if counting else None
    code = counting.chosen_variant or typed.code if counting and typed else ""
    sights = sights_of(book, name, code)
    others = [one for one, its in papers.items() if not typed or its.first_code != typed.first_code]
    for part, mark in marks_of(book, name, student).items():
        if part == WHOLE:
            continue
        if paper := Sight.read(mark.terms).paper:
            keeper = "" if paper == code and _stands(part, mark, sights) else paper
        else:
            # A code that was typed may be a slip, so such a paper is known by its answers.
            fitting = [one for one in (counting, *others) if one and _has_answer(one, part, mark)]
            keeper = fitting[0].upload if fitting and fitting[0] is not counting else ""
        if keeper:
            put_by(book, name, keeper, part, mark)
            save_mark(book, name, student, part, None, "it was given for another paper, or for other scans")
    if counting and counting.summary and typed:
        for keeper in (code, counting.upload):
            _bring_back(book, release, student, keeper, sights)


def _has_answer(attempt: Attempt, part: str, mark: Mark) -> bool:
    return bool(attempt.summary and attempt.summary.has_answer(part, mark.digest))


def _bring_back(book: Gradebook, release: Release, student: str, keeper: str, sights: Mapping[str, Sight]) -> None:
    name = release.name
    back = {part: mark for part, mark in marks_put_by(book, name, keeper).items() if _stands(part, mark, sights)}
    for part, mark in back.items():
        put_by(book, name, keeper, part, None)
        later = mark_of(book, name, student, part)
        if not later or later.score is None:
            save_mark(book, name, student, part, mark, "it was given for this paper")
    if any(mark.rubric for mark in back.values()):
        follow_rubrics(book, release, only=student)
