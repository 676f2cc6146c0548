"""A student's pages. Each view starts from their standing, which says what they may see and do."""

import re
from datetime import datetime
from pathlib import PureWindowsPath

from flask import abort, current_app, flash, g, jsonify, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from ...errors import AuthorError, PacgradeError
from ...feedback.page import VERDICTS
from ...gradebook.course_grades import percent_text
from ...gradebook.drafts import load_draft
from ...gradebook.releases import released_names
from ...gradebook.students import student_by_id
from ...grading.grader import PublicReport
from ...kit.folder import KitMaker
from ...render.question import late_rule
from ...site import viewing
from ...site.limits import MAX_HAND_IN_BYTES
from ...site.replacing import MustChoose
from ...site.standing import Standing, standing_of
from ...site.work import Work, teammates
from ...zips import zipped
from ..answering import FIELD, checked, reading, texts_from
from ..site import page
from .sessions import current_book, current_site, pages_for

pages = pages_for("student", "student")


def _work() -> Work:
    work: Work = current_app.extensions["work"]
    return work


def _standing(name: str) -> Standing:
    book = current_book()
    release = current_site().release(book, name) if name in released_names(book) else None
    return (standing_of(book, release, g.person.id) if release else None) or abort(404, "You have no such assignment.")


def _summary(standing: Standing) -> viewing.HomeLine:
    return viewing.summary_of(current_site(), current_book(), standing)


def _seconds_left(standing: Standing) -> float | None:
    if not standing.ends:
        return None
    return max(0, (standing.ends - standing.now).total_seconds()) if standing.can_answer else 0


