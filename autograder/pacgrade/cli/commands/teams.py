"""The teams command."""

from pathlib import Path
from typing import Annotated

import typer

from ..console import Assignment, say, table
from ..gradebooks import opened, other_moves

app = typer.Typer()


@app.command(rich_help_panel="Course")
def teams(
    assignment: Assignment,
    file: Annotated[
        Path | None, typer.Argument(help="Canvas's group CSV, Moodle's worksheet, or a roster with a team column.")
    ] = None,
    column: Annotated[str, typer.Option(help="The file's column of teams, if it is not called team or group.")] = "",
    like: Annotated[str, typer.Option(metavar="ASSIGNMENT", help="Use another assignment's teams.")] = "",
    none: Annotated[bool, typer.Option("--none", help="Everyone works alone.")] = False,
) -> None:
    """Show or set who works with whom on an assignment."""
    from ...errors import PacgradeError
    from ...gradebook.grades import class_list
    from ...gradebook.store import exclusive
    from ...gradebook.students import all_students, naming
    from ...gradebook.teams import Team, set_teams, team_of, teams_of
    from ...platforms.team_files import import_teams

    if bool(file) + bool(like) + none > 1:
        raise typer.BadParameter("give only one of a file, --like and --none.")
    with opened(assignment) as (course, book, release):
        if release.settings.exam:
            raise PacgradeError(f"{assignment} is a paper exam, which has no teams.")
        if file or like or none:
            with exclusive(course), other_moves(book, assignment):
                theirs = {student: team.name for student, team in teams_of(book, like).items()}
                if like and not theirs:
                    raise PacgradeError(f"'{like}' is not an assignment with teams.")
                if file:
                    say(*import_teams(book, assignment, file, column))
                else:
                    say(*set_teams(book, assignment, dict.fromkeys(all_students(book), "") | theirs))
        own = {student: team_of(book, assignment, student) for student in class_list(book, assignment)}
        for student, (name, members) in list(own.items()):
            # On Gradescope a member may have gone on to another upload.
            own[student] = Team(name, [mate for mate in members if mate not in own or student in own[mate].members])
        alone = [student for student, team in own.items() if not team.name and len(team.members) == 1]
        rows = {(team.name, ", ".join(sorted(team.members))) for student, team in own.items() if student not in alone}
        if rows:
            table(["team", "members"], sorted(rows))
            say(*naming(book, "Working alone", alone))
        else:
            say(f"Everyone works alone on {assignment}.")
