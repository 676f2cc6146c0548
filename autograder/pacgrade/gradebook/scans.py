"""Papers as they were printed, their scanned pages, and what people have read in their boxes."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import PacgradeError
from .decisions import note_decision
from .releases import issued_codes
from .store import UNMATCHED, Gradebook

# The ways to mark a square. A later one is likelier to take back a mark than to make one.
STYLES = TICKED, CROSSED, FILLED = "ticked", "crossed", "filled"
BLANK = "-"  # the text of an empty box
TWO_TONE = "the scan is pure black and white, which loses light pencil, and shows no firm writing; look at the paper"
SEEN, PUT_BY = " seen", " mark"  # after a part's name, in the readings table
_ASSIGNED = "FROM attempts WHERE assignment = ? AND chosen_variant != '' AND platform = 'paper' AND NOT dismissed"


class PrintedBox(NamedTuple):
    """Lengths are in mm from the page's top left corner."""

    part: str  # empty for a box that only another problem of a pool needs
    page: int  # from 1
    x: float
    y: float
    width: float
    height: float
    squares: Sequence[Sequence[float]] = ()  # left, top and side of each option's square, from the box's corner
    many: bool = False
    problem: int = 0  # its number
    band: Sequence[float] = ()  # the heights of the lines above and below a choice, if both are on this page


class PrintedPaper(NamedTuple):
    """A row of printed_papers, which schema/scans.sql explains, as it does the other rows here."""

    assignment: str
    printing: str
    code: str
    file: str
    first_page: int
    pages: int
    width: float
    height: float
    boxes: Sequence[PrintedBox]


class Place(NamedTuple):
    """What staff can decide about a scan."""

    code: str = ""
    page: int = 0
    turns: int = 0
    set_aside: bool = False

    def __str__(self) -> str:
        return "set aside" if self.set_aside else f"page {self.page} of {self.code}" if self.code else "not placed"


class Scan(NamedTuple):
    digest: str
    file: str
    file_page: int
    width: int
    height: int
    printing: str = ""
    code: str = ""
    page: int = 0
    turns: int = 0
    set_aside: bool = False
    straight: bool = False
    tidy: bool = False
    late: bool = False
    read: Mapping[str, str] = {}
    doubts: Mapping[str, str] = {}
    styles: Mapping[str, str] = {}
    writing: Sequence[float] = ()

    @property
    def place(self) -> Place:
        return Place(self.code, self.page, self.turns, bool(self.set_aside))

    @property
    def origin(self) -> str:
        return f"{self.file}, page {self.file_page}"


_AS_JSON = 4  # of a scan's fields, the last


class Reading(NamedTuple):
    text: str
    who: str
    seen: str = ""  # a `Sight`; empty for text that was typed from the paper itself


def save_printed(book: Gradebook, pdf: bytes, papers: Sequence[PrintedPaper]) -> None:
    """A paper that has been printed before, just so, keeps its first record."""
    digest, before = hashlib.sha256(pdf).hexdigest()[:32], book.db.total_changes
    with book.transaction():
        for paper in papers:
            boxes = json.dumps([box._asdict() for box in paper.boxes], separators=(",", ":"))
            book.insert("printed_papers", paper._asdict() | {"file": digest, "boxes": boxes}, "OR IGNORE")
        if book.db.total_changes != before:
            book.insert("printed_files", {"digest": digest, "pdf": pdf}, "OR IGNORE")


def printed_paper(book: Gradebook, name: str, code: str, printing: str = "") -> PrintedPaper | None:
    """With no `printing`, the latest."""
    query = f"SELECT {', '.join(PrintedPaper._fields)} FROM printed_papers WHERE assignment = ? AND code = ?"
    for *fields, boxes in book.rows(f"{query} AND ? IN ('', printing) ORDER BY rowid DESC", name, code, printing):
        return PrintedPaper._make((*fields, [PrintedBox(**box) for box in json.loads(boxes)]))
    return None


def printed_for(book: Gradebook, code: str, printing: str) -> str | None:
    """The assignment of a page's code."""
    return book.value("SELECT assignment FROM printed_papers WHERE code = ? AND printing = ?", code, printing)


def has_printed(book: Gradebook, name: str) -> bool:
    return bool(book.value("SELECT 1 FROM printed_papers WHERE assignment = ?", name))


def page_counts(book: Gradebook, name: str) -> dict[tuple[str, str], int]:
    """For each code and printing, oldest first."""
    rows = book.rows("SELECT code, printing, pages FROM printed_papers WHERE assignment = ? ORDER BY rowid", name)
    return {(code, printing): pages for code, printing, pages in rows}


def printed_file(book: Gradebook, digest: str) -> bytes:
    return book.value("SELECT pdf FROM printed_files WHERE digest = ?", digest)


def _select(book: Gradebook, name: str, where: str, *values: object) -> list[Scan]:
    query = f"SELECT {', '.join(Scan._fields)} FROM scans WHERE assignment = ? AND {where} ORDER BY page, rowid"
    return [
        Scan._make((*row[:-_AS_JSON], *map(json.loads, row[-_AS_JSON:]))) for row in book.rows(query, name, *values)
    ]


def all_scans(book: Gradebook, name: str) -> list[Scan]:
    return _select(book, name, "1")


def scans_of(book: Gradebook, name: str, code: str) -> list[Scan]:
    """One paper's pages in order, with every copy that has not been set aside."""
    return _select(book, name, "code = ? AND code != '' AND NOT set_aside", code)


