"""The held queue, and one upload with the forms that settle it."""

from flask import abort, flash, g, redirect, request, url_for
from werkzeug import Response
from werkzeug.utils import secure_filename

from ...errors import PacgradeError
from ...gradebook.attempts import Attempt, attempt_by_id, result_of
from ...gradebook.grades import Grade, grade_of
from ...gradebook.live import LiveGrades
from ...gradebook.releases import variant_by_code
from ...gradebook.rulings import Ruling
from ...gradebook.students import find_student
from ...marking import queue
from ...marking.listing import differences, listing_of, uploaded_files
from ...runtime.header import find_headers
from ...sandbox import SandboxError
from ..site import field, page, paged, refusable
from .seen import check_seen, note_of

MAX_HEADERS = 5


def held(live: LiveGrades) -> Response:
    """Held uploads, then students whose upload counts but whose grade is held."""
    grades = [grade for grade in live.grades.values() if grade.status == "held" and grade.attempt]
    rows = [(attempt, attempt.cause, True) for attempt in live.held]
    rows += [(grade.attempt, "; ".join(grade.flags), False) for grade in grades if grade.attempt]
    return page("held.html", live=live, rows=paged(rows))


def _replaced(live: LiveGrades, attempt: Attempt, who: str) -> Grade | None:
    """The grade that rests on another upload now, and would rest on this one if it were assigned to `who`."""
    student = find_student(live.book, who).id if who else attempt.student
    grade = grade_of(live.book, live.release, student) if student else None
    return grade if grade and grade.attempt and grade.attempt.id != attempt.id else None


def _settle(live: LiveGrades, attempt: Attempt) -> Attempt:
    check_seen(note_of(Ruling.of(attempt)), "this upload")
    review, action, reason = g.review, field("action"), field("reason")
    target = review.course, live.book, live.release, attempt.id
    if action == "unassign":
        return queue.unassign(*target, reason, review.trusted, review.hand_over)
    if action in ("dismiss", "restore"):
        return queue.dismiss(*target, reason, action == "restore", review.trusted, review.hand_over)
    if action != "assign":
        raise PacgradeError("Not saved: choose what to do with this upload.")
    g.replaced = grade = _replaced(live, attempt, field("student"))
    if grade and grade.attempt and field("replaces") != str(grade.attempt.id):
        raise PacgradeError("Not saved yet: this would replace other work, which the form now names. Save again.")
    return queue.assign(
        *target,
        field("student"),
        request.form.get("file", ""),
        field("variant"),
        reason,
        review.trusted,
        review.hand_over,
    )


def upload(live: LiveGrades, number: int) -> Response:
    book = live.book
    if request.method == "POST":
        with refusable():
            try:
                after = _settle(live, attempt_by_id(book, live.name, number))
            except SandboxError as error:
                raise PacgradeError(f"Your decision is saved, but the upload is not graded yet. {error}") from None
            still = bool(after.cause and not after.dismissed)
            flash(f"Upload {number} is {Ruling.of(after)}{', and is still held' * still}."[:300], "fair" * still)
            return redirect(url_for(".upload", name=live.name, number=number), 303)
    attempt = attempt_by_id(book, live.name, number)
    files, result = uploaded_files(book, attempt), result_of(book, attempt) if attempt.summary else None
    listing = listing_of(files, request.args.get("file") or attempt.chosen_file or (result.file if result else ""))
    headers = sorted(find_headers("\n".join(listing.lines)))[:MAX_HEADERS] if listing else []
    return page(
        "upload.html",
        live=live,
        attempt=attempt,
        replaced=g.replaced if "replaced" in g else _replaced(live, attempt, ""),
        differences=differences(live.release, files) if attempt.cause else {},
        result=result,
        files={name: len(files[name]) for name in sorted(files)},
        listing=listing,
        headers=[(header, variant_by_code(book, live.name, header.variant)) for header in headers],
        seen=note_of(Ruling.of(attempt)),
        following=next((other for other in live.held if other.id > number), None)
        or next((other for other in live.held if other.id != number), None),
    )


def download(live: LiveGrades, number: int) -> Response:
    """Always as an attachment of no type, so that the browser never runs a student's HTML or SVG as this site."""
    name = request.args.get("file", "")
    files = uploaded_files(live.book, attempt_by_id(live.book, live.name, number))
    if name not in files:
        abort(404, "The upload has no such file.")
    response = Response(files[name], mimetype="application/octet-stream")
    response.headers.set("Content-Disposition", "attachment", filename=secure_filename(name) or "file")
    return response
