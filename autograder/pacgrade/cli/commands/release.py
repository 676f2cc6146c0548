"""The release command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..console import Assignment, progress, say
from ..gradebooks import name_edits

if TYPE_CHECKING:
    from ...release.command import ReleaseOutcome

app = typer.Typer()


@app.command(rich_help_panel="Release")
def release(
    assignment: Assignment,
    roster: Annotated[Path | None, typer.Option(help="CSV or xlsx with id,name,email, or an LMS's roster.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Apply edits that change nobody's numbers.")] = False,
    reissue: Annotated[list[str] | None, typer.Option(metavar="KEY", help="Draw this problem afresh for all.")] = None,
    retire: Annotated[bool, typer.Option("--retire", help="With --reissue, withdraw its earlier issues.")] = False,
    pdf: Annotated[bool, typer.Option("--pdf", help="Put handout.pdf in each kit too.")] = False,
    drop: Annotated[bool, typer.Option("--drop", help="Drop students who are not on this roster.")] = False,
) -> None:
    """Freeze each student's variant and write kits, keys and autograder.zip to out/."""
    from ...course.folder import Course
    from ...release.command import ReleaseOptions, release
    from ..summaries import show_moves

    course = Course.find()
    with progress("Releasing") as report:
        outcome = release(course, assignment, ReleaseOptions(roster, drop, accept, reissue or (), pdf, retire), report)
    say(*outcome.roster_lines)
    say(*(f"Warning: {warning}" for warning in outcome.warnings), aside=True)
    out, points = course.out(assignment), outcome.revision.release.points
    if outcome.first:
        say(f"Released {assignment} ({points:g} points) to {_students(outcome.added, 0)}.")
    else:
        _show_changes(assignment, outcome, accept or bool(reissue), retire)
        show_moves(outcome.moves)
    for unchanged in [outcome.revision.release] if outcome.unaccepted else outcome.others:
        name_edits(course, unchanged)
    if outcome.revision.release.settings.exam:
        say(f"It is a paper exam: print it with `pacgrade exam {assignment}`, and hand out nothing from {out}.")
        return
    if outcome.revision.release.settings.timed:
        say(f"It is a timed exam: students sit it on the site of `pacgrade serve`. Hand out nothing from {out}.")
        return
    say(f"Kits: {out / 'students'}", f"For staff only: {out / 'staff'} (keys, spare kits, autograder.zip)")


def _students(ids: list[str], named: int = 8) -> str:
    names = f" ({', '.join(ids[:named])}{', ...' * (len(ids) > named)})" if ids and named else ""
    return f"{len(ids)} student{'s' * (len(ids) != 1)}{names}"


def _show_changes(name: str, outcome: "ReleaseOutcome", accepted: bool, retired: bool) -> None:
    _, edited, redrawn, unreached = outcome.revision
    steps = []
    if outcome.added:
        say(f"Added {_students(outcome.added)}.")
        steps.append("send the new students their kits")
    if outcome.rewritten:
        say(f"Rewrote the kits of {_students(outcome.rewritten)}.")
    if edited:
        say(f"Accepted the edits to {', '.join(edited)}. Nobody's numbers changed.")
        steps.append("if the wording changed, send out the kits again")
    if redrawn:
        earlier = "earns nothing now" if retired else "still counts"
        say(f"Reissued {', '.join(redrawn)} with new numbers. Work on the earlier issue {earlier}.")
        steps.append("send everyone their new kit")
    if unreached:
        say(
            f"An earlier issue of {', '.join(unreached)} asks a different question, so it keeps its own solution file. "
            "To correct that one too, put its wording back and accept the edit.",
            aside=True,
        )
    if not (accepted or outcome.added or outcome.rewritten):
        say("Every kit is up to date.")
    if outcome.added or accepted:
        steps.append(
            "if you use Gradescope, upload the new autograder.zip" + " and regrade there" * bool(edited or redrawn)
        )
    if outcome.submitted and (edited or redrawn):
        steps.append(f"run `pacgrade grade {name}` to regrade the {outcome.submitted} who have handed in")
    if outcome.revision.release.settings.exam:
        steps = ["print the papers again"] * bool(steps) + steps[-1:] * bool(outcome.submitted and (edited or redrawn))
    if steps:
        say("Left to do:", *(f"  {number}. {step}" for number, step in enumerate(steps, 1)))
