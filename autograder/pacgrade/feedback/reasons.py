"""Why marks were lost, in words for the student. The page, Gradescope and the exports all say it from here."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..course.disclosure import Level
from ..course.release import Release
from ..gradebook.grades import Grade, PartGrade
from ..gradebook.marks import added_criteria, marks_of, rubric_of
from ..gradebook.policy import time_in_words
from ..gradebook.store import Gradebook
from ..grading.result import UNSCORED, PartResult
from ..render.prose import spelt
from ..render.question import late_rule, points_text
from ..runtime.wording import counted

# For a kind that gives no reason of its own, and for results that were stored without one.
_UNEXPLAINED = {
    "unanswered": "No answer to this part was found.",
    "partial": "Only some of this answer is right. Check each piece of it against the question.",
    "wrong": "This answer was read, but is not right and matches no common mistake. Check it against the question.",
}
_KNOWN_MISTAKE = "A common mistake gives this answer, so check each step of your method."
_ASK = "They left no comment, so ask them if the reason is not clear."
_UNWORDED = "Criterion {}, which you can read once the solutions are published"
LATER_HELD = "A newer upload of yours is waiting for a member of staff. This is about an earlier one, and may change."


class MarkedCriterion(NamedTuple):
    standing: str  # Met, Missed, Deduction or Note; or Looked for, if the marker ticked nothing
    text: str  # Markdown
    points: float


Rubrics = Mapping[str, Sequence[MarkedCriterion]]  # by part
NO_RUBRICS: Rubrics = {}


def score_text(score: float, most: float | None = None) -> str:
    """To two places, unless that would hide a lost mark."""
    return f"{score if round(score, 2) == most else round(score, 2):g}"


def rubrics_as_marked(book: Gradebook, release: Release, grade: Grade, level: Level) -> Rubrics:
    """Criteria outline the model answer, so they are worded only where solutions are shown.

    One that staff added is listed only where it is ticked, as it may be about someone else's method."""
    marked = {name: part for name, part in grade.parts.items() if part.source == "mark"}
    marks = marks_of(book, release.name, grade.student) if marked else {}
    rubrics = {}
    for name in marked.keys() & marks.keys():
        part, ticks = marked[name], marks[name].rubric
        if not ticks and part.score >= part.max_score:
            continue
        rubric = rubric_of(book, release, grade.student, name)
        added = added_criteria(book, release.name, name, part.max_score)
        unticked = "Missed" if marks[name].basis == "ticks" or not part.score else "Looked for"
        rubrics[name] = [
            MarkedCriterion(_ticked(points) if text in ticks else unticked, text, points)
            for text, points in (rubric | {tick: 0 for tick in ticks if tick not in rubric}).items()
            if text in ticks or text not in added
        ]
        if level != "solutions":
            rubrics[name] = [one._replace(text=_UNWORDED.format(at)) for at, one in enumerate(rubrics[name], 1)]
    return rubrics


def _ticked(points: float) -> str:
    return "Met" if points > 0 else "Deduction" if points else "Note"


def judge_stands(graded: PartGrade, judged: PartResult) -> bool:
    """Whether what the judge found still explains the score. A mark leaves it true unless it gives every point."""
    if graded.source != "mark":
        return graded.source == "judge"
    return graded.score < graded.max_score and judged.verdict not in ("correct", *UNSCORED)


def judge_reason(judged: PartResult) -> str:
    if judged.message.strip() or judged.verdict == "correct":
        return judged.message
    return _KNOWN_MISTAKE if judged.mistakes else _UNEXPLAINED.get(judged.verdict, _UNEXPLAINED["wrong"])


def reason(graded: PartGrade, judged: PartResult | None, criteria: Sequence[MarkedCriterion] = ()) -> str:
    """Never empty for a part that lost marks. The criteria and any comment go beside it."""
    found = judge_reason(judged) if judged and judge_stands(graded, judged) else ""
    if graded.source != "mark":
        return graded.note or found
    said = [graded.note]
    if found and judged and judged.verdict != "unanswered":
        said.append(f"The automatic check found: {found}")
    lowered = bool(judged and graded.score < judged.score)
    if lowered and judged:
        said.append(f"Staff lowered the automatic score of {score_text(judged.score)}.")
    ticked = any(criterion.standing != "Looked for" for criterion in criteria)
    if graded.score < graded.max_score and not (graded.comment or ticked) and (lowered or len(said) == 1):
        said.append(_ASK)
    if graded.outdated:
        said.append("Your answer or the rubric has changed since, so the mark may change.")
    return " ".join(said)


def reason_lines(graded: PartGrade, judged: PartResult | None, criteria: Sequence[MarkedCriterion] = ()) -> list[str]:
    """All of it, as plain text."""
    rubric = (f"{one.standing}: {one.text.rstrip('.')} ({score_text(one.points)})." for one in criteria)
    return [spelt(line) for line in (reason(graded, judged, criteria), *rubric, graded.comment) if line]


def lateness_text(release: Release, grade: Grade) -> str:
    if not grade.days_late or not grade.due:
        return ""
    days = counted(grade.days_late, "day")
    text = f"Your work was {days} late: it was due at {time_in_words(release, grade.due)}."
    if grade.free_days:
        text += f" That used {grade.free_days} of your free late days, which come before the late policy's."
    if not grade.penalty:
        return f"{text} Nothing was taken off."
    earned = points_text(round(grade.raw_score, 2))
    return f"{text} {late_rule(release)} It earned {earned}, less {score_text(grade.penalty, 0)} for that."


def remarks_on_total(release: Release, grade: Grade) -> list[str]:
    """Why the total is not the sum of the parts, or may not be the last word."""
    remarks = [LATER_HELD * grade.in_doubt]
    if grade.status in ("graded", "pending"):
        earned = sum(part.score for part in grade.parts.values())
        if abs(earned - grade.raw_score) > 1e-4:
            remarks.append("Staff set the total." + f" {_ASK}" * (grade.raw_score < earned and not grade.comment))
        remarks.append(lateness_text(release, grade))
    return list(filter(None, remarks))
