"""Moodle: its Download all submissions zip, and the offline grading worksheet."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from ..course.release import Release
from ..course.tables import column_key, inert
from ..errors import PacgradeError
from ..gradebook.attempts import Arrival, Attempt, attempts_of, digest_of
from ..gradebook.policy import local_time
from ..gradebook.sheets import SheetRow, is_known, sheet_rows
from ..gradebook.store import Gradebook
from ..gradebook.students import import_sheet
from .listing import Item
from .uploads import Upload, sheets_near, strays

_NAME = re.compile(r"(?P<who>.*?)(_(?P<number>\d+))?_assignsubmission_(file|onlinetext)_?(?P<file>.*)", re.DOTALL)


def needs_worksheet(assignment: str) -> str:
    return (
        f"Download its grading worksheet from Moodle and import it with `pacgrade roster FILE --for {assignment}`, or "
        "put it beside the download."
    )


def is_moodle_item(item: Item) -> bool:
    return "_assignsubmission_" in item.name and bool(_NAME.fullmatch(item.name))


def moodle_uploads(book: Gradebook, release: Release, items: Sequence[Item], near: Sequence[Path]) -> list[Upload]:
    groups: dict[tuple[str, str], list[tuple[str, Item]]] = {}
    for item in items:
        if found := _NAME.fullmatch(item.name):
            groups.setdefault((found["who"], found["number"] or ""), []).append((found["file"] or item.name, item))
    rows = _worksheet(book, release.name, {number for _, number in groups}, near)
    by_number = {row.number: row for row in rows}
    teams: dict[str, list[SheetRow]] = {}
    for row in rows:
        if team := column_key(row.cell("group")):
            teams.setdefault(team, []).append(row)
    uploads = []
    for (who, number), files in groups.items():
        origin = f"{who}_{number}" if number else who
        # The number on a team's folder is the group's, and may equal some participant's.
        members = teams.get(column_key(who)) or ([by_number[number]] if number in by_number else [])
        for row in members:
            mates = [mate.student for mate in teams.get(column_key(row.cell("group")), ()) if mate is not row]
            arrival = Arrival(origin, {}, row.student, mates, "moodle")
            uploads.append(Upload(_with_times(arrival, release, row), files))
        if not members:
            hold = f"No student on the roster is Moodle's participant {number or who}. {needs_worksheet(release.name)}"
            uploads.append(Upload(Arrival(origin, {}, platform="moodle", hold=hold), files))
    return [*uploads, *strays([item for item in items if not is_moodle_item(item)], "moodle")]


def _worksheet(book: Gradebook, assignment: str, numbers: set[str], near: Sequence[Path]) -> list[SheetRow]:
    """The stored rows, brought up to date from a worksheet beside the files."""
    for roster in sheets_near(near, "moodle", numbers):
        unknown = numbers - {row.number for row in sheet_rows(book, "moodle", assignment).values()}
        if any(entry.number in unknown for entry in roster.entries) or not is_known(book, roster, assignment):
            import_sheet(book, roster, assignment)
    return list(sheet_rows(book, "moodle", assignment).values())


def _time(text: str, release: Release) -> datetime | None:
    """The worksheet gives no zone, so it is the assignment's. With no zone and no due date, times decide nothing."""
    if text in ("", "-") or not release.settings.zone:
        return None
    return local_time(release, text)


def _checked_time(release: Release, row: SheetRow) -> datetime | None:
    """When the row's upload was handed in. Raises ValueError if that or a due date cannot be read."""
    for text in row.due_dates:
        _time(text, release)
    return _time(row.cell("lastmodifiedsubmission"), release)


def check_dates(book: Gradebook, release: Release) -> None:
    """For steps that must not overlook the extension of someone who has handed in nothing yet."""
    try:
        for row in sheet_rows(book, "moodle", release.name).values():
            _checked_time(release, row)
    except ValueError as error:
        raise PacgradeError(f"In Moodle's worksheet, {error}") from None


