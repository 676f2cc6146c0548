"""Written answers: which of them wait for a mark, and one answer with its rubric."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..course.variant import Question, Variant
from ..errors import PacgradeError
from ..feedback.page import PartFeedback, part_feedback
from ..gradebook.attempts import result_of
from ..gradebook.criteria import criteria_of
from ..gradebook.grades import Grade, grade_of
from ..gradebook.jobs import judged_variant
from ..gradebook.live import LiveGrades
from ..gradebook.marks import WHOLE, mark_of, rubric_of, set_mark
from ..gradebook.releases import variants_of


class MarkingQueue(NamedTuple):
    """The students whose answer to one part is for a person to mark."""

    students: list[str]
    waiting: set[str]  # with no mark, or one whose answer or criteria have changed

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
        for problem in map(release.problem, release.editions_of(slot.key))
        for name in problem.asked
        if problem.parts[name].marked_by_staff and f"{key}_{name}" not in settled
    }


def marking_queue(live: LiveGrades, part: str) -> MarkingQueue:
    queue = MarkingQueue([], set())
    for grade in live.grades.values():
        graded = grade.parts.get(part)
        if graded and grade.status != "excused" and (graded.verdict == "pending" or graded.source != "judge"):
            queue.students.append(grade.student)
            if graded.verdict == "pending" or graded.outdated:
                queue.waiting.add(grade.student)
    return queue


def graded_questions(live: LiveGrades, grade: Grade) -> tuple[Variant | None, Sequence[Question]]:
    """What the work was graded on, which may be a teammate's variant or an earlier issue; else their current one."""
    variant = judged_variant(live.book, live.name, grade)
    variant = variant or next(iter(variants_of(live.book, live.name, grade.student)), None)
    return variant, variant.questions(live.release) if variant else ()


class WrittenAnswer(NamedTuple):
    question: Question
    feedback: PartFeedback
    most: float
    rubric: Mapping[str, float]
    added: Collection[str]  # the criteria that staff added
    attached: Sequence[str]


def answer_of(live: LiveGrades, student: str, part: str) -> WrittenAnswer | None:
    """None if no work of theirs on that part counts."""
    grade = grade_of(live.book, live.release, student)
    if not (grade.attempt and part in grade.parts and (result := result_of(live.book, grade.attempt))):
        return None
    rubric, added = rubric_of(live.book, live.release, student, part), criteria_of(live.book, live.release, part)
    for question in graded_questions(live, grade)[1]:
        for task in (task for task in question.tasks if task.name == part):
            judged = result.parts[part]
            feedback = part_feedback(task, judged, solution=True)
            return WrittenAnswer(question, feedback, judged.max_score, rubric, added, judged.attached)
    return None


def mark_answer(
    live: LiveGrades, student: str, part: str, ticked: Sequence[str], score: float | None, comment: str
) -> None:
    """With no `score`, the ticks give it."""
    if not set(ticked) <= set(rubric_of(live.book, live.release, student, part)):
        raise PacgradeError("Not saved: a criterion that you ticked has been reworded or has left the rubric.")
    if score is None and not ticked:
        raise PacgradeError("Not saved: tick a criterion or give a score. Press 0 for no marks.")
    set_mark(live.book, live.release, student, part, score, comment, "marked in the review page", ticked)


def override(live: LiveGrades, student: str, part: str, score: float | None, comment: str, reason: str) -> None:
    """A new score needs a reason. So does saving an old one that is in doubt, since that vouches for it."""
    old, grade = mark_of(live.book, live.name, student, part), grade_of(live.book, live.release, student)
    if score is None and not comment and not old:
        raise PacgradeError("Not saved: give a score or a comment.")
    summary = grade.attempt.summary if grade.attempt else None
    most = summary.parts[part].max_score if summary and part in summary.parts else grade.max_score
    same = score == (old.scaled(most) if old else None)
    doubts = ("answer_changed", "rubric_changed", "reopened", "total_outdated")
    in_doubt = score is not None and any(flag.part == part and flag.code in doubts for flag in grade.flags)
    if not reason and (in_doubt or not same):
        raise PacgradeError("Not saved: give a reason, for the log.")
    set_mark(live.book, live.release, student, part, score, comment, reason, old.rubric if old and same else ())


def why_unused(live: LiveGrades, grade: Grade, part: str) -> str:
    """Why a score on this part, or on the whole, would not change the student's grade; empty if it would."""
    causes = {
        "this student is excused": grade.status == "excused",
        f"{part} was dropped for everyone": part in live.policy.targets("dropped"),
        f"everyone was given full marks for {part}": part in live.policy.targets("given"),
        "staff have set this student's total": part != WHOLE and grade.total_set,
    }
    return " and ".join(cause for cause, holds in causes.items() if holds)
