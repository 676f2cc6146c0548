"""The grade command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...runtime.wording import counted
from ..cluster import Jobs, with_cluster_options
from ..console import Assignment, Trust, progress, say
from ..gradebooks import name_edits

if TYPE_CHECKING:
    from ...grading.batch import Cluster

app = typer.Typer()


@app.command(rich_help_panel="Grade")
@with_cluster_options
def grade(
    assignment: Assignment,
    path: Annotated[Path | None, typer.Argument(help="A download, as folder or zip; without it, regrade.")] = None,
    student: Annotated[list[str] | None, typer.Option(help="Only this student; may be repeated.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show who would move, edits included.")] = False,
    from_results: Annotated[
        bool, typer.Option("--from-results", help="Take Gradescope's results; run nothing.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Run unchanged work too, as after an upgrade.")] = False,
    trust_submissions: Trust = False,
    jobs: Jobs = None,
    cluster: "Cluster | None" = None,
) -> None:
    """Grade a folder or zip of submissions, or regrade the stored ones."""
    from ...course.folder import Course
    from ...marking.grade import GradeOptions, grade
    from ..summaries import show_moves, show_scores, show_trouble

    if from_results and not path:
        raise typer.BadParameter("--from-results needs the PATH of a Gradescope export.")
    options = GradeOptions(student or (), from_results, dry_run, force, trust_submissions, jobs, cluster)
    course = Course.find()
    with progress("Grading") as report:
        outcome = grade(course, assignment, path, options, report)
    read = f"Read {counted(outcome.uploads, 'upload')}. " if path else ""
    ran = "" if from_results else f"Graded {outcome.ran}; anything else was up to date."
    say(*outcome.sheet_lines or [(read + ran).strip()], *outcome.notices)
    show_scores(outcome.grades)
    show_trouble(assignment, outcome)
    show_moves(outcome.moves, dry_run)
    if dry_run:
        moved = sum(not move.elsewhere for move in outcome.moves)
        say(f"Dry run: {moved} of {len(outcome.grades)} would move. Nothing was stored.")
    else:
        name_edits(course, outcome.release)
