"""Commands for getting started."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..console import Assignment, progress, say
from ..serving import NoBrowser

if TYPE_CHECKING:
    from ...gradebook.store import Gradebook
    from ...site.state import Site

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
    serve: Annotated[bool, typer.Option("--serve", help="Then open its site, as a student and as staff.")] = False,
    no_browser: NoBrowser = False,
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
    if serve:
        _serve_demo(result.root, result.kit.name, not no_browser)


def _serve_demo(root: Path, student: str, browser: bool) -> None:
    import threading
    import webbrowser

    from ...course.folder import Course
    from ...demo.site import furnish
    from ...gradebook.people import set_staff
    from ...site.links import link_of, students_named
    from ...web.course_site.serving import ServeOptions, serve_course

    def announce(site: "Site", book: "Gradebook") -> None:
        own = link_of(site.address, students_named(book, [student])[0])
        # Under another name, the browser keeps a second cookie, so both can be open at once.
        staff = link_of(site.address.replace("127.0.0.1", "localhost"), set_staff(book, book.who, "instructor"))
        print(f"\nAs a student: {own}\nAs staff:     {staff}\nCtrl-C stops the site.", flush=True)
        for link in (staff, own) if browser else ():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    with progress("Releasing") as report:
        furnish(course := Course(root.resolve()), report)
    serve_course(course, ServeOptions(port=0), announce)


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
