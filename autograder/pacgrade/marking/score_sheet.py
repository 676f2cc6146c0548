"""Reads scores from outside pacgrade out of a sheet. A row that is unclear stops the whole import."""

import re
from pathlib import Path
from typing import NamedTuple

from ..course.roster import COLUMNS, fold, plain_id
from ..course.tables import DateCell, PercentCell, Row, Table, column_key, read_table
from ..errors import PacgradeError
from ..gradebook.outside import Score, outside_scores
from ..gradebook.store import Gradebook
from ..gradebook.students import by_canvas_id, known_as

_WHO = (*COLUMNS["id"], *COLUMNS["login"], *COLUMNS["email"])
_SCORE = ("score", "totalscore", "grade", "points", "mark", "marks", "total")
_MAXIMUM = ("maxpoints", "maximumgrade", "maxscore", "outof", "pointspossible", "maximum", "max")
_DETAILS = {key for keys in COLUMNS.values() for key in keys}
_ADVICE = "It needs a column of ids or emails and one of scores, as in id,score."
_NUMBER = r"\d{1,7}(?:[.,]\d*)?|[.,]\d+"
_CELL = re.compile(rf"\+?({_NUMBER}) ?(?:(%)|(?:/|out of|of) ?({_NUMBER}))?(?: ?(?:pts?|points?|marks?))?")
_TITLE_MAXIMUM = re.compile(
    rf"(?:out of|(?<!\d)/|\bmax(?:imum|points)?|total pts)[ :.]*({_NUMBER})(?![\d/%])"
    rf"|[(\[] ?({_NUMBER}) ?(?:pts?|points?|marks?)\b"
)
_SAYS_MAXIMUM = (
    r"out of|max(?:imum)?\.?(?: ?(?:points?|pts|score|grade|marks?))?|(?:points|marks) (?:possible|available)"
)
_MAXIMUM_LABEL = re.compile(rf"(?:{_SAYS_MAXIMUM}|(?:possible|total) (?:points|marks))\W*")
_STATED_MAXIMUM = re.compile(rf"\b(?:{_SAYS_MAXIMUM})[ :=]*({_NUMBER})(?![\d/%])|\b({_NUMBER}) ?(?:pts|points|marks)\b")
_BRACKETED = re.compile(r"[(\[] ?([1-9]\d{1,2}) ?[)\]]$")
_REVISED = re.compile(
    r"\b(re-?(grad|mark|scor|vis)|adjust|corrected|curved|moderated|updated|(new|final)( (score|grade|mark|total)|$))"
)
_TITLE_PERCENT = re.compile(r"(?<![\d ]) ?(%|percent(age)?|pct)[)\]]?$")  # after a number it is a weight
_BLANK = re.compile(r"[-–—]*|n/?a")
_SUMMARY = re.compile(r"\W*$|#|(class |grand )?(average|avg|mean|median|totals?|sum|count|max|min|maximum|minimum)\b")


class SheetOptions(NamedTuple):
    out_of: float | None = None
    column: str = ""
    extra_credit: bool = False
    skip_unknown: bool = False


def _number(text: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"'{text}' can be read two ways. Write it with a decimal point, or with no comma.")
    return float(text.replace(",", "."))


def read_score(cell: str, out_of: float, extra_credit: bool, in_percent: bool = False) -> Score | None:
    """None for an empty cell. Raises ValueError with the cause."""
    text = " ".join(fold(cell).split()).removeprefix("'")
    if isinstance(cell, DateCell):
        raise ValueError(f"a spreadsheet has turned a score into the date {cell}. Type it as a plain number.")
    if isinstance(cell, PercentCell):
        cell = text = f"{100 * float(cell):.6f}".rstrip("0").rstrip(".") + "%"
    if _BLANK.fullmatch(text):
        return None
    if text in ("ex", "excused"):
        return Score(None, out_of)
    if not (found := _CELL.fullmatch(text)):
        raise ValueError(f"'{cell[:40]}' is not a score. Write a number from 0 up, EX for excused, or nothing.")
    if found[3] and _number(found[3]) != out_of:
        raise ValueError(f"'{cell}' is not out of {out_of:g}.")
    earned = round(_number(found[1]) * (out_of / 100 if found[2] or (in_percent and not found[3]) else 1), 6)
    if earned > out_of and not extra_credit:
        raise ValueError(f"{cell} is more than the maximum of {out_of:g}. If that is meant, add --extra-credit.")
    return Score(earned, out_of)


