"""Commands for TAs who work on their own machines, and for the end of term."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from ...runtime.wording import counted
from ..console import Assignment, say
from ..gradebooks import opened, renew_zip

app = typer.Typer()


class Side(str, Enum):
    ours = "ours"
    theirs = "theirs"


@app.command(rich_help_panel="Course")
def packet(
    assignment: Assignment,
    tas: Annotated[list[str], typer.Argument(metavar="TA...", help="A name for each TA.")],
    split: Annotated[bool, typer.Option("--split", help="Deal the students out among the TAs.")] = False,
    section: Annotated[list[str] | None, typer.Option(help="Only this section; may be repeated.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default out/ASSIGNMENT/staff/packets.")
    ] = None,
) -> None:
    """Write each TA a working copy of an assignment, without the course secret."""
    from ...gradebook.packets import write_packets

    with opened(assignment) as (course, book, release):
        folder = output or course.out(assignment) / "staff" / "packets"
        for path, students in write_packets(book, release, tas, folder, split, section or ()):
            say(f"Wrote {path} ({counted(students, 'student')}).")
    say("Each TA unzips theirs, works in it and sends it back zipped. Take them in with `pacgrade merge FILE...`.")


@app.command(rich_help_panel="Course")
def merge(
    packets: Annotated[list[Path], typer.Argument(metavar="PACKET...", help="Returned packets, as zips or folders.")],
    keep: Annotated[Side | None, typer.Option(help="Settle conflicts for this gradebook or for the packet.")] = None,
) -> None:
    """Take back TAs' packets. It is safe to repeat."""
    from ...course.folder import Course
    from ...gradebook.merge import merge
    from ...paper.scanned import settle_merged
    from ..summaries import show_moves

    outcomes = merge(Course.find(), packets, keep.value if keep else "", settle_merged)
    for outcome in outcomes:
        uploads = f" and {counted(outcome.uploads, 'new upload')}" * bool(outcome.uploads)
        say(f"{outcome.path}: took {counted(outcome.taken, 'change')}{uploads} from {outcome.label.ta}.")
        for subject, ours, theirs, kept in outcome.conflicts:
            say(f"  Conflict over {subject}: {ours} here, {theirs} in the packet." + f" Kept {kept}." * bool(kept))
        if outcome.not_taken:
            say(f"  Not taken; use `pacgrade roster` for these: {'; '.join(outcome.not_taken)}.")
        show_moves(outcome.moves)
    for assignment in {outcome.label.assignment for outcome in outcomes if outcome.adjusted}:
        with opened(assignment) as (course, book, release):
            renew_zip(course, book, release)
    if not keep and any(outcome.conflicts for outcome in outcomes):
        say("Conflicts changed nothing. Merge that packet again with --keep ours or --keep theirs.", aside=True)
        raise typer.Exit(1)


@app.command(rich_help_panel="Course")
def new_term(
    name: Annotated[str, typer.Argument(help="For the term that ends, such as 2026-autumn; by default the date.")] = "",
) -> None:
    """Archive the gradebook, secret and out/, and start afresh with the same problems."""
    from ...course.folder import Course
    from ...gradebook.term import new_term

    archive = new_term(Course.find(), name)
    say(f"The old term is in {archive}, where `export` still works.")
    say("This term has a new secret and no students. Update the due dates, then release with the new roster.")
