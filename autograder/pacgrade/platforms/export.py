"""The gradebook as a file: for programs, spreadsheets, Canvas, Moodle and students."""

import io
import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..course.disclosure import Level
from ..course.folder import Course
from ..course.release import Release
from ..course.tables import csv_text, for_excel, inert
from ..files import as_bytes, folder_name
from ..gradebook.attempts import dropped_with_work, held_attempts, results_of
from ..gradebook.grades import Grade, class_grades, kitless_notice
from ..gradebook.outputs import note_output
from ..gradebook.posted import note_posted
from ..gradebook.shown import Disclosure, record_shown
from ..gradebook.store import Gradebook
from ..gradebook.students import all_students, naming
from ..gradebook.unclaimed import unclaimed_scans
from ..grading.result import UNSCORED, Result
from ..zips import zipped
from .differences import gradescope_differences
from .moodle_times import check_dates
from .posting import Posting, PostingOptions, decimal_text

if TYPE_CHECKING:
    from ..feedback.reasons import Rubrics

# Each format, and the endings that its file may have.
ENDINGS = {"json": [".json"], "otter": [".json"], "feedback": [".zip"], "xlsx": [".xlsx"]}
ENDINGS |= dict.fromkeys(["csv", "canvas", "moodle"], [".csv", ".xlsx"])

_Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class ExportOptions(PostingOptions):
    workbook: bool = False  # write a table as xlsx
    to_file: bool = False  # not into a pipe, so a spreadsheet may open it


class Export(NamedTuple):
    content: bytes
    notices: list[str]
    steps: list[str]  # what is left to do on the platform


def export(
    course: Course, book: Gradebook, release: Release, to: str, options: ExportOptions = ExportOptions()
) -> Export:
    """`to` is one of ENDINGS."""
    # Feedback records what it shows, in a short transaction of its own.
    with nullcontext() if to == "feedback" else book.transaction(write=False):
        exporter = _Exporter(course, book, release, options)
        content = getattr(exporter, to)()
        exporter.note_unfinished()
        notices = exporter.notices
        if differences := gradescope_differences(book, release, exporter.grades):
            notices += ["These differ from Gradescope's scores; the gradebook is the record:"]
            notices += [f"  {line}" for line in differences]
    content = as_bytes(content)
    with book.transaction():
        note_output(book, content)
        if exporter.shown:
            record_shown(book, release.name, exporter.shown)
        if exporter.posted is not None:
            note_posted(book, release.name, to, exporter.posted)
    return Export(content, notices, exporter.steps)


