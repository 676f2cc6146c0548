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
from ..gradebook.grades import grade_of
from ..gradebook.marks import Mark
from ..gradebook.papers import MAKE_UP_OWNER, is_spare
from ..gradebook.releases import current_codes, variant_by_code, variants_of
from ..gradebook.scans import holder_of, is_scanned
from ..gradebook.store import Gradebook
from ..gradebook.students import find_student, student_by_id
from ..grading.result import SPARE_FLAG, Flag, Hold, Result
from .judging import BLANK, FILE_NAME, NO_PAGE, SCORE, Transcript, judge_cells, read_score
from .stored import (
    PLATFORM,
    all_answers,
    is_unused,
    mark_scores,
    note_typed,
    typed_answers,
    typed_papers,
    waiting_parts,
)

_ID_COLUMNS = ("id", "studentid", "student")
_CODE_COLUMNS = ("code", "variant", "variantcode")
_IGNORED_COLUMNS = ("name", "email", "seat", "section", "note", "notes", "comment", "comments", "remarks")


class TypedRow(NamedTuple):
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
    passed_over: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        counts = f"{self.new} new or changed, {self.unchanged} unchanged, {self.held} held; {self.empty} empty rows"
        lines = [f"Papers: {counts}.", *self.problems]
        if self.problems:
            lines.append("Correct those rows and import the sheet again. Everything else has been graded.")
        lines += self.passed_over
        if self.unmarked:
            lines.append(f"Written answers that await a mark: {self.unmarked}.")
        return lines


def judge_paper(release: Release, variants: Sequence[Variant], typed: Transcript, chosen: bool = False) -> Result:
    """Judges on the variant that has the paper's code or, if staff have `chosen` one, on the first."""
    variant = next((variant for variant in variants if chosen or variant.code == typed.code), None)
    if not variant:
        return Result(held=Hold(f"The code '{typed.code}' is not this student's. Say which variant the paper is."))
    try:
        questions = variant.questions(release)
    except AuthorError:
        return Result(held=Hold("A problem could not be loaded; `pacgrade verify` names the fault."))
    parts, flags = judge_cells(questions, typed.cells, typed.identity), [SPARE_FLAG] * is_spare(variant.owner)
    for name, part in parts.items():
        if part.verdict == "pending" and part.detail:
            flags.append(Flag(f"what was typed for {name} cannot be read", "unread", name))
        elif typed.cells.get(name) == NO_PAGE:
            flags.append(Flag(f"the page with {name} has not been scanned", "unscanned", name))
    # A paper shows one issue, so only staff can say what work on a withdrawn one is worth.
    for draw in (draw for draw in variant.draws if release.is_retired(draw.edition)):
        flags.append(Flag(f"the paper has the withdrawn issue of {draw.key}, so mark it by hand", "retired_issue"))
        for name in release.points_of({draw.key: draw.edition}):
            parts[name] = parts[name]._replace(score=0, verdict="pending", message="Awaiting a mark.")
    return Result(variant.code, parts, FILE_NAME, flags=flags)