def _stored_maximum(book: Gradebook, name: str) -> float | None:
    return next((score.out_of for score in outside_scores(book, name).values()), None)


def typed_score(book: Gradebook, name: str, text: str, options: SheetOptions) -> Score:
    if not (out_of := options.out_of or _stored_maximum(book, name)):
        raise PacgradeError(f"Say what {name} is out of, as in --out-of 50.")
    try:
        if score := read_score(text, out_of, options.extra_credit):
            return score
    except ValueError as error:
        raise PacgradeError(str(error)) from None
    raise PacgradeError("Give a number or EX. To take a score away, use --remove.")


def _title_keys(title: str) -> set[str]:
    """Canvas ends a title with the assignment's id, and people end one with its points. Moodle starts with its type."""
    stem = re.sub(r"[(\[/][^(\[/]*$|out of .*", "", title)
    return {*map(column_key, (title, stem, stem.removeprefix("Assignment:").removeprefix("Quiz:")))} - {""}


def _is_from_canvas(table: Table) -> bool:
    return "sisloginid" in map(column_key, table.header)


def _is_rival(table: Table, column: int, keys: set[str]) -> bool:
    """Whether a column seems to hold another version of the scores that have one of these `keys` for a title."""
    title = fold(table.header[column])
    is_alike = _REVISED.search(title) or any(key in column_key(title) for key in keys)
    return bool(is_alike) and any(_CELL.fullmatch(fold(row.cells[column])) for row in table.rows)


def _score_column(table: Table, name: str, wanted: str) -> int:
    titles = list(map(_title_keys, table.header))
    others = [at for at, keys in enumerate(titles) if keys and keys.isdisjoint({*_DETAILS, *_MAXIMUM})]
    keys: set[str]
    for keys in [{column_key(wanted)}] if wanted else [{column_key(name)}, {*_SCORE}]:
        if found := [at for at in others if keys & titles[at]]:
            break
    if len(found) == 1 and not wanted and not _is_from_canvas(table):
        found += [at for at in others if at not in found and _is_rival(table, at, keys & titles[found[0]])]
    if len(found := found or ([] if wanted else others)) != 1:
        known = ", ".join(table.header[at] for at in found or others) or "(it has none)"
        raise PacgradeError(f"{table.path}: which column has the scores? Give --column one of: {known}.")
    return found[0]


def _points_given(table: Table, row: Row, column: int) -> str:
    """What a row that is no student's says the scores are out of. It may instead be their highest, or their sum."""

    def points(row: Row) -> str:
        found = _CELL.fullmatch(fold(row.cells[column]).lstrip("/ "))
        return found[1].replace(",", ".") if found and not found[2] else ""

    label = next((cell for cell in map(fold, row.cells) if _MAXIMUM_LABEL.fullmatch(cell)), "")
    if not (label and (own := points(row))):
        return ""
    others = [float(text) for other in table.rows if other is not row and (text := points(other))]
    if column_key(label) in ("max", "maximum") and float(own) in others:
        return ""
    return "" if label.startswith("total") and abs(float(own) - sum(others)) < 0.01 else own


def _is_split(table: Table, row: Row, column: int) -> bool:
    """Whether a decimal comma seems to have pushed the end of a score into a column of words."""
    whole, rest = [*row.cells, ""][column : column + 2]
    if not (row.as_saved and whole.isdigit() and re.fullmatch(r"\d\d?", rest)):
        return False
    is_too_wide = len(row.as_saved) > max(len(table.header), min(len(other.as_saved) for other in table.rows))
    return is_too_wide or bool(re.fullmatch("(comment|note|remark|feedback)?s?", column_key(table.header[column + 1])))


