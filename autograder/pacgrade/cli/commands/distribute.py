"""The distribute command."""

from enum import Enum
from typing import Annotated

import typer

from ...runtime.wording import counted
from ..console import Assignment, say, say_steps
from ..gradebooks import opened

app = typer.Typer()


class Route(str, Enum):
    links = "links"
    moodle = "moodle"


@app.command(rich_help_panel="Release")
def distribute(
    assignment: Assignment,
    to: Annotated[Route, typer.Option(case_sensitive=False, help="Private links, or Moodle's zip.")] = Route.links,
    url: Annotated[str, typer.Option(help="Where the folder will be served, to make whole links.")] = "",
    feedback: Annotated[bool, typer.Option("--feedback", help="Send feedback pages instead of kits.")] = False,
    max_mb: Annotated[int, typer.Option(min=1, help="The largest upload that your Moodle site takes.")] = 100,
) -> None:
    """Get each student their own kit or feedback, by private link or through Moodle."""
    from ...gradebook.status import KITS_SENT
    from ...release.distribute import distribute_links, distribute_moodle

    with opened(assignment) as (course, book, release):
        if to is Route.moodle:
            count, _, warnings, steps = distribute_moodle(course, book, release, feedback, max_mb)
        else:
            count, _, warnings, steps = distribute_links(course, book, release, url, feedback)
        if count and not feedback:
            book.set_meta(KITS_SENT.format(assignment), to.value)
    say(*warnings, aside=True)
    say(f"Packed {'feedback' if feedback else 'kits'} for {counted(count, 'student')}.")
    if count:
        say_steps("", steps)
