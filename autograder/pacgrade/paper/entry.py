"""Answers typed from paper, into the gradebook."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..course.release import Release
from ..course.tables import Table, column_key, read_table
from ..course.variant import Variant
from ..errors import AuthorError, PacgradeError, did_you_mean
from ..gradebook import attempts, rulings
from ..gradebook.attempts import Arrival, Attempt
from ..gradebook.releases import SPARE_OWNER, current_codes, variant_by_code, variants_of
from ..gradebook.store import Gradebook
from ..gradebook.students import find_student, student_by_id
from ..grading.archives import Files
from ..grading.result import SPARE_FLAG, Hold, Result
from .judging import FILE_NAME, SCORE, Paper, judge_cells

PLATFORM = "paper"
MAKE_UP_OWNER = SPARE_OWNER.format("make-up {}")

_ID_COLUMNS = ("id", "studentid", "student")
_CODE_COLUMNS = ("code", "variant", "variantcode")
_IGNORED_COLUMNS = ("name", "email", "seat", "section", "note", "notes", "comment", "comments", "remarks")


class Entry(NamedTuple):
    """One paper as it was typed."""

    student: str
    code: str
    cells: Mapping[str, str]  # the columns that are not empty
    line: int = 0


@dataclass
class SheetReport:
    new: int = 0
    unchanged: int = 0
    empty: int = 0
    held: int = 0
    unmarked: int = 0
    problems: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        counts = f"{self.new} new or changed, {self.unchanged} unchanged, {self.held} held; {self.empty} empty rows"
        lines = [f"Papers: {counts}.", *self.problems]
        if self.problems:
            lines.append("Correct those rows and import the sheet again. Everything else has been graded.")
        if self.unmarked:
            lines.append(f"Written answers that await a mark: {self.unmarked}.")
        return lines


def judge_paper(release: Release, variants: Sequence[Variant], files: Files, chosen: bool = False) -> Result:
    """Judges on the variant that has the paper's code or, if staff have `chosen` one, on the first."""
    paper = Paper.from_files(files)
    variant = next((variant for variant in variants if chosen or variant.code == paper.code), None)
    if not variant:
        return Result(held=Hold(f"The code '{paper.code}' is not this student's. Say which variant the paper is."))
    try:
        questions = variant.questions(release)
    except AuthorError:
        return Result(held=Hold("A problem could not be loaded; `pacgrade verify` names the fault."))
    flags = () if variant.student else (SPARE_FLAG,)
    return Result(variant.code, judge_cells(questions, paper.cells), FILE_NAME, flags=flags)


def read_sheet(release: Release, path: Path) -> list[Entry]:
    """Every row, the empty ones included."""
    names = [column for name in release.part_points for column in (name, name + SCORE)]
    keys = Counter(map(column_key, names))
    advice = f"It needs the columns id, code, {', '.join(list(release.part_points)[:2])} and so on."
    table = read_table(path, {*keys, *_ID_COLUMNS, *_CODE_COLUMNS}, advice)
    student, code = table.column(*_ID_COLUMNS), table.column(*_CODE_COLUMNS)
    if code is None:
        raise PacgradeError(f"{path} has no column 'code', for the variant code on each paper. {advice}")
    # Parts such as q1_m and q1_M differ only in their exact spelling.
    loosely = {column_key(name): name for name in names if keys[column_key(name)] == 1}
    columns: dict[str, int] = {}
    for index, title in enumerate(table.header):
        name = title if title in names else loosely.get(column_key(title))
        if name in columns:
            raise PacgradeError(f"{path}: two columns are called '{title}'. Keep one.")
        if name:
            columns[name] = index
    _refuse_misnamed(release, table, {student, code, *columns.values()}, set(columns))
    return [
        Entry(
            "" if student is None else row.cells[student],
            row.cells[code],
            {name: row.cells[index] for name, index in columns.items() if row.cells[index]},
            row.line,
        )
        for row in table.rows
    ]


def _refuse_misnamed(release: Release, table: Table, known: set[int | None], found: set[str]) -> None:
    """Another column is ignored, unless it could be an answer's under a wrong title."""
    all_found = {column.removesuffix(SCORE) for column in found} >= set(release.part_points)
    problems = tuple(column_key(slot.key) for slot in release.slots)
    for index, title in enumerate(table.header):
        key = column_key(title)
        if index in known or key in _IGNORED_COLUMNS or (all_found and not key.startswith(problems)):
            continue
        for row in (row for row in table.rows if row.cells[index]):
            which = f"the column '{title}'" if title else f"column {index + 1}, which has no title,"
            hint = did_you_mean(title, release.part_points) if title else ""
            raise table.fault(row, f"{which} is no answer of {release.name}.{hint} Remarks go under 'notes'.")


