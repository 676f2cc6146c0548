"""The grade command."""

from pathlib import Path
from typing import Annotated

import typer

from ..cluster import Jobs, Scheduler, TlsCaFile, TlsCert, TlsKey
from ..console import Assignment, Trust, progress, say
from ..gradebooks import name_edits

app = typer.Typer()


@app.command(rich_help_panel="Grade")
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
    scheduler: Scheduler = None,
    tls_ca_file: TlsCaFile = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
) -> None:
    """Grade a folder or zip of submissions, or regrade the stored ones."""
    from ...course.folder import Course
    from ...grading.batch import Cluster
    from ...marking.grade import GradeOptions, grade
    from ..summaries import show_moves, show_scores, show_trouble

    if from_results and not path:
        raise typer.BadParameter("--from-results needs the PATH of a Gradescope export.")
    cluster = Cluster(scheduler, tls_ca_file, tls_cert, tls_key) if scheduler else None
    options = GradeOptions(student or (), from_results, dry_run, force, trust_submissions, jobs, cluster)
    course = Course.find()
    with progress("Grading") as report:
        outcome = grade(course, assignment, path, options, report)
    read = f"Read {outcome.uploads} upload{'s' * (outcome.uploads != 1)}. " if path else ""
    ran = "" if from_results else f"Graded {outcome.ran}; anything else was up to date."
    say(*outcome.sheet_lines or [(read + ran).strip()])
    show_scores(outcome.grades)
    show_trouble(assignment, outcome)
    show_moves(outcome.moves, dry_run)
    if dry_run:
        say(f"Dry run: {len(outcome.moves)} of {len(outcome.grades)} would move. Nothing was stored.")
    else:
        name_edits(course, outcome.release)
