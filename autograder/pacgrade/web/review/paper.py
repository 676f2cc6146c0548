"""Typing in the answers from one paper."""

from typing import Any

from flask import flash, redirect, request, url_for
from werkzeug import Response

from ...gradebook.attempts import result_of
from ...gradebook.grades import grade_of
from ...gradebook.live import LiveGrades
from ...gradebook.releases import variant_by_code
from ...paper.answer_sheet import HELP, answer_columns
from ...paper.entry import enter_answers, find_paper, typed_answers
from ...paper.judging import SCORE
from ..site import field, page, refusable
from .seen import check_seen


def paper(live: LiveGrades) -> Response:
    who, code = request.args.get("student", "").strip(), request.args.get("code", "").strip()
    # One box is enough for most papers, so it takes a student's id too.
    if code and not who and not variant_by_code(live.book, live.name, "".join(code.split())) and code in live.students:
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
    return page("paper.html", live=live, help=HELP[1:11], **found)


def _save(live: LiveGrades, who: str, code: str) -> dict[str, Any]:
    book, release = live.book, live.release
    with book.transaction():
        student, variant, before = find_paper(book, release, who, code)
        check_seen(before.upload if before else "", "this paper's answers")
        old = typed_answers(book, before).cells if before else {}
        columns = [column for part in release.part_points for column in (part, part + SCORE)]
        cells = {column: field(column) for column in columns if column in request.form}
        enter_answers(book, release, student, variant.code, cells)
        if changed := [column for column, text in cells.items() if text != old.get(column, "")]:
            book.log(f"typed {', '.join(changed)} from the paper {variant.code}", live.name, student)
    return {"student": student, "code": variant.code}


def _found(live: LiveGrades, who: str, code: str) -> dict[str, Any]:
    student, variant, attempt = find_paper(live.book, live.release, who, code)
    result = result_of(live.book, attempt) if attempt else None
    cells = typed_answers(live.book, attempt).cells if attempt else {}
    return {
        "person": live.students[student],
        "variant": variant,
        "questions": variant.questions(live.release),
        "columns": {*answer_columns(live.release), *cells},
        "SCORE": SCORE,
        "attempt": attempt,
        "cells": cells,
        "judged": result.parts if result else {},
        "grade": grade_of(live.book, live.release, student),
    }
