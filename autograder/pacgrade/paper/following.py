"""Marks are stored by student, but are given for a paper. Those of a paper that does not count are put by with it."""

from ..course.release import Release
from ..gradebook.attempts import Attempt, attempts_of, files_of, standing
from ..gradebook.marks import (
    WHOLE,
    Mark,
    counting_summary,
    follow_rubrics,
    mark_of,
    marks_of,
    save_mark,
    set_mark,
    write_mark,
)
from ..gradebook.papers import marks_put_by, put_by
from ..gradebook.sights import Sight, sights_of
from ..gradebook.store import Gradebook
from .judging import Transcript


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
    others = [one for one, its in papers.items() if not typed or its.first_code != typed.first_code]
    for part, mark in marks_of(book, name, student).items():
        if part == WHOLE:
            continue
        if paper := Sight.read(mark.terms).paper:
            keeper = "" if paper == code else paper
        else:
            # A code that was typed may be a slip, so such a paper is known by its answers.
            fitting = [one for one in (counting, *others) if one and _has_answer(one, part, mark)]
            keeper = fitting[0].upload if fitting and fitting[0] is not counting else ""
        if keeper:
            put_by(book, name, keeper, part, mark)
            save_mark(book, name, student, part, None, "it was given for another paper")
    if counting and counting.summary and typed:
        for keeper in (code, counting.upload):
            _bring_back(book, release, student, keeper)
    _reopen(book, name, student, code)


def _has_answer(attempt: Attempt, part: str, mark: Mark) -> bool:
    return bool(attempt.summary and attempt.summary.has_answer(part, mark.digest))


def _bring_back(book: Gradebook, release: Release, student: str, keeper: str) -> None:
    name = release.name
    back = marks_put_by(book, name, keeper)
    for part, mark in back.items():
        put_by(book, name, keeper, part, None)
        later = mark_of(book, name, student, part)
        if not later or later.score is None:
            save_mark(book, name, student, part, mark, "it was given for this paper")
    if any(mark.rubric for mark in back.values()):
        follow_rubrics(book, release, only=student)


def _reopen(book: Gradebook, name: str, student: str, code: str) -> None:
    """This follows from the pages, so it is no decision for a merge to replay."""
    sights = sights_of(book, name, code)
    for part, mark in marks_of(book, name, student).items():
        if part != WHOLE and mark.score is not None:
            seen = Sight.read(mark.terms)
            reopened = not seen.covers(sights.get(part, Sight()), mark.score >= mark.out_of)
            if reopened != seen.reopened:
                write_mark(book, name, student, part, mark._replace(terms=str(seen._replace(reopened=reopened))))
                change = "waits" if reopened else "counts again"
                book.log(f"mark: {mark} {change}", name, student, part, "its scans changed")


def follow_reading(book: Gradebook, release: Release, student: str, part: str, from_paper: bool = False) -> None:
    """A new reading, once judged, replaces a score. But one that finds a reopened answer unchanged confirms it."""
    if mark := mark_of(book, release.name, student, part):
        summary = counting_summary(book, release.name, student)
        same = mark.reopened and summary and summary.has_answer(part, mark.digest)
        score = mark.scaled(summary.parts[part].max_score) if summary and same else None
        ticks = mark.rubric if same else ()
        set_mark(book, release, student, part, score, mark.comment, "read from the paper", ticks, from_paper)
