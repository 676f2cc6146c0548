"""Commands that let grades and solutions out."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..console import Assignment, Reason, say
from ..gradebooks import Undo, opened, renew_zip

app = typer.Typer()


@app.command(rich_help_panel="Grade")
def export(
    assignment: Assignment,
    to: Annotated[str, typer.Option(metavar="FORMAT", help="json, csv, otter, canvas, moodle or feedback (a zip).")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    column: Annotated[str, typer.Option(help="Canvas's title or id for the assignment, if it differs.")] = "",
    missing_zero: Annotated[
        bool, typer.Option("--missing-zero", help="For Canvas and Moodle, give 0 to those who handed in nothing.")
    ] = False,
    comments: Annotated[
        bool, typer.Option("--comments", help="For Moodle, add comments; it needs a worksheet that is fresh.")
    ] = False,
) -> None:
    """Write the grades, or each student's feedback page."""
    from ...files import write_whole
    from ...platforms.export import Options, export

    with opened(assignment) as (course, book, release):
        content, notices = export(course, book, release, to.lower(), Options(column, missing_zero, comments))
    if not output and to.lower() == "feedback" and sys.stdout.isatty():
        output = course.out(assignment) / "staff" / "feedback.zip"
    if output:
        write_whole(output, content)
        notices.append(f"Wrote {output}.")
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    say(*notices, aside=True)


@app.command(rich_help_panel="Grade")
def publish(
    assignment: Assignment,
    anyway: Annotated[bool, typer.Option("--anyway", help="Even though some can still hand in.")] = False,
    undo: Undo = False,
    reason: Reason = "",
) -> None:
    """Let worked solutions into feedback."""
    from ...gradebook.policy import adjust
    from ...marking.adjust import publish

    with opened(assignment) as (course, book, release):
        if undo:
            adjust(book, release, "published", "", None, reason)
            say("New feedback pages will have no worked solutions. Those already sent are beyond recall.")
        else:
            still_open = publish(book, release, anyway, reason)
            say(*still_open, *["A page has no solutions before its student's own due date."] * bool(still_open))
            say(f"Published. `pacgrade export {assignment} --to feedback` now includes worked solutions.")
        renew_zip(course, book, release)
