"""Class lists: plain tables, and those that Canvas, Gradescope and Moodle write."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import PacgradeError
from ..files import folder_name
from .tables import DateCell, Row, Table, column_key, read_table

MAX_ID_BYTES = 150  # as a folder's name
MAX_TEXT = 1000
MIN_WORKSHEET_COLUMNS = 7

# Each field's column keys, the preferred one first.
COLUMNS = {
    "id": ("id", "sid", "studentid", "studentnumber", "studentno", "idnumber", "sisuserid", "orgdefinedid", "userid"),
    "login": ("sisloginid", "login", "loginid", "username", "netid"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
    "name": ("name", "fullname", "studentname", "student"),
    "first": ("firstname", "givenname", "first"),
    "last": ("lastname", "surname", "familyname", "last"),
    "section": ("section", "sections", "groups"),
    "seat": ("seat", "seatnumber"),
    "role": ("role", "roles"),
    "number": ("identifier", "canvasuserid"),
}
_TEAM_COLUMNS = ("team", "teamname", "teamnumber", "teamno", "teamid", "groupname", "group", "groupnumber", "groupno")
_NO_TEAM = re.compile(r"[-–—?.]*|n/?a|no(ne| team| group)?|tb[ad]|solo|alone|individual|unassigned")
_EXPECTED = {key for keys in COLUMNS.values() for key in keys}
_ADVICE = "A plain roster starts with id,name,email. Download a Canvas or Moodle file with the language set to English."
_STAFF = re.compile(r"\b(ta|teach\w*|instructor|reader|grader|tutor|staff|professor|manager|designer|observer|test)\b")
_SUMMARY = re.compile(r"\W+$|#\s|(grand )?totals?\b|(count|sum|end)$|\S+( \S+){2}|\d+ (students|rows|records)", re.I)
_PARTICIPANT = re.compile("teilnehm|deelnem|delta[gk]|parti?e?cip", re.IGNORECASE)
_PARTICIPANTS_FILE = re.compile(r"courseid_\d+_participants")
_CANVAS_ASSIGNMENT = re.compile(r".* \(\d+\)", re.DOTALL)


class RosterRow(NamedTuple):
    """One student's row."""

    line: int
    id: str  # the student number, or a plain roster's id; a platform may give none
    name: str
    email: str
    login: str = ""
    section: str = ""
    seat: str = ""
    number: str = ""  # Canvas's user id, or Moodle's participant number for one assignment
    cells: Mapping[str, str] = {}  # the whole row as it was saved, if it has a number
    team: str = ""


class Roster(NamedTuple):
    path: Path
    platform: str  # canvas for its gradebook, moodle for a grading worksheet, otherwise empty
    entries: Sequence[RosterRow]
    left_out: Sequence[str] = ()
    canvas_points: Mapping[str, str] = {}  # by assignment column
    has_teams: bool = False
    may_list_staff: bool = False  # and nothing in it says who they are


def fold(text: str) -> str:
    """The form in which ids and addresses are compared."""
    return unicodedata.normalize("NFC", text.strip().casefold())


