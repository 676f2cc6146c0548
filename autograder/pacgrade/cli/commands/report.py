"""The report command."""

from pathlib import Path
from typing import Annotated

import typer

from ..console import Assignment, progress, say
from ..gradebooks import opened

app = typer.Typer()


@app.command(rich_help_panel="Grade")
def report(
    assignment: Assignment,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, out/ASSIGNMENT/staff/report.html.")
    ] = None,
) -> None:
    """Write one HTML page on how the class did: scores, hard parts, mistakes, and answers that fit a classmate."""
    from ...files import write_whole
    from ...gradebook.outputs import check_target, note_output
    from ...report.page import class_report

    with opened(assignment) as (course, book, release), progress("Reading results") as advance:
        if output:
            check_target(book, output, ".html")
        written = class_report(course, book, release, advance)
        note_output(book, written.html.encode())
    output = output or course.out(assignment) / "staff" / "report.html"
    write_whole(output, written.html)
    say(f"Wrote {output}. It is for staff only, as it names students and quotes keys.")
    if not written.submissions:
        say(f"No graded answers yet; run `pacgrade grade {assignment} PATH` first.")
    if written.matches:
        say(f"Submissions with answers that are right for a classmate's variant: {written.matches}.")