def scans_with(book: Gradebook, name: str, code: str, part: str) -> list[Scan]:
    """Those of a paper's scans that have this part's box."""
    pages = scans_of(book, name, code)
    papers = {printing: printed_paper(book, name, code, printing) for printing in {scan.printing for scan in pages}}
    places = {(key, box.page) for key, paper in papers.items() if paper for box in paper.boxes if box.part == part}
    return [scan for scan in pages if (scan.printing, scan.page) in places]


def papers_touched(book: Gradebook, name: str, scan: Scan, place: Place) -> set[str]:
    """By a scan's move. It may be the back of the page before or after it in its file."""
    beside = _select(book, name, "file = ? AND file_page IN (?, ?)", scan.file, scan.file_page - 1, scan.file_page + 1)
    return {scan.code, place.code, *(other.code for other in beside)} - {""}


def scans_with_writing(book: Gradebook, name: str, pages: Sequence[Scan]) -> list[Scan]:
    """Where an answer may stand if its box is empty: a paper's untidy pages, and unplaced ones that came with them."""
    beside = {(scan.file, scan.file_page + step) for scan in pages for step in (-1, 1)}
    unplaced = _select(book, name, "code = '' AND NOT set_aside")
    return [scan for scan in pages if not scan.tidy] + [one for one in unplaced if (one.file, one.file_page) in beside]


def scan_by_digest(book: Gradebook, name: str, digest: str) -> Scan:
    if found := _select(book, name, "digest = ?", digest):
        return found[0]
    raise PacgradeError(f"{name} has no such scanned page.")


def scanned_codes(book: Gradebook, name: str) -> set[str]:
    return set(book.column("SELECT DISTINCT code FROM scans WHERE assignment = ? AND code != ''", name))


def is_scanned(book: Gradebook, name: str, code: str) -> bool:
    """Whether a page of this paper is, or ever was, among the scans."""
    where = "WHERE assignment = ?1 AND code = ?2 AND code != ''"
    return bool(book.value(f"SELECT 1 FROM scans {where} UNION ALL SELECT 1 FROM readings {where}", name, code))


def picture_of(book: Gradebook, scan: Scan) -> bytes:
    return book.value("SELECT jpeg FROM scan_pictures WHERE digest = ?", scan.digest)


def is_being_marked(book: Gradebook, name: str, code: str) -> bool:
    marks = "SELECT 1 FROM marks WHERE assignment = ? AND student = ?"
    return bool(code and (readings_of(book, name, code) or book.value(marks, name, holder_of(book, name, code))))


def save_scan(book: Gradebook, name: str, scan: Scan, jpeg: bytes) -> bool:
    """False if it is already there."""
    row = scan._asdict() | {key: json.dumps(getattr(scan, key)) for key in Scan._fields[-_AS_JSON:]}
    row |= {"assignment": name, "late": is_being_marked(book, name, scan.code)}
    before = book.db.total_changes
    book.insert("scans", row, "OR IGNORE")
    if is_new := book.db.total_changes != before:
        book.insert("scan_pictures", {"digest": scan.digest, "jpeg": jpeg}, "OR REPLACE")
    return is_new


def holders_of(book: Gradebook, name: str) -> dict[str, str | None]:
    """By code, whose each paper is: the student whom staff have said wrote on it, or else the one it was issued to."""
    return issued_codes(book, name) | dict(book.rows(f"SELECT chosen_variant, student {_ASSIGNED} ORDER BY id", name))


def holder_of(book: Gradebook, name: str, code: str) -> str | None:
    assigned = book.value(f"SELECT student {_ASSIGNED} AND chosen_variant = ? ORDER BY id DESC", name, code)
    return assigned or book.value("SELECT student FROM variants WHERE assignment = ? AND code = ?", name, code)


def save_place(book: Gradebook, name: str, scan: Scan, place: Place, reason: str = "") -> None:
    """Call it in a transaction."""
    columns = " = ?, ".join([*Place._fields, "late"])
    late = scan.late if place.code == scan.code else is_being_marked(book, name, place.code)
    book.run(f"UPDATE scans SET {columns} = ? WHERE assignment = ? AND digest = ?", *place, late, name, scan.digest)
    note_decision(book, name, "place", {"scan": scan.digest}, scan.place._asdict(), place._asdict(), reason=reason)
    student = holder_of(book, name, place.code or scan.code) or UNMATCHED
    book.log(f"scan of {scan.origin}: {scan.place} -> {place}", name, student, reason=reason)


def readings_of(book: Gradebook, name: str, code: str) -> dict[str, Reading]:
    rows = book.rows("SELECT part, text, who FROM readings WHERE assignment = ? AND code = ?", name, code)
    texts = {part: text for part, text, _ in rows}
    return {part: Reading(text, who, texts.get(part + SEEN, "")) for part, text, who in rows if " " not in part}


def write_entry(book: Gradebook, name: str, code: str, key: str, text: str, who: str = "") -> None:
    """A row of the readings table. With no text it is removed."""
    book.run("DELETE FROM readings WHERE assignment = ? AND code = ? AND part = ?", name, code, key)
    if text:
        book.insert("readings", {"assignment": name, "code": code, "part": key, "text": text, "who": who})


def save_reading(book: Gradebook, name: str, code: str, part: str, reading: Reading, reason: str = "") -> None:
    """Call it in a transaction."""
    before = readings_of(book, name, code).get(part)
    for key, text in {part: reading.text, part + SEEN: reading.seen}.items():
        write_entry(book, name, code, key, text, reading.who)
    states = (state._asdict() if state else None for state in (before, reading))
    note_decision(book, name, "reading", {"code": code, "part": part}, *states, reason=reason)
    change = f"read from the scan: {f'{before.text} -> ' if before else ''}{reading.text}"
    book.log(change, name, holder_of(book, name, code) or UNMATCHED, part, reason)