class _Match(NamedTuple):
    entry: Entry
    student: str | None
    variant: Variant | None
    hold: str

    @property
    def code(self) -> str:
        return self.variant.code if self.variant else self.entry.code


def _match(book: Gradebook, release: Release, entry: Entry) -> _Match:
    """Whose paper it is and which variant, or why that is in doubt."""
    variant = variant_by_code(book, release.name, "".join(entry.code.split()))
    try:
        student = find_student(book, entry.student).id if entry.student else variant.student if variant else ""
    except PacgradeError as error:
        return _Match(entry, None, variant, str(error))
    hold = ""
    if student and not student_by_id(book, student).active:
        hold = "This student has been dropped from the roster."
    elif not variant:
        own = [variant.code for variant in variants_of(book, release.name, student)]
        hold = f"No paper of {release.name} has the code '{entry.code}'." if entry.code else "The code is missing."
        hold += f" This student was issued {' and '.join(own)}." if own else ""
    elif not student:
        hold = f"The spare {variant.code} needs the id of the student who used it."
    elif variant.student not in ("", student):
        hold = f"The code {variant.code} belongs to {variant.student}."
    elif stray := {column.removesuffix(SCORE) for column in entry.cells} - _asked(release, variant):
        hold = f"The paper {variant.code} does not ask {', '.join(sorted(stray))}; is the answer in the right column?"
    return _Match(entry, student or None, variant, hold)


def _asked(release: Release, variant: Variant) -> set[str]:
    return {f"{draw.key}_{name}" for draw in variant.draws for name in release.problem(draw.edition).asked}


def _hold_repeats(matches: Sequence[_Match]) -> list[_Match]:
    """Nothing says which of two rows with one code, or for one student, is the right one."""
    lines: dict[str, list[int]] = {}

    def claims(match: _Match) -> list[str]:
        code = [f"The code {match.code}"] if match.variant else []
        return code + ([f"The student {match.student}"] if match.student else [])

    for match in matches:
        for claim in claims(match):
            lines.setdefault(claim, []).append(match.entry.line)
    held = []
    for match in matches:
        repeated = next((claim for claim in claims(match) if len(lines[claim]) > 1), "")
        cause = f"{repeated} has answers on {len(lines[repeated])} rows." if repeated else ""
        held.append(match._replace(hold=f"{match.hold} {cause}".strip()))
    return held


def _earlier_paper(book: Gradebook, release: Release, match: _Match) -> tuple[Attempt | None, Paper]:
    """The last time that this paper was typed. A held row may hold someone else's answers, so it is passed over."""
    for attempt in attempts.attempts_of(book, release.name, match.student or ""):
        if attempt.platform == PLATFORM and not attempt.dismissed and not attempt.hold:
            paper = typed_answers(book, attempt)
            if match.code in (paper.code, attempt.chosen_variant):
                return attempt, paper
    return None, Paper(match.code, {}, {})


def _store(book: Gradebook, release: Release, match: _Match, paper: Paper) -> Attempt:
    origin = f"paper {match.code} {match.student or match.entry.student}".strip()
    arrival = Arrival(origin, paper.to_files(), match.student, platform=PLATFORM, hold=match.hold, active=True)
    attempt = attempts.attempt_by_id(book, release.name, attempts.record(book, release.name, arrival))
    if match.variant and not (match.hold or attempt.hold or attempt.assigned):
        result = judge_paper(release, [match.variant], arrival.files, chosen=True)
        attempts.save_result(book, attempt, result, release.digest)
    return attempts.attempt_by_id(book, release.name, attempt.id)


def _take(book: Gradebook, release: Release, match: _Match, make_up: str, again: bool) -> tuple[Attempt, bool]:
    """The row's attempt, and whether it is news. An empty cell keeps what another sheet said."""
    before, paper = _earlier_paper(book, release, match)
    changes = {column: text for column, text in match.entry.cells.items() if paper.sheet.get(column) != text}
    if before and (again or not changes):
        return before, False
    if not (before or match.hold or match.code == make_up):
        match = match._replace(hold=_other_paper(book, release, match, make_up))
    attempt = _store(book, release, match, Paper(match.code, {**paper.cells, **changes}, {**paper.sheet, **changes}))
    return attempt, not (attempt.assigned or attempt.dismissed)


def _other_paper(book: Gradebook, release: Release, match: _Match, make_up: str) -> str:
    """A mistyped id, or a row that still has its first code, must not replace a student's real paper."""
    if make_up:
        return f"This student has the make-up paper {make_up}; check the code on the paper."
    counted, _ = attempts.standing(attempts.attempts_of(book, release.name, match.student or ""))
    return f"This student already has answers, from {counted.origin}." if counted else ""


