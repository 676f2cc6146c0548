"""Moodle: its Download all submissions zip, and the offline grading worksheet."""

import html
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ..course.release import Release
from ..course.tables import column_key, inert
from ..errors import PacgradeError
from ..gradebook.attempts import Arrival, attempts_by_student, attempts_of, digest_of
from ..gradebook.moodle_times import handed_in
from ..gradebook.sheet_row import SheetRow
from ..gradebook.sheets import is_known, numbers_elsewhere, sheet_rows
from ..gradebook.store import Gradebook
from ..gradebook.students import import_sheet
from ..gradebook.unseen import TWO_TIMES
from .listing import DownloadItem
from .moodle_times import last_graded
from .uploads import Upload, sheets_near, strays

ALLOW_NEWER = "Allow updating records that have been modified more recently in Moodle than in the spreadsheet"

_REQUIRED = {"identifier": "Identifier", "grade": "Grade", "lastmodifiedgrade": "Last modified (grade)"}
# The others are there for whoever looks the file over.
_COLUMNS_SENT = {*_REQUIRED, "fullname", "idnumber", "emailaddress", "status", "group", "maximumgrade"}
_COLUMNS_SENT |= {"gradecanbechanged", "lastmodifiedsubmission"}
_NAME = re.compile(r"(?P<who>.*?)(_(?P<number>\d+))?_assignsubmission_(file|onlinetext)_?(?P<file>.*)", re.DOTALL)


def needs_worksheet(assignment: str) -> str:
    return (
        f"Download its grading worksheet from Moodle, in English, and import it with `pacgrade roster FILE --for "
        f"{assignment}`, or put it beside the download."
    )


def is_moodle_item(item: DownloadItem) -> bool:
    return "_assignsubmission_" in item.name and bool(_NAME.fullmatch(item.name))


def moodle_uploads(
    book: Gradebook, release: Release, items: Sequence[DownloadItem], near: Sequence[Path]
) -> list[Upload]:
    folders: dict[tuple[str, str], list[tuple[str, DownloadItem]]] = {}
    for item in items:
        if found := _NAME.fullmatch(item.name):
            folders.setdefault((found["who"], found["number"] or ""), []).append((found["file"] or item.name, item))
    rows = _worksheet(book, release.name, folders, near)
    owners, uploads = _Owners(rows), []
    for (who, number), files in folders.items():
        origin = f"{who}_{number}" if number else who
        members, hold = owners.of(who, number, release.name)
        for row in members:
            mates = [mate.student for mate in owners.teams.get(row.team, ()) if mate is not row]
            arrival = Arrival(origin, {}, row.student, mates, "moodle")
            uploads.append(Upload(_with_times(arrival, release, row), files))
        if not members:
            uploads.append(Upload(Arrival(origin, {}, platform="moodle", hold=hold), files))
    return [*uploads, *strays([item for item in items if not is_moodle_item(item)], "moodle")]


def _as_folder(name: str) -> str:
    """A name without what Moodle, or a program that unpacks its zip, changes in a folder's."""
    name = unicodedata.normalize("NFC", name).replace("_", " ")
    return " ".join(re.sub(r"""[&<>"`|':\\/*?]""", "", name).split())


def _spellings(team: str) -> set[str]:
    """Moodle escapes a group's name as HTML before it makes a folder of it, so R&D becomes Ramp;D."""
    plain = html.unescape(team)
    return {_as_folder(plain), _as_folder(html.escape(plain, quote=False))}


class _Owners:
    """Whose each folder of a download is."""

    def __init__(self, rows: Collection[SheetRow]) -> None:
        self._by_number = {row.number: row for row in rows}
        self._in_teams = is_for_teams(rows)
        self.teams: dict[str, list[SheetRow]] = {}
        for row in (row for row in rows if row.team):
            self.teams.setdefault(row.team, []).append(row)
        self._by_folder: dict[str, list[str]] = {}
        for team in self.teams:
            for spelling in _spellings(team):
                self._by_folder.setdefault(spelling, []).append(team)

    def teams_called(self, who: str) -> list[str]:
        found = self._by_folder.get(_as_folder(who), [])
        active = [team for team in found if not self.teams[team][0].cell("status").startswith("No submission")]
        return active or found

    def of(self, who: str, number: str, assignment: str) -> tuple[list[SheetRow], str]:
        """The rows, or else why there are none. The number on a team's folder is the group's, not a participant's."""
        advice, row = needs_worksheet(assignment), self._by_number.get(number)
        if not self._in_teams:
            return [row] if row else [], f"No student on the roster is Moodle's participant {number or who}. {advice}"
        if len(teams := self.teams_called(who)) > 1:
            return [], f"Moodle gives the teams {' and '.join(teams)} one folder name. Assign it to one of its members."
        if teams:
            return self.teams[teams[0]], ""
        # Older versions give each member a copy, named after the team and the member.
        is_copy = row and _as_folder(who) in _spellings(f"{row.team}-{row.cell('fullname')}")
        return [row] if row and is_copy else [], f"Moodle's worksheet has no team called {who}. {advice}"


def is_for_teams(rows: Iterable[SheetRow]) -> bool:
    return any(row.has("group") for row in rows)


