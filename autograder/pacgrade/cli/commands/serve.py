"""The course site, and who may use it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..cluster import Jobs, with_cluster_options
from ..console import Assignment, Reason, say, table
from ..gradebooks import Undo, Who, given_or_undone, opened

if TYPE_CHECKING:
    from ...gradebook.store import Gradebook
    from ...grading.batch import Cluster
    from ...site.state import Site

app = typer.Typer()


def _announce(site: "Site", book: "Gradebook") -> None:
    from ...gradebook.people import all_staff, set_staff
    from ...site.links import link_of

    say(f"The site is at {site.address}/ until you press Ctrl-C.")
    if any(person.role == "instructor" for person in all_staff(book)):
        say("`pacgrade staff` lists the staff's private links.")
    else:
        say(f"Your private link, as an instructor: {link_of(site.address, set_staff(book, book.who, 'instructor'))}")
    print(end="", flush=True)


@app.command(rich_help_panel="Site")
@with_cluster_options
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any free one.")] = 8000,
    links: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each student's link to this CSV.")] = None,
    url: Annotated[str, typer.Option(help="The public HTTPS address of the proxy in front.", show_default=False)] = "",
    listen: Annotated[str, typer.Option(metavar="IP", help="With --url, for a proxy elsewhere.")] = "127.0.0.1",
    jobs: Jobs = None,
    cluster: "Cluster | None" = None,
) -> None:
    """Run the course site, where students hand in, sit timed exams and read feedback."""
    from ...course.folder import Course
    from ...web.course_site.serving import ServeOptions, serve_course

    serve_course(Course.find(), ServeOptions(port, links, url, listen, jobs, cluster), _announce)


@app.command(rich_help_panel="Site")
def staff(
    name: Annotated[str, typer.Argument(help="Whom to add, change or remove.", show_default=False)] = "",
    instructor: Annotated[
        bool | None, typer.Option("--instructor/--ta", help="Their role; a newcomer is a TA.", show_default=False)
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take them off the staff.")] = False,
) -> None:
    """List the site's staff with their private links, or add one."""
    from ...course.folder import Course
    from ...gradebook import people
    from ...gradebook.store import Gradebook
    from ...site.links import last_address, link_of

    if not name and (remove or instructor is not None):
        raise typer.BadParameter("say whom, by NAME.")
    with Gradebook.open(Course.find()) as book:
        if remove:
            people.remove_staff(book, name)
            say(f"Removed {name}, whose link no longer works.")
            return
        shown = people.all_staff(book)
        if name:
            known = people.staff_person(book, name) if instructor is None else None
            shown = [known or people.set_staff(book, name, "instructor" if instructor else "ta")]
        if not shown:
            say("The site has no staff yet. Add someone with `pacgrade staff NAME`.")
            return
        table(["name", "role", "link"], [(one.id, one.role, link_of(last_address(book), one)) for one in shown])


@app.command(rich_help_panel="Site")
def links(
    students: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDENT]...", help="By default, the class.", show_default=False)
    ] = None,
) -> None:
    """Print students' private links to the site, as CSV."""
    from ...course.folder import Course
    from ...gradebook.store import Gradebook
    from ...site.links import last_address, links_table, students_named

    with Gradebook.open(Course.find()) as book:
        chosen = students_named(book, students) if students else None
        say(*links_table(book, last_address(book), chosen).decode("utf-8-sig").splitlines())


@app.command(rich_help_panel="Site")
def revoke(
    who: Annotated[list[str] | None, typer.Argument(help="Students' ids or emails.", show_default=False)] = None,
    of_staff: Annotated[bool, typer.Option("--staff", help="The names are of staff.")] = False,
    everyone: Annotated[bool, typer.Option("--all", help="Every student, or with --staff all staff.")] = False,
) -> None:
    """Replace private links. The old ones stop working at once, and their holders are signed out."""
    from ...course.folder import Course
    from ...gradebook import people
    from ...gradebook.store import Gradebook
    from ...site.links import last_address, link_of, students_named

    if bool(who) == everyone:
        raise typer.BadParameter("give either names or --all.")
    with Gradebook.open(Course.find()) as book:
        if of_staff:
            chosen = [people.find_staff(book, name) for name in who] if who else people.all_staff(book)
        else:
            chosen = students_named(book, who) if who else people.linked_students(book)
        renewed = people.revoke(book, dict.fromkeys(chosen))
        table(["id", "new link"], [(person.id, link_of(last_address(book), person)) for person in renewed])


@app.command(rich_help_panel="Site")
def extra_time(
    assignment: Assignment,
    student: Who,
    minutes: Annotated[int | None, typer.Argument(help="On top of the exam's own.", show_default=False)] = None,
    undo: Undo = False,
    reason: Reason = "",
) -> None:
    """Give a student more minutes in a timed exam, before it or during it."""
    from ...site.exams import give_extra_time

    given_or_undone(minutes, undo, "MINUTES")
    with opened(assignment) as (_, book, release):
        say(give_extra_time(book, release, student, minutes, reason))
