"""The term table, and one student's term."""

from collections import Counter

from flask import request
from werkzeug import Response

from ...course.roster import fold
from ...feedback import arithmetic
from ...gradebook.course_grades import class_term, percent_text, student_term
from ...gradebook.live import LiveGrades
from ...gradebook.releases import released_names
from ...gradebook.students import find_student
from ..site import page, paged

STATUSES = ("final", "in progress", "pending", "held")


def term(live: LiveGrades) -> Response:
    whole, students = class_term(live.book), live.students
    status, text, order = (request.args.get(name, "") for name in ("status", "q", "sort"))
    chosen = [grade for grade in whole.grades if status in ("", grade.status)]
    if text:
        chosen = [grade for grade in chosen if fold(text) in fold(" ".join(students[grade.student].cells))]
    if order == "name":
        chosen.sort(key=lambda grade: fold(students[grade.student].name or grade.student))
    elif order:
        chosen.sort(key=lambda grade: grade.so_far or 0, reverse=order.startswith("-"))
    counts = dict.fromkeys(STATUSES, 0) | Counter(grade.status for grade in whole.grades)
    return page("term.html", live=live, term=whole, rows=paged(chosen), counts=counts, percent=percent_text)


def term_student(live: LiveGrades) -> Response:
    person = find_student(live.book, request.args.get("id", ""))
    own = student_term(live.book, person.id, as_student=False)
    return page(
        "term_student.html",
        live=live,
        person=person,
        term=own,
        grade=own.grades[0],
        released=released_names(live.book),
        percent=percent_text,
        words=arithmetic,
    )
