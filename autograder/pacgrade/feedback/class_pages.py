"""Each student's feedback page, at the level that they may see now."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ..course.disclosure import EARLY, Level
from ..course.folder import Course
from ..course.release import Release
from ..gradebook.attempts import result_of
from ..gradebook.grades import Grade, class_grades
from ..gradebook.jobs import job_for, judged_variant
from ..gradebook.posted import note_feedback
from ..gradebook.releases import spare_variants, variants_of
from ..gradebook.shown import Disclosure, record_shown
from ..gradebook.store import Gradebook
from ..gradebook.students import all_students
from ..grading.grader import Grader, PublicReport, open_sandbox
from ..grading.result import Result
from ..runtime.answers import Invalid
from ..sandbox import SandboxError
from .own_pages import marked_pages
from .page import feedback_page
from .reasons import rubrics_as_marked


class Page(NamedTuple):
    student: str
    level: Level
    html: str


def feedback_pages(
    course: Course, book: Gradebook, release: Release, notices: list[str], teams: Mapping[str, str] = {}
) -> Iterator[Page]:
    """For everyone who has a graded upload. It records them as shown, and adds to `notices` who must wait.

    The page of a student in `teams` names that team, and not them."""
    with book.transaction():
        disclosure, students = Disclosure(book, release), all_students(book)
        everyone = class_grades(book, release)
        grades = [grade for grade in everyone if grade.attempt and grade.variant]
        levels = {grade.student: disclosure.level(grade.student) for grade in grades}
        record_shown(book, release.name, levels)
        if disclosure.policy.published:
            note_feedback(book, release.name, (g for g in everyone if levels.get(g.student) not in EARLY))
    notices += disclosure.waiting(levels, "Early feedback only, as they can still earn marks")
    if "solutions" in levels.values():
        lead = "These pages have solutions, so any new upload will be held from those who can still hand in"
        notices += disclosure.waiting((grade.student for grade in everyone if grade.status != "excused"), lead)
    if not disclosure.policy.published and not {*levels.values()} <= {*EARLY}:
        notices.append(f"The pages have no worked solutions until you run `pacgrade publish {release.name}`.")
    with ExitStack() as stack:

        @cache
        def grader() -> Grader | None:
            try:
                sandbox = stack.enter_context(open_sandbox(release, False, course.private_folders))
            except SandboxError:
                return None
            return Grader(release, spare_variants(book, release.name), sandbox)

        for grade in grades:
            result = result_of(book, grade.attempt) if grade.attempt else None
            if not result or not (variant := judged_variant(book, release.name, result)):
                continue
            level, public = levels[grade.student], None
            if level == "public":
                # After a reissue, the variant that scored best would tell them which key they hit.
                variant = next(iter(variants_of(book, release.name, variant.student)), variant)
                public = _public_report(grader(), book, grade, result)
            team = teams.get(grade.student)
            name, shown = (team, replace(grade, student="")) if team else (students[grade.student].name, grade)
            scans = marked_pages(book, release.name, grade, level)
            rubrics = rubrics_as_marked(book, release, grade, level)
            html = feedback_page(release, variant, name, shown, result, level, public, course, scans, rubrics)
            yield Page(grade.student, level, html)


def _public_report(grader: Grader | None, book: Gradebook, grade: Grade, result: Result) -> PublicReport | None:
    """None where the upload cannot be run again, as for a paper or on a machine without confinement."""
    attempt = grade.attempt
    if not grader or not attempt or attempt.platform == "paper":
        return None
    try:
        return grader.public_report(job_for(book, attempt), result)
    except (SandboxError, Invalid):
        return None