def _dismiss_corrected(book: Gradebook, release: Release, codes: set[str], taken: Sequence[Attempt]) -> None:
    """A row that named nobody leaves the queue once its paper has been taken under a student's id."""
    for attempt in attempts.held_attempts(book, release.name):
        unmatched = attempt.platform == PLATFORM and not attempt.student and attempt not in taken
        if unmatched and typed_answers(book, attempt).code in codes:
            rulings.dismiss(book, attempt, "its row was corrected")


def _sheet_key(release: Release, path: Path) -> str:
    """A file that has not been saved since it was taken has no news, even where another sheet has corrected it."""
    return f"answers {release.name} {path.stat().st_mtime_ns} {attempts.digest_of({'': path.read_bytes()})}"


def take_sheet(book: Gradebook, release: Release, path: Path) -> SheetReport:
    """Stores and judges every row that has answers. Taking the same sheet again changes nothing."""
    entries = read_sheet(release, path)
    report = SheetReport(empty=sum(not entry.cells for entry in entries))
    with book.transaction():
        issued, taken, settled = current_codes(book, release.name), [], set()
        again = bool(book.value("SELECT 1 FROM meta WHERE key = ?", key := _sheet_key(release, path)))
        for match in _hold_repeats([_match(book, release, entry) for entry in entries if entry.cells]):
            make_up, _ = issued.get(MAKE_UP_OWNER.format(match.student), ("", 0))
            attempt, is_new = _take(book, release, match, make_up, again)
            taken.append(attempt)
            where = f"Line {match.entry.line}" + (f", {match.student}" if match.student else "")
            if attempt.cause and not attempt.dismissed:
                report.held += 1
                report.problems.append(f"{where}: held as attempt {attempt.id}. {attempt.cause}")
                continue
            settled.add(match.code)
            report.new, report.unchanged = report.new + is_new, report.unchanged + (not is_new)
            for name, part in (attempts.result_of(book, attempt) or Result()).parts.items():
                if part.detail:
                    report.problems.append(f"{where}, {name}: {part.detail}")
                report.unmarked += part.verdict == "pending" and not part.detail
        _dismiss_corrected(book, release, settled, taken)
        if report.new and not again:
            book.run("INSERT INTO meta VALUES (?, '')", key)
    return report


def _paper_to_type(book: Gradebook, release: Release, match: _Match) -> tuple[Attempt | None, Paper]:
    """As in a sheet, a spare under a mistyped id must not replace a student's real paper."""
    before, paper = _earlier_paper(book, release, match)
    is_free_spare = match.variant and not match.variant.student
    if is_free_spare and not before and (cause := _other_paper(book, release, match, "")):
        raise PacgradeError(f"{cause} Check the id, or dismiss that paper first.")
    return before, paper


def enter_answers(book: Gradebook, release: Release, student: str, code: str, answers: Mapping[str, str]) -> Result:
    """Stores and judges one paper. A column that is not given keeps its text, and an empty one loses it.

    The `detail` of a part says why its text could not be read.
    """
    for column in answers:
        if column.removesuffix(SCORE) not in release.part_points:
            raise PacgradeError(f"{release.name} has no answer {column}.{did_you_mean(column, release.part_points)}")
    typed = {column: text.strip() for column, text in answers.items()}
    with book.transaction():
        match = _match(book, release, Entry(student, code, {column: text for column, text in typed.items() if text}))
        if match.hold:
            raise PacgradeError(match.hold)
        _, paper = _paper_to_type(book, release, match)
        cells = {column: text for column, text in {**paper.cells, **typed}.items() if text}
        if not cells:
            raise PacgradeError(f"No answer was typed for {match.student}.")
        attempt = _store(book, release, match, Paper(match.code, cells, paper.sheet))
        return attempts.result_of(book, attempt) or Result()


def find_paper(book: Gradebook, release: Release, who: str, code: str) -> tuple[str, Variant, Attempt | None]:
    """Whose paper it is, its variant, and the attempt that holds what has been typed from it so far.

    The student may be left out unless it is an unused spare, and the code if they were issued only one."""
    if who and not code and len(own := variants_of(book, release.name, find_student(book, who).id)) == 1:
        code = own[0].code
    match = _match(book, release, Entry(who, code, {}))
    if match.hold or not (match.student and match.variant):
        raise PacgradeError(match.hold)
    return match.student, match.variant, _paper_to_type(book, release, match)[0]


def typed_answers(book: Gradebook, attempt: Attempt) -> Paper:
    """What was typed for an attempt whose platform is paper."""
    return Paper.from_files(attempts.files_of(book, attempt))
