"""What a student is shown of their own work. Whatever leaves here has been allowed by their standing and recorded."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from ..course.disclosure import Level
from ..feedback.own_pages import marked_pages
from ..feedback.page import feedback_page
from ..feedback.reasons import rubrics_as_marked
from ..gradebook import attempts, drafts
from ..gradebook.attempts import Attempt
from ..gradebook.course_grades import Term, student_term
from ..gradebook.grades import Grade, grade_of
from ..gradebook.jobs import judged_variant
from ..gradebook.releases import released_names
from ..gradebook.shown import record_shown
from ..gradebook.store import Gradebook
from ..grading.grader import PublicReport
from .standing import Standing, standing_of
from .state import Site

_WITH_STAFF = "Staff will look at it, and it does not count until they accept it."


class Receipt(NamedTuple):
    id: int
    code: str  # of its content
    at: datetime
    counts: bool
    running: bool
    trouble: str  # why it does not count, in words for the student


class HomeLine(NamedTuple):
    """One line of the student's home page."""

    standing: Standing
    receipts: list[Receipt]  # latest first
    draft_is_newer: bool
    grade: Grade | None  # only if they may see marks


def _trouble(attempt: Attempt) -> str:
    if attempt.dismissed:
        return "Staff have set it aside."
    if not attempt.cause:
        return ""
    # Other causes are worded for staff, and may name a classmate or quote a solution file.
    if attempt.hold or attempt.platform != drafts.PLATFORM or not attempt.summary:
        return _WITH_STAFF
    if attempt.summary.hold.code == "our_fault":
        return "It is safely stored, but a fault on our side stopped its grading. Staff will put that right."
    if attempt.summary.hold.code == "blank_after_work":
        return "It has no answers, so it does not replace your earlier work."
    return attempt.cause


def receipts_of(book: Gradebook, standing: Standing) -> list[Receipt]:
    own = attempts.attempts_of(book, standing.name, standing.student)
    counting = attempts.standing(own)[0]
    return [
        Receipt(
            attempt.id,
            attempt.upload[:12].upper(),
            datetime.fromisoformat(attempt.submitted_at or attempt.imported_at),
            attempt is counting,
            attempt is counting and not attempt.summary,
            _trouble(attempt),
        )
        for attempt in own
    ]


def files_in(book: Gradebook, standing: Standing, receipt: Receipt) -> dict[str, bytes]:
    """Only what came through the site, since staff may have matched anything else to the wrong student."""
    attempt = attempts.attempt_by_id(book, standing.name, receipt.id)
    return attempts.files_of(book, attempt) if attempt.platform == drafts.PLATFORM and standing.sees_questions else {}


def checks_of(book: Gradebook, standing: Standing, receipt: Receipt) -> PublicReport | None:
    return drafts.report_of(book, receipt.id) if standing.sees_questions else None


def _note_shown(site: Site, book: Gradebook, standing: Standing, level: Level) -> None:
    if level not in drafts.levels_shown(book, standing.name, standing.student):
        with site.writing(book):
            record_shown(book, standing.name, {standing.student: level})


def summary_of(site: Site, book: Gradebook, standing: Standing) -> HomeLine:
    receipts, grade = receipts_of(book, standing), None
    if standing.sees_marks:
        grade = grade_of(book, standing.release, standing.student)
        if grade.variant or grade.score is not None:
            _note_shown(site, book, standing, "verdicts")
    drafted = drafts.draft_time(book, standing.name, standing.student)
    newer = bool(drafted and not standing.sitting and all(drafted > receipt.at for receipt in receipts))
    return HomeLine(standing, receipts, newer, grade)


def standings_of(site: Site, book: Gradebook, student: str) -> list[Standing]:
    found = (standing_of(book, site.release(book, name), student) for name in released_names(book))
    return [standing for standing in found if standing]


def term_of(book: Gradebook, student: str, summaries: Sequence[HomeLine]) -> Term:
    """Their course grade and late days, from no mark but those that `summaries` have shown."""
    shown = {summary.standing.name for summary in summaries if summary.standing.sees_marks}
    return student_term(book, student, withheld=set(released_names(book)) - shown)


def has_feedback(summary: HomeLine) -> bool:
    standing, graded = summary.standing, any(receipt.counts and not receipt.running for receipt in summary.receipts)
    if standing.stage == "open":
        return graded and standing.level == "hints"
    marked = bool(summary.grade and summary.grade.score is not None)
    return standing.sees_marks and (graded or marked or standing.level == "solutions")


def feedback_html(site: Site, book: Gradebook, summary: HomeLine, student_name: str) -> str:
    """The page that `distribute --feedback` would send now. Ask `has_feedback` first."""
    standing = summary.standing
    release, level = standing.release, standing.level
    grade = grade_of(book, release, standing.student)
    result = attempts.result_of(book, grade.attempt) if grade.attempt and grade.attempt.summary else None
    variant = (judged_variant(book, release.name, result) if result else None) or standing.variant
    _note_shown(site, book, standing, level)
    scans = marked_pages(book, release.name, grade, level)
    with site.author_code:
        rubrics = rubrics_as_marked(book, release, grade, level)
        return feedback_page(release, variant, student_name, grade, result, level, None, site.course, scans, rubrics)