def has_unseen_upload(release: Release, row: SheetRow, attempts: Sequence[Attempt]) -> bool:
    """Whether the worksheet knows of work that is newer than any download."""
    if not row.cell("status").startswith("Submitted"):
        return False
    submitted = _time(row.cell("lastmodifiedsubmission"), release)
    times = [datetime.fromisoformat(attempt.platform_at) for attempt in attempts if attempt.platform_at]
    return not attempts or bool(submitted and times and submitted > max(times))


def _with_times(arrival: Arrival, release: Release, row: SheetRow) -> Arrival:
    status = row.cell("status")
    try:
        submitted = _checked_time(release, row)
    except ValueError as error:
        return arrival._replace(hold=f"In Moodle's worksheet, {error}")
    hold = ""
    if status.startswith("Draft"):
        hold = "Moodle has it as a draft that was never submitted."
    elif release.settings.late and not submitted:
        hold = _too_old(release)
    late = not submitted and bool(re.search(r"\blate\b", status))
    return arrival._replace(submitted_at=submitted, marked_late=late, hold=hold)


def with_time_checked(book: Gradebook, release: Release, arrival: Arrival) -> Arrival:
    """The worksheet and the files are two downloads, and either may be the older."""
    if arrival.hold or not (arrival.student and arrival.submitted_at):
        return arrival
    upload, time = digest_of(arrival.files), arrival.submitted_at
    attempts = attempts_of(book, release.name, arrival.student)
    timed = [(datetime.fromisoformat(a.platform_at), a) for a in attempts if a.platform_at]
    first_then = min((attempt for at, attempt in timed if at == time), default=None)
    if first_then and first_then.upload == upload:
        return arrival
    # Files that were in earlier keep their time, unless the student may have gone back to them.
    earlier = [(at, attempt) for at, attempt in timed if at < time and not attempt.hold]
    for at, attempt in sorted(earlier, reverse=True)[: None if first_then else 1]:
        if attempt.upload == upload:
            return arrival._replace(submitted_at=at)
    return arrival._replace(hold=_too_old(release)) if first_then else arrival


def _too_old(release: Release) -> str:
    return f"The worksheet is older than this upload, so its time is unknown. {needs_worksheet(release.name)}"


def moodle_rows(book: Gradebook, assignment: str) -> dict[str, SheetRow]:
    if rows := sheet_rows(book, "moodle", assignment):
        return rows
    raise PacgradeError(f"Moodle numbers its participants afresh for {assignment}. {needs_worksheet(assignment)}")


def maximum(row: SheetRow) -> float:
    text = row.cell("maximumgrade")
    if not re.fullmatch(r"\d+([.,]\d+)?", text):
        raise PacgradeError("Moodle's worksheet has no maximum grade. Set the assignment's grade type to Point.")
    return float(text.replace(",", "."))


def is_locked(row: SheetRow) -> bool:
    return row.cell("gradecanbechanged").lower() == "no"


def filled_worksheet(
    rows: Mapping[str, SheetRow], cells: Mapping[str, str], comments: Mapping[str, str] | None
) -> list[list[str]]:
    """Only students with a grade get a row, so that nobody else's grade or comment can be touched.

    Moodle replaces a comment with the sheet's even if its own is newer, so that column goes only with `comments`."""
    # A column that one row lacks is left out, as its empty cell would erase a comment.
    header = [title for title in next(iter(rows.values())).cells if all(title in row.cells for row in rows.values())]
    header = [title for title in header if comments is not None or column_key(title) != "feedbackcomments"]
    table = [list(map(inert, header))]
    for student, cell in cells.items():
        row, line = rows[student], []
        for title in header:
            if column_key(title) == "grade":
                line.append(cell.replace(".", ",") if "," in row.cell("maximumgrade") else cell)
            elif comments is not None and column_key(title) == "feedbackcomments":
                line.append(_with_comment(row.cells[title], comments.get(student, "")))
            else:
                line.append(inert(row.cells[title]))
        table.append(line)
    return table


def _with_comment(earlier: str, ours: str) -> str:
    """What staff wrote in Moodle goes back unchanged."""
    if ours in earlier:
        return earlier
    return f"{earlier}\n{ours}" if earlier else inert(ours)
