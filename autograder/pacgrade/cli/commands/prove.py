"""The prove command."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ...errors import PacgradeError
from ...runtime.wording import counted
from ..console import Assignment, Trust, progress, say, table
from ..gradebooks import opened, renew_zip

if TYPE_CHECKING:
    from ...marking.proofs import Proved

app = typer.Typer()
OUTCOMES = ("proved", "refuted", "open")


@app.command(rich_help_panel="Grade")
def prove(
    assignment: Assignment,
    as_json: Annotated[bool, typer.Option("--json", help="List every answer's outcome as JSON.")] = False,
    accept: Annotated[bool, typer.Option("--accept", help="Deal the refuting sets to everyone, and regrade.")] = False,
    trust_submissions: Trust = False,
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", min=1, help="Processes; by default one a core.")] = None,
) -> None:
    """Check graded VC upper bounds for all real coordinates, with a solver."""
    from ...marking.grade import GradeOptions
    from ...marking.proofs import deal_to_class, must_move_first, offers_in, prove_class
    from ..summaries import show_moves, show_trouble

    if as_json and accept:
        raise typer.BadParameter("give either --json or --accept.")
    with opened(assignment) as (course, book, release):
        with progress("Proving") as report:
            outcomes = prove_class(course, assignment, trust_submissions, jobs, report)
        if as_json:
            rows = [
                {"student": o.student, "part": o.part, "outcome": o.proof[0], "detail": o.proof[1]} for o in outcomes
            ]
            print(json.dumps(rows, indent=2))
            return
        _show(assignment, outcomes)
        if not (offers := offers_in(outcomes)):
            say(*["There are no new sets to deal."] * accept)
            return
        if notice := must_move_first(release):
            if accept:
                raise PacgradeError(notice)
            say("", f"No grade has changed. {notice}")
            return
        sets = counted(len(offers), "new set")
        say("", f"{'Dealing' if accept else 'Trying'} {sets}, found by the solver, on the whole class.")
        options = GradeOptions(dry_run=not accept, trusted=trust_submissions, processes=jobs)
        with progress("Grading") as report:
            regraded = deal_to_class(course, assignment, outcomes, options, report)
        show_trouble(assignment, regraded)
        show_moves(regraded.moves, dry_run=not accept)
        if accept:
            renew_zip(course, book, release)
        else:
            say(f"No grade has changed. To deal the {sets} and regrade, run `pacgrade prove {assignment} --accept`.")


def _show(name: str, outcomes: Sequence["Proved"]) -> None:
    if not outcomes:
        say(f"No graded upload answers an upper bound. Run `pacgrade grade {name} PATH` first.")
        return
    counts = Counter((each.part, str(each.proof.outcome)) for each in outcomes)
    parts = dict.fromkeys(each.part for each in outcomes)
    table(["part", *OUTCOMES], ([part, *(counts[part, outcome] for outcome in OUTCOMES)] for part in parts))
    if reasons := Counter((each.part, each.proof.detail) for each in outcomes if each.proof.outcome == "open"):
        say("", "Open, which costs no marks:")
        say(*(f"  {part}, {count} of them: {detail}" for (part, detail), count in reasons.most_common(10)))
    if new := [each for each in outcomes if each.proof.outcome == "refuted" and not each.proof.known]:
        say("", "Refuted on a set that grading does not try:")
        say(*(f"  {each.student}, {each.part}: {each.proof.detail}" for each in new))
