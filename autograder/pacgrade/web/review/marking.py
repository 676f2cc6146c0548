"""Marking written answers, one question at a time."""

from flask import abort, flash, g, redirect, request, url_for
from werkzeug import Response

from ...errors import PacgradeError
from ...gradebook.criteria import add_criterion, criteria_of, edit_criterion, remove_criterion
from ...gradebook.grades import grade_of
from ...gradebook.live import LiveGrades
from ...gradebook.marks import mark_of, marks_by_student, rubric_of
from ...marking.attached import shown_attachments
from ...marking.listing import uploaded_files
from ...marking.names import without_name
from ...marking.written import answer_of, mark_answer, marking_queue, why_unused, written_parts
from ...release.revise import unaccepted_notice
from ...render.markup import one_line
from ..site import field, number_field, number_text, page, paged, refusable, typed
from .anonymity import handles_of, names_hidden
from .crops import crop_of
from .dealing import Spot, deal, is_anothers
from .seen import check_mark_seen, check_seen, mark_seen


def overview(live: LiveGrades) -> Response:
    parts = [(part, title, marking_queue(live, part)) for part, title in written_parts(live).items()]
    unaccepted = unaccepted_notice(g.review.course, live.release)
    return page("questions.html", live=live, parts=parts, unaccepted=unaccepted, hidden=names_hidden())


def mark(live: LiveGrades, part: str) -> Response:
    hidden, queue, handles = names_hidden(), marking_queue(live, part), handles_of(live)
    if hidden:
        # Roster order would give names away.
        queue.students.sort(key=handles.__getitem__)

    free = queue._replace(waiting={one for one in queue.waiting if not is_anothers(live, Spot(part, one))})

    def address(student: str | None) -> str:
        if student is None:
            return url_for(".overview", name=live.name)
        return url_for(".mark", name=live.name, part=part, answer=handles[student])

    student = next((student for student, handle in handles.items() if handle == request.args.get("answer")), None)
    if student is None and request.method == "POST":
        abort(409, f"Not saved: this student is no longer in the class. Your comment was: {field('comment')}")
    if student is None:
        return redirect(address(free.next_waiting() or queue.next_waiting() or next(iter(queue.students), None)))
    at = queue.students.index(student) if student in queue.students else -1
    following = free.next_waiting(at) or queue.next_waiting(at)
    ticked, added = request.form.getlist("ticked"), ""
    if request.method == "POST":
        with refusable():
            with live.book.transaction():
                check_mark_seen(live, student, part)
                score = number_field("score")
                if field("add"):
                    text, points = _typed_criterion()
                    if text in rubric_of(live.book, live.release, student, part):
                        raise PacgradeError("That criterion is already in the rubric.")
                    add_criterion(live.book, live.release, part, text, points)
                    ticked.append(added := text)
                else:
                    mark_answer(live, student, part, ticked, score, field("comment"))
            if not added:
                live.refresh_one(student)
                saved = number_text(grade_of(live.book, live.release, student).parts[part].score)
                flash(f"Saved {saved}.{'' if following else f' Every answer to {part} is marked.'}")
                return redirect(address(following), 303)
    with live.book.transaction(write=False):
        grade, old = grade_of(live.book, live.release, student), mark_of(live.book, live.name, student, part)
        answer, seen = answer_of(live, student, part), mark_seen(live.book, grade.attempt, part, old)
    if not answer:
        abort(404, f"This student has no answer to {part} that counts. {field('comment')}")
    person, text = live.students[student], answer.feedback.answer
    own_score = old.scaled(answer.most) if old and old.basis == "score" else None
    shown_score = typed("mark", "score", number_text(own_score, 6))
    if added and shown_score:
        shown_score = number_text(min(max(float(shown_score) + answer.rubric[added], 0), answer.most), 6)
    if (crop := crop_of(live, grade, part)).copies:
        deal(live, Spot(part, student))
    files = uploaded_files(live.book, grade.attempt) if grade.attempt and answer.attached else {}
    with g.review.out_of_turn(live.name):
        attached = shown_attachments(g.review.course, live.release, files, part, answer.attached, g.review.trusted)
    return page(
        "mark.html",
        live=live,
        part=part,
        answer=answer,
        text=without_name(text, person) if hidden else text,
        person=None if hidden else person,
        paper=grade.variant if grade.attempt and grade.attempt.platform == "paper" else "",
        crop=crop,
        attached=[one._replace(text=without_name(one.text, person)) for one in attached] if hidden else attached,
        upload=grade.attempt.id if grade.attempt else 0,
        no_code=grade.has("no_code"),
        unused=why_unused(live, grade, part),
        added=added,
        score=shown_score,
        ticked=old.rubric if old and request.method != "POST" else ticked,
        old=old,
        doubts=[flag for flag in grade.flags if flag.part == part],
        seen=seen,
        queue=queue,
        at=at,
        neighbours={
            "previous": at > 0 and address(queue.students[at - 1]),
            "next": at + 1 < len(queue.students) and address(queue.students[at + 1]),
            "next unmarked": following and address(following),
        },
    )


def _typed_criterion() -> tuple[str, float]:
    if (points := number_field("points")) is None:
        raise PacgradeError("Give the criterion's points: negative for a deduction, or 0.")
    return one_line(field("criterion")), points


def criterion(live: LiveGrades, part: str) -> Response:
    """One criterion and the marks that tick it. One that staff added can be changed here."""
    book, text, handles, hidden = live.book, request.args.get("text", ""), handles_of(live), names_hidden()
    if request.method == "POST":
        with refusable():
            with book.transaction():
                check_seen(str(criteria_of(book, live.release, part).get(text)), "this criterion")
                if field("remove"):
                    remove_criterion(book, live.release, part, text)
                    flash("Removed the criterion.")
                    return redirect(url_for(".mark", name=live.name, part=part, answer=request.args.get("answer")), 303)
                new_text, points = _typed_criterion()
                edit_criterion(book, live.release, part, text, new_text, points)
            flash("Saved. The marks that come from ticks have followed.")
            here = url_for(".criterion", name=live.name, part=part, text=new_text, answer=request.args.get("answer"))
            return redirect(here, 303)
    marks = {student: own[part] for student, own in marks_by_student(book, live.name).items() if part in own}
    students = [student for student in live.grades if student in marks and text in marks[student].rubric]
    rows = [(student, handles[student], marks[student]) for student in students]
    return page(
        "criterion.html",
        live=live,
        part=part,
        text=text,
        points=criteria_of(book, live.release, part).get(text),
        rows=paged(sorted(rows, key=lambda row: row[1]) if hidden else rows),
        hidden=hidden,
    )
