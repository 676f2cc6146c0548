"""What a student is told about their work, as data and as one self-contained page."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..course.disclosure import EARLY, Level
from ..course.folder import Course
from ..course.release import Release
from ..course.task import Task
from ..course.variant import Question, Variant
from ..errors import AuthorError
from ..gradebook.grades import Grade, PartGrade
from ..gradebook.policy import time_in_words
from ..grading.result import UNSCORED, PartResult, Result
from ..render.markup import one_line
from ..render.pages import BUILT_IN, render_page
from ..render.question import (
    part_points_text,
    part_view,
    points_text,
    question_view,
    student_text,
    worth_text,
)
from ..runtime import wire
from ..runtime.checks import Outcome
from .reasons import (
    LATER_HELD,
    NO_RUBRICS,
    MarkedCriterion,
    Rubrics,
    judge_reason,
    judge_stands,
    reason,
    remarks_on_total,
    score_text,
)

if TYPE_CHECKING:
    from ..grading.grader import PublicReport

# Each verdict in words, and the class that colours it.
VERDICTS = {
    "passed": ("Passes the public checks", "good"),
    "correct": ("Correct", "good"),
    "partial": ("Partly correct", "fair"),
    "wrong": ("Not correct", "bad"),
    "unanswered": ("Not answered", "bad"),
    "invalid": ("Could not be read", "bad"),
    "error": ("Raised an error", "bad"),
    "timeout": ("Ran out of time", "bad"),
    "memory": ("Ran out of memory", "bad"),
    "pending": ("Awaiting a mark", ""),
    "dropped": ("Dropped", ""),
    "grader_error": ("Not graded yet", ""),
}
_STATUS = {
    "pending": "Some answers still await a mark, so there is no total yet.",
    "held": "Your work is waiting for a member of staff, so there is no total yet.",
    "missing": "No work has been received.",
    "excused": "You are excused from this assignment.",
}


class PartFeedback(NamedTuple):
    """It holds only what its level allows, so no template can show more."""

    name: str
    prompt: str  # Markdown, as are the instructions, the solution and the key
    instructions: str
    points: str
    verdict: str = ""
    tone: str = ""
    answer: str = ""
    message: str = ""
    comment: str = ""
    picture: Mapping[str, Any] | None = None
    solution: str = ""
    key: str = ""
    proof: str = ""
    criteria: Sequence[MarkedCriterion] = ()
    attached: Sequence[str] = ()


def _asked(task: Task) -> PartFeedback:
    view = part_view(task)
    return PartFeedback(view.name, view.prompt, view.instructions, view.points)


def _as_dropped(shown: PartFeedback) -> PartFeedback:
    return shown._replace(verdict=VERDICTS["dropped"][0], tone="", points="not counted")


def public_feedback(task: Task, outcome: Outcome | None, graded: PartGrade | None) -> PartFeedback:
    if graded and graded.source == "dropped":
        return _as_dropped(_asked(task))._replace(message=graded.note)
    if outcome is None:
        return _asked(task)
    verdict, tone = ("Fails a public check", "bad") if outcome.verdict == "wrong" else VERDICTS[outcome.verdict]
    return _asked(task)._replace(verdict=verdict, tone=tone, message=outcome.message)


def early_feedback(task: Task, judged: PartResult | None, graded: PartGrade | None) -> PartFeedback:
    """A verdict and hint in our own words only, since the judge's may quote a hidden case."""
    shown = _asked(task)
    if not (judged and graded):
        return shown
    if task.part.can_try_all and graded.verdict != "unanswered" and not graded.note:
        return shown._replace(message="Withheld until your deadline, as every option could be tried.")
    # Student code can choose how it fails, and so could spell out a hidden case.
    failed = graded.verdict in ("invalid", "error", "timeout", "memory")
    verdict, tone = VERDICTS.get("wrong" if failed else graded.verdict, VERDICTS["wrong"])
    hints = [task.render(mistake.hint) for mistake in task.mistakes if [mistake.name] == list(judged.mistakes)]
    shown = shown._replace(verdict=verdict, tone=tone, message=graded.note or " ".join(hints))
    return _as_dropped(shown) if graded.source == "dropped" else shown


