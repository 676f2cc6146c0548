"""What a marker is shown of a scanned paper for one of its boxes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...feedback.scanned import ScannedPage, scanned_page
from ...gradebook import scans
from ...gradebook.grades import Grade
from ...gradebook.live import LiveGrades
from ...paper.judging import UNREAD
from ...paper.machine import ScannedPaper
from .anonymity import handles_of


class Crop(NamedTuple):
    copies: Sequence[ScannedPage] = ()  # of the box's page
    doubt: str = ""
    read: str = ""  # what the machine saw in it
    elsewhere: Sequence[ScannedPage] = ()  # pages with writing that may answer it, or change one of `choices`
    is_sought: bool = False  # whether they are shown for this box's own sake
    choices: Mapping[str, str] = {}  # those that lost marks on the machine's word, with what it read
    handle: str = ""


def crop_of(live: LiveGrades, grade: Grade, part: str) -> Crop:
    book, name = live.book, live.name
    if not (own := scans.scans_with(book, name, grade.variant, part)):
        return Crop()
    paper, by_people = ScannedPaper(book, name, grade.variant), scans.readings_of(book, name, grade.variant)
    choices = {
        other: paper.read[other]
        for other, graded in grade.parts.items()
        if other in paper.boxes and paper.boxes[other].squares and paper.writing_for(other)
        if graded.score < graded.max_score and graded.verdict != "pending" and graded.source != "mark"
        if other not in by_people and paper.shown_with(other) == part
    }
    is_sought = paper.read[part] != UNREAD or part in paper.doubts
    pages = {scan.digest: scan for one in [*[part] * is_sought, *choices] for scan in paper.writing_for(one)}
    return Crop(
        [scanned_page(book, name, scan) for scan in own],
        paper.doubts.get(part, ""),
        paper.read[part].replace(UNREAD, ""),
        [scanned_page(book, name, scan) for scan in sorted(pages.values(), key=lambda scan: scan not in own)],
        is_sought and bool(paper.writing_for(part)),
        choices,
        handles_of(live)[grade.student] if choices else "",
    )
