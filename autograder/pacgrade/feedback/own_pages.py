"""A student's own scanned pages, with the marks."""

from markupsafe import Markup

from ..course.disclosure import EARLY, Level
from ..gradebook.grades import Grade
from ..gradebook.scans import scans_of
from ..gradebook.store import Gradebook
from ..grading.result import UNSCORED
from .reasons import score_text
from .scanned import BoxLabel, scanned_page


def marked_pages(book: Gradebook, name: str, grade: Grade, level: Level) -> list[Markup]:
    """None at a level that hides marks, or if what counts is not a scanned paper."""
    if level in EARLY or not grade.attempt or grade.attempt.platform != "paper":
        return []
    labels = {
        part: BoxLabel(f"{score_text(graded.score, graded.max_score)} of {graded.max_score:g}", graded.verdict)
        for part, graded in grade.parts.items()
        if graded.verdict not in UNSCORED
    }
    return [scanned_page(book, name, scan).svg(labels=labels) for scan in scans_of(book, name, grade.variant)]
