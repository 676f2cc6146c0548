"""Commands for the class list."""

from contextlib import ExitStack
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from ..console import Reason, say, table
from ..gradebooks import Who

app = typer.Typer()


class Kind(str, Enum):
    id = "id"
    email = "email"
    login = "login"
    canvas = "canvas"


@app.command(rich_help_panel="Course")
def roster(
    file: Annotated[
        Path | None, typer.Argument(help="A CSV or xlsx file: plain, Canvas, Gradescope or Moodle.")
    ] = None,
    assignment: Annotated[str, typer.Option("--for", help="The assignment of a Moodle worksheet.")] = "",
    timezone: Annotated[
        str, typer.Option(metavar="ZONE", help="That of the Moodle profile that downloaded the worksheet.")
    ] = "",
    drop: Annotated[
        bool, typer.Option("--drop", help="Drop students whom the file lacks; their work is kept.")
    ] = False,
    add_suspects: Annotated[
        bool, typer.Option("--add-suspects", help="Add suspected renames as new students.")
    ] = False,
    rejoin: Annotated[bool, typer.Option("--rejoin", help="Enrol again those in the file who had dropped.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the changes without making them.")] = False,
) -> None:
    """Show the students, or import a roster."""
    from ...course.folder import Course
    from ...course.roster import fold, read_roster
    from ...gradebook.grades import kitless_notice
    from ...gradebook.moodle_times import name_zone, zone_notice
    from ...gradebook.moves import watching
    from ...gradebook.releases import find_release, load_release, released_names
    from ...gradebook.restricted import excuse_newcomers
    from ...gradebook.store import Gradebook
    from ...gradebook.students import aliases_by_student, all_students, import_roster
    from ..summaries import show_moves

    if timezone and not file:
        raise typer.BadParameter("--timezone needs the worksheet, as FILE.")
    course = Course.find()
    with Gradebook.open(course) as book:
        if not file:
            aliases, rows = aliases_by_student(book), []
            for id, name, email, section, _, active in all_students(book).values():
                others = [f"{kind} {text}" for kind, text in aliases.get(id, ()) if text not in (fold(id), fold(email))]
                rows.append([id, name + " (dropped)" * (not active), email, section, ", ".join(others)])
            table(["id", "name", "email", "section", "also known by"], rows)
            return
        if assignment and assignment not in course.assignments():
            load_release(book, assignment)
        students = read_roster(file)
        if timezone and students.platform != "moodle":
            raise typer.BadParameter("--timezone is only for Moodle's grading worksheet.")
        with book.transaction(keep=not dry_run):
            release = find_release(book, assignment)
            with ExitStack() as stack:
                moves = stack.enter_context(watching(book, assignment)) if students.platform and release else []
                changes = import_roster(book, students, assignment, drop, add_suspects, rejoin)
                if timezone:
                    name_zone(book, assignment, students.entries, timezone)
            changes.notes += excuse_newcomers(book)
            changes.notes += zone_notice(book, release) if release else []
        say(*changes.lines())
        if timezone:
            say(f"This worksheet is read in {timezone}, as are later ones that are on its clock.")
        show_moves(moves, dry_run)
        if dry_run:
            say("That was a dry run; nothing changed.")
        elif any(kitless_notice(book, name) for name in released_names(book)):
            say("To give new students their kits, run `pacgrade release --all`.")


@app.command(rich_help_panel="Course")
def link(
    student: Who,
    alias: Annotated[str, typer.Argument(help="Another id, email or login of theirs, or a second record's id.")],
    kind: Annotated[Kind | None, typer.Option(help="By default an email if it has @, else an id.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Remove the alias.")] = False,
    reason: Reason = "",
) -> None:
    """Say that an id, email or login is a student's."""
    from ...course.folder import Course
    from ...gradebook.linking import link, unlink
    from ...gradebook.store import Gradebook
    from ...gradebook.students import find_student

    with Gradebook.open(Course.find()) as book:
        found = find_student(book, student)
        if undo:
            unlink(book, found, alias, reason)
            say(f"'{alias}' no longer stands for {found}.")
            return
        absorbed = link(book, found, alias, kind.value if kind else "email" if "@" in alias else "id", reason)
    say(f"{absorbed} and {found} are now one student." if absorbed else f"'{alias}' now stands for {found}.")
    say("Grade a download again to match its held uploads. For Gradescope, release again and upload the zip.")
