"""The gradebook as a file: for programs, spreadsheets, Canvas, Moodle and students."""

import io
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import cached_property
from typing import Any, NamedTuple

from ..course.folder import Course
from ..course.release import Release
from ..course.tables import column_key, csv_text, inert
from ..errors import PacgradeError
from ..files import folder_name
from ..gradebook.attempts import attempts_by_student, dropped_with_work, held_attempts, results_of
from ..gradebook.grades import Grade, class_grades
from ..gradebook.outputs import note_output
from ..gradebook.policy import time_in_words
from ..gradebook.shown import Disclosure
from ..gradebook.store import Gradebook
from ..gradebook.students import all_students, naming
from ..grading.result import Result
from ..zips import zipped
from . import canvas, moodle
from .differences import gradescope_differences

# Each format, and the endings that its file may have.
ENDINGS = {"json": [".json"], "otter": [".json"], "feedback": [".zip"], "xlsx": [".xlsx"]}
ENDINGS |= dict.fromkeys(["csv", "canvas", "moodle"], [".csv", ".xlsx"])

_Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class ExportOptions:
    column: str = ""  # Canvas's title or id for the assignment
    missing_zero: bool = False
    comments: bool = False  # fill Moodle's feedback comments too
    workbook: bool = False  # write a table as xlsx


class Export(NamedTuple):
    content: bytes
    notices: list[str]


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
    content = content.encode() if isinstance(content, str) else content
    note_output(book, content)
    return Export(content, notices)


def _workbook(rows: _Rows, numeric: Collection[int]) -> bytes:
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


def _number(value: float | None, places: int = 6) -> str:
    return "" if value is None else f"{value:.{places}f}".rstrip("0").rstrip(".")


def _with_a_grade(cells: Mapping[str, str]) -> set[str]:
    """The students whose cell on the platform is neither empty nor zero."""
    return {student for student, cell in cells.items() if cell.strip("0.,-")}


def _record(grade: Grade, result: Result | None) -> dict[str, Any]:
    parts = {}
    for name, part in grade.parts.items():
        said = [part.note or (result.parts[name].message if result else ""), part.comment]
        message = " ".join(filter(None, said))
        parts[name] = {"score": part.score, "max_score": part.max_score, "verdict": part.verdict, "message": message}
    scores = {"score": grade.score, "raw_score": grade.raw_score, "penalty": grade.penalty}
    rest = {"max_score": grade.max_score, "flags": grade.flags, "parts": parts}
    return {"student": grade.student, "status": grade.status, **scores, **rest}


