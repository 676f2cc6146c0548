"""Backing a course up, and restoring it."""

from pathlib import Path
from typing import Annotated

import typer

from ... import clock
from ..console import say

app = typer.Typer()


@app.command(rich_help_panel="Course")
def backup(
    file: Annotated[Path | None, typer.Argument(help="By default, named after the course and the time.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The same as FILE.")] = None,
) -> None:
    """Write one file with the secret, the gradebook, every upload, the problems and earlier terms."""
    from ...course.folder import Course
    from ...gradebook.backup import ENDING, write_backup

    course = Course.find()
    name = f"{course.root.name}-{clock.now().astimezone():%Y%m%d-%H%M%S}{ENDING}"
    target = file or output or course.root
    target = target / name if target.is_dir() else target
    left_out = write_backup(course, target)
    say(f"Wrote {target}. It holds the secret and all grades: keep it private, and on another disk.")
    if left_out:
        say(f"Not in it: {', '.join(left_out)}")


@app.command(rich_help_panel="Course")
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or a course that lost its gradebook.")],
) -> None:
    """Bring a course back from a backup."""
    from ...gradebook.backup import restore_backup

    kept = restore_backup(file, folder)
    say(*(f"Kept your {name}, which differs from the backup's." for name in kept))
    say(f"Restored the course in {folder}. `pacgrade release ASSIGNMENT` there writes the same kits again.")
