"""Marking written answers, one question at a time."""

from collections.abc import Mapping
from typing import NamedTuple

from flask import abort, flash, g, redirect, request, session, url_for
from werkzeug import Response

from ...errors import PacgradeError
from ...feedback.page import part_feedback
from ...gradebook.attempts import result_of
from ...gradebook.criteria import add_criterion, criteria_of, remove_criterion
from ...gradebook.grades import Grade, grade_of
from ...gradebook.live import LiveGrades
from ...gradebook.marks import mark_of, set_mark
from ...grading.result import Result
from ...kinds.written import WrittenPart
from ...render.markup import one_line
from ..site import field, number_field, number_text, page, refusable
from .desk import current_desk
from .prose import typeset, without_name
from .seen import check_mark_seen, counting_answers, mark_seen
from .student import graded_variant


class Pile(NamedTuple):
    """The students whose answer to one part is for a person to mark."""

    students: list[str]
    waiting: set[str]  # with no mark, or one for an answer that has changed

    def next_waiting(self, after: int = -1) -> str | None:
        turn = self.students[after + 1 :] + self.students[: max(after, 0)]
        return next((student for student in turn if student in self.waiting), None)


def written_parts(live: LiveGrades) -> dict[str, str]:
    """Each part that needs marking, and its problem's title."""
    release, settled = live.release, {*live.policy.targets("dropped"), *live.policy.targets("given")}
    return {
        f"{key}_{name}": problem.title
        for slot in release.slots
        for key in slot.question_keys
        for problem in (release.problem(edition) for edition in release.editions if edition.startswith(f"{slot.key}/"))
        for name in problem.asked
        if isinstance(problem.parts[name], WrittenPart) and f"{key}_{name}" not in settled
    }


def _pile(live: LiveGrades, part: str) -> Pile:
    pile = Pile([], set())
    for grade in live.grades.values():
        graded = grade.parts.get(part)
        if graded and grade.status != "excused" and (graded.verdict == "pending" or graded.note):
            pile.students.append(grade.student)
            if graded.verdict == "pending" or any(flag.startswith(f"{part} changed") for flag in grade.flags):
                pile.waiting.add(grade.student)
    return pile


def _names_hidden() -> bool:
    if "names" in request.args:
        session["hide names"] = request.args["names"] == "hide"
    return session.get("hide names", False)


def overview(live: LiveGrades) -> Response:
    parts = [(part, title, _pile(live, part)) for part, title in written_parts(live).items()]
    return page("questions.html", live=live, parts=parts, hidden=_names_hidden())


def mark(live: LiveGrades, part: str) -> Response:
    if part not in live.release.part_points:
        abort(404, f"{live.name} has no such part.")
    desk, hidden, pile = current_desk(), _names_hidden(), _pile(live, part)
    handles = {student: desk.handle(student) for student in live.grades}
    if hidden:
        # Roster order would give names away.
        pile.students.sort(key=handles.__getitem__)

    def address(student: str | None) -> str:
        if student is None:
            return url_for("overview", name=live.name)
        return url_for("mark", name=live.name, part=part, answer=handles[student])

    student = next((student for student, handle in handles.items() if handle == request.args.get("answer")), None)
    if student is None and request.method == "POST":
        abort(409, f"Not saved: this student is no longer in the class. Your comment was: {field('comment')}")
    if student is None:
        return redirect(address(pile.next_waiting() or next(iter(pile.students), None)))
    at = pile.students.index(student) if student in pile.students else -1
    ticked = request.form.getlist("ticked")
    if request.method == "POST":
        with refusable():
            if (score := _take_form(live, student, part, ticked)) is not None:
                live.refresh_one(student)
                following = pile.next_waiting(at)
                flash(f"Saved {number_text(score)}.{'' if following else f' Every answer to {part} is marked.'}")
                return redirect(address(following), 303)
    neighbours = {
        "previous": address(pile.students[at - 1]) if at > 0 else "",
        "next": address(pile.students[at + 1]) if at + 1 < len(pile.students) else "",
        "next unmarked": address(following) if (following := pile.next_waiting(at)) else "",
    }
    with live.book.transaction(write=False):
        grade, old = grade_of(live.book, live.release, student), mark_of(live.book, live.name, student, part)
        shown, answers = _shown(live, grade, part), counting_answers(live.book, live.name, student)
    added, person = criteria_of(live.book, live.name, part), live.students[student]
    if request.method != "POST":
        ticked = list(old.rubric) if old else []
    # A score that the ticks explain is left to them, so that changing a tick changes it.
    explained = old and old.rubric and old.score == _total(added | shown.rubric, list(old.rubric), shown.most)
    return page(
        "mark.html",
        live=live,
        part=part,
        shown=shown._replace(answer=without_name(shown.answer, person)) if hidden else shown,
        typeset=typeset,
        person=None if hidden else person,
        paper=grade.variant if grade.attempt and grade.attempt.platform == "paper" else "",
        added={text: points for text, points in added.items() if text not in shown.rubric},
        just_added=bool(field("add")) and "refusal" not in g,
        ticked=ticked,
        old=old,
        own_score=old.score if old and not explained else None,
        changed=bool(old and student in pile.waiting and old.score is not None),
        seen=mark_seen(answers, part, old),
        pile=pile,
        at=at,
        neighbours=neighbours,
    )


