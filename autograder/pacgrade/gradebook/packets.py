"""A TA's working copy of one assignment: a course folder with a gradebook and no secret."""

import json
import sqlite3
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..course.folder import STATE, Course
from ..course.release import Release
from ..course.roster import fold
from ..errors import PacgradeError
from ..files import folder_name
from ..runtime.answers import Invalid
from ..zips import extract, members_of, open_zip, write_zip
from .grades import class_list
from .store import FILE_NAME, Gradebook
from .students import all_students
from .subset import write_subset
from .teams import team_of

_README = """\
This is {ta}'s packet for {name}. It holds keys and students' work, so keep it private.

1. Open a terminal in this folder and run: pacgrade review {name}
2. When you have finished, stop the review page, zip the whole folder (its hidden {state} too) and send it back.

You can send it back as often as you like. The course takes it in with: pacgrade merge FILE
"""


class Label(NamedTuple):
    ta: str
    assignment: str


def packet_label(book: Gradebook) -> Label | None:
    """None for the course's own gradebook."""
    stored = book.meta("packet")
    return Label(**json.loads(stored)) if stored else None


def write_packets(
    book: Gradebook, release: Release, tas: Sequence[str], folder: Path, split: bool, sections: Sequence[str]
) -> list[tuple[Path, int]]:
    """A zip for each TA, and how many students it holds. With `split` they are dealt out; otherwise all get all."""
    if packet_label(book):
        raise PacgradeError("This is itself a packet. Make packets in the course's own folder.")
    everyone = class_list(book, release.name)
    teams = _whole_teams(book, release.name, _in_sections(book, everyone, sections), {*everyone})
    paths = [folder / f"{release.name}-{folder_name(ta)}.zip" for ta in tas]
    if len({fold(ta) for ta in tas}) < len(tas):
        raise PacgradeError("Give each TA a different name.")
    for path in filter(Path.exists, paths):
        raise PacgradeError(f"{path} is already there, and may hold marks. Merge it if so, then move it away.")
    folder.mkdir(parents=True, exist_ok=True)
    shares = [[*chain(*(teams[index :: len(tas)] if split else teams))] for index in range(len(tas))]
    for ta, path, share in zip(tas, paths, shares):
        _write_packet(book, Label(ta, release.name), share, path)
        book.log(f"wrote a packet of {len(share)} students for {ta}", release.name)
    return list(zip(paths, map(len, shares)))


def _whole_teams(book: Gradebook, name: str, students: Sequence[str], everyone: Collection[str]) -> list[list[str]]:
    """A team's work is marked once, so its members go to one TA."""
    teams, dealt = [], set[str]()
    for student in students:
        if student not in dealt:
            members = dict.fromkeys([student, *team_of(book, name, student).members])
            teams.append([member for member in members if member in everyone and member not in dealt])
            dealt.update(members)
    return teams


def _in_sections(book: Gradebook, ids: Sequence[str], sections: Sequence[str]) -> Sequence[str]:
    students, wanted = all_students(book), set(map(fold, sections))
    # A student of several sections has them in one cell.
    own = {id: set(map(fold, students[id].section.replace(" and ", ",").split(","))) for id in ids}
    known = set().union(*own.values())
    for section in wanted - known:
        raise PacgradeError(
            f"Nobody is in the section '{section}'. Known: {', '.join(sorted(known - {''})) or 'none'}."
        )
    return [id for id in ids if not wanted or wanted & own[id]]


def _write_packet(book: Gradebook, label: Label, students: Sequence[str], path: Path) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".packet-") as scratch:
        copy, draft = Path(scratch) / FILE_NAME, Path(scratch) / path.name
        write_subset(book, label.assignment, copy, {"packet": json.dumps(label._asdict())}, students)
        readme = _README.format(ta=label.ta, name=label.assignment, state=STATE)
        write_zip(draft, [(f"{path.stem}/{STATE}/{FILE_NAME}", copy), (f"{path.stem}/README.txt", readme)], True)
        draft.replace(path)


@contextmanager
def opened_packet(course: Course, path: Path) -> Iterator[tuple[Gradebook, Label]]:
    """A returned packet: its folder, a zip of that, or its gradebook file."""
    with tempfile.TemporaryDirectory(dir=course.state, prefix="merge-") as scratch:
        copy = Course(Path(scratch))
        copy.state.mkdir()
        source = path / STATE / FILE_NAME if path.is_dir() else path
        if not source.is_file():
            raise PacgradeError(f"{path} is not a packet: there is no {source}.")
        try:
            if path.suffix.lower() == ".zip":
                _extract(path, copy.state)
            else:
                with closing(sqlite3.connect(source)) as db, closing(sqlite3.connect(copy.state / FILE_NAME)) as into:
                    db.backup(into)
            packet = Gradebook.open(copy, quiet=True)
            if found := packet.damage():
                packet.close()
                raise PacgradeError(f"its gradebook is damaged: {found}.")
        except (PacgradeError, Invalid, sqlite3.DatabaseError) as error:
            cause = str(error).replace(str(copy.state / FILE_NAME), "in it")
            raise PacgradeError(f"{path} cannot be read as a packet: {cause}") from None
        with packet:
            if not (label := packet_label(packet)):
                raise PacgradeError(f"{path} is a course's own gradebook, not a packet.")
            yield packet, label


def _extract(path: Path, state: Path) -> None:
    with open_zip(path, "it") as archive:
        names = dict(members_of(archive))
        books = [name for name in names if name.rpartition("/")[2] == FILE_NAME]
        if len(books) != 1:
            raise PacgradeError(
                f"it must hold one {STATE}/{FILE_NAME}. That folder is hidden, so zip the one around it."
            )
        # The latest marks are in the second file if the review page was still running.
        endings = [ending for ending in ("", "-wal") if books[0] + ending in names]
        extract(archive, [(FILE_NAME + ending, names[books[0] + ending]) for ending in endings], state)
