"""Typing in the answers from one paper."""

from typing import Any

from flask import flash, redirect, request, url_for
from werkzeug import Response

from ...gradebook.attempts import Attempt, result_of
from ...gradebook.grades import Grade, grade_of
from ...gradebook.live import LiveGrades
from ...gradebook.marks import marks_of
from ...gradebook.releases import variant_by_code
from ...gradebook.students import known_as
from ...paper.answer_sheet import answer_columns, typing_help
from ...paper.entry import enter_answers, find_paper
from ...paper.judging import SCORE, UNREAD
from ...paper.stored import PLATFORM, all_answers, waiting_parts
from ..site import field, page, refusable
from .seen import check_seen, note_of


def paper(live: LiveGrades) -> Response:
    who, code = request.args.get("student", "").strip(), request.args.get("code", "").strip()
    # One box is enough for most papers, so it takes a student's id, email or login too.
    if (
        code
        and not who
        and not variant_by_code(live.book, live.name, "".join(code.split()))
        and known_as(live.book, code)
    ):
        who, code = code, ""
    if request.method == "POST":
        with refusable():
            saved = _save(live, who, code)
            flash("Saved and judged.")
            return redirect(url_for(".paper", name=live.name, saved=1, **saved), 303)
    found = {}
    if who or code:
        with refusable(), live.book.transaction(write=False):
            found = _found(live, who, code)
    return page("paper.html", live=live, help=typing_help(live.release), **(found or {"unread": _unread(live)}))


def _unread(live: LiveGrades) -> list[tuple[Grade, str, str]]:
    """Each entry that could not be read and has no mark: whose it is, its part, and the cause."""
    return [
        (grade, part, cause)
        for grade in live.grades.values()
        if grade.attempt and grade.attempt.platform == PLATFORM and grade.status in ("pending", "held")
        for part, cause in waiting_parts(live.book, grade.attempt, grade).items()
        if cause
    ]


def _shown(live: LiveGrades, student: str, attempt: Attempt | None) -> dict[str, str]:
    """What the boxes hold. A score is the part's mark, wherever that was given."""
    if not attempt:
        return {}
    marks = marks_of(live.book, live.name, student)
    counting = {part: mark.score for part, mark in marks.items() if part and not mark.reopened}
    scores = {part + SCORE: f"{score:g}" for part, score in counting.items() if score is not None}
    cells = all_answers(live.book, attempt).cells
    return {column: text for column, text in cells.items() if not text.startswith(UNREAD)} | scores


def _seen(cells: dict[str, str]) -> str:
    return note_of(sorted(cells.items()))


def _save(live: LiveGrades, who: str, code: str) -> dict[str, Any]:
    book, release = live.book, live.release
    with book.transaction():
        student, variant, before = find_paper(book, release, who, code)
        old = _shown(live, student, before)
        check_seen(_seen(old), "this paper's answers or marks")
        columns = [column for part in release.part_points for column in (part, part + SCORE) if column in request.form]
        changed = {column: field(column) for column in columns if field(column) != old.get(column, "")}
        enter_answers(book, release, student, variant.code, changed)
        if changed:
            book.log(f"typed {', '.join(changed)} from the paper {variant.code}", live.name, student)
    return {"student": student, "code": variant.code}


def _found(live: LiveGrades, who: str, code: str) -> dict[str, Any]:
    student, variant, attempt = find_paper(live.book, live.release, who, code)
    grade, cells = grade_of(live.book, live.release, student), _shown(live, student, attempt)
    counts = attempt and grade.attempt and grade.attempt.id == attempt.id
    result = result_of(live.book, attempt) if attempt else None
    judged = result.parts if result else {}
    return {
        "person": live.students[student],
        "variant": variant,
        "questions": variant.questions(live.release),
        "columns": {*answer_columns(live.release), *cells},
        "SCORE": SCORE,
        "attempt": attempt,
        "cells": cells,
        "seen": _seen(cells),
        "scores": grade.parts if counts else judged,
        "causes": waiting_parts(live.book, attempt, grade) if attempt else {},
        "grade": grade,
    }
