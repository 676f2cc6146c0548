"""Keeping the LMS's columns equal to the final grades that students may see.

Nothing is put in a queue. What waits is whatever differs from the last score that the LMS confirmed, so no change
is missed, whichever command made it and whether or not the site was running."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple, cast

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade as Score

from ... import clock
from ...course.release import Release
from ...gradebook import lti
from ...gradebook.grades import Grade, class_grades, grade_of
from ...gradebook.lti import LmsColumn, SentScore
from ...gradebook.releases import released_names
from ...gradebook.shown import Disclosure, record_shown
from ...gradebook.store import Gradebook
from ...gradebook.students import enrolled
from ..standing import standing_of
from ..state import Site
from .connection import GRADE_SCOPE, LmsConnection, LmsFailed, asking_lms

FIRST_WAIT, LONGEST_WAIT = 60, 3600  # seconds

# Otherwise Canvas would count each score as work handed in at that moment, and take its own late penalty.
_NOT_A_HAND_IN = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}
# These may concern one student alone. Canvas answers 403 when it is asked too often.
_OF_ONE_CELL = (400, 409, 412, 422)

State = Literal["sent", "waiting", "failing", "not final", "not shown", "nothing", "excused", "no account"]


class Delivery(NamedTuple):
    student: str
    state: State
    cell: SentScore | None = None  # to send, with the tries so far


def _entry(book: Gradebook, rule: Disclosure, grade: Grade, cell: SentScore) -> Delivery:
    score = None if grade.in_doubt or not grade.max_score else grade.score
    state: State = "nothing" if grade.status == "missing" else "excused" if grade.status == "excused" else "not final"
    if score is not None and (cell.score, cell.out_of, cell.tries) == (score, grade.max_score, 0):
        return Delivery(grade.student, "sent")
    if grade.has("out_of_date"):
        score = None
    if score is not None and not _may_see(book, rule, grade.student):
        score, state = None, "not shown"
    # A score that is no longer the grade is taken back.
    if score is None and cell.score is None and not cell.tries:
        return Delivery(grade.student, state)
    wanted = cell._replace(score=score, out_of=None if score is None else grade.max_score)
    if wanted != cell:
        wanted = wanted._replace(tries=0, retry_at="", trouble="")
    return Delivery(grade.student, "failing" if wanted.trouble else "waiting", wanted)


def _may_see(book: Gradebook, rule: Disclosure, student: str) -> bool:
    """Never sooner than on the site itself."""
    if rule.can_hand_in(student):
        return False
    standing = standing_of(book, rule.release, student)
    return standing.sees_marks if standing else rule.level(student) == "solutions"


def entries(book: Gradebook, release: Release, column: LmsColumn) -> Iterator[Delivery]:
    """Where each student's grade stands with one column. Those in another connected course are left out."""
    rule, cells, matched = Disclosure(book, release), lti.cells_of(book, column), lti.matched_accounts(book)
    members = [member for member in lti.all_members(book) if member.role == "student"]
    grades, active = {grade.student: grade for grade in class_grades(book, release)}, set(enrolled(book))
    for account in (member.account for member in members if member.course == column.course):
        student = matched.get(account, "")
        # After a wrong match is undone, the cell may still have someone else's score.
        if student in grades or (account in cells and (not student or student in active)):
            grade = grades.get(student) or Grade(student, 0)
            yield _entry(book, rule, grade, cells.get(account, SentScore(column.url, account)))
    anywhere = {matched.get(member.account) for member in members}
    yield from (Delivery(student, "no account") for student in grades if student not in anywhere)


def linked_columns(site: Site, book: Gradebook) -> list[tuple[LmsColumn, Release]]:
    names = released_names(book)
    return [(c, site.release(book, c.assignment)) for c in lti.all_columns(book) if c.assignment in names]


class Passback:
    """For one thread."""

    def __init__(self, site: Site) -> None:
        self.site, self._paused_until = site, 0.0

    def send(self, book: Gradebook) -> None:
        if not (platform := lti.load_platform(book)):
            return
        connection = LmsConnection(book, platform)
        for column, release in linked_columns(self.site, book):
            for student, _, cell in list(entries(book, release, column)):
                if clock.now().timestamp() < self._paused_until:
                    return
                if not cell or (cell.retry_at and clock.now() < datetime.fromisoformat(cell.retry_at)):
                    continue
                try:
                    self._send_one(book, connection, release, student, cell)
                except LmsFailed as error:
                    self._paused_until = clock.now().timestamp() + min(error.pause, LONGEST_WAIT)
                    if error.status not in _OF_ONE_CELL:
                        break

    def _send_one(
        self, book: Gradebook, connection: LmsConnection, release: Release, student: str, cell: SentScore
    ) -> None:
        wait = timedelta(seconds=min(FIRST_WAIT << min(cell.tries, 10), LONGEST_WAIT))
        cell = cell._replace(tries=cell.tries + 1, retry_at=(clock.now() + wait).isoformat())
        with self.site.writing(book):
            # A class takes minutes to send, in which a grade, a deadline or a match may change.
            grade = grade_of(book, release, student) if student else Grade("", 0)
            latest = _entry(book, Disclosure(book, release), grade, cell).cell
            is_linked = any(column.url == cell.url for column in lti.all_columns(book))
            if latest != cell or (lti.student_of(book, cell.account) or "") != student or not is_linked:
                return
            # Recorded first, since a score may arrive although the answer to it does not.
            lti.save_cell(book, cell)
            if cell.score is not None and grade.attempt:
                record_shown(book, release.name, {student: "verdicts"})
        try:
            _post(connection, cell)
            cell = cell._replace(tries=0, retry_at="", trouble="")
        except LmsFailed as error:
            cell = cell._replace(trouble=str(error))
            raise
        finally:
            with self.site.writing(book):
                lti.save_cell(book, cell)


def _post(connection: LmsConnection, cell: SentScore) -> None:
    score = Score().set_user_id(cell.account).set_timestamp(clock.now().isoformat(timespec="milliseconds"))
    score.set_extra_claims(_NOT_A_HAND_IN)
    with asking_lms():
        if cell.score is None or cell.out_of is None:
            score.set_activity_progress("Initialized").set_grading_progress("NotReady")
        else:
            score.set_activity_progress("Completed").set_grading_progress("FullyGraded")
            score.set_score_given(cell.score).set_score_maximum(cell.out_of)
        service = cast(Any, {"scope": [f"{GRADE_SCOPE}score"], "lineitem": cell.url})
        AssignmentsGradesService(connection, service).put_grade(score)