class Shown(NamedTuple):
    """One student's question and answer. It is empty if their work no longer counts."""

    title: str = ""
    statement: str = ""
    pictures: tuple[Mapping[str, object], ...] = ()
    prompt: str = ""
    answer: str = ""
    model: str = ""
    rubric: dict[str, float] = {}
    most: float = 0


def _shown(live: LiveGrades, grade: Grade, part: str) -> Shown:
    variant = graded_variant(live, grade)
    if not (variant and grade.attempt and part in grade.parts):
        return Shown()
    judged = (result_of(live.book, grade.attempt) or Result()).parts[part]
    for question in variant.questions(live.release):
        for task in (task for task in question.tasks if task.name == part):
            feedback = part_feedback(task, judged, solution=True)
            rubric = task.part.rubric(task) if isinstance(task.part, WrittenPart) else {}
            return Shown(
                question.problem.title,
                question.statement,
                tuple(question.pictures),
                feedback.prompt,
                feedback.answer,
                feedback.solution,
                {one_line(text): points for text, points in rubric.items()},
                judged.max_score,
            )
    return Shown()


def _total(criteria: Mapping[str, float], ticked: list[str], most: float) -> float:
    return round(min(max(sum(points for text, points in criteria.items() if text in ticked), 0), most), 6)


def _take_form(live: LiveGrades, student: str, part: str, ticked: list[str]) -> float | None:
    """The score that was saved, or None if the form changed the rubric. A new criterion joins `ticked`."""
    with live.book.transaction():
        check_mark_seen(live, student, part)
        rubric = _shown(live, grade_of(live.book, live.release, student), part).rubric
        if field("remove"):
            remove_criterion(live.book, live.name, part, field("remove"))
        elif field("add"):
            ticked.append(_add_criterion(live, part, rubric))
        else:
            return _save(live, student, part, criteria_of(live.book, live.name, part) | rubric, ticked)
    return None


def _add_criterion(live: LiveGrades, part: str, rubric: Mapping[str, float]) -> str:
    text, points = one_line(field("criterion")), number_field("points")
    if points is None:
        raise PacgradeError("Give the criterion's points: negative for a deduction, or 0.")
    if text in rubric:
        raise PacgradeError("That criterion is already in the rubric.")
    add_criterion(live.book, live.release, part, text, points)
    return text


def _save(live: LiveGrades, student: str, part: str, criteria: Mapping[str, float], ticked: list[str]) -> float:
    if not (judged := counting_answers(live.book, live.name, student).get(part)):
        raise PacgradeError("Not saved: this answer no longer counts.")
    if not set(ticked) <= set(criteria):
        raise PacgradeError("Not saved: a criterion that you ticked has left the rubric.")
    if (score := number_field("score")) is None:
        if not ticked:
            raise PacgradeError("Not saved: tick a criterion or give a score. Press 0 for no marks.")
        score = _total(criteria, ticked, judged[1])
    set_mark(live.book, live.release, student, part, score, field("comment"), "marked in the review page", ticked)
    return score