@pages.app_template_global()
def from_now(moment: datetime, now: datetime) -> str:
    minutes = int((moment - now).total_seconds() // 60)
    count, unit = next(
        ((minutes // n, unit) for n, unit in ((1440, "day"), (60, "hour")) if minutes >= 2 * n), (minutes, "minute")
    )
    return f"in {count} {unit}{'s' * (count != 1)}" if count > 0 else "in under a minute" if moment > now else ""


@pages.app_template_global()
def checks(report: PublicReport) -> list[dict[str, str]]:
    words = VERDICTS | {"wrong": ("Fails a public check", "bad"), "unanswered": ("Not answered", "fair")}
    return [
        {
            "name": name,
            "words": words[verdict][0],
            "tone": words[verdict][1],
            "message": message * (verdict != "unanswered"),
        }
        for name, verdict, message in report.outcomes
    ]


pages.add_app_template_filter(percent_text)


@pages.get("/home")
def home() -> Response:
    summaries = list(map(_summary, viewing.standings_of(current_site(), current_book(), g.person.id)))
    term = viewing.term_of(current_book(), g.person.id, summaries)
    return page("site/home.html", summaries=summaries, term=term, has_feedback=viewing.has_feedback)


def _assignment_page(standing: Standing, report: PublicReport | None = None) -> Response:
    book, summary, forms = current_book(), _summary(standing), current_app.extensions["forms"]
    texts = load_draft(book, standing.name, standing.student)
    if standing.can_answer:
        texts |= {name.removeprefix(FIELD): text for name, text in request.form.items() if name.startswith(FIELD)}
    return page(
        "site/assignment.html",
        standing=standing,
        summary=summary,
        forms=forms.html(standing.release, standing.variant, texts, not standing.can_answer)
        if standing.sees_questions
        else "",
        texts=texts,
        report=report,
        mates=[student_by_id(book, mate) for mate in teammates(book, standing)],
        has_feedback=viewing.has_feedback(summary),
        late_rule=late_rule(standing.release),
        seconds_left=_seconds_left(standing),
        upload_mb=MAX_HAND_IN_BYTES >> 20,
    )


def _refused(standing: Standing, refusal: PacgradeError) -> Response:
    """The page again, with what they typed."""
    if isinstance(refusal, AuthorError):
        raise refusal
    g.refusal = str(refusal)
    return _assignment_page(standing)


def _to_receipt(name: str, attempt: int) -> Response:
    return redirect(url_for(".receipt", name=name, number=attempt), 303)


@pages.get("/a/<name>")
def assignment(name: str) -> Response:
    return _assignment_page(_standing(name))


@pages.post("/a/<name>/hand-in")
def hand_in(name: str) -> Response:
    standing, choice = _standing(name), request.form.get("choice", "")
    try:
        return _to_receipt(name, _work().hand_in_draft(current_book(), standing, texts_from(request.form), choice))
    except MustChoose as asked:
        return page("site/replace.html", 409, standing=standing, clash=asked.clash)
    except PacgradeError as refusal:
        return _refused(standing, refusal)


@pages.post("/a/<name>/upload")
def upload(name: str) -> Response:
    standing, sent = _standing(name), [file for file in request.files.getlist("files") if file.filename]
    files = {PureWindowsPath(file.filename or "").name[-200:]: file.read() for file in sent}
    try:
        if len(files) < len(sent):
            raise PacgradeError("Nothing was handed in: two of the files have the same name.")
        return _to_receipt(name, _work().hand_in_files(current_book(), standing, files))
    except PacgradeError as refusal:
        return _refused(standing, refusal)


def _by_script() -> bool:
    return request.accept_mimetypes.best == "application/json"


@pages.post("/a/<name>/draft")
def draft(name: str) -> Response:
    standing = _standing(name)
    _work().save(current_book(), standing, texts_from(request.form))
    if _by_script():
        stored = load_draft(current_book(), name, standing.student) if "whole" in request.form else {}
        return jsonify(seconds_left=_seconds_left(standing), answers=stored)
    flash("Your draft is saved.")
    return redirect(url_for(".assignment", name=name), 303)


@pages.post("/a/<name>/check")
def check(name: str) -> Response:
    """Of one part, or of all."""
    standing = _standing(name)
    report = _work().check(current_book(), standing, texts_from(request.form))
    if "part" in request.form:
        return jsonify(checked(report, request.form["part"]))
    return jsonify(checks=checks(report), notes=report.notes) if _by_script() else _assignment_page(standing, report)


@pages.post("/a/<name>/read")
def read(name: str) -> Response:
    if not (standing := _standing(name)).sees_questions:
        abort(404, "This is not open now.")
    with current_site().questions(standing.release, standing.variant) as questions:
        tasks = {task.name: task for question in questions for task in question.tasks}
        task = tasks.get(request.form.get("part", "")) or abort(404, "This page has no such answer. Reload it.")
        return jsonify(reading(task, request.form.get("text", "")))


@pages.post("/a/<name>/start")
def start(name: str) -> Response:
    _work().start(current_book(), _standing(name))
    return redirect(url_for(".assignment", name=name), 303)


@pages.get("/a/<name>/clock")
def time_left(name: str) -> Response:
    standing = _standing(name)
    return jsonify(seconds_left=_seconds_left(standing), over=not standing.can_answer)


@pages.get("/a/<name>/receipt/<int:number>")
def receipt(name: str, number: int) -> Response:
    book, standing = current_book(), _standing(name)
    summary = _summary(standing)
    found = next((one for one in summary.receipts if one.id == number), None) or abort(404, "You have no such receipt.")
    return page(
        "site/receipt.html",
        standing=standing,
        receipt=found,
        files={name: len(content) for name, content in viewing.files_in(book, standing, found).items()},
        report=viewing.checks_of(book, standing, found),
        has_feedback=found.counts and viewing.has_feedback(summary),
    )


def _attachment(content: str | bytes, name: str) -> Response:
    response = Response(content, mimetype="application/octet-stream")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@pages.get("/a/<name>/receipt/<int:number>/files")
def handed_in(name: str, number: int) -> Response:
    book, standing = current_book(), _standing(name)
    found = next((one for one in viewing.receipts_of(book, standing) if one.id == number), None)
    if not (files := viewing.files_in(book, standing, found) if found else None):
        abort(404, "You have no such files.")
    return _attachment(zipped(files, quick=True), f"{name}-handed-in.zip")


@pages.get("/a/<name>/kit.<any(zip, ipynb):ending>")
def kit(name: str, ending: str) -> Response:
    site, standing = current_site(), _standing(name)
    if not standing.has_kit:
        abort(404, "There is no kit for this now.")
    with site.author_code:
        files = KitMaker(site.course, standing.release).files(standing.variant, g.person.name)
    whole = {f"{name}/{path}": content for path, content in files.items()}
    return _attachment(zipped(whole, quick=True) if ending == "zip" else files[f"{name}.ipynb"], f"{name}.{ending}")


@pages.get("/a/<name>/feedback")
def feedback(name: str) -> Response:
    summary = _summary(standing := _standing(name))
    if not viewing.has_feedback(summary):
        abort(404, "There is no feedback on this yet.")
    whole = viewing.feedback_html(current_site(), current_book(), summary, g.person.name)
    # The course's own template may have made it, so only its frame is replaced.
    inside = re.search(r"<main\b[^>]*>(.*)</main>", whole, re.S) or re.search(r"<body\b[^>]*>(.*)", whole, re.S)
    return page("site/feedback.html", standing=standing, feedback=Markup(inside[1] if inside else whole))
