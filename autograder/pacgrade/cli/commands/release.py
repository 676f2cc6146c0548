"""The release command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ... import clock
from ...runtime.wording import counted
from ..console import progress, say, say_steps
from ..gradebooks import name_edits

if TYPE_CHECKING:
    from ...course.folder import Course
    from ...release.command import ReleaseOptions, ReleaseOutcome

app = typer.Typer()


@app.command(rich_help_panel="Release")
def release(
    assignment: Annotated[str, typer.Argument(metavar="[ASSIGNMENT]", help="Its name, such as hw1.")] = "",
    roster: Annotated[Path | None, typer.Option(help="Enrol from this CSV, xlsx or LMS roster first.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Apply edits that change nobody's numbers.")] = False,
    reissue: Annotated[list[str] | None, typer.Option(metavar="KEY", help="Draw this problem afresh for all.")] = None,
    retire: Annotated[bool, typer.Option("--retire", help="With --reissue, withdraw its earlier issues.")] = False,
    pdf: Annotated[bool, typer.Option("--pdf", help="Put handout.pdf in each kit too.")] = False,
    drop: Annotated[bool, typer.Option("--drop", help="Drop students who are not on this roster.")] = False,
    every: Annotated[bool, typer.Option("--all", help="Bring every released assignment up to date.")] = False,
    only: Annotated[bool, typer.Option("--only", help="Release to this roster, and excuse everyone else.")] = False,
) -> None:
    """Freeze each student's variant and write kits, keys and autograder.zip to out/."""
    from ...course.folder import Course
    from ...release.command import ReleaseOptions

    if bool(assignment) == every or (every and (reissue or retire or only)):
        raise typer.BadParameter("name one assignment, or give --all. --reissue, --retire and --only need a name.")
    options = ReleaseOptions(roster, drop, accept, reissue or (), pdf, retire, only)
    if every:
        _release_all(Course.find(), options)
    else:
        _release_one(Course.find(), assignment, options)


def _release_all(course: "Course", options: "ReleaseOptions") -> None:
    """One assignment's refusal does not stop the others."""
    from dataclasses import replace

    from ...course.roster import read_roster
    from ...errors import PacgradeError
    from ...gradebook.releases import load_release, released_names
    from ...gradebook.store import Gradebook
    from ...gradebook.students import import_roster
    from ...release.revise import edited_files

    with Gradebook.open(course) as book:
        if not (released := [load_release(book, name) for name in released_names(book)]):
            raise PacgradeError("Nothing has been released yet. Name an assignment, as in `pacgrade release hw1`.")
        if options.roster:
            say(*import_roster(book, read_roster(options.roster), drop=options.drop).lines())
    refusals = []
    for frozen in released:
        say("", f"{frozen.name}:")
        try:
            accept = options.accept and bool(edited_files(course, frozen))
            _release_one(course, frozen.name, replace(options, roster=None, accept=accept), alone=False)
        except PacgradeError as refusal:
            say("Not changed; see the end.")
            refusals.append(f"{frozen.name} was not changed. {refusal}")
    if refusals:
        raise PacgradeError("\n".join(refusals))


def _release_one(course: "Course", assignment: str, options: "ReleaseOptions", alone: bool = True) -> None:
    from ...release.command import release
    from ...render.question import worth_text
    from ..summaries import show_moves

    with progress("Releasing") as report:
        outcome = release(course, assignment, options, report)
    say(*outcome.roster_lines)
    say(*(f"Warning: {warning}" for warning in outcome.warnings), aside=True)
    out, points = course.out(assignment), worth_text(outcome.revision.release)
    if outcome.first:
        say(f"Released {assignment} ({points}) to {_students(outcome.added, 0)}.")
    else:
        _show_changes(assignment, outcome, options.accept or bool(options.reissue), options.retire)
        show_moves(outcome.moves)
    for unchanged in [outcome.revision.release] if outcome.unaccepted else outcome.others if alone else ():
        name_edits(course, unchanged)
    say(*outcome.lacking)
    if outcome.behind and alone:
        say(f"Some students have no kit for {', '.join(outcome.behind)}. `pacgrade release --all` gives them one.")
    if outcome.revision.release.settings.exam:
        say(f"It is a paper exam: print it with `pacgrade exam {assignment}`, and hand out nothing from {out}.")
        return
    if outcome.revision.release.settings.timed:
        say(f"It is a timed exam: students sit it on the site of `pacgrade serve`. Hand out nothing from {out}.")
        return
    say(f"Kits: {out / 'students'}", f"For staff only: {out / 'staff'} (keys, spare kits, autograder.zip)")


def _students(ids: list[str], named: int = 8) -> str:
    names = f" ({', '.join(ids[:named])}{', ...' * (len(ids) > named)})" if ids and named else ""
    return f"{counted(len(ids), 'student')}{names}"


def _show_changes(name: str, outcome: "ReleaseOutcome", accepted: bool, retired: bool) -> None:
    _, edited, redrawn, unreached = outcome.revision
    steps, due = [], outcome.revision.release.settings.due_time
    is_past = due is not None and due < clock.now()
    if outcome.added:
        say(f"Added {_students(outcome.added)}.")
        steps.append("send the new students their kits")
        if is_past:
            steps.append(f"its due date has passed, so `pacgrade extend` or `excuse` them, or {name} will count as 0")
    if outcome.rewritten:
        say(f"Rewrote the kits of {_students(outcome.rewritten)}.")
    if edited:
        say(f"Accepted the edits to {', '.join(edited)}. Nobody's numbers changed.")
        steps.append("if the wording changed, send out the kits again")
    if redrawn:
        earlier = "earns nothing now" if retired else "still counts"
        say(f"Reissued {', '.join(redrawn)} with new numbers. Work on the earlier issue {earlier}.")
        if retired and is_past:
            steps.append("its due date has passed, so move it and --accept that, or new answers will be late")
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
    say_steps("", steps)
