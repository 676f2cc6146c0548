"""What a person had before them when they read or scored a box of a scanned paper. Their entry counts only for that."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from .scans import Scan, is_scanned, printed_paper, scans_of
from .store import Gradebook


class Sight(NamedTuple):
    paper: str = ""  # its code
    # The side of a sheet and the picture of it, as `side/picture`. None for what was typed from the paper itself.
    pictures: Sequence[str] | None = None
    reopened: bool = False  # the pages have changed since, so a mark's score waits to be confirmed

    def __str__(self) -> str:
        return json.dumps(self._asdict()) if self.paper else ""

    @classmethod
    def read(cls, stored: str) -> "Sight":
        return cls(**json.loads(stored or "{}"))

    def covers(self, now: "Sight", full_marks: bool = False) -> bool:
        """Whether an entry on this paper still stands. A copy beside the one seen can only win marks back."""
        if self.pictures is None:
            return True
        seen, present = set(self.pictures), set(now.pictures or ())
        return _sides(seen) == _sides(present) == _sides(seen & present) and (full_marks or present <= seen)


def _sides(pictures: set[str]) -> set[str]:
    return {picture.partition("/")[0] for picture in pictures}


def _picture(scan: Scan) -> str:
    """Only their codes show two pictures to be of one sheet."""
    digest = scan.digest[:12]
    return f"{scan.page}/{digest}" if scan.printing else f"{scan.page} {digest}/"


def sights_of(book: Gradebook, name: str, code: str) -> dict[str, Sight]:
    """For each box: its page, and any with writing outside the boxes that belongs to its problem or to none."""
    pages = scans_of(book, name, code)
    papers = {key: printed_paper(book, name, code, key) for key in {"", *(scan.printing for scan in pages)}}
    boxes = {key: paper.boxes if paper else () for key, paper in papers.items()}
    shown: dict[str, list[str]] = {box.part: [] for box in boxes[""] if box.part}
    for scan in pages:
        problems = {box.problem for box in boxes[scan.printing] if box.page == scan.page}
        for box in (box for box in boxes[scan.printing] if box.part in shown):
            if box.page == scan.page or (not scan.tidy and (not problems or box.problem in problems)):
                shown[box.part].append(_picture(scan))
    return {part: Sight(code, pictures) for part, pictures in shown.items()}


def sight_of(book: Gradebook, name: str, code: str, part: str) -> str:
    """As it is stored. Empty for a paper that has no scans."""
    return str(sights_of(book, name, code).get(part, "")) if is_scanned(book, name, code) else ""
