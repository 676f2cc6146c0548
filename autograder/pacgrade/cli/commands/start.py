"""Commands for getting started."""

from pathlib import Path
from typing import Annotated

import typer

from ..console import Assignment, progress, say

app = typer.Typer()


@app.command(rich_help_panel="Start")
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a new course, with its secret and gradebook."""
    from ...gradebook.new_course import init_course

    init_course(folder)
    say(
        f"Made the course {folder}. Its secret and gradebook are in .pacgrade/, which git ignores: back them up",
        "with `pacgrade backup`. Inside the folder, try:",
        "  pacgrade list                              the built-in problems",
        "  pacgrade new bounds/mine                   a problem of your own",
        "  pacgrade release hw1 --roster roster.csv   a kit for each row of id,name,email",
    )


@app.command(rich_help_panel="Start")
def demo(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="A new folder; ./pacgrade-demo if none.")
    ] = None,
    students: Annotated[int, typer.Option(min=1, max=100_000)] = 200,
    seed: Annotated[str, typer.Option(help="Any word; the same one gives the same class again.")] = "",
) -> None:
    """Release, simulate and grade hw1 for a made-up class."""
    from ...demo.run import run_demo
    from ..summaries import show_parts, show_scores

    with progress("Working") as report:
        result = run_demo(folder, students, say, report, seed)
    show_parts(result.grades)
    show_scores(result.grades)
    say(
        f"All {len(result.grades)} grades equal what the simulator planted.",
        "",
        f"A kit:         {result.kit}",
        f"Its feedback:  {result.feedback}",
        f"The gradebook: {result.gradebook}",
        f"To look around: cd {result.root} && pacgrade review",
    )


@app.command(rich_help_panel="Start")
def simulate(
    assignment: Assignment,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the submissions.")],
    seed: int = 0,
    misbehaving: Annotated[float, typer.Option(min=0, max=1, help="The share that crash, loop or exit.")] = 0.05,
    copiers: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="The share that copy three numeric parts or more.")
    ] = 0,
) -> None:
    """Write made-up submissions with known scores."""
    from ...course.folder import Course
    from ...demo.simulate import PLANTED, simulate

    with progress("Simulating") as report:
        planted = simulate(Course.find(), assignment, folder, seed, misbehaving, report, copiers)
    say(
        f"Wrote made-up work for {len(planted)} students to {folder}; their scores are in {folder / PLANTED}.",
        f"In a live course, try it with `pacgrade grade {assignment} {folder} --dry-run`, which stores nothing.",
    )