def _out_of(table: Table, column: int, said: set[str], given: float | None, stored: float | None) -> float:
    """What the sheet says its scores are out of must agree with what staff say."""
    if found := _TITLE_MAXIMUM.search(fold(table.header[column])):
        said.add(found[1] or found[2])
    if (at := table.column(*_MAXIMUM)) is not None:
        said |= {row.cells[at] for row in table.rows}
    maxima = {float(text.replace(",", ".")) for text in said if re.fullmatch(_NUMBER, text)} - {0}
    maxima |= {given} if given else set()
    # A number in a title may mean something else, so it can only cast doubt.
    hints = [found for title in table.titles for found in _STATED_MAXIMUM.finditer(fold(title))]
    hints += () if _is_from_canvas(table) else _BRACKETED.finditer(table.header[column])
    hinted = {float(found[found.lastindex or 0].replace(",", ".")) for found in hints}
    if hinted and (taken := maxima or ({stored} if stored else set())) and not hinted & taken:
        maxima = taken | hinted
    if len(maxima) > 1:
        raise PacgradeError(f"{table.path}: are its scores out of {min(maxima):g} or of {max(maxima):g}? Correct one.")
    if not (out_of := maxima.pop() if maxima else stored):
        raise PacgradeError(f"Say what the scores in {table.path} are out of, as in --out-of 50.")
    return out_of


def read_sheet(book: Gradebook, path: Path, name: str, options: SheetOptions) -> tuple[dict[str, Score], list[str]]:
    """Each student's score, and what to tell staff."""
    table = read_table(path, {*_DETAILS, *_SCORE, *_MAXIMUM, column_key(options.column or name)}, _ADVICE)
    keys = list(map(column_key, table.header))
    who = [at for at, key in enumerate(keys) if key in _WHO] or [at for at, key in enumerate(keys) if key == "student"]
    if not who:
        raise PacgradeError(f"{path} has no column of ids or emails, and names identify nobody. {_ADVICE}")
    # In Canvas's gradebook, ID is its own number, which may equal another student's id.
    canvas_at, canvas_ids = table.column("id") if _is_from_canvas(table) else None, by_canvas_id(book)
    column = _score_column(table, name, options.column)
    in_percent, status_at = bool(_TITLE_PERCENT.search(fold(table.header[column]))), table.column("status")
    labelled = (row for row in table.rows if any(_MAXIMUM_LABEL.fullmatch(fold(cell)) for cell in row.cells))
    nobodys = (row for row in labelled if not any(known_as(book, row.cells[at]) for at in who))
    said = {row.line: points for row in nobodys if (points := _points_given(table, row, column))}
    rows = [row for row in table.rows if row.line not in said and column_key(row.cells[0]) != "pointspossible"]
    out_of = _out_of(table, column, {*said.values()}, options.out_of, _stored_maximum(book, name) or 100 * in_percent)
    scores: dict[str, Score] = {}
    notes = [f"The column '{table.header[column]}' is read as percents."] * (in_percent and out_of != 100)
    for row in rows:
        texts = [plain_id(table, row, row.cells[at]) for at in who if at != canvas_at]
        students = {student for text in texts if text for student in known_as(book, text)}
        if canvas_at is not None and row.cells[canvas_at] in canvas_ids:
            students.add(canvas_ids[row.cells[canvas_at]])
        if len(students) > 1:
            raise table.fault(row, f"its ids and email belong to several students: {', '.join(sorted(students))}.")
        if not students:
            label = next(filter(None, [*texts, *row.cells]))
            is_summary = _SUMMARY.match(fold(label)) and "@" not in label
            if not (options.skip_unknown or is_summary or _BLANK.fullmatch(fold(row.cells[column]))):
                advice = "Correct it, or run `pacgrade link`. To leave such rows out, add --skip-unknown."
                cause = f"no student has the id, email or login '{label[:80]}'" if any(texts) else "it has no id"
                raise table.fault(row, f"{cause}. {advice}")
            notes.append(f"Left out: line {row.line}, {label[:80]}, which is no student.")
            continue
        student = students.pop()
        if status_at is not None and fold(row.cells[status_at]) == "ungraded":
            notes.append(f"Left out: line {row.line}, {student}, whom the sheet has as ungraded.")
            continue
        if _is_split(table, row, column):
            raise table.fault(row, f"is its score {'.'.join(row.cells[column : column + 2])}? Write it with a point.")
        try:
            score = read_score(row.cells[column], out_of, options.extra_credit, in_percent)
        except ValueError as error:
            raise table.fault(row, str(error)) from None
        if score and scores.setdefault(student, score) != score:
            raise table.fault(row, f"{student} has another score on an earlier line. Keep one.")
    if not scores:
        raise PacgradeError(f"{path} has no scores in the column '{table.header[column]}'.")
    return scores, notes
