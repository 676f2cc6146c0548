"""The handout as a PDF, and the checks that text can be printed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Question, Variant
from ..errors import AuthorError
from ..render.question import question_view, worth_text
from ..render.typesetting import FONT_ADVICE, PAGE_SIZES, Typesetter
from ..render.typst_markup import bare_points, for_typst, typst_markup


def handout_pdf(
    course: Course, release: Release, variant: Variant, student_name: str, questions: Sequence[Question] | None = None
) -> bytes:
    """A name that no font can show is left out, so tell staff what `name_warnings` says."""
    settings, typesetter = release.settings, Typesetter(course)
    unprintable = typesetter.unprintable([student_name, variant.student])
    due = settings.due_time
    data = {
        "title": settings.title,
        "paper": PAGE_SIZES[settings.paper],
        "name": "" if student_name in unprintable else student_name,
        "student": "" if variant.student in unprintable else variant.student,
        "code": variant.code,
        "points": bare_points(worth_text(release)),
        "due": f"Due {due:%Y-%m-%d %H:%M %Z}" if due else "",
        "instructions": typst_markup(settings.instructions),
        "questions": [for_typst(question_view(question)) for question in questions or variant.questions(release)],
    }
    return typesetter.pdf("handout.typ", data, tagged=True)


@lru_cache(maxsize=4096)
def _fault(markdown: str) -> str:
    try:
        markup = typst_markup(markdown)
    except AuthorError as error:
        return str(error)
    return Typesetter(Course.find_or_bank()).fault([markup])


def pdf_faults(markdown: str) -> list[str]:
    """Why this text cannot go into a PDF. It takes a few milliseconds, so check a few variants and not hundreds."""
    return [fault] if (fault := _fault(markdown)) else []


def name_warnings(course: Course, names: Iterable[str]) -> list[str]:
    return unprintable_warnings(Typesetter(course).unprintable(names))


def unprintable_warnings(names: Iterable[str]) -> list[str]:
    listed = ", ".join(sorted(names))
    return [f"No font here can print these, so PDFs leave them blank: {listed}. {FONT_ADVICE}"] if listed else []
