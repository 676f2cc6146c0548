"""Reads files of scans on all cores, and stores their pages."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import pypdfium2 as pdfium
from numpy.linalg import LinAlgError

from ...course.release import Release
from ...errors import PacgradeError
from ...gradebook import scans
from ...gradebook.packets import packet_label
from ...gradebook.scans import PrintedPaper, Scan
from ...gradebook.store import Gradebook
from ...grading.pool import Report, Worker, core_count, despite_crashes, no_report
from ..page_marks import POINTS_PER_MM, PageCode
from ..scanned import settle
from .ink import read_page
from .locating import PIXELS_PER_MM, Points, find_codes, is_blank, straightened
from .pictures import Grey, Picture, Pictures, Unreadable, jpeg, reduced, rendered
from .watching import SECONDS, STOPPED, Watch, limit_memory

BATCH = 8  # pages that a process reads in one go
_KEPT_SIDE = 1800  # pixels, of a picture that could not be straightened
_CLUTTER = ("thumbs.db", "desktop.ini")
_NOT_PRINTED = (
    "this course has no record of printing that paper. If it was printed after the backup that the course was restored "
    "from, repeat its `pacgrade exam {} --student ID` command, with the same options, and scan again"
)

Job = tuple[Path, range]
Runner = Callable[[Worker, Iterable[tuple[Any, Any]], int], Iterator[tuple[Any, Any]]]


class Found(NamedTuple):
    """One page of a file. It has a scan to store, or a remark that says why not, or is blank."""

    file: str
    page: int
    scan: Scan | None = None
    jpeg: bytes = b""
    remark: str = ""
    refused: bool = False


class PageOwner(NamedTuple):
    """What `--json` prints."""

    file: str
    page: int
    student: str | None
    paper_page: int | None


@dataclass
class ScanIntake:
    rows: list[PageOwner] = field(default_factory=list)
    new: int = 0
    known: int = 0
    blank: int = 0
    remarks: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        return [f"Pages: {self.new} new, {self.known} scanned before, {self.blank} blank.", *self.remarks]


class _Reader:
    def __init__(self, book: Gradebook, name: str, watch: Watch) -> None:
        self.book, self.name, self.watch = book, name, watch

    def batch(self, job: Job) -> list[Found]:
        # The file is opened for each batch, since PDFium keeps all that it has read until it is closed.
        path, indices = job
        found = []
        with ExitStack() as opened:
            pictures = cache(lambda: opened.enter_context(closing(Pictures(path))))
            self._printed = cache(lambda file: opened.enter_context(closing(pdfium.PdfDocument(self._pdf(file)))))
            for index in indices:
                try:
                    with self.watch.over(path, index + 1):
                        found += self._pages(pictures().page(index), Found(str(path), index + 1))
                except (Unreadable, cv2.error, MemoryError, LinAlgError) as error:
                    cause = str(error) if isinstance(error, Unreadable) else STOPPED
                    found.append(Found(str(path), index + 1, remark=cause, refused=True))
        return found

    @lru_cache(2)  # noqa: B019
    def _pdf(self, file: str) -> bytes:
        return scans.printed_file(self.book, file)

    def _pages(self, picture: Picture, where: Found) -> list[Found]:
        grey = picture.grey
        digest = hashlib.sha256(grey.tobytes()).hexdigest()[:32]
        scan = Scan(digest, Path(where.file).name, where.page, 0, 0)
        codes = find_codes(grey) if min(grey.shape) >= 100 else {}
        papers = {code: scans.printed_paper(self.book, self.name, code.code, code.printing) for code in codes}
        ours = {code: paper for code, paper in papers.items() if paper and 1 <= code.page <= paper.pages}
        sheets = [self._sheet(picture, codes, code, paper, scan) for code, paper in ours.items()]
        # A photo may show a whole sheet and the edge of another.
        if whole := [sheet for sheet in sheets if sheet]:
            return [_with_picture(where, *sheet) for sheet in whole]
        # One copy of a code, without its marks, may be on a neighbouring sheet.
        if len(codes) == len(ours) == 1 and len(codes[next(iter(ours))]) > 1:
            scan = scan._replace(**next(iter(ours))._asdict())
        elif codes and not ours:
            other = next(filter(None, (scans.printed_for(self.book, code.code, code.printing) for code in codes)), "")
            remark = f"is a page of {other}" if other else _NOT_PRINTED.format(self.name)
            return [where._replace(remark=remark, refused=not other)]
        elif not codes and is_blank(grey):
            return [where]
        return [_with_picture(where, scan, reduced(grey, _KEPT_SIDE))]

    def _sheet(
        self, picture: Picture, codes: Mapping[PageCode, list[Points]], code: PageCode, paper: PrintedPaper, scan: Scan
    ) -> tuple[Scan, Grey] | None:
        others = [corners for other, copies in codes.items() if other != code for corners in copies]
        if (sheet := straightened(picture.grey, codes[code], others, paper.width, paper.height)) is None:
            return None
        page = self._printed(paper.file)[paper.first_page + code.page - 1]
        boxes = [box for box in paper.boxes if box.page == code.page]
        printed = rendered(page, PIXELS_PER_MM / POINTS_PER_MM)
        reading = read_page(sheet, printed, boxes, code.page == 1, picture.is_two_tone)
        return scan._replace(
            **code._asdict(), **reading._asdict(), digest=f"{scan.digest} {code}", straight=True
        ), sheet


def _with_picture(where: Found, scan: Scan, grey: Grey) -> Found:
    return where._replace(scan=scan._replace(width=grey.shape[1], height=grey.shape[0]), jpeg=jpeg(grey))


@contextmanager
def _reading(gradebook: Path, name: str, watch: Watch) -> Iterator[Callable[[Job], list[Found]]]:
    cv2.setNumThreads(1)
    limit_memory()
    with Gradebook(gradebook) as book:
        yield _Reader(book, name, watch).batch


def _page_count(watch: Watch, path: Path) -> int | str:
    """Or why the file cannot be read."""
    try:
        with watch.over(path), closing(Pictures(path)) as pictures:
            return pictures.count
    except Unreadable as cause:
        return str(cause)


def _counting(watch: Watch) -> AbstractContextManager[Callable[[Path], int | str]]:
    limit_memory()
    return nullcontext(partial(_page_count, watch))


def _batches(run: Runner, worker: Worker, jobs: Sequence[Job], processes: int) -> Iterator[tuple[int, list[Found]]]:
    """Each job's number with its pages. Where the decoder crashes, only that page is lost."""
    singles: dict[tuple[int, int], Job] = {}
    for number, batch in run(worker, enumerate(jobs), processes):
        if batch is None:
            path, indices = jobs[number]
            singles |= {(number, index): (path, range(index, index + 1)) for index in indices}
        else:
            yield number, batch
    for (number, index), batch in run(worker, singles.items(), 1):
        yield number, batch or [Found(str(jobs[number][0]), index + 1, remark=STOPPED, refused=True)]


