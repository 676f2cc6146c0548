"""Commands that let grades and solutions out."""

import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from ..console import Assignment, Reason, chosen_format, deliver, is_redirected, say, say_steps
from ..gradebooks import Undo, opened, renew_zip

app = typer.Typer()


class Taker(str, Enum):
    pacgrade = "pacgrade"
    canvas = "canvas"


@app.command(rich_help_panel="Grade")
def export(
    assignment: Assignment,
    to: Annotated[str, typer.Option(metavar="FORMAT", help="json, csv, xlsx, otter, canvas, moodle or feedback.")] = "",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default, standard output.")] = None,
    column: Annotated[str, typer.Option(help="Canvas's title or id for the assignment, if it differs.")] = "",
    missing_zero: Annotated[
        bool, typer.Option("--missing-zero", help="For Canvas and Moodle, give 0 to those who handed in nothing.")
    ] = False,
    comments: Annotated[
        bool, typer.Option("--comments", help="For Moodle, add comments; it needs a worksheet that is fresh.")
    ] = False,
    hidden: Annotated[
        bool,
        typer.Option("--hidden", help="Canvas or Moodle hides these grades, so include those who can still hand in."),
    ] = False,
    late_penalty: Annotated[
        Taker | None, typer.Option(case_sensitive=False, help="For Canvas, who takes it; this is remembered.")
    ] = None,
) -> None:
    """Write the grades, or each student's feedback page."""
    from ...gradebook.outputs import check_target
    from ...platforms.export import ENDINGS, ExportOptions, export
    from ...platforms.posting import PENALTY_TAKER, WhoTakesPenalty

    ending = output.suffix.lower() if output else ""
    to = chosen_format(to, output, ENDINGS)
    with opened(assignment) as (course, book, release):
        if not output and to in ("feedback", "xlsx") and sys.stdout.isatty():
            output = course.out(assignment) / "staff" / ("feedback.zip" if to == "feedback" else "grades.xlsx")
        if output:
            check_target(book, output, *ENDINGS[to])
        if late_penalty:
            book.set_meta(PENALTY_TAKER, late_penalty.value)
        options = ExportOptions(
            column, missing_zero, comments, hidden, ending == ".xlsx", bool(output) or is_redirected()
        )
        try:
            content, notices, steps = export(course, book, release, to, options)
        except WhoTakesPenalty:
            if not (sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            question = "Some work was late. Does the Canvas course deduct for that itself, by a Late Submission policy?"
            book.set_meta(PENALTY_TAKER, "canvas" if typer.confirm(question, default=None, err=True) else "pacgrade")
            content, notices, steps = export(course, book, release, to, options)
    deliver(content, output, notices)
    say_steps(to.title(), steps)


@app.command(rich_help_panel="Grade")
def publish(
    assignment: Assignment,
    anyway: Annotated[bool, typer.Option("--anyway", help="Though some can still hand in; it ends late days.")] = False,
    undo: Undo = False,
    reason: Reason = "",
) -> None:
    """Let worked solutions into feedback."""
    from ...feedback.publishing import publish
    from ...gradebook.policy import adjust
    from ...gradebook.shown import Disclosure
    from ...platforms.moodle_times import check_dates

    with opened(assignment) as (course, book, release):
        if undo:
            adjust(book, release, "published", "", None, reason)
            say("New feedback pages will have no worked solutions. Those already sent are beyond recall.")
        else:
            check_dates(book, release)
            waiting = publish(book, release, anyway, reason)
            say(*waiting, *["Their pages have no solutions until then."] * bool(waiting))
            say(f"Published. `pacgrade export {assignment} --to feedback` now includes worked solutions.")
            if release.settings.due:
                say("Work that arrives once they have gone out is held.", *Disclosure(book, release).download_notice())
        renew_zip(course, book, release)
