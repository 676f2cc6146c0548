"""Work that a student may have handed in although no upload of theirs here shows it. Until that is settled, their
score is not final."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime

from ..course.release import Release
from .attempts import newest_id
from .moodle_times import handed_in
from .sheets import sheet_rows
from .store import Gradebook, now
from .students import known_as
from .teams import team_of

TWO_TIMES = (
    "These files came before with an earlier time, so one worksheet or download was out of date, or the student sent "
    "them again. Grade a fresh download. If it is still held, assign it to take this later time, or dismiss it to "
    "keep the earlier one."
)
HEADER_NAMES, MATCHES_SEVERAL = "Its header names", "It matches more than one student:"  # in an unmatched upload's hold
DOWNLOADED = "last download of {}"  # in `meta`: when it was graded, or empty if only parts of one have been

_LATE_KITS = "late kits of {}"  # in `meta`: by student, the newest attempt when they got theirs
_NAMED = re.compile(rf"(?:{HEADER_NAMES}|{MATCHES_SEVERAL}) (.+?)\.(?= [A-Z]|$)")
_DIRECT = ("site", "paper")
NEVER = datetime.fromisoformat("1970-01-02T00:00+00:00")


def downloaded_at(book: Gradebook, name: str) -> str:
    """As `meta` has it. A gradebook from before that was kept goes by its newest upload."""
    if (stored := book.meta(DOWNLOADED.format(name))) is not None:
        return stored
    newest = "SELECT max(id) FROM attempts WHERE assignment = ?"
    query = f"SELECT imported_at FROM attempts WHERE id = ({newest}) AND platform NOT IN {_DIRECT}"
    return book.value(query, name) or ""


def note_download(book: Gradebook, name: str, at: str = "") -> None:
    """The latest time stands. Call it with none before uploads are stored, which may be only part of a download."""
    times = filter(None, [downloaded_at(book, name), at])
    book.set_meta(DOWNLOADED.format(name), max(times, key=datetime.fromisoformat, default=""))


def note_if_whole(book: Gradebook, name: str, platforms: Collection[str], students: int) -> None:
    """A few plain files, such as came by email, say nothing of what the rest of the class has handed in."""
    known = _platforms(book, name)
    query = f"SELECT count(DISTINCT student) FROM attempts WHERE assignment = ? AND platform NOT IN {_DIRECT}"
    if {*platforms} - {"folder"} or (students > 1 and known == {"folder"}) or 2 * students > book.value(query, name):
        note_download(book, name, now())
        book.run("DELETE FROM meta WHERE key = ?", _LATE_KITS.format(name))


def note_late_kits(book: Gradebook, name: str, students: Collection[str]) -> None:
    known = json.loads(book.meta(_LATE_KITS.format(name)) or "{}")
    book.set_meta(_LATE_KITS.format(name), json.dumps(known | dict.fromkeys(students, newest_id(book))))


def late_kits(book: Gradebook, name: str) -> set[str]:
    """Those who got their kit after the last whole download, and after the last hand-in on the site or on paper."""
    if not (known := json.loads(book.meta(_LATE_KITS.format(name)) or "{}")):
        return set()
    newest = book.value(f"SELECT max(id) FROM attempts WHERE assignment = ? AND platform IN {_DIRECT}", name) or 0
    return {student for student, then in known.items() if then >= newest}


def _platforms(book: Gradebook, name: str) -> set[str]:
    return {*book.column("SELECT DISTINCT platform FROM attempts WHERE assignment = ?", name)}


def last_download(book: Gradebook, name: str) -> datetime | None:
    """Work that was handed in after this time is not here. None if nothing has ever been downloaded."""
    at = downloaded_at(book, name)
    return datetime.fromisoformat(at) if at else None if book.meta(DOWNLOADED.format(name)) is None else NEVER


def comes_by_download(book: Gradebook, name: str) -> bool:
    """Beside hand-ins on the site or on paper, a plain file is an exception and not the class's route."""
    platforms = _platforms(book, name)
    return platforms == {"folder"} or bool(platforms - {"folder", *_DIRECT})


def newer_on_moodle(book: Gradebook, release: Release, among: Sequence[str] | None = None) -> set[str]:
    """Those for whom the worksheet knows of work that is newer than any download."""
    rows = sheet_rows(book, "moodle", release.name, among)
    if not (rows := {who: row for who, row in rows.items() if row.cell("status").startswith("Submitted")}):
        return set()
    query = "SELECT student, CASE WHEN dismissed OR hold != ? THEN platform_at END FROM attempts "
    query += "WHERE assignment = ? AND student IN (SELECT value FROM json_each(?))"
    times: dict[str, list[datetime]] = {}
    for student, at in book.rows(query, TWO_TIMES, release.name, json.dumps([*rows])):
        times.setdefault(student, []).extend([datetime.fromisoformat(at)] if at else [])
    newer = rows.keys() - times.keys()
    for student, known in times.items():
        with suppress(ValueError):  # a date that cannot be read holds the upload instead
            if known and (at := handed_in(release, rows[student])) and at > max(known):
                newer.add(student)
    return newer


def named_by_unmatched(book: Gradebook, name: str) -> set[str]:
    """The students to whom an unmatched upload points, and their teammates."""
    holds = book.column("SELECT hold FROM attempts WHERE assignment = ? AND student IS NULL AND NOT dismissed", name)
    texts = {text for hold in holds for found in _NAMED.findall(hold) for text in (found, *found.split(", "))}
    return {mate for text in texts for who in known_as(book, text) for mate in team_of(book, name, who).members}
