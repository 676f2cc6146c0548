"""Reading scanned answers, one box at a time across the class."""

from collections.abc import Iterator, Mapping
from itertools import chain

from flask import g, jsonify, redirect, request, url_for
from werkzeug import Response

from ...course.task import Task
from ...course.variant import Question
from ...errors import PacgradeError
from ...feedback.page import VERDICTS, part_feedback
from ...gradebook import scans
from ...gradebook.attempts import result_of
from ...gradebook.grades import Grade, grade_of
from ...gradebook.jobs import judged_variant
from ...gradebook.live import LiveGrades
from ...gradebook.marks import mark_of, scans_seen, set_mark
from ...grading.result import UNSCORED
from ...marking.written import MarkingQueue, written_parts
from ...paper.judging import BLANK, WRONG
from ...paper.scanned import read_box, suggestions
from ...paper.stored import PLATFORM
from ..site import field, number_field, number_text, page, refusable
from .anonymity import handles_of, names_hidden
from .crops import crop_of
from .dealing import Spot, deal, is_anothers
from .seen import note_of


class BoxQueues:
    """For each part, the scanned papers that have it, in an order that gives no names away."""

    def __init__(self, live: LiveGrades) -> None:
        self.live, self.handles, codes = live, handles_of(live), scans.scanned_codes(live.book, live.name)
        grades = (grade for grade in live.grades.values() if grade.variant in codes and grade.status != "excused")
        on_paper = (grade for grade in grades if grade.attempt and grade.attempt.platform == PLATFORM)
        self.grades = sorted(on_paper, key=lambda grade: self.handles[grade.student])
        self.prose = written_parts(live)

    def of(self, part: str) -> MarkingQueue:
        having = {grade.student: grade.parts[part] for grade in self.grades if part in grade.parts}
        waiting = {student for student, graded in having.items() if graded.verdict in UNSCORED or graded.outdated}
        return MarkingQueue(list(having), waiting)

    def address(self, spot: Spot | None) -> str:
        if not spot:
            return url_for(".scans", name=self.live.name)
        return url_for(".box", name=self.live.name, part=spot.part, answer=self.handles[spot.student])

    def free(self, part: str, start: int = 0) -> Iterator[Spot]:
        """The boxes that wait, have been scanned and are not in another's hands."""
        live, queue = self.live, self.of(part)
        for spot in (Spot(part, student) for student in queue.students[start:] if student in queue.waiting):
            code = live.grades[spot.student].variant
            if not is_anothers(live, spot) and scans.scans_with(live.book, live.name, code, part):
                yield spot

    def after(self, part: str, at: int) -> Spot | None:
        """It only goes forward, since the browser asks for it before the boxes in hand are saved."""
        parts = list(self.live.release.part_points)
        later = (self.free(name) for name in parts[parts.index(part) + 1 :] if name not in self.prose)
        return next(chain(self.free(part, at + 1), chain.from_iterable(later)), None)


def _task(live: LiveGrades, grade: Grade, part: str) -> tuple[Task, Question]:
    variant = judged_variant(live.book, live.name, grade)
    for question in variant.only(live.release, part).questions(live.release) if variant else ():
        for task in question.tasks:
            if task.name == part:
                return task, question
    raise PacgradeError(f"This paper has no box {part}.")


def _seen(live: LiveGrades, grade: Grade, part: str) -> str:
    reading = scans.readings_of(live.book, live.name, grade.variant).get(part)
    mark = mark_of(live.book, live.name, grade.student, part)
    pages = note_of((grade.variant, scans_seen(live.book, grade.attempt, part)))
    return f"{pages} {ascii((reading and reading.text, mark and mark.at))}"


def _save(live: LiveGrades, student: str, part: str) -> Mapping[str, str]:
    book, release = live.book, live.release
    with book.transaction():
        grade, text, score = grade_of(book, release, student), field("text"), number_field("score")
        reading = scans.readings_of(book, live.name, grade.variant).get(part)
        mark = mark_of(book, live.name, student, part)
        seen = _seen(live, grade, part)
        if field("seen").partition(" ")[0] != seen.partition(" ")[0]:
            raise PacgradeError(f"Not saved: the scans for {part} changed after you opened it.")
        # Two people who read the same thing do not disagree.
        if field("seen") != seen and (mark or not reading or reading.text != text):
            who = mark.who if mark else reading.who if reading else "someone"
            raise PacgradeError(f"Not saved: {who} changed this box of {part} after you opened it.")
        if score is not None:
            set_mark(book, release, student, part, score, mark.comment if mark else "", "marked from the scan")
        elif text:
            read_box(book, release, grade, part, text)
        else:
            raise PacgradeError("Not saved: type what is written, or press - if the box is empty.")
    live.refresh_one(student)
    graded = live.grades[student].parts[part]
    verdict, tone = VERDICTS[graded.verdict]
    return {"message": f"{part}: {verdict}, {number_text(graded.score)} of {graded.max_score:g}.", "tone": tone}


def box(live: LiveGrades, part: str) -> Response:
    queues, hidden = BoxQueues(live), names_hidden()
    queue = queues.of(part)
    student = next((one for one in queue.students if queues.handles[one] == request.args.get("answer")), None)
    if request.method == "POST":
        with refusable():
            if student is None:
                raise PacgradeError("Not saved: this paper no longer counts.")
            return jsonify(_save(live, student, part))
        return jsonify(refusal=g.refusal)
    if student is None:
        anyone = queue.next_waiting() or next(iter(queue.students), None)
        return redirect(queues.address(deal(live, next(queues.free(part), Spot(part, anyone) if anyone else None))))
    at, here = queue.students.index(student), deal(live, Spot(part, student))
    with live.book.transaction(write=False):
        grade = grade_of(live.book, live.release, student)
        result = result_of(live.book, grade.attempt) if grade.attempt else None
        seen, reading = _seen(live, grade, part), scans.readings_of(live.book, live.name, grade.variant).get(part)
        mark = mark_of(live.book, live.name, student, part)
    task, question = _task(live, grade, part)
    return page(
        "box.html",
        live=live,
        part=part,
        task=task,
        question=question,
        feedback=part_feedback(task, result.parts.get(part) if result else None, grade.parts[part], solution=True),
        graded=grade.parts[part],
        reading=reading,
        old=mark,
        crop=crop_of(live, grade, part),
        suggestions=suggestions(task),
        person=None if hidden else live.students[student],
        shared=bool(here and student in queue.waiting and is_anothers(live, here)),
        seen=seen,
        here=queues.address(here),
        queue=queue,
        at=at,
        BLANK=BLANK,
        WRONG=WRONG,
        neighbours={
            "previous": at > 0 and queues.address(Spot(part, queue.students[at - 1])),
            "next": at + 1 < len(queue.students) and queues.address(Spot(part, queue.students[at + 1])),
            "next unmarked": queues.address(deal(live, queues.after(part, at))),
        },
    )
