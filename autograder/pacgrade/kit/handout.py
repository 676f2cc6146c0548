"""The handout: one HTML file that needs no network and no script."""

from collections.abc import Mapping, Sequence

from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Question, Variant
from ..render.pages import BUILT_IN, render_page
from ..render.question import AssignmentView, assignment_view, question_view
from .stub import guide_text


def handout(
    release: Release,
    variant: Variant,
    student_name: str = "",
    questions: Sequence[Question] | None = None,
    course: Course = BUILT_IN,
    downloads: Mapping[str, str] = {},
) -> str:
    """`downloads` describes files beside the page, to which it then links."""
    return handout_of(course, assignment_view(release, variant, student_name, questions), downloads)


def handout_of(course: Course, view: AssignmentView, downloads: Mapping[str, str] = {}) -> str:
    guide = guide_text(course, "handout.md", view.header.assignment)
    # Courses' own handout.html know the view by this name.
    return render_page(course, "handout.html", sheet=view, guide=guide, downloads=downloads)


def question_html(question: Question, course: Course = BUILT_IN) -> str:
    """One problem as the handout shows it, for a page that has the shared stylesheet."""
    return render_page(course, "question.html", question=question_view(question))
