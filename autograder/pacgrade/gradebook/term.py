"""A new term. Everything moves by renaming, so a stop at any point loses nothing, and a second run finishes."""

import os
import shutil
from contextlib import ExitStack
from datetime import date
from itertools import count
from pathlib import Path

from ..course.course_file import FILE_NAMES
from ..course.folder import STATE, Course
from ..errors import PacgradeError
from ..files import folder_name
from .new_course import make_state
from .packets import packet_label
from .store import Gradebook, exclusive

ARCHIVE = "archive"
_NEXT = "next-term"  # where the new secret and gradebook wait; while they do, the change is unfinished


def new_term(course: Course, label: str = "") -> Path:
    """Returns the archive, which is itself a course folder in which `export`, `report` and `review` still work."""
    with ExitStack() as lock:
        if course.state.is_dir():
            lock.enter_context(exclusive(course))
        waiting = next((course.root / ARCHIVE).glob(f"*/{_NEXT}/{STATE}"), None)
        archive = waiting.parent.parent if waiting else _prepare(course, label)
        if not (archive / STATE).exists():
            if (course.root / "out").exists():
                (course.root / "out").rename(_unused(archive / "out"))
            if os.name == "nt":
                lock.close()  # Windows cannot rename a folder that holds an open file
            course.state.rename(archive / STATE)
        # After a stop, `init` may have made the new state instead.
        if not course.state.exists():
            (archive / _NEXT / STATE).rename(course.state)
        shutil.rmtree(archive / _NEXT)
    return archive


def _prepare(course: Course, label: str) -> Path:
    with Gradebook.open(course) as book:
        if packet_label(book):
            raise PacgradeError("This is a TA's packet. Start the new term in the course's own folder.")
        if not book.value("SELECT 1 FROM students UNION SELECT 1 FROM releases"):
            raise PacgradeError("This term has no students and no releases yet, so there is nothing to archive.")
    archive = course.root / ARCHIVE / folder_name(label or date.today().isoformat())
    if (archive / STATE).exists():
        if label:
            raise PacgradeError(f"{archive} already holds a term. Choose another name.")
        archive = _unused(archive)
    # This marks the course for a second run, should the first stop while there is no state folder.
    (course.root / "problems" / "assignments").mkdir(parents=True, exist_ok=True)
    archive.mkdir(parents=True, exist_ok=True)
    (archive / ".gitignore").write_text("*\n")
    for name in (name for name in FILE_NAMES if (course.root / name).is_file()):
        shutil.copyfile(course.root / name, archive / name)  # the term's grades depend on it
    make_state(Course(archive / _NEXT))
    return archive


def _unused(path: Path) -> Path:
    names = (path.with_name(f"{path.name}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())
