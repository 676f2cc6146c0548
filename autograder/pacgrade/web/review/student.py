"""One student's work beside the keys, and the forms that change their grade."""

from flask import abort, flash, g, redirect, request
from werkzeug import Response

from ...errors import AuthorError, PacgradeError
from ...feedback.page import part_feedback
from ...gradebook.attempts import attempts_of, result_of
from ...gradebook.grades import grade_of
from ...gradebook.live import LiveGrades
from ...gradebook.marks import WHOLE, marks_of, rubric_of
from ...gradebook.policy import adjustment_of
from ...gradebook.students import Student, find_student
from ...grading.judge import time_limit
from ...grading.result import Result
from ...marking import adjust
from ...marking.listing import listing_of, uploaded_files
from ...marking.written import graded_questions, override, why_unused
from ..site import PAGE_SIZE, field, number_field, page, refusable
from .seen import check_mark_seen, check_seen, mark_seen
from .table import in_list, selection, student_address, subtotals


def student(live: LiveGrades) -> Response:
    wanted = request.args.get("id", "")
    person = live.students.get(wanted) or find_student(live.book, wanted)
    if request.method == "POST":
        change = {"extension": _extend, "excusal": _excuse}.get(field("form"), _mark)
        if not (g.staff.is_instructor or (change is _mark and field("part"))):
            abort(403, "Only an instructor can set a total, give an extension or excuse a student.")
        with refusable():
            with live.book.transaction():
                news = change(live, person.id)
            live.refresh_one(person.id)
            grade = grade_of(live.book, live.release, person.id)
            unused = change is _mark and field("score") and why_unused(live, grade, field("part"))
            flash(f"{news} The grade does not change, since {unused}." if unused else news, "fair" if unused else "")
            return redirect(in_list(live, selection(), ".student", id=person.id, _anchor=field("part")), 303)
    return _student_page(live, person)


def _reason() -> str:
    if not field("reason"):
        raise PacgradeError("Not saved: give a reason, for the log.")
    return field("reason")


def _mark(live: LiveGrades, student: str) -> str:
    part, label = field("part"), field("part") or "the whole assignment"
    check_mark_seen(live, student, part)
    if field("undo"):
        adjust.unmark(live.book, live.release, student, part, field("reason"))
        return f"Removed the mark on {label}."
    override(live, student, part, number_field("score"), field("comment"), field("reason"))
    return f"Saved {label}."


def _extension_of(live: LiveGrades, student: str) -> str:
    return (adjustment_of(live.book, live.name, "extension", student) or {}).get("value", "")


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
    if not (g.review.course.out(live.name) / "staff" / "autograder.zip").is_file():
        return ""
    return f"To show it on Gradescope too, run `pacgrade release {live.name}` and upload the new autograder.zip."


def _place_in_list(live: LiveGrades, student: str) -> dict[str, object]:
    chosen = selection()
    listed = chosen.grades(live, also=student)
    at = next((index for index, grade in enumerate(listed) if grade.student == student), -1)
    return {
        "number": at + 1,
        "of": len(listed),
        "list": in_list(live, chosen, ".table", page=max(at, 0) // PAGE_SIZE + 1),
        "previous": at > 0 and student_address(live, chosen, listed[at - 1]),
        "next": at + 1 < len(listed) and student_address(live, chosen, listed[at + 1]),
    }


def _student_page(live: LiveGrades, person: Student) -> Response:
    book, release = live.book, live.release
    # One snapshot, so that each form's note of what was seen is true of the page.
    with book.transaction(write=False):
        grade = grade_of(book, release, person.id)
        result = (result_of(book, grade.attempt) if grade.attempt and grade.parts else None) or Result()
        files = uploaded_files(book, grade.attempt) if grade.attempt else {}
        marks = marks_of(book, live.name, person.id)
        seen = {part: mark_seen(book, grade.attempt, part, marks.get(part)) for part in (WHOLE, *grade.parts)}
        extension = _extension_of(live, person.id)
    try:
        with time_limit():
            variant, questions = graded_questions(live, grade)
            # What runs the author's code is worked out here, under the time limit, and not in the template.
            statements = [{"statement": question.statement, "pictures": question.pictures} for question in questions]
            tasks = [task for question in questions for task in question.tasks]
            feedback = {task.name: part_feedback(task, result.parts.get(task.name), solution=True) for task in tasks}
            rubrics = {part: rubric_of(book, release, person.id, part) for part in marks if marks[part].rubric}
        fault = ""
    except AuthorError as error:
        variant, questions, statements, feedback, rubrics, fault = None, [], [], {}, {}, str(error)
    listing = listing_of(files, result.file)
    return page(
        "student.html",
        live=live,
        person=person,
        grade=grade,
        variant=variant,
        result=result,
        questions=questions,
        statements=statements,
        feedback=feedback,
        rubrics=rubrics,
        fault=fault,
        place=_place_in_list(live, person.id),
        unused=lambda part: why_unused(live, grade, part),
        subtotals=subtotals(grade),
        listing=listing,
        lines=listing.definitions() if listing else {},
        marks=marks,
        seen=seen,
        extension=extension,
        attempts=attempts_of(book, live.name, person.id),
        log=book.history(live.name, person.id),
    )
