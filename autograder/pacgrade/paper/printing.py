"""Exam papers, their blank template and their keys."""

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Variant
from ..errors import PacgradeError
from ..gradebook.scans import PrintedBox, PrintedPaper
from ..gradebook.students import Student
from ..render.question import PartView, QuestionView, letter, question_view, worth_text
from ..render.typesetting import PAGE_SIZES, Typesetter
from ..render.typst_markup import bare_points, for_typst, typst_markup
from .layout import PartSpace, QuestionSpace, check_writable, largest, padded, shared_text
from .page_marks import POINTS_PER_MM, PRINTING_LENGTH, PageCode, drawing, squares
from .stamping import BLEED, Placement, Stamp, drawn_on, joined, stamped, stamps_in

THREADS, PIECES_PER_RUN, KEYS_PER_RUN = 2, 80, 20
# Between a prompt and the box below it, with room for an override's own spacing.
GAP = 24

Layout = list[QuestionSpace]


class Examinee(NamedTuple):
    """A spare has only its code."""

    name: str = ""
    student: str = ""
    seat: str = ""
    code: str = ""


class Paper(NamedTuple):
    """One person's exam."""

    person: Examinee
    questions: Sequence[QuestionView]
    spaces: Layout  # the boxes that it needs
    keys: Sequence[Mapping[str, str]]  # for each part, its label, its name and the text of its key


def prepare(release: Release, variant: Variant, student: Student | None) -> Paper:
    questions = variant.questions(release)
    check_writable(release, questions)
    numbered = list(enumerate(questions, 1))
    return Paper(
        Examinee(student.name, student.id, student.seat, variant.code) if student else Examinee(code=variant.code),
        [for_typst(question_view(question, number)) for number, question in numbered],
        [QuestionSpace([PartSpace.of(task.part.paper_box(task)) for task in one.tasks]) for one in questions],
        [
            {"label": f"{number}({letter(index)})", "name": task.name, "text": typst_markup(task.part.key_text(task))}
            for number, question in numbered
            for index, task in enumerate(question.tasks)
        ],
    )


class BoxView(NamedTuple):
    """What is printed inside a box."""

    name: str
    unused: bool
    squares: tuple[tuple[float, float, float], ...]


class Piece(NamedTuple):
    """A text that is typeset once, however many papers carry it."""

    kind: str
    content: Examinee | QuestionView | PartView | BoxView