def group_numbers(book: Gradebook, assignment: str, rows: Collection[SheetRow]) -> dict[str, str]:
    """Moodle's number for each team whose folder shows it beyond doubt. No other file that Moodle writes has them."""
    owners, attempts = _Owners(rows), attempts_by_student(book, assignment)
    numbers = {}
    for team, members in owners.teams.items():
        origins = {a.origin for row in members for a in attempts.get(row.student, ()) if a.platform == "moodle"}
        named = (re.fullmatch(r"(.*)_(\d+)", origin, re.DOTALL) for origin in origins)
        if len(own := {found[2] for found in named if found and owners.teams_called(found[1]) == [team]}) == 1:
            numbers[team] = own.pop()
    return numbers


def _worksheet(
    book: Gradebook, assignment: str, folders: Collection[tuple[str, str]], near: Sequence[Path]
) -> list[SheetRow]:
    """The stored rows, brought up to date from a worksheet beside the files."""
    names, numbers = {_as_folder(who) for who, _ in folders}, {number for _, number in folders}
    stored = sheet_rows(book, "moodle", assignment).values()
    known, elsewhere = {row.number for row in stored}, numbers_elsewhere(book, assignment)
    sheets = [
        (roster, {entry.number for entry in roster.entries}, [SheetRow("", "", e.cells, 0) for e in roster.entries])
        for roster in sheets_near(near, "moodle")
    ]
    # Assignments may share their teams, and a group's number may be a participant's in another assignment.
    of_teams = [
        (roster, own)
        for roster, own, rows in sheets
        if any(names & _spellings(row.team) for row in rows if row.team) and not own & elsewhere
    ]
    if of_teams or is_for_teams(stored):
        known = known or set.intersection(*(own for _, own in of_teams))
        fitting = [roster for roster, own in of_teams if own & known and not is_known(book, roster, assignment)]
    else:
        fitting = [
            roster
            for roster, own, _ in sheets
            if own & numbers and (own & numbers - known or not is_known(book, roster, assignment))
        ]
    for roster in fitting:
        import_sheet(book, roster, assignment)
    return list(sheet_rows(book, "moodle", assignment).values())


def _with_times(arrival: Arrival, release: Release, row: SheetRow) -> Arrival:
    status = row.cell("status")
    try:
        submitted = handed_in(release, row)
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
    timed = [(a.time_there, a) for a in attempts if a.time_there and a.hold != TWO_TIMES]
    first_then = min((attempt for at, attempt in timed if at == time), default=None)
    if first_then and first_then.upload == upload:
        return arrival
    # Files that were in earlier keep their time, unless the student may have gone back to them.
    earlier = [(at, attempt) for at, attempt in timed if at < time and not attempt.hold]
    for at, attempt in sorted(earlier, reverse=True)[: None if first_then else 1]:
        if attempt.upload == upload:
            return arrival._replace(submitted_at=at) if first_then else arrival._replace(hold=TWO_TIMES)
    return arrival._replace(hold=_too_old(release)) if first_then else arrival


def _too_old(release: Release) -> str:
    return (
        f"Its time is unknown, as the worksheet is older than this upload or lists a later one. "
        f"{needs_worksheet(release.name)} If it is still held, assign it if it is the latest work, or else dismiss it."
    )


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


def workflow_steps(rows: Mapping[str, SheetRow], what: str) -> list[str]:
    if any("markingworkflow" in column_key(title) for title in next(iter(rows.values())).cells):
        lead = "marking workflow is on, so"
    else:
        lead = "if marking workflow is on,"
    return [f"{lead} set the students' state to Released, or they will not see {what}"]


def filled_worksheet(
    rows: Mapping[str, SheetRow], cells: Mapping[str, str], comments: Mapping[str, str] | None
) -> list[list[str]]:
    """Only students with a grade get a row, so that nobody else's grade or comment can be touched.

    Moodle replaces a comment with the sheet's, so that column goes only with `comments`."""
    wanted = _COLUMNS_SENT | ({"feedbackcomments"} if comments is not None else set())
    # A column that one row lacks is left out, as its empty cell would erase a comment.
    header = [title for title in next(iter(rows.values())).cells if all(title in row.cells for row in rows.values())]
    keys = {title: column_key(title) for title in header if column_key(title) in wanted}
    if "lastmodifiedgrade" not in keys.values():
        keys["Last modified (grade)"] = "lastmodifiedgrade"
    table = [[_REQUIRED.get(key, title) for title, key in keys.items()]]
    for student, cell in cells.items():
        row = rows[student]
        ours = {
            "identifier": f"Participant {row.number}",
            "grade": cell.replace(".", ",") if "," in row.cell("maximumgrade") else cell,
            "lastmodifiedgrade": last_graded(row),
        }
        line = []
        for title, key in keys.items():
            if comments is not None and key == "feedbackcomments":
                line.append(_with_comment(row.cells[title], comments.get(student, "")))
            else:
                line.append(ours.get(key) or inert(row.cells[title]))
        # PHP takes a backslash before a quotation mark for an escape, and Moodle then refuses the whole file.
        table.append([re.sub(r'\\(?="|\Z)', r"\\ ", text) for text in line])
    return table


def _with_comment(earlier: str, ours: str) -> str:
    """What staff wrote in Moodle goes back unchanged."""
    if ours in earlier:
        return earlier
    return f"{earlier}\n{ours}" if earlier else inert(ours)
