"""One student's work beside the keys, and the forms that change their grade."""

from typing import Any

from flask import flash, redirect, request, url_for
from werkzeug import Response

from ...course.variant import Question, Variant
from ...errors import AuthorError, PacgradeError
from ...feedback.page import part_feedback
from ...gradebook.attempts import attempts_of, result_of
from ...gradebook.grades import Grade, grade_of
from ...gradebook.live import LiveGrades
from ...gradebook.marks import WHOLE, marks_by_student, set_mark
from ...gradebook.policy import adjustment_of
from ...gradebook.releases import variant_by_code, variants_of
from ...gradebook.students import Student, find_student
from ...grading.judge import time_limit
from ...grading.result import Result
from ...marking import adjust
from ..site import field, number_field, page, refusable
from .desk import current_desk
from .listing import listing_of, uploaded_files
from .seen import check_mark_seen, check_seen, counting_answers, mark_seen
from .table import subtotals


def student(live: LiveGrades) -> Response:
    wanted = request.args.get("id", "")
    person = live.students.get(wanted) or find_student(live.book, wanted)
    if request.method == "POST":
        with refusable():
            with live.book.transaction():
                news = {"extension": _extend, "excusal": _excuse}.get(field("form"), _mark)(live, person.id)
            live.refresh_one(person.id)
            flash(news)
            return redirect(url_for("student", name=live.name, id=person.id, _anchor=field("part") or None), 303)
    return student_page(live, person)


def _reason() -> str:
    if not field("reason"):
        raise PacgradeError("Not saved: give a reason, for the log.")
    return field("reason")


def _mark(live: LiveGrades, student: str) -> str:
    part, label = field("part"), field("part") or "the whole assignment"
    old = check_mark_seen(live, student, part)
    if field("undo"):
        adjust.unmark(live.book, live.release, student, part, field("reason"))
        return f"Removed the mark on {label}."
    score, comment = number_field("score"), field("comment")
    if score is None and not comment and not old:
        raise PacgradeError("Not saved: give a score or a comment.")
    same = score == (old.score if old else None)
    # Saving also vouches for an old score on an answer that has changed, which is a decision too.
    outdated = old and old.score is not None and old.digest != field("seen").partition("|")[0]
    reason = field("reason") if same and not outdated else _reason()
    set_mark(live.book, live.release, student, part, score, comment, reason, old.rubric if old and same else ())
    return f"Saved {label}."


def _extension_of(live: LiveGrades, student: str) -> str:
    return (adjustment_of(live.book, live.name, "extension", student) or [""])[-1]


def _extend(live: LiveGrades, student: str) -> str:
    check_seen(_extension_of(live, student), "the extension")
    undo = bool(field("undo"))
    if not (undo or field("until")):
        raise PacgradeError("Not saved: give the new due date.")
    until, reason = (None, field("reason")) if undo else (field("until"), _reason())
    adjust.extend(live.book, live.release, student, until, reason)
    return f"{'Removed' if undo else 'Saved'} the extension. {_about_gradescope(live)}"


def _excuse(live: LiveGrades, student: str) -> str:
    undo = bool(field("undo"))
    adjust.excuse(live.book, live.release, student, undo, field("reason") if undo else _reason())
    return "No longer excused." if undo else "Excused."


def _about_gradescope(live: LiveGrades) -> str:
    """Rewriting the zip here would hold up every page while another command runs."""
    if not (current_desk().course.out(live.name) / "staff" / "autograder.zip").is_file():
        return ""
    return f"To show it on Gradescope too, run `pacgrade release {live.name}` and upload the new autograder.zip."


def graded_variant(live: LiveGrades, grade: Grade) -> Variant | None:
    """The one that the work was graded on, which may be a teammate's or an earlier issue; else their current one."""
    variant = variant_by_code(live.book, live.name, grade.variant)
    return variant or next(iter(variants_of(live.book, live.name, grade.student)), None)


def _shown(question: Question, result: Result) -> dict[str, Any]:
    parts = [part_feedback(task, result.parts.get(task.name), solution=True) for task in question.tasks]
    return {
        "key": question.key,
        "title": question.problem.title,
        "statement": question.statement,
        "pictures": question.pictures,
        "parts": parts,
    }


def student_page(live: LiveGrades, person: Student) -> Response:
    book, release = live.book, live.release
    # One snapshot, so that each form's note of what was seen is true of the page.
    with book.transaction(write=False):
        grade = grade_of(book, release, person.id)
        variant = graded_variant(live, grade)
        result = (result_of(book, grade.attempt) if grade.attempt and grade.parts else None) or Result()
        files = uploaded_files(book, grade.attempt) if grade.attempt else {}
        marks = marks_by_student(book, live.name, person.id).get(person.id, {})
        answers, extension = counting_answers(book, live.name, person.id), _extension_of(live, person.id)
    try:
        with time_limit():
            questions = [_shown(question, result) for question in (variant.questions(release) if variant else ())]
        fault = ""
    except AuthorError as error:
        questions, fault = [], str(error)
    listing = listing_of(files, result.file)
    return page(
        "student.html",
        live=live,
        person=person,
        grade=grade,
        variant=variant,
        result=result,
        questions=questions,
        fault=fault,
        subtotals=subtotals(grade),
        listing=listing,
        lines=listing.definitions() if listing else {},
        marks=marks,
        seen={part: mark_seen(answers, part, marks.get(part)) for part in (WHOLE, *answers)},
        extension=extension,
        attempts=attempts_of(book, live.name, person.id),
        log=book.history(live.name, person.id),
    )