class Printer:
    """Prints these papers of an assignment, so that all have their pages and boxes in the same places.

    Spaces are no smaller than in an `earlier` layout. Large print flows freely, and so is for one paper.
    """

    def __init__(
        self,
        course: Course,
        release: Release,
        page_size: str,
        papers: Sequence[Paper],
        earlier: Layout | None = None,
        large: bool = False,
    ) -> None:
        self._typesetter, self._papers = Typesetter(course), papers
        settings, exam = release.settings, release.settings.exam
        self._common = {
            "title": settings.title,
            "paper": PAGE_SIZES[page_size],
            "large": large,
            "points": bare_points(worth_text(release)),
            # Whoever needs large print often has extra time too.
            "minutes": exam.minutes if exam and not large else None,
            "instructions": typst_markup(settings.instructions),
            "formulas": typst_markup(exam.formulas) if exam and exam.formulas else None,
        }
        self.unprintable = self._typesetter.unprintable(text for paper in papers for text in paper.person[:3])
        needs = [paper.spaces for paper in papers] + ([earlier] if earlier else [])
        self.layout = [largest(spaces) for spaces in zip(*needs)]
        self._stamps: dict[Piece, Stamp] = {}
        if not large:
            self._set_pieces()
        versions = zip(*map(self._questions, papers))
        self._blank = Paper(Examinee(), [shared_text(texts) for texts in versions], self.layout, ())
        # Two digits, to leave room for the real count.
        self.pages, self._pad = 10, False
        report = self._typesetter.report("exam.typ", self._data("frame", papers[0] if large else self._blank))
        if not large:
            _check_fit(self.layout, report["room"])
        self._pad = report["pages"] % 2 == 1
        self.pages = report["pages"] + self._pad
        # A course's own template may not say where its boxes are, or leave room for the codes.
        self.scannable = "boxes" in report
        self._name, self._size = release.name, report.get("size")
        self._places = {name: place for name, *place in report.get("boxes", ())}
        self._lines = report.get("bands", ())
        source = repr((release.to_stored(), self._places, large, sorted(self._typesetter.sources("exam.typ").items())))
        self._printing = base64.b32encode(hashlib.sha256(source.encode()).digest()).decode()[:PRINTING_LENGTH]

    def _boxes(self, paper: Paper) -> list[list[BoxView]]:
        return [
            [
                BoxView(part.name, part.unused, () if part.unused else tuple(squares(space.parts[at].options)))
                for at, part in enumerate(text.parts)
            ]
            for text, space in zip(self._questions(paper), paper.spaces)
        ]

    def _drawings(self, paper: Paper) -> list[str]:
        if not (self.scannable and paper.person.code):
            return [""] * self.pages
        return [drawing(PageCode(self._printing, paper.person.code, at + 1), *self._size) for at in range(self.pages)]

    def records(self, papers: Sequence[Paper]) -> Iterator[PrintedPaper]:
        """What `scan` must know of a file that holds these papers."""
        for index, paper in enumerate(papers if self.scannable else ()):
            boxes = []
            for number, (views, space) in enumerate(zip(self._boxes(paper), paper.spaces), 1):
                for at, view in enumerate(views):
                    slot, many = f"{number}{letter(at)}", bool(view.squares) and space.parts[at].many
                    box = PrintedBox._make((view.name, *self._places[slot], view.squares, many, number, ()))
                    band = [y for name, page, y in self._lines if (name, page) == (slot, box.page)]
                    boxes.append(box._replace(band=band) if view.squares and len(band) == 2 else box)
            where = index * self.pages, self.pages, *self._size
            yield PrintedPaper._make((self._name, self._printing, paper.person.code, "", *where, boxes))

    def _questions(self, paper: Paper) -> list[QuestionView]:
        return list(map(padded, paper.questions, self.layout))

    def _person(self, paper: Paper) -> Examinee:
        """What no font can show is left for the student to write in."""
        return Examinee(*("" if text in self.unprintable else text for text in paper.person))

    def _pieces(self, paper: Paper) -> dict[str, Piece]:
        """By the name of their slot in exam.typ."""
        pieces = {kind: Piece(kind, self._person(paper)) for kind in ("header", "identity")}
        for text, space, boxes in zip(self._questions(paper), self.layout, self._boxes(paper)):
            pieces[str(text.number)] = Piece("statement", text._replace(parts=()))
            for part, room, box in zip(text.parts, space.parts, boxes):
                pieces[f"{text.number}{part.letter}"] = Piece("wide" if room.wide else "narrow", part)
                pieces[f"{text.number}{part.letter} box"] = Piece("box", box)
        return pieces

    def _in_batches(
        self, template: str, field: str, items: Sequence[object], size: int, **data: object
    ) -> Iterator[bytes]:
        """Small runs bound Typst's memory, and it lets other threads work meanwhile."""

        def typeset(start: int) -> bytes:
            return self._typesetter.pdf(template, {**self._common, **data, field: items[start : start + size]})

        with ThreadPoolExecutor(THREADS) as threads:
            yield from threads.map(typeset, range(0, len(items), size))

    def _set_pieces(self) -> None:
        """Typesets each piece, and grows each space to hold its tallest."""
        slots = [self._pieces(paper) for paper in self._papers]
        distinct = list(dict.fromkeys(piece for pieces in slots for piece in pieces.values()))
        pdfs = self._in_batches("exam.typ", "pieces", distinct, PIECES_PER_RUN, job="pieces", bleed=BLEED)
        self._stamps = dict(zip(distinct, (stamp for pdf in pdfs for stamp in stamps_in(pdf)), strict=True))

        def grown(slot: str, height: float) -> float:
            return max(height, *(round(self._stamps[pieces[slot]].height + 0.1, 1) for pieces in slots))

        self.layout = [
            QuestionSpace(
                [part._replace(height=grown(f"{number}{letter(at)}", part.height)) for at, part in enumerate(parts)],
                grown(str(number), height),
            )
            for number, (parts, height) in enumerate(self.layout, 1)
        ]

    def _data(self, job: str, paper: Paper) -> dict[str, Any]:
        own = self._person(paper)._asdict() | {"questions": self._questions(paper), "boxes": self._boxes(paper)}
        return self._common | {"job": job, "layout": self.layout, "copy": own, "pad": self._pad, "pages": self.pages}

    def template(self) -> bytes:
        return self.single(self._blank)

    def single(self, paper: Paper) -> bytes:
        pdf = self._typesetter.pdf("exam.typ", self._data("whole", paper), tagged=True)
        return drawn_on(pdf, self._drawings(paper))

    def papers(self, papers: Sequence[Paper]) -> bytes:
        data = self._data("frame", self._blank)
        slots = [Placement(*slot) for slot in self._typesetter.report("exam.typ", data)["slots"]]
        filled = ({name: self._stamps[piece] for name, piece in self._pieces(paper).items()} for paper in papers)
        return stamped(self._typesetter.pdf("exam.typ", data), slots, zip(filled, map(self._drawings, papers)))

    def keys(self, papers: Sequence[Paper]) -> bytes:
        keys = [self._person(paper)._asdict() | {"keys": paper.keys} for paper in papers]
        return joined(self._in_batches("keys.typ", "papers", keys, KEYS_PER_RUN))


def _check_fit(layout: Layout, page: float) -> None:
    def with_box(part: PartSpace) -> float:
        return part.height + part.wide * (GAP + part.box * POINTS_PER_MM)

    for number, space in enumerate(layout, 1):
        heights = {f"part ({letter(index)})": with_box(part) for index, part in enumerate(space.parts)}
        for what, height in {"the statement": space.height, **heights}.items():
            if height > page:
                raise PacgradeError(
                    f"In problem {number}, {what} takes {height / page:.2f} pages in its longest variant, and must fit "
                    "on one. Shorten it, or split the problem in two."
                )