def read_sheet(release: Release, path: Path) -> list[TypedRow]:
    """Every row, the empty ones included."""
    names = [column for name in release.part_points for column in (name, name + SCORE)]
    spellings = Counter(map(column_key, names))
    advice = f"It needs the columns id, code, {', '.join(list(release.part_points)[:2])} and so on."
    table = read_table(path, {*spellings, *_ID_COLUMNS, *_CODE_COLUMNS}, advice)
    student, code = table.column(*_ID_COLUMNS), table.column(*_CODE_COLUMNS)
    if code is None:
        raise PacgradeError(f"{path} has no column 'code', for the variant code on each paper. {advice}")
    # Parts such as q1_m and q1_M differ only in their exact spelling.
    loosely = {column_key(name): name for name in names if spellings[column_key(name)] == 1}
    columns: dict[str, int] = {}
    for index, title in enumerate(table.header):
        name = title if title in names else loosely.get(column_key(title))
        if name in columns:
            raise PacgradeError(f"{path}: two columns are called '{title}'. Keep one.")
        if name:
            columns[name] = index
    _refuse_misnamed(release, table, {student, code, *columns.values()}, set(columns))
    return [
        TypedRow(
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
    row: TypedRow
    student: str | None
    variant: Variant | None
    hold: str

    @property
    def code(self) -> str:
        return self.variant.code if self.variant else self.row.code


def _match(book: Gradebook, release: Release, row: TypedRow) -> _Match:
    """Whose paper it is and which variant, or why that is in doubt."""
    variant = variant_by_code(book, release.name, "".join(row.code.split()))
    try:
        student = find_student(book, row.student).id if row.student else variant.student if variant else ""
    except PacgradeError as error:
        return _Match(row, None, variant, str(error))
    hold = ""
    if student and not student_by_id(book, student).active:
        hold = "This student has been dropped from the roster."
    elif not variant:
        own = [variant.code for variant in variants_of(book, release.name, student)]
        hold = f"No paper of {release.name} has the code '{row.code}'." if row.code else "The code is missing."
        hold += f" This student was issued {' and '.join(own)}." if own else ""
    elif not student:
        hold = f"The spare {variant.code} needs the id of the student who used it."
    elif variant.student not in ("", student):
        hold = f"The code {variant.code} belongs to {variant.student}."
    elif is_scanned(book, release.name, variant.code) and (
        holder := holder_of(book, release.name, variant.code)
    ) not in (None, student):
        hold = f"The scanned paper {variant.code} has been assigned to {holder}."
    elif stray := {column.removesuffix(SCORE) for column in row.cells} - _asked(release, variant):
        hold = f"The paper {variant.code} does not ask {', '.join(sorted(stray))}; is the answer in the right column?"
    return _Match(row, student or None, variant, hold)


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
            lines.setdefault(claim, []).append(match.row.line)
    held = []
    for match in matches:
        repeated = next((claim for claim in claims(match) if len(lines[claim]) > 1), "")
        cause = f"{repeated} has answers on {len(lines[repeated])} rows." if repeated else ""
        held.append(match._replace(hold=f"{match.hold} {cause}".strip()))
    return held


def _versions(book: Gradebook, release: Release, match: _Match) -> list[tuple[Attempt, Transcript]]:
    """Each time that this paper was typed, latest first. A held row may be someone else's, so it is passed over."""
    found = typed_papers(book, release, match.student or "")
    return [(one, typed) for one, typed in found if match.code in (typed.code, one.chosen_variant) and not one.hold]


def _latest(match: _Match, versions: Sequence[tuple[Attempt, Transcript]]) -> tuple[Attempt | None, Transcript]:
    empty = Transcript(match.code, {}, {}, match.code)
    return next(((attempt, typed) for attempt, typed in versions if not attempt.dismissed), (None, empty))


def _store(book: Gradebook, release: Release, match: _Match, typed: Transcript, restore: bool = False) -> Attempt:
    origin = f"paper {match.code} {match.student or match.row.student}".strip()
    arrival = Arrival(origin, typed.to_files(), match.student, platform=PLATFORM, hold=match.hold, active=True)
    number = attempts.record(book, release.name, arrival)
    attempt = attempts.attempt_by_id(book, release.name, number)
    if is_unused(attempt) and match.student:
        rank = attempts.rank_among(attempts.attempts_of(book, release.name, match.student), attempt, active=True)
        ruling = rulings.Ruling.of(attempt)._replace(dismissed=False, hold=match.hold, rank=rank)
        rulings.save_ruling(book, attempt, ruling, "it may have been used after all")
        attempt = attempts.attempt_by_id(book, release.name, number)
    if restore and match.student and attempts.counting_attempt(book, release.name, match.student) != attempt:
        rulings.assign(book, attempt, match.student, "", "", "typed in again")
        attempt = attempts.attempt_by_id(book, release.name, number)
    if match.variant and not (match.hold or attempt.hold or attempt.dismissed) and (restore or not attempt.assigned):
        result = judge_paper(release, [match.variant], all_answers(book, attempt), chosen=True)
        attempts.save_result(book, attempt, result, release.digest)
    return attempts.attempt_by_id(book, release.name, number)


def judge_again(book: Gradebook, release: Release, attempt: Attempt) -> Result:
    """After more of its boxes have been read. Call it in a transaction."""
    typed = all_answers(book, attempt)
    variant = variant_by_code(book, release.name, attempt.chosen_variant or typed.code)
    is_theirs = variant and (attempt.chosen_variant or variant.student in ("", *attempt.submitters))
    result = judge_paper(release, [variant] if variant and is_theirs else [], typed, chosen=True)
    attempts.save_result(book, attempt, result, "" if result.faults else release.digest)
    return result


def open_paper(book: Gradebook, release: Release, student: str, code: str, refuse: bool = False) -> None:
    """Makes a scanned paper the student's attempt. What holds a sheet's row holds it, or with `refuse` stops it."""
    match = _match(book, release, TypedRow(student, code, {}))
    make_up, _ = current_codes(book, release.name).get(MAKE_UP_OWNER.format(student), ("", 0))
    if not (match.hold or code == make_up):
        match = match._replace(hold=_other_paper(book, release, match, make_up))
    if refuse and match.hold:
        raise PacgradeError(f"{match.hold} Check the id, or dismiss the other paper first.")
    mark_scores(book, release, _store(book, release, match, Transcript(code, {}, {}, code), restore=refuse))


class _Taken(NamedTuple):
    attempt: Attempt
    is_new: bool
    stale: Sequence[str]  # the columns whose text has been corrected since a sheet had it
    replaced: Mapping[str, Mark] = {}  # marks that were not given by this paper's earlier scores


def _take(book: Gradebook, release: Release, match: _Match, make_up: str) -> _Taken:
    """Stores and judges one row.

    An empty cell keeps what another sheet said.
    """
    versions = _versions(book, release, match)
    before, typed = _latest(match, versions)
    seen = {cell for _, version in versions for cell in version.sheet.items()}
    news = {column: text for column, text in match.row.cells.items() if (column, text) not in seen}
    stale = [
        column for column, text in match.row.cells.items() if text not in (news.get(column), typed.cells.get(column))
    ]
    if versions and not news:
        return _Taken(before or versions[0][0], False, stale if before else [])
    if not before:
        news, stale = dict(match.row.cells), []
        if not (match.hold or match.code == make_up):
            match = match._replace(hold=_other_paper(book, release, match, make_up))
    changed = typed._replace(code=match.code, cells={**typed.cells, **news}, sheet={**typed.sheet, **news})
    if not match.hold:
        note_typed(book, release.name, match.code, news)
    attempt = _store(book, release, match, changed)
    marks = mark_scores(book, release, attempt, [c for c, text in news.items() if text != typed.cells.get(c, BLANK)])
    earlier = {part: read_score(typed.cells.get(part + SCORE, BLANK)) for part in marks}
    replaced = {
        part: marks[part] for part, score in earlier.items() if score is None or float(score) != marks[part].score
    }
    return _Taken(attempt, not (attempt.assigned or attempt.dismissed), stale, replaced)


def _other_paper(book: Gradebook, release: Release, match: _Match, make_up: str) -> str:
    """A mistyped id, or a row that still has its first code, must not replace a student's real paper."""
    if make_up:
        return f"This student has the make-up paper {make_up}; check the code on the paper."
    counted = attempts.counting_attempt(book, release.name, match.student or "")
    return f"This student already has answers, from {counted.origin}." if counted else ""


def _dismiss_corrected(book: Gradebook, release: Release, codes: set[str], taken: Sequence[Attempt]) -> None:
    """A row that named nobody leaves the queue once its paper has been taken under a student's id."""
    for attempt in attempts.held_attempts(book, release.name):
        unmatched = attempt.platform == PLATFORM and not attempt.student and attempt not in taken
        if unmatched and typed_answers(book, attempt).code in codes:
            rulings.dismiss(book, attempt, "its row was corrected")


def take_sheet(book: Gradebook, release: Release, path: Path) -> SheetReport:
    """Stores and judges every row that has answers. Taking the same sheet again changes nothing."""
    rows = read_sheet(release, path)
    report = SheetReport(empty=sum(not row.cells for row in rows))
    with book.transaction():
        issued, taken, settled = current_codes(book, release.name), [], set()
        for match in _hold_repeats([_match(book, release, row) for row in rows if row.cells]):
            make_up, _ = issued.get(MAKE_UP_OWNER.format(match.student), ("", 0))
            attempt, is_new, stale, replaced = _take(book, release, match, make_up)
            taken.append(attempt)
            where = f"Line {match.row.line}" + (f", {match.student}" if match.student else "")
            if attempt.cause and not attempt.dismissed:
                report.held += 1
                report.problems.append(f"{where}: held as attempt {attempt.id}. {attempt.cause}")
                continue
            if attempt.dismissed or stale:
                what = (
                    f"attempt {attempt.id} was dismissed" if attempt.dismissed else f"{', '.join(stale)} was corrected"
                )
                advice = "That stands. To go back, type it in the Paper tab of `pacgrade review`."
                report.passed_over.append(f"{where}: {what} after a sheet said this. {advice}")
            for part, mark in replaced.items():
                report.passed_over.append(f"{where}: its score for {part} replaced the mark {mark} by {mark.who}.")
            settled.add(match.code)
            report.new, report.unchanged = report.new + is_new, report.unchanged + (not is_new)
            if not attempt.dismissed and match.student:
                waiting = waiting_parts(book, attempt, grade_of(book, release, match.student))
                report.problems += [f"{where}, {name}: {cause}" for name, cause in waiting.items() if cause]
                report.unmarked += sum(not cause for cause in waiting.values())
        _dismiss_corrected(book, release, settled, taken)
    return report


def _paper_to_type(book: Gradebook, release: Release, match: _Match) -> tuple[Attempt | None, Transcript]:
    """As in a sheet, a spare under a mistyped id must not replace a student's real paper."""
    before, typed = _latest(match, _versions(book, release, match))
    is_free_spare = match.variant and not match.variant.student
    if is_free_spare and not before and (cause := _other_paper(book, release, match, "")):
        raise PacgradeError(f"{cause} Check the id, or dismiss that paper first.")
    return before, typed


def enter_answers(book: Gradebook, release: Release, student: str, code: str, answers: Mapping[str, str]) -> Result:
    """Stores and judges one paper. A column that is not given keeps its text, and an empty one loses it.

    A score that is given becomes the part's mark. The `detail` of a part says why its text could not be read.
    """
    for column in answers:
        if column.removesuffix(SCORE) not in release.part_points:
            raise PacgradeError(f"{release.name} has no answer {column}.{did_you_mean(column, release.part_points)}")
    given = {column: text.strip() for column, text in answers.items()}
    with book.transaction():
        match = _match(book, release, TypedRow(student, code, {column: text for column, text in given.items() if text}))
        if match.hold:
            raise PacgradeError(match.hold)
        _, typed = _paper_to_type(book, release, match)
        cells = {column: text for column, text in {**typed.cells, **given}.items() if text}
        if not (cells or is_scanned(book, release.name, match.code)):
            raise PacgradeError(f"No answer was typed for {match.student}.")
        note_typed(book, release.name, match.code, given)
        attempt = _store(book, release, match, typed._replace(code=match.code, cells=cells), restore=True)
        mark_scores(book, release, attempt, given)
        return attempts.result_of(book, attempt) or Result()


def find_paper(book: Gradebook, release: Release, who: str, code: str) -> tuple[str, Variant, Attempt | None]:
    """Whose paper it is, its variant, and the attempt that holds what has been typed from it so far.

    The student may be left out unless it is an unused spare, and the code if they were issued only one."""
    if who and not code and len(own := variants_of(book, release.name, find_student(book, who).id)) == 1:
        code = own[0].code
    match = _match(book, release, TypedRow(who, code, {}))
    if match.hold or not (match.student and match.variant):
        raise PacgradeError(match.hold)
    return match.student, match.variant, _paper_to_type(book, release, match)[0]