def workbook_of(rows: _Rows, numeric: Collection[int]) -> bytes:
    """Outside the `numeric` columns every cell is text, so that an id keeps its zeros and a name is no formula."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Grades")
    sheet.freeze_panes = "B2"

    def cell(column: int, text: str) -> object:
        if not text or (column in numeric and re.fullmatch(r"-?\d+([.,]\d+)?", text)):
            return float(text.replace(",", ".")) if text else None
        plain = text[1:] if inert(text[1:]) == text else text
        written = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", plain))
        written.data_type = "s"
        return written

    for row in rows:
        sheet.append([cell(*pair) for pair in enumerate(row)])
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _record(release: Release, grade: Grade, result: Result | None, rubrics: "Rubrics") -> dict[str, Any]:
    from ..feedback.reasons import reason_lines, remarks_on_total

    parts = {}
    for name, part in grade.parts.items():
        message = " ".join(reason_lines(part, result.parts.get(name) if result else None, rubrics.get(name, ())))
        parts[name] = {"score": part.score, "max_score": part.max_score, "verdict": part.verdict, "message": message}
    scores = {"score": grade.score, "raw_score": grade.raw_score, "penalty": grade.penalty}
    rest = {"max_score": grade.max_score, "flags": grade.flags, "parts": parts}
    if message := " ".join(filter(None, [*remarks_on_total(release, grade), grade.comment])):
        rest["message"] = message
    return {"student": grade.student, "status": grade.status, **scores, **rest}


class _Exporter:
    def __init__(self, course: Course, book: Gradebook, release: Release, options: ExportOptions) -> None:
        self.course, self.book, self.release, self.options = course, book, release, options
        self.grades, self.students = class_grades(book, release), all_students(book)
        self.notices: list[str] = []
        self.steps: list[str] = []
        self.shown: dict[str, Level] = {}
        self.posted: dict[str, str] | None = None

    @cached_property
    def _disclosure(self) -> Disclosure:
        return Disclosure(self.book, self.release)

    def _table(self, rows: _Rows, numeric: Collection[int]) -> str | bytes:
        return workbook_of(rows, numeric) if self.options.workbook else csv_text(rows)

    def _with_results(self) -> Iterator[tuple[Grade, Result | None, "Rubrics"]]:
        from ..feedback.reasons import rubrics_as_marked

        for grade, result in zip(self.grades, results_of(self.book, (grade.attempt for grade in self.grades))):
            marked = any(part.source == "mark" for part in grade.parts.values())
            level = self._disclosure.level(grade.student) if marked else "public"  # a level is slow to work out
            yield grade, result, rubrics_as_marked(self.book, self.release, grade, level)

    def _notice(self, text: str, students: Sequence[str]) -> None:
        self.notices += naming(self.book, text, students)

    def note_unfinished(self) -> None:
        name = self.release.name
        pending = [grade for grade in self.grades if grade.status == "pending"]
        self._notice("No score yet, as a page has not been scanned", [g.student for g in pending if g.has("unscanned")])
        self._notice("No score yet, as marks are pending", [g.student for g in pending if not g.has("unscanned")])
        self._notice("No score yet, as they are held", [g.student for g in self.grades if g.status == "held"])
        self._notice(
            f"Graded before the last accepted edit; run `pacgrade grade {name}`",
            [g.student for g in self.grades if g.has("out_of_date")],
        )
        self._notice(
            "An answer or its rubric changed after it was marked", [g.student for g in self.grades if g.mark_outdated]
        )
        if self.release.settings.exam:
            parts = [(part, graded) for grade in self.grades for part, graded in grade.parts.items()]
            typed = {part for part, graded in parts if graded.verdict != "unanswered" or graded.note}
            if untyped := dict.fromkeys(part for part, _ in parts if part not in typed):
                self.notices.append(f"Nobody has an answer to {', '.join(untyped)}. Is a sheet still to be imported?")
        self._notice("Left out, as they handed in work but are off the roster", dropped_with_work(self.book, name))
        self.notices += kitless_notice(self.book, name)
        if scans := unclaimed_scans(self.book, name):
            self.notices.append(f"The scans have {scans}; see the Scans tab of `pacgrade review {name}`.")
        if held := len(held_attempts(self.book, name)):
            self.notices.append(f"{held} upload{'s are' if held > 1 else ' is'} held; see `pacgrade held {name}`.")

    def json(self) -> str:
        records = (json.dumps(_record(self.release, *one), ensure_ascii=False) for one in self._with_results())
        return "[\n" + ",\n".join(records) + "\n]\n"

    def otter(self) -> str:
        from .results import otter_results

        results = {
            grade.student: otter_results(
                self.release, grade, result, self._disclosure.can_hand_in(grade.student), rubrics
            )
            for grade, result, rubrics in self._with_results()
        }
        return json.dumps(results, ensure_ascii=False) + "\n"

    def xlsx(self) -> bytes:
        return workbook_of(*self._grade_table())

    def csv(self) -> str | bytes:
        table = self._table(*self._grade_table())
        return for_excel(table) if self.options.to_file and isinstance(table, str) else table

    def _grade_table(self) -> tuple[_Rows, range]:
        """The rows, and which columns are numbers."""
        parts = list(self.release.part_points)
        people = ["student", "name", "email", "section"]
        rows = [[*people, "status", "score", "raw_score", "penalty", "max_score", *parts, "flags", "comment"]]
        for grade in self.grades:
            final = grade.status == "graded"
            known = {n: p.score for n, p in grade.parts.items() if p.verdict not in UNSCORED}
            totals = [grade.score, grade.raw_score if final else None, grade.penalty if final else None]
            numbers = map(decimal_text, [*totals, grade.max_score, *map(known.get, parts)])
            person = map(inert, self.students[grade.student].cells)
            rows.append([*person, grade.status, *numbers, inert("; ".join(grade.flags)), inert(grade.comment)])
        return rows, range(len(people) + 1, len(rows[0]) - 2)

    def canvas(self) -> str | bytes:
        return self._posted("Canvas", Posting.canvas)

    def moodle(self) -> str | bytes:
        return self._posted("Moodle", Posting.moodle)

    def _posted(self, platform: str, table_of: Callable[[Posting], _Rows]) -> str | bytes:
        posting = Posting(self.book, self.release, self.grades, self.options)
        table = table_of(posting)
        self.notices += posting.notices
        if self.options.workbook:
            self.notices.append(f"{platform} imports only CSV, so this workbook is for reading.")
        else:
            self.steps, self.shown, self.posted = posting.steps, posting.shown, posting.figures
        return self._table(table, [table[0].index("Grade") if "Grade" in table[0] else len(table[0]) - 1])

    def feedback(self) -> bytes:
        from ..feedback.class_pages import feedback_pages

        check_dates(self.book, self.release)
        lacking = dict.fromkeys(grade.student for grade in self.grades)

        def pages() -> Iterator[tuple[str, str]]:
            for page in feedback_pages(self.course, self.book, self.release, self.notices):
                lacking.pop(page.student, None)
                yield f"{folder_name(page.student)}.html", page.html

        content = zipped(pages(), quick=True)
        self._notice("No page, as they have no graded upload", list(lacking))
        return content
