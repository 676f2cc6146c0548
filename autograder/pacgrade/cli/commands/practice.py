"""The command that serves practice on a student's own machine."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ..serving import NoBrowser, Port, announce

app = typer.Typer()
_NAMES = "Problems, such as vc/intervals, or topics, such as vc; by default, all."


@app.command(rich_help_panel="Start")
def practice(
    names: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help=_NAMES, show_default=False)] = None,
    port: Port = 0,
    no_browser: NoBrowser = False,
) -> None:
    """Practise in your browser, with fresh numbers and instant feedback. It needs no course."""
    from ...course.folder import Course
    from ...web.practice.local import practice_app
    from ...web.server import serve

    folder = Path(os.environ.get("PACGRADE_PRACTICE") or Path(typer.get_app_dir("pacgrade"), "practice"))
    with practice_app(Course.find_or_bank(), names or [], folder) as pages:
        serve(pages, port, not no_browser, announce)
