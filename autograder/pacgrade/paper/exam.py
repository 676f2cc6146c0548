"""Prints a released assignment as a paper exam."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..course.drawing import draw_question, draw_slot, variant_code
from ..course.folder import Course
from ..course.loader import load_assignment
from ..course.release import Release
from ..course.variant import Variant
from ..errors import PacgradeError
from ..files import folder_name, write_whole
from ..gradebook import releases
from ..gradebook.grades import class_list
from ..gradebook.papers import MAKE_UP_OWNER, save_layout, stored_layout
from ..gradebook.scans import PrintedPaper, save_printed
from ..gradebook.secret import read_secret
from ..gradebook.store import Gradebook, exclusive
from ..gradebook.students import Student, all_students, find_student
from ..grading.pool import core_count, in_parallel
from ..kit.pdf import unprintable_warnings
from ..release.command import ReleaseOptions, ReleaseOutcome
from ..release.command import release as release_assignment
from ..release.revise import edited_files
from ..render.typesetting import Typesetter
from .answer_sheet import answer_workbook
from .entry import read_sheet
from .layout import PartSpace, QuestionSpace, check_writable
from .printing import Layout, Paper, Printer, prepare

BATCH = 20

Seated = tuple[Variant, Student | None]


class Printed(NamedTuple):
    files: dict[Path, str]  # and what each holds
    pages: int  # of one paper
    warnings: list[str]


class _Plan(NamedTuple):
    """The layout of the papers last printed. Later ones keep it, so that they match the template."""

    source: str = ""  # digest of all that the layout depends on, but for the variants
    page_size: str = ""
    layout: Layout = []


def _load_plan(book: Gradebook, release: Release) -> _Plan:
    source, size, layout = json.loads(stored_layout(book, release.name) or json.dumps(_Plan()))
    return _Plan(source, size, [QuestionSpace([PartSpace(*part) for part in parts], tall) for parts, tall in layout])


def _source(course: Course, release: Release, page_size: str) -> str:
    everything = (release.to_stored(), page_size, sorted(Typesetter(course).sources("exam.typ").items()))
    return hashlib.sha256(repr(everything).encode()).hexdigest()


def release_for_paper(course: Course, name: str, roster: Path) -> ReleaseOutcome:
    """Parts that ask for code are refused first, while leaving them out still takes no reissue."""
    with Gradebook.open(course) as book:
        if not releases.find_release(book, name):
            draft = load_assignment(course, name)
            pools = ((slot.key, draft.problem(edition)) for slot in draft.slots for edition in slot.editions)
            check_writable(draft, [draw_question(problem, key, "sample").question for key, problem in pools])
    return release_assignment(course, name, ReleaseOptions(roster))


def _warnings(course: Course, release: Release, printer: Printer) -> list[str]:
    edited = ", ".join(edited_files(course, release))
    stale = f"Edits to {edited} are not on this paper. Run `pacgrade release {release.name} --accept` and print again."
    plain = "The course's own exam.typ does not report its boxes, so these papers can be typed in but not scanned."
    return [stale] * bool(edited) + [plain] * (not printer.scannable) + unprintable_warnings(printer.unprintable)


def seat_order(student: Student) -> tuple[bool, list[str]]:
    """A2 comes before A10, and students without a seat come last."""
    return not student.seat, [
        piece.zfill(12 * piece.isdigit()) for piece in re.split(r"(\d+)", student.seat.casefold())
    ]


def _class_papers(book: Gradebook, release: Release, by_seat: bool = False) -> list[Paper]:
    known, codes = all_students(book), releases.current_codes(book, release.name)
    variants = {variant.code: variant for variant in releases.all_variants(book, release.name)}
    students = [known[student] for student in class_list(book, release.name)]
    if by_seat:
        if not any(student.seat for student in students):
            raise PacgradeError("No student has a seat. Add a column 'seat' to the roster and pass it with --roster.")
        students.sort(key=seat_order)
    wanted: list[Seated] = [(_variant_for(book, release, student), student) for student in students]
    wanted += [(variants[code], None) for code, _ in codes.values() if not variants[code].student]
    batches = [wanted[start : start + BATCH] for start in range(0, len(wanted), BATCH)]
    done = dict(in_parallel(partial(_preparing, release), enumerate(batches), min(core_count(), len(batches) // 2)))
    return [paper for index in range(len(batches)) for paper in done[index]]


@contextmanager
def _preparing(release: Release) -> Iterator[Callable[[Sequence[Seated]], list[Paper]]]:
    yield lambda orders: [prepare(release, *order) for order in orders]


def _variant_for(book: Gradebook, release: Release, student: Student) -> Variant:
    if issued := releases.variants_of(book, release.name, student.id):
        return issued[0]
    raise PacgradeError(f"{student} has no variant of {release.name}. Pass a roster that lists them with --roster.")


def print_class(course: Course, name: str, by_seat: bool = False, page_size: str | None = None) -> Printed:
    with Gradebook.open(course) as book, exclusive(course):
        release = releases.load_release(book, name)
        before = _load_plan(book, release)
        page_size = page_size or before.page_size or release.settings.paper
        papers = _class_papers(book, release, by_seat)
        if not papers:
            raise PacgradeError(f"{name} has no students and no spares, so there is nothing to print.")
        source = _source(course, release, page_size)
        printer = Printer(course, release, page_size, papers, before.layout if before.source == source else None)
        folder = course.out(name) / "staff"
        with ThreadPoolExecutor(1) as aside:
            staff = aside.submit(
                _write_staff_files, printer, release, papers, folder / "keys.pdf", folder / "answers.xlsx"
            )
            files = _write_papers(book, printer, papers, folder, "seat" if by_seat else "roster") | staff.result()
        save_layout(book, name, json.dumps(_Plan(source, page_size, printer.layout)))
    warnings = _warnings(course, release, printer)
    if before.layout and (before.layout, before.page_size) != (printer.layout, page_size):
        warnings.append("The boxes have moved, so papers that were printed earlier do not match this template.")
    return Printed(files, printer.pages, warnings)


def _write_printed(book: Gradebook, path: Path, pdf: bytes, records: Iterable[PrintedPaper]) -> None:
    """The record comes first, so that no paper exists that could not be scanned."""
    save_printed(book, pdf, list(records))
    write_whole(path, pdf)


def _write_papers(
    book: Gradebook, printer: Printer, papers: Sequence[Paper], folder: Path, order: str
) -> dict[Path, str]:
    named = [paper for paper in papers if paper.person.student]
    spares = [paper for paper in papers if not paper.person.student]
    files = {}
    for path, some, what in (
        (folder / "papers.pdf", named, f"the class's papers ({len(named)}), in {order} order"),
        (folder / "spares.pdf", spares, f"spare papers ({len(spares)})"),
    ):
        if some:
            _write_printed(book, path, printer.papers(some), printer.records(some))
            files[path] = what
        else:
            path.unlink(missing_ok=True)
    write_whole(folder / "template.pdf", printer.template())
    return files | {folder / "template.pdf": "the blank template, for Gradescope"}


def _write_staff_files(
    printer: Printer, release: Release, papers: Sequence[Paper], keys: Path, sheet: Path
) -> dict[Path, str]:
    write_whole(keys, printer.keys(papers))
    numbered = (sheet.with_stem(f"{sheet.stem}-{number}") if number > 1 else sheet for number in count(1))
    free = next(path for path in numbered if not _is_in_use(release, path))
    write_whole(free, answer_workbook(release, papers))
    kept = f" ({sheet.name} has been typed into, and is left alone)" if free != sheet else ""
    return {keys: "the keys", free: f"the sheet to type answers into{kept}"}


def _is_in_use(release: Release, sheet: Path) -> bool:
    try:
        return sheet.exists() and any(row.cells for row in read_sheet(release, sheet))
    except PacgradeError:
        return True


def _make_up(course: Course, book: Gradebook, release: Release, student: Student) -> Variant:
    """A new spare, since one that was printed with the class may have been seen. The same one on every call."""
    owner = MAKE_UP_OWNER.format(student.id)
    code, _ = releases.current_codes(book, release.name).get(owner, ("", 0))
    if variant := releases.variant_by_code(book, release.name, code):
        return variant
    secret = read_secret(course, book)
    draws = [draw for slot in release.slots for draw, _ in draw_slot(release, slot, secret, owner)]
    variant = Variant(variant_code(release, secret, owner, 1), student.id, draws)
    with book.transaction():
        releases.save_variant(book, release.name, variant, owner, 1)
        book.log(f"was issued the make-up paper {variant.code}", release.name, student.id)
    return variant


def print_single(
    course: Course, name: str, who: str, large: bool = False, make_up: bool = False, page_size: str | None = None
) -> Printed:
    with Gradebook.open(course) as book, exclusive(course):
        release, student = releases.load_release(book, name), find_student(book, who)
        before = _load_plan(book, release)
        page_size = page_size or before.page_size or release.settings.paper
        variant = _make_up(course, book, release, student) if make_up else _variant_for(book, release, student)
        paper = prepare(release, variant, student)
        matching = before.layout if before.source == _source(course, release, page_size) else None
        others = [] if large or matching else _class_papers(book, release)
        printer = Printer(course, release, page_size, [paper, *others], matching, large)
        stem = course.out(name) / "staff" / "single" / (folder_name(student.id) + "-make-up" * make_up)
        path = Path(f"{stem}{'-large-print' * large}.pdf")
        _write_printed(book, path, printer.single(paper), printer.records([paper]))
        files = {path: f"the paper of {student}, variant {variant.code}"}
        if make_up:
            files |= _write_staff_files(printer, release, [paper], Path(f"{stem}-key.pdf"), Path(f"{stem}.xlsx"))
    warnings = _warnings(course, release, printer)
    if before.layout and (large or (before.layout, before.page_size) != (printer.layout, page_size)):
        warnings.append("This paper's boxes are not where template.pdf has them, so keep it out of Gradescope's scans.")
    return Printed(files, printer.pages, warnings)
