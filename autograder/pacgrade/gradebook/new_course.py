"""A new course folder."""

import shutil
from pathlib import Path

from ..course.folder import STATE, Course
from ..errors import PacgradeError
from .secret import create_secret
from .store import FILE_NAME, Gradebook

STARTER = Path(__file__).with_name("starter")


def make_state(course: Course, seed: str = "") -> None:
    """A secret and an empty gradebook, which appear together or not at all."""
    draft = Course(course.root / f"{STATE}.new")
    shutil.rmtree(draft.root, ignore_errors=True)
    draft.state.mkdir(mode=0o700, parents=True)
    (draft.state / ".gitignore").write_text("*\n")
    Gradebook.create(draft.state / FILE_NAME)
    with Gradebook.open(draft) as book:
        create_secret(draft, book, seed)
    draft.state.rename(course.state)
    draft.root.rmdir()


def init_course(folder: Path, seed: str = "") -> Course:
    """Files that are already there, as in a clone of a course, are kept."""
    course = Course(folder.resolve())
    if course.state.exists():
        raise PacgradeError(
            f"{folder} is already a course, and its secret and gradebook are never replaced. If one is lost, use "
            "`pacgrade restore`; to start again with the same problems, `pacgrade new-term`."
        )
    if any((course.root / "out").glob("*/staff")):
        raise PacgradeError(
            f"{folder} has released kits in out/ but no {STATE}/, so its secret and gradebook are lost. A new secret "
            "would not match those kits. Use `pacgrade restore`, or move out/ away to start afresh."
        )
    for starter in sorted(STARTER.rglob("*.in")):
        relative = starter.relative_to(STARTER).with_suffix("")
        target = course.root / relative.as_posix().replace("dot-", ".")
        text = starter.read_text(encoding="utf-8")
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.name == ".gitignore" and target.exists():
            present = target.read_text(encoding="utf-8").splitlines()
            lines = present + [line for line in text.splitlines() if line not in present]
            target.write_text("\n".join(lines) + "\n", encoding="utf-8")
        elif not target.exists():
            target.write_text(text, encoding="utf-8")
    for name in ("problems/assignments", "solutions"):
        (course.root / name).mkdir(parents=True, exist_ok=True)
    make_state(course, seed)
    return course
