"""One file that restores a course. Kits are not in it: `release` writes them again from the frozen variants."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..course.course_file import FILE_NAMES
from ..course.folder import STATE, Course
from ..errors import PacgradeError
from ..runtime.answers import Invalid
from ..zips import extract, members_of, open_zip, write_zip
from . import secret, store
from .store import Gradebook
from .term import ARCHIVE

GRADEBOOK = f"{STATE}/{store.FILE_NAME}"
KEPT = ("problems", "solutions", "classes", "student_template", "tests", ".schemas", ".gitignore", *FILE_NAMES)
ENDING = ".pacgrade-backup"


def write_backup(course: Course, target: Path) -> list[str]:
    """Returns the names in the course's folder that it leaves out."""
    if target.exists():
        raise PacgradeError(f"{target} already exists. A backup never replaces a file.")
    earlier = [Course(path.parent.parent) for path in sorted(course.root.glob(f"{ARCHIVE}/*/{GRADEBOOK}"))]
    files = [path for name in KEPT for path in (course.root / name, *sorted((course.root / name).rglob("*")))]
    files += [term.root / name for term in earlier for name in (".gitignore", *FILE_NAMES)]
    files += [term.state / secret.FILE_NAME for term in (course, *earlier)]
    draft = target.with_name(f".{target.name}.part")
    with Gradebook.open(course) as book:
        secret.read_secret(course, book)
    try:
        with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            paths = (path for path in files if path.is_file() and "__pycache__" not in path.parts)
            write_zip(file, chain(_snapshots(course, earlier), ((_name(course, path), path) for path in paths)))
            file.flush()
            os.fsync(file.fileno())
        with open_zip(draft, str(target)) as written:
            if written.testzip():
                raise Invalid(f"{target} did not read back as it was written.")
        draft.replace(target)
    except Invalid as cause:
        raise PacgradeError(f"{cause} Check its disk, and try again.") from None
    finally:
        draft.unlink(missing_ok=True)
    others = [path for path in course.root.iterdir() if path.name not in (*KEPT, ARCHIVE)]
    others += [term.root / "out" for term in earlier if (term.root / "out").exists()]
    names = (_name(course, path) + "/" * path.is_dir() for path in sorted(others))
    return [name for name in names if not name.startswith(".") and not name.endswith(ENDING) and name != target.name]


def _name(course: Course, path: Path) -> str:
    return path.relative_to(course.root).as_posix()


def _snapshots(course: Course, earlier: list[Course]) -> Iterator[tuple[str, Path]]:
    for term in (course, *earlier):
        with Gradebook.open(term) as book, tempfile.TemporaryDirectory(dir=course.state) as scratch:
            book.copy_to(snapshot := Path(scratch) / "snapshot")
            with Gradebook(snapshot) as copy:
                if found := copy.damage():
                    raise book.damaged(f"{found}, so no backup was written")
            yield _name(course, term.root / GRADEBOOK), snapshot


def restore_backup(backup: Path, folder: Path) -> list[str]:
    """Replaces no file. Returns the files in `folder` that were kept although the backup's differ."""
    course = Course(folder.resolve())
    if (course.root / GRADEBOOK).exists():
        raise PacgradeError(f"{folder} already has a gradebook, which may be newer. Restore into a new folder.")
    course.root.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=course.root, prefix=".restoring-") as scratch:
        unpacked = Course(Path(scratch))
        _unpack(backup, unpacked)
        files = [path.relative_to(unpacked.root) for path in sorted(unpacked.root.rglob("*")) if path.is_file()]
        kept = [
            name.as_posix()
            for name in files
            if (course.root / name).exists()
            and (course.root / name).read_bytes() != (unpacked.root / name).read_bytes()
        ]
        if f"{STATE}/{secret.FILE_NAME}" in kept:
            raise PacgradeError(f"{folder} has another course's or term's secret. Restore into a new folder.")
        course.state.mkdir(mode=0o700, exist_ok=True)
        # A log left by a lost gradebook would be replayed into the restored one.
        for leftover in course.state.glob(f"{store.FILE_NAME}-*"):
            leftover.replace(leftover.with_name(f"lost-{leftover.name}"))
        # The gradebook goes last, so that a stopped restore can be run again.
        for name in sorted(files, key=lambda name: name.as_posix() == GRADEBOOK):
            if not (course.root / name).exists():
                (course.root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(unpacked.root / name, course.root / name)
    return kept


def _unpack(backup: Path, into: Course) -> None:
    try:
        with open_zip(backup, "It") as archive:
            if GRADEBOOK not in archive.namelist():
                raise Invalid("It has no gradebook.")
            extract(archive, members_of(archive), into.root)
        with Gradebook(into.root / GRADEBOOK) as book:
            if found := book.damage():
                raise Invalid(f"Its gradebook is damaged: {found}")
    except Invalid as error:
        raise PacgradeError(f"{backup} is not a whole pacgrade backup. {error}") from None
    with Gradebook.open(into) as book:
        secret.read_secret(into, book)
    for path in into.root.rglob(f"{STATE}/*"):
        path.chmod(0o600)
    (into.state / ".gitignore").write_text("*\n")
