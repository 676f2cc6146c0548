"""Scans that are nobody's yet. While there are any, a student who has no work here may have handed some in."""

from collections.abc import Sequence

from ..runtime.wording import counted
from .scans import BLANK, TWO_TONE, Scan, printed_paper, scans_of
from .store import Gradebook


def may_be_used(book: Gradebook, name: str, pages: Sequence[Scan]) -> bool:
    """Whether a paper that has these scans has writing outside its boxes, or a box that is not surely empty."""
    parts, seen = set[str](), set[str]()
    for scan in pages:
        paper = printed_paper(book, name, scan.code, scan.printing)
        boxes = [box for box in paper.boxes if box.part] if paper else []
        here = {box.part for box in boxes if box.page == scan.page}
        if not scan.tidy or any(scan.read.get(part) != BLANK and scan.doubts.get(part) != TWO_TONE for part in here):
            return True
        parts, seen = parts | {box.part for box in boxes}, seen | here
    return parts != seen


def unclaimed_spares(book: Gradebook, name: str) -> list[str]:
    scanned = "EXISTS (SELECT 1 FROM scans WHERE assignment = ?1 AND code = variants.code)"
    codes = book.column(f"SELECT code FROM variants WHERE assignment = ?1 AND student IS NULL AND {scanned}", name)
    return [code for code in codes if may_be_used(book, name, scans_of(book, name, code))]


def unclaimed_scans(book: Gradebook, name: str) -> str:
    """In words; empty if there are none."""
    pages = book.value("SELECT count(*) FROM scans WHERE assignment = ? AND code = '' AND NOT set_aside", name)
    counts = {"unclaimed spare": len(unclaimed_spares(book, name)), "unreadable page": pages}
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count)
