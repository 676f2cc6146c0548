"""What the machine's readings of a paper's pages come to when they are taken together."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ..gradebook import scans
from ..gradebook.scans import STYLES, PrintedBox, Scan
from ..gradebook.store import Gradebook
from .judging import IF_RIGHT, UNREAD

_ODD_MARK = "the paper's choices are not all marked in the same way, so this mark may take one back"


def odd_marks(styles: Mapping[str, str]) -> Iterator[str]:
    """Someone who always ticks may black a tick out, or cross an option that they reject. One mark is no habit."""
    for habit, count in Counter(styles.values()).most_common(1):
        if count >= max(2, 0.75 * (len(styles) - 1)):
            yield from (part for part, style in styles.items() if STYLES.index(style) > STYLES.index(habit))


class ScannedPaper:
    """Writing outside the boxes is shown to a person wherever it could win back marks that the machine took.

    An empty box waits for that. A choice does not, if the page can come up beside a box that someone reads anyway."""

    def __init__(self, book: Gradebook, name: str, code: str) -> None:
        self.pages = scans.scans_of(book, name, code)
        self._written = scans.scans_with_writing(book, name, self.pages)
        printings = {scan.printing for scan in self.pages}
        papers = {printing: scans.printed_paper(book, name, code, printing) for printing in printings}
        self._on_page = {
            scan.digest: [box for box in paper.boxes if box.page == scan.page]
            for scan in self.pages
            if (paper := papers[scan.printing])
        }
        self.boxes: dict[str, PrintedBox] = {}
        self.read: dict[str, str] = {}  # as each box looks by itself
        self._late: set[str] = set()
        for scan in self.pages:
            for box in (box for box in self._on_page.get(scan.digest, ()) if box.part):
                text, self.boxes[box.part] = scan.read.get(box.part, UNREAD), box
                # Copies of a page must agree.
                self.read[box.part] = text if self.read.get(box.part, text) == text else UNREAD
                self._late |= {box.part} if scan.late else set()
        styles = {part: style for scan in self.pages for part, style in scan.styles.items()}
        self.doubts = dict.fromkeys(odd_marks(styles), _ODD_MARK)
        self.doubts |= {part: doubt for scan in self.pages for part, doubt in scan.doubts.items()}
        self._for_people = [box for part, box in self.boxes.items() if not box.squares and self.cell(part) == UNREAD]

    def writing_for(self, part: str) -> list[Scan]:
        """The pages with writing outside their boxes that may answer a part: its problem's, and those of no problem."""
        found = []
        for scan in self._written:
            problems = {box.problem for box in self._on_page.get(scan.digest, ()) if scan.straight}
            if not problems or self.boxes[part].problem in problems:
                found.append(scan)
        return found

    def shown_with(self, choice: str) -> str:
        """The part beside which a person sees the writing for a choice.

        There is none if that part may be marked already, or until staff have said whose a loose sheet is."""
        if choice in self._late or any(scan.late or not scan.code for scan in self.writing_for(choice)):
            return ""
        nearest = sorted(self._for_people, key=lambda box: box.problem != self.boxes[choice].problem)
        return nearest[0].part if nearest else ""

    def cell(self, part: str) -> str:
        text = self.read[part]
        if text == UNREAD or part in self.doubts:
            return UNREAD
        if not self.writing_for(part):
            return text
        if not self.boxes[part].squares:
            return UNREAD
        return text if self.shown_with(part) else IF_RIGHT + text
