"""The command that serves the preview."""

from typing import Annotated

import typer

from ..serving import NoBrowser, Port, announce

app = typer.Typer()


@app.command(rich_help_panel="Write problems")
def preview(
    target: Annotated[str, typer.Argument(metavar="ID", help="A problem, such as vc/intervals, or an assignment.")],
    port: Port = 0,
    no_browser: NoBrowser = False,
) -> None:
    """See a problem in the browser as you edit it, and try answers on it."""
    from ...authoring.workbench import Workbench
    from ...course.folder import Course
    from ...web.preview import preview_app
    from ...web.server import serve

    with Workbench(Course.find_or_bank(), target) as bench:
        serve(preview_app(bench), port, not no_browser, announce)