def _files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        inside = (file for file in sorted(path.rglob("*")) if file.is_file() and file.name.lower() not in _CLUTTER)
        shown = [file for file in inside if not any(part.startswith(".") for part in file.relative_to(path).parts)]
        files += shown if path.is_dir() else [path]
    if not files:
        raise PacgradeError(f"There are no files in {', '.join(map(str, paths))}.")
    return list(dict.fromkeys(files))


def _store(
    book: Gradebook, name: str, files: Sequence[Path], intake: ScanIntake, report: Report, run: Runner, watch: Watch
) -> list[Found]:
    """Every page of the files, in their order and without its picture."""
    counts, jobs = dict(run(partial(_counting, watch), zip(files, files), 1)), []
    for path in files:
        if isinstance(count := counts[path], int):
            jobs += [(path, range(at, min(at + BATCH, count))) for at in range(0, count, BATCH)]
        else:
            intake.refusals.append(f"{path} was not read: {count or STOPPED}.")
    total, done = sum(len(indices) for _, indices in jobs), 0
    pages: list[tuple[int, Found]] = []
    processes = min(core_count(), total // (2 * BATCH))
    for number, batch in _batches(run, partial(_reading, book.path, name, watch), jobs, processes):
        with book.transaction():
            for found in batch:
                if found.scan and scans.save_scan(book, name, found.scan, found.jpeg):
                    intake.new += 1
                elif found.scan:
                    intake.known += 1
                    found = found._replace(scan=scans.scan_by_digest(book, name, found.scan.digest))
                pages.append((number, found._replace(jpeg=b"")))
        report(done := done + len({found.page for found in batch}), total)
    return [found for _, found in sorted(pages, key=lambda pair: (pair[0], pair[1].page))]


def take_scans(
    book: Gradebook, release: Release, paths: Sequence[Path], report: Report = no_report, run: Runner = despite_crashes
) -> ScanIntake:
    """Stores every page, then judges each paper as far as it is read. Taking the same pages again changes nothing."""
    name, intake = release.name, ScanIntake()
    if packet_label(book):
        raise PacgradeError("This is a TA's packet. Read scans in the course's own folder.")
    if not scans.has_printed(book, name):
        raise PacgradeError(
            f"No paper of {name} has been printed with page codes, so scans cannot be matched. Print with `pacgrade "
            f"exam {name}`. Papers that have no codes are typed in, with `pacgrade answers`."
        )
    with tempfile.TemporaryDirectory() as notes:
        pages = _store(book, name, _files(paths), intake, report, run, Watch(Path(notes), SECONDS))
    if intake.new:
        book.log(f"scanned {intake.new} pages", name)
    # Pages that were known count too, in case an earlier run was stopped before this step.
    for code in sorted({found.scan.code for found in pages if found.scan and found.scan.code}):
        settle(book, release, code)
    holders = scans.holders_of(book, name)
    for found in pages:
        place = found.scan.place if found.scan else scans.Place()
        intake.rows.append(PageOwner(found.file, found.page, holders.get(place.code), place.page or None))
        intake.blank += not (found.scan or found.remark)
        if found.remark and not found.refused:
            intake.remarks.append(f"{found.file}, page {found.page}, {found.remark}, and was left out.")
    for (file, cause), alike in groupby(pages, lambda found: (found.file, found.refused and found.remark)):
        if cause:
            first, *rest = (found.page for found in alike)
            which = f"pages {first} to {rest[-1]}, were" if rest else f"page {first}, was"
            intake.refusals.append(f"{file}, {which} not read: {cause}.")
    return intake