class _Exporter:
    def __init__(self, course: Course, book: Gradebook, release: Release, options: ExportOptions) -> None:
        self.course, self.book, self.release, self.options = course, book, release, options
        self.grades, self.students = class_grades(book, release), all_students(book)
        self.notices: list[str] = []

    @cached_property
    def _disclosure(self) -> Disclosure:
        return Disclosure(self.book, self.release)

    def _table(self, rows: _Rows, numeric: Collection[int]) -> str | bytes:
        return _workbook(rows, numeric) if self.options.workbook else csv_text(rows)

    def _with_results(self) -> Iterator[tuple[Grade, Result | None]]:
        return zip(self.grades, results_of(self.book, (grade.attempt for grade in self.grades)))

    def _notice(self, text: str, students: Sequence[str]) -> None:
        self.notices += naming(self.book, text, students)

    def note_unfinished(self) -> None:
        name = self.release.name
        self._notice("No score yet, as marks are pending", [g.student for g in self.grades if g.status == "pending"])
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
        if held := len(held_attempts(self.book, name)):
            self.notices.append(f"{held} upload{'s are' if held > 1 else ' is'} held; see `pacgrade held {name}`.")

    def json(self) -> str:
        records = (json.dumps(_record(*pair), ensure_ascii=False) for pair in self._with_results())
        return "[\n" + ",\n".join(records) + "\n]\n"

    def otter(self) -> str:
        from .results import otter_results

        results = {
            grade.student: otter_results(self.release, grade, result, self._disclosure.can_hand_in(grade.student))
            for grade, result in self._with_results()
        }
        return json.dumps(results, ensure_ascii=False) + "\n"

    def xlsx(self) -> bytes:
        return _workbook(*self._grade_table())

    def csv(self) -> str | bytes:
        return self._table(*self._grade_table())

    def _grade_table(self) -> tuple[_Rows, range]:
        """The rows, and which columns are numbers."""
        parts = list(self.release.part_points)
        people = ["student", "name", "email", "section"]
        rows = [[*people, "status", "score", "raw_score", "penalty", "max_score", *parts, "flags", "comment"]]
        for grade in self.grades:
            final = grade.status == "graded"
            known = {n: p.score for n, p in grade.parts.items() if p.verdict not in ("pending", "grader_error")}
            totals = [grade.score, grade.raw_score if final else None, grade.penalty if final else None]
            numbers = map(_number, [*totals, grade.max_score, *map(known.get, parts)])
            person = map(inert, self.students[grade.student][:4])
            rows.append([*person, grade.status, *numbers, inert("; ".join(grade.flags)), inert(grade.comment)])
        return rows, range(len(people) + 1, len(rows[0]) - 2)

    def _final_scores(self, platform: str, maxima: Mapping[str, float], no_zero: Collection[str]) -> dict[str, str]:
        """Each final score, out of the platform's maximum. It has a grade or work of the `no_zero` students."""
        wanted = ("graded", "missing") if self.options.missing_zero else ("graded",)
        # Who seems to have handed in nothing may own an upload that matched nobody.
        if self.options.missing_zero and any(not a.student for a in held_attempts(self.book, self.release.name)):
            raise PacgradeError(
                f"Some uploads match nobody, so a missing student may have handed one in. Settle those in `pacgrade "
                f"held {self.release.name}` before giving zeros."
            )
        can_hand_in = self._disclosure.can_hand_in
        waiting = {g.student for g in self.grades if g.status == "missing" and can_hand_in(g.student)}
        spared = {g.student for g in self.grades if g.status == "missing" and g.student in no_zero} - waiting
        ready = [g for g in self.grades if g.status in wanted and not g.in_doubt]
        ready = [g for g in ready if g.student not in waiting and g.student not in spared]
        self._notice("Left out until a later upload is settled", [g.student for g in self.grades if g.in_doubt])
        self._notice(
            f"Left out, as {platform}'s sheet lacks them", [g.student for g in ready if g.student not in maxima]
        )
        missing = [g.student for g in self.grades if g.status == "missing"]
        if self.options.missing_zero:
            self._notice("Left out, as they can still hand in", [student for student in missing if student in waiting])
            self._notice(f"No zero, as {platform} has a grade or work of theirs", [s for s in missing if s in spared])
        else:
            self._notice("Left out, as they handed in nothing; --missing-zero gives them 0", missing)
        cells, scales = {}, set()
        for grade in (grade for grade in ready if grade.student in maxima):
            score, most = grade.score or 0, maxima[grade.student]
            if most != grade.max_score and most and grade.max_score:
                score = score * most / grade.max_score
                scales.add(f"Scores are scaled from {grade.max_score:g} points to {platform}'s {most:g}.")
            cells[grade.student] = _number(score, 2 if most == round(most, 2) else 6)
        self.notices += sorted(scales)
        self._notice(
            f"Keep their grades hidden in {platform}, as they can still hand in", [*filter(can_hand_in, cells)]
        )
        if self.options.workbook:
            self.notices.append(f"{platform} imports only CSV, so this workbook is for reading.")
        return cells

    def canvas(self) -> str | bytes:
        rows, column = canvas.canvas_rows(self.book), canvas.find_column(self.book, self.release, self.options.column)
        points = column.points
        if points is None:
            points = max((grade.max_score for grade in self.grades), default=0)
        if column.is_new:
            self.notices.append(
                f"The imported gradebook has no column '{column.title}', so Canvas will look for that title and may "
                "offer to make a new assignment. To fill another, give --column."
            )
        there = {student: row.cells.get(column.title, "").strip() for student, row in rows.items()}
        cells = self._final_scores("Canvas", dict.fromkeys(rows, points), _with_a_grade(there))
        excused = {student for student in cells if there[student].upper() == "EX"}
        self._notice("Left out, as Canvas has them excused", [student for student in cells if student in excused])
        cells = {student: cell for student, cell in cells.items() if student not in excused}
        cells |= {grade.student: "EX" for grade in self.grades if grade.status == "excused" and grade.student in rows}
        return self._table(canvas.import_table(column.title, _number(points), rows, cells), [5])

    def moodle(self) -> str | bytes:
        rows = moodle.moodle_rows(self.book, self.release.name)
        moodle.check_dates(self.book, self.release)
        attempts = attempts_by_student(self.book, self.release.name)
        known = [grade.student for grade in self.grades if grade.student in rows]
        unseen = [s for s in known if moodle.has_unseen_upload(self.release, rows[s], attempts.get(s, ()))]
        self._notice("Moodle has an upload that is newer than the download; download and grade it", unseen)
        no_zero = {*unseen, *_with_a_grade({student: row.cell("grade") for student, row in rows.items()})}
        cells = self._final_scores("Moodle", {student: moodle.maximum(row) for student, row in rows.items()}, no_zero)
        self._notice("Moodle will skip these locked grades", [s for s in cells if moodle.is_locked(rows[s])])
        excused = [grade.student for grade in self.grades if grade.status == "excused"]
        self._notice("Left out, as the worksheet cannot excuse anyone; exclude their grades in Moodle", excused)
        saved = time_in_words(self.release, datetime.fromtimestamp(min(r.saved for r in rows.values()), timezone.utc))
        self.notices.append(
            f"This fills in the worksheet read at {saved}. Moodle skips a grade that changed after its download"
            + (", and replaces newer comments with the sheet's." if self.options.comments else ".")
        )
        comments = {grade.student: grade.comment for grade in self.grades if grade.comment}
        if not self.options.comments:
            self._notice("To post their comments, import a fresh worksheet and add --comments", list(comments))
        table = moodle.filled_worksheet(rows, cells, comments if self.options.comments else None)
        return self._table(table, [index for index, title in enumerate(table[0]) if column_key(title) == "grade"])

    def feedback(self) -> bytes:
        from ..feedback.class_pages import feedback_pages

        moodle.check_dates(self.book, self.release)
        lacking = dict.fromkeys(grade.student for grade in self.grades)

        def pages() -> Iterator[tuple[str, str]]:
            for page in feedback_pages(self.course, self.book, self.release, self.notices):
                lacking.pop(page.student, None)
                yield f"{folder_name(page.student)}.html", page.html

        content = zipped(pages(), quick=True)
        self._notice("No page, as they have no graded upload", list(lacking))
        return content