def read_roster(path: Path, teams_in: str | None = None, known_teams: Collection[str] = ()) -> Roster:
    """Rows get their `team` only with `teams_in`, which is that column's title, or empty for any usual one."""
    table = read_table(Path(path), _EXPECTED, _ADVICE)
    platform = _platform_of(table)
    keys = COLUMNS | ({"id": ("sisuserid",), "number": ("id",)} if platform == "canvas" else {})
    team_keys = (column_key(teams_in),) if teams_in else _TEAM_COLUMNS
    keys["team"] = () if teams_in is None else team_keys
    columns = {field: table.column(*names) for field, names in keys.items()}
    if platform != "canvas" and all(columns[field] is None for field in ("id", "login", "email")):
        advice = "Reveal the students' identities in Moodle and download it again." if platform else _ADVICE
        raise PacgradeError(f"{path} has no column of ids or emails, and names identify nobody. {advice}")
    rows = [(row, {field: "" if at is None else row.cells[at] for field, at in columns.items()}) for row in table.rows]
    titles = set(map(column_key, table.header))
    # Moodle's participant list has no roles. Where students have numbers, staff are those without one.
    ids_mark_students = (
        not platform
        and table.column("idnumber") is not None
        and 2 * sum(bool(fields["id"]) for _, fields in rows) >= len(rows)
    )
    entries, left_out, points = [], [], {}
    for row, fields in rows:
        name = _name(fields, "canvas" if "canvasuserid" in titles else platform)
        if platform == "canvas" and not fields["number"] and not fields["login"]:
            if fold(row.cells[0]) == "points possible":
                points = dict(zip(table.header, row.cells))
        elif cause := _not_a_student(row, fields, platform, ids_mark_students):
            left_out.append(f"line {row.line}, {name or next(filter(None, row.cells))} ({cause})")
        else:
            entries.append(_entry(table, row, fields | {"name": name}, platform))
    if not entries:
        raise PacgradeError(f"{path} lists no students.")
    assignments = filter(_CANVAS_ASSIGNMENT.fullmatch, table.header if platform == "canvas" else ())
    points = {title: points.get(title, "") for title in assignments}
    # A site may hide the column of groups.
    is_participants = {"firstname", "emailaddress", "groups"} <= titles or bool(
        _PARTICIPANTS_FILE.match(table.path.name)
    )
    may_list_staff = (
        is_participants and columns["role"] is None and 2 * sum(bool(entry.id) for entry in entries) < len(entries)
    )
    entries = _without_repeats(table, entries if platform else _one_spelling(entries, known_teams))
    return Roster(table.path, platform, entries, left_out, points, not titles.isdisjoint(team_keys), may_list_staff)


def _team_key(team: str) -> str:
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", " ".join(unicodedata.normalize("NFKC", fold(team)).split()))


def _one_spelling(entries: Sequence[RosterRow], known: Collection[str]) -> list[RosterRow]:
    """People type one team's name in several ways, in one file or in two. Canvas's own names are exact."""
    names = {_team_key(team): team for team in sorted(known)}

    def spelt(team: str) -> str:
        key = _team_key(team)
        return "" if _NO_TEAM.fullmatch(key) else team if team in known else names.setdefault(key, team)

    return [entry if entry.number else entry._replace(team=spelt(entry.team)) for entry in entries]


def _platform_of(table: Table) -> str:
    keys = set(map(column_key, table.header))
    has_assignments = any(map(_CANVAS_ASSIGNMENT.fullmatch, table.header))
    if "id" in keys and ("sisloginid" in keys or ({"student", "section"} <= keys and has_assignments)):
        return "canvas"
    if {"identifier", "grade"} <= keys:
        return "moodle"
    if _is_translated_worksheet(table):
        raise PacgradeError(
            f"{table.path} looks like a Moodle worksheet in another language, whose dates and states pacgrade cannot "
            "read. Set your language in Moodle to English and download it again."
        )
    return ""


def _is_translated_worksheet(table: Table) -> bool:
    """Its rows start with a word and a number, such as Teilnehmer/in701, and all have the same maximum grade."""
    if not table.rows:
        return False
    first, *others = zip(*(row.cells for row in table.rows))
    words = {found and found[1] for found in (re.fullmatch(r"(\D{3,})\d+", cell) for cell in first)}
    has_maximum = any(len({*cells}) == 1 and re.fullmatch(r"\d+[.,]\d\d+", cells[0]) for cells in others)
    # Staff may have cut columns out, but a plain roster's ids may be participant1 and so on too.
    is_wordy = len(table.header) >= MIN_WORKSHEET_COLUMNS or not re.fullmatch(r"[\w.-]+", first[0])
    return len(words) == 1 and all(words) and (has_maximum or (is_wordy and bool(_PARTICIPANT.match(first[0]))))