def part_feedback(
    task: Task,
    judged: PartResult | None,
    graded: PartGrade | None = None,
    solution: bool = False,
    criteria: Sequence[MarkedCriterion] = (),
) -> PartFeedback:
    """`graded` adds staff's marks and comments to the judge's result, and `solution` the worked solution and key."""
    shown = _asked(task)
    if final := graded or judged:
        verdict, tone = VERDICTS.get(final.verdict, (final.verdict.capitalize(), ""))
        scored = final.verdict not in UNSCORED
        worth = part_points_text(final.max_score, task.part.bonus)
        points = f"{score_text(final.score, final.max_score)} of {worth}" if scored else shown.points
        shown = shown._replace(verdict=verdict, tone=tone, points=points)
    if judged:
        answer = task.part.answer_text(task, wire.decode(judged.answer.encode())) if judged.answer else ""
        shown = shown._replace(answer=answer, picture=judged.picture, proof=_proof_text(judged))
        shown = shown._replace(message=judge_reason(judged), attached=judged.attached)
    if graded:
        shown = shown._replace(message=reason(graded, judged, criteria), comment=graded.comment, criteria=criteria)
        shown = shown if judged and judge_stands(graded, judged) else shown._replace(picture=None)
        shown = _as_dropped(shown) if graded.source == "dropped" else shown
    # The verdict says as much, and "yet" is past.
    shown = shown._replace(message=shown.message.removeprefix(f"{task.name} is not answered yet.").strip())
    if solution:
        try:
            shown = shown._replace(solution=task.worked_solution, key=task.part.key_text(task))
        except AuthorError:
            shown = shown._replace(solution="The solution to this part is not available.")
    return shown


def _proof_text(judged: PartResult) -> str:
    """A refutation shows only once its set is dealt to everyone, and then as the judge's counterexample."""
    outcome, detail = (judged.proof["outcome"], judged.proof["detail"]) if judged.proof else ("", "")
    if judged.verdict != "correct" or outcome not in ("proved", "open"):
        return ""
    return detail if outcome == "proved" else f"The solver left this open, which costs no marks. {detail}"


def part_html(part: PartFeedback, course: Course = BUILT_IN) -> str:
    """For a page that has the shared stylesheet."""
    return render_page(course, "feedback_part.html", part=part)


def feedback_page(
    release: Release,
    variant: Variant,
    student_name: str,
    grade: Grade,
    result: Result | None,
    level: Level,
    public: "PublicReport | None" = None,
    course: Course = BUILT_IN,
    scans: Sequence[str] = (),
    rubrics: Rubrics = NO_RUBRICS,
) -> str:
    """At the level "public" only `public` is shown, since any word from the graded run could quote a hidden case."""
    result, early = result or Result(), level in EARLY
    outcomes = {outcome.name: outcome for outcome in public.outcomes} if public else {}

    def feedback(task: Task) -> PartFeedback:
        judged, graded = result.parts.get(task.name), grade.parts.get(task.name)
        if level == "public":
            return public_feedback(task, outcomes.get(task.name), graded)
        if level == "hints":
            return early_feedback(task, judged, graded)
        return part_feedback(task, judged, graded, level == "solutions", rubrics.get(task.name, ()))

    questions = [
        question_view(question)._replace(
            points=worth_text(question.problem) if early else _subtotal(question, grade),
            parts=tuple(map(feedback, question.tasks)),
        )
        for question in variant.questions(release)
    ]
    facts = [("Student", student_text(student_name, grade.student)), ("Variant", variant.code)]
    facts += [("Due", time_in_words(release, grade.due))] if grade.due else []
    facts += [("File", one_line(result.file))] if result.file else []
    summary = _early_summary(grade, public, level) if early else _summary(release, grade, result)
    title = one_line(release.settings.title)
    return render_page(course, "feedback.html", title=title, facts=facts, questions=questions, scans=scans, **summary)


def _early_summary(grade: Grade, public: "PublicReport | None", level: Level) -> dict[str, Any]:
    passed = f"{sum(o.passed for o in public.outcomes)} of {len(public.outcomes)} public checks pass" if public else ""
    hidden = f"Marks{', and whether each answer is right,' * (level == 'public')} are hidden until hand-in closes."
    status = _STATUS[grade.status] if grade.status in ("missing", "excused") else f"Your work was received. {hidden}"
    remarks = [status, *[LATER_HELD] * grade.in_doubt]
    return {"total": passed, "remarks": remarks, "comment": "", "notes": public.notes if public else ()}


def _summary(release: Release, grade: Grade, result: Result) -> dict[str, Any]:
    remarks, total = [_STATUS.get(grade.status, ""), *remarks_on_total(release, grade)], ""
    if grade.score is not None:
        so_far = " so far" * (grade.in_doubt or grade.mark_outdated)
        total = f"{score_text(grade.score, grade.max_score)} of {points_text(grade.max_score)}{so_far}"
    return {"total": total, "remarks": list(filter(None, remarks)), "comment": grade.comment, "notes": result.notes}


def _subtotal(question: Question, grade: Grade) -> str:
    parts = [grade.parts[task.name] for task in question.tasks if task.name in grade.parts]
    if not parts:
        return worth_text(question.problem)
    so_far = " so far" * any(part.verdict in UNSCORED for part in parts)
    shares = []
    for bonus in sorted({part.bonus for part in parts}):
        alike = [part for part in parts if part.bonus == bonus]
        most = sum(part.max_score for part in alike)
        shares.append(f"{score_text(sum(part.score for part in alike), most)} of {part_points_text(most, bonus)}")
    return " + ".join(shares) + so_far
