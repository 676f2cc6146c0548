"""The commands for paper exams."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from ..console import Assignment, say

app = typer.Typer()


class PaperOrder(str, Enum):
    roster = "roster"
    seat = "seat"


class PaperSize(str, Enum):
    letter = "letter"
    a4 = "a4"


@app.command(rich_help_panel="Release")
def exam(
    assignment: Assignment,
    roster: Annotated[Path | None, typer.Option(help="Release to this roster first.")] = None,
    order: Annotated[PaperOrder, typer.Option(help="The order of the papers.")] = PaperOrder.roster,
    paper: Annotated[
        PaperSize | None, typer.Option(case_sensitive=False, help="By default, the size last printed or the file's.")
    ] = None,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Print only this student's paper.")] = None,
    large_print: Annotated[bool, typer.Option("--large-print", help="With --student: 18-point type.")] = False,
    make_up: Annotated[bool, typer.Option("--make-up", help="With --student: numbers nobody has seen.")] = False,
) -> None:
    """Print a personal paper for each student, with spares, keys, a template and an answer sheet."""
    from ...course.folder import Course
    from ...paper.exam import print_class, print_single, release_for_paper

    if (large_print or make_up) and student is None:
        raise typer.BadParameter("--large-print and --make-up print one paper, so they need --student ID.")
    course, size = Course.find(), paper.value if paper else None
    warnings = []
    if roster:
        released = release_for_paper(course, assignment, roster)
        say(*released.roster_lines)
        warnings = released.warnings
    if student is None:
        printed = print_class(course, assignment, order is PaperOrder.seat, size)
    else:
        printed = print_single(course, assignment, student, large_print, make_up, size)
    say(f"A paper has {printed.pages} pages. Print on both sides, at actual size.")
    say(*(f"  {path}: {what}" for path, what in printed.files.items()))
    say(*(f"Warning: {warning}" for warning in (*warnings, *printed.warnings)), aside=True)


@app.command(rich_help_panel="Grade")
def scan(
    assignment: Assignment,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="PDFs, images, or folders of them.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print whose page each one is, as JSON.")] = False,
) -> None:
    """Read scans or photos of exam papers, and grade their choices and empty boxes."""
    import json

    from ...errors import PacgradeError
    from ...gradebook.moves import watching
    from ...gradebook.store import exclusive
    from ...paper.scanned import survey
    from ..console import progress
    from ..gradebooks import opened
    from ..summaries import show_moves

    try:
        from ...paper.scanning.intake import take_scans
    except ImportError as error:
        advice = 'Run pip install ".[scan]" in the folder that pacgrade was installed from.'
        raise PacgradeError(f"Reading scans needs more libraries ({error}). {advice}") from None
    with opened(assignment) as (course, book, release):
        with exclusive(course), watching(book, assignment) as moves, progress("Reading") as report:
            intake = take_scans(book, release, paths, report)
        advice = f"Mark the rest in the Scans tab of `pacgrade review {assignment}`."
        say(*intake.lines(), *survey(book, release).lines(), advice, aside=as_json)
        if as_json:
            print(json.dumps([row._asdict() for row in intake.rows], indent=1))
        else:
            show_moves(moves)
    if intake.refusals:
        say(*intake.refusals, aside=True)
        raise typer.Exit(1)


@app.command(rich_help_panel="Grade")
def answers(
    assignment: Assignment,
    sheet: Annotated[Path, typer.Argument(help="The answer sheet, filled in, as xlsx or CSV.")],
) -> None:
    """Grade the answers that were typed from exam papers."""
    from ...gradebook.moves import watching
    from ...gradebook.store import exclusive
    from ...paper.entry import take_sheet
    from ..gradebooks import opened
    from ..summaries import show_moves

    with opened(assignment) as (course, book, release):
        with exclusive(course), watching(book, assignment) as moves:
            say(*take_sheet(book, release, sheet).lines())
        show_moves(moves)
