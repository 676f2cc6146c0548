"""What every kind of download is sorted into."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..course.roster import Roster, read_roster
from ..errors import PacgradeError
from ..gradebook.attempts import Arrival
from ..gradebook.unseen import MATCHES_SEVERAL
from ..grading.result import Result
from .listing import DownloadItem

MAX_SHEET_BYTES = 10_000_000  # a larger table beside a download is some other data

_PAPERWORK = (".csv", ".tsv", ".xlsx", ".json", ".yml", ".yaml", ".md", ".txt", ".log")


@dataclass
class Upload:
    """An arrival whose files have not been read yet."""

    arrival: Arrival
    items: list[tuple[str, DownloadItem]] = field(default_factory=list)  # each with the name that the student gave it
    result: Result | None = None


def is_paperwork(item: DownloadItem) -> bool:
    """Whether a file that names no student is the staff's own, such as a roster beside the uploads."""
    name = item.name.lower()
    return not item.is_folder and name.endswith(_PAPERWORK) and ".py" not in name and ".ipynb" not in name


def whose(students: Collection[str], unknown: str) -> tuple[str | None, str]:
    """The one student that an upload matches, or else why it is held."""
    if len(students) == 1:
        return next(iter(students)), ""
    return None, f"{MATCHES_SEVERAL} {', '.join(sorted(students))}." if students else unknown


def strays(items: Sequence[DownloadItem], platform: str) -> Iterator[Upload]:
    """Whatever else a platform's download holds is kept for staff, since it may be someone's work."""
    for item in items:
        if not is_paperwork(item):
            hold = f"It is not named as {platform.title()} names a student's upload."
            yield Upload(Arrival(item.name, {}, platform=platform, hold=hold), [(item.name, item)])


def sheets_near(folders: Sequence[Path], platform: str) -> list[Roster]:
    """The platform's sheets in these folders."""
    paths = {path for folder in folders for pattern in ("*.[cC][sS][vV]", "*.xlsx") for path in folder.glob(pattern)}
    found = []
    for path in sorted(path for path in paths if path.is_file() and path.stat().st_size <= MAX_SHEET_BYTES):
        try:
            roster = read_roster(path)
        except (PacgradeError, OSError):
            continue  # some other table
        if roster.platform == platform:
            found.append(roster)
    return found
