"""Canvas: its Download Submissions zip, and the CSV that its gradebook imports."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..course.tables import column_key, inert
from ..errors import PacgradeError
from ..gradebook.attempts import Arrival
from ..gradebook.sheet_row import SheetRow
from ..gradebook.sheets import canvas_points, sheet_rows
from ..gradebook.store import Gradebook
from ..gradebook.students import by_canvas_id, import_sheet, match_account
from .listing import DownloadItem
from .uploads import Upload, sheets_near, strays, whose

NEEDS_GRADEBOOK = "Export Canvas's gradebook (Grades > Export) and import it with `pacgrade roster FILE`."

_AFTER_NAME = re.compile(r"_(?P<user>\d+)_((?P<serial>\d{1,18})_(?=.)|(?=(text|link)\.html$))(?P<file>.+)")
_ANONYMOUS = re.compile(r"(?P<late>late_)?anon_(?P<user>[^_]+)_(?P<serial>\d{1,18})_(?P<file>.+)", re.IGNORECASE)


class _FileName(NamedTuple):
    user: str
    late: bool
    serial: int  # the attachment's id, which rises with time
    file: str


def _readings(name: str) -> list[_FileName]:
    """Every way to split the name, from the left. The student's name may itself hold digits and underscores."""
    if found := _ANONYMOUS.fullmatch(name):
        return [_FileName(f"anon_{found['user']}", bool(found["late"]), int(found["serial"]), found["file"])]
    starts = [gap.start() for gap in re.finditer(r"_(?=\d)", name)]
    return [
        _FileName(found["user"], name[:start].lower().endswith("_late"), int(found["serial"] or 0), found["file"])
        for start in starts
        if (found := _AFTER_NAME.fullmatch(name, start))
    ]


def is_canvas_file(item: DownloadItem) -> bool:
    return not item.is_folder and bool(_readings(item.name))


def canvas_uploads(book: Gradebook, items: Sequence[DownloadItem], near: Sequence[Path]) -> list[Upload]:
    named = [(item, _readings(item.name)) for item in items if is_canvas_file(item)]
    users = _users(book, {readings[0].user for _, readings in named}, near)
    groups: dict[str, list[tuple[DownloadItem, _FileName]]] = {}
    for item, readings in named:
        name = next((reading for reading in readings if reading.user in users), readings[0])
        groups.setdefault(name.user, []).append((item, name))
    uploads = []
    for user, files in groups.items():
        if user.startswith("anon_"):
            student, hold = None, "Canvas hides who sent it. Turn anonymous grading off and download it again."
        else:
            # With no Canvas gradebook, the roster's own ids may be Canvas's.
            students = ([users[user]] if user in users else []) if users else match_account(book, [user])
            student, hold = whose(students, f"No student has the Canvas id {user}. {NEEDS_GRADEBOOK}")
        late, serial = any(name.late for _, name in files), max(name.serial for _, name in files)
        arrival = Arrival(files[0][0].name, {}, student, platform="canvas", marked_late=late, hold=hold, serial=serial)
        uploads.append(Upload(arrival, [(name.file, item) for item, name in files]))
    return [*uploads, *strays([item for item in items if not is_canvas_file(item)], "canvas")]


def _users(book: Gradebook, wanted: set[str], near: Sequence[Path]) -> dict[str, str]:
    """Students by Canvas id. For ids that are new, a gradebook is looked for beside the files."""
    if unknown := wanted - by_canvas_id(book).keys():
        for roster in sheets_near(near, "canvas"):
            if any(entry.number in unknown for entry in roster.entries):
                import_sheet(book, roster, "")
    return by_canvas_id(book)


class Column(NamedTuple):
    title: str
    points: float | None
    is_new: bool


def find_column(book: Gradebook, usual: Sequence[str], wanted: str) -> Column:
    """The Canvas assignment with this title or id; by default, the one with any of the `usual` titles."""
    points = canvas_points(book)
    keys = {column_key(text) for text in ([wanted] if wanted else usual)}
    found = [title for title in points if keys & {*map(column_key, [title, *title.rsplit(" (", 1)])}]
    if len(found) > 1 or (wanted and not found):
        raise PacgradeError(
            f"{'Several' if found else 'None'} of Canvas's assignments match '{wanted or usual[0]}'. "
            f"Import a fresh gradebook, or give --column one of: {', '.join(found or points) or '(it has none)'}."
        )
    title = found[0] if found else usual[0]
    if re.search("(Current|Final) (Score|Points|Grade)", title):
        raise PacgradeError(f"Canvas's import ignores a column called '{title}'. Rename the assignment.")
    # In Canvas's numbers the last point or comma is the decimal mark.
    digits = re.sub(r"[.,\s](?=.*[.,])", "", points.get(title, "")).replace(",", ".")
    return Column(title, float(digits) if re.fullmatch(r"\d+(\.\d*)?", digits) else None, not found)


def canvas_rows(book: Gradebook) -> dict[str, SheetRow]:
    if rows := sheet_rows(book, "canvas"):
        return rows
    raise PacgradeError(f"Canvas matches rows by its own ids, which this course does not have yet. {NEEDS_GRADEBOOK}")


def import_table(title: str, points: str, rows: Mapping[str, SheetRow], cells: Mapping[str, str]) -> list[list[str]]:
    """Only students with a cell get a row, as an empty cell would erase a grade. Canvas needs this column order."""
    table = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", inert(title)],
        ["    Points Possible", "", "", "", "", points],
    ]
    for student, cell in cells.items():
        row = rows[student]
        details = [row.sortable_name, row.number, row.cell("sisuserid"), row.cell("sisloginid"), row.cell("section")]
        table.append([*map(inert, details), cell])
    return table