def _name(fields: Mapping[str, str], platform: str) -> str:
    name = fields["name"] or f"{fields['first']} {fields['last']}"
    if platform == "canvas" and name.count(",") == 1:
        name = " ".join(reversed(name.split(",")))
    return " ".join(name.split())


def _not_a_student(row: Row, fields: Mapping[str, str], platform: str, ids_mark_students: bool) -> str:
    filled = list(filter(None, row.cells))
    if len(filled) <= 2 < len(row.cells) and "@" not in "".join(filled) and _is_summary(filled):
        return "a note or a total"
    role = fold(fields["role"])
    if _STAFF.search(role) and "student" not in re.split(r"\s*,\s*", role):
        return fields["role"]
    is_test_student = re.fullmatch("[0-9a-f]{40}", fields["login"]) or fold(fields["name"]) == "student, test"
    if platform == "canvas" and is_test_student and not fields["id"]:
        return "Canvas's test student"
    return "no ID number, so taken for staff" if ids_mark_students and not fields["id"] else ""


def _is_summary(filled: Sequence[str]) -> bool:
    return bool(_SUMMARY.match(filled[0])) and all(cell[:1].isdigit() for cell in filled[1:])


def _entry(table: Table, row: Row, fields: Mapping[str, str], platform: str) -> RosterRow:
    if any(len(text) > MAX_TEXT for text in fields.values()):
        raise table.fault(row, f"a cell is over the limit of {MAX_TEXT:,} characters.")
    student, number = plain_id(table, row, fields["id"]), ""
    if not platform and table.column("canvasuserid") is not None:
        number = fields["number"].removesuffix(".0")
    if platform:
        found = re.fullmatch(r"\D*(\d+)(\.0+)?", fields["number"])
        if not found:
            raise table.fault(row, f"'{fields['number']}' is not one of {platform.title()}'s numbers for a student.")
        number = found[1]
    email = re.sub(r"^mailto:|^.*<(?=.*>$)|>$", "", fields["email"])
    permanent = student or fields["login"] or email or (number if platform == "canvas" else "")
    # On a platform a student may lack a number. In a plain roster that is a slip, which would become permanent.
    if not permanent or (not student and not platform and table.column("id") is not None):
        raise table.fault(row, "this student has no id.")
    if not permanent.isprintable() or len(folder_name(permanent).encode()) > MAX_ID_BYTES:
        raise table.fault(row, f"the id {permanent[:40]!r} is too long, or has a line break or control character.")
    cells = dict(zip(table.header, [*row.as_saved, *row.cells[len(row.as_saved) :]])) if platform else {}
    details = (fields["login"], fields["section"], fields["seat"], number, cells, fields["team"])
    return RosterRow(row.line, student, fields["name"], email, *details)


def plain_id(table: Table, row: Row, text: str) -> str:
    """Undoes the ways in which spreadsheets protect or dress up a number."""
    if isinstance(text, DateCell) or re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", text):
        raise table.fault(
            row, f"a spreadsheet has turned an id into '{text}'. Format that column as text and refill it."
        )
    dressed = re.fullmatch(r"=\"(.+)\"|'(\d+)|(\d{3,})\.0+", text)
    return dressed[dressed.lastindex or 0] if dressed else text


def _without_repeats(table: Table, entries: Sequence[RosterRow]) -> list[RosterRow]:
    """A student who is in two sections may be listed twice; two people may not share an id."""
    first: dict[str, RosterRow] = {}
    for entry in entries:
        key = entry.id or entry.login or entry.email or entry.number
        other = first.setdefault(fold(key), entry)
        if (fold(other.name), fold(other.email), other.number) != (fold(entry.name), fold(entry.email), entry.number):
            raise PacgradeError(
                f"{table.path}: lines {other.line} and {entry.line} have the same id, '{key}', but differ in name or "
                "email. Letter case does not tell ids apart."
            )
        if other.team != entry.team:
            raise PacgradeError(f"{table.path}: lines {other.line} and {entry.line} put {key} in different teams.")
    return list(first.values())
