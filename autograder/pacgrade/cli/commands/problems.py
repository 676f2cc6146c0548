"""Commands for finding and checking problems."""

import json
from typing import Annotated

import typer

from ..console import progress, say, table

app = typer.Typer()


@app.command("list", rich_help_panel="Write problems")
def list_problems(
    as_json: Annotated[bool, typer.Option("--json", help="A list of {id, title, kinds}.")] = False,
) -> None:
    """List the course's problems and the built-in ones."""
    from ...course.catalogue import catalogue
    from ...course.folder import Course

    course = Course.find_or_bank()
    entries = catalogue(course)
    if as_json:
        print(json.dumps([entry._asdict() for entry in entries], indent=1, ensure_ascii=False))
        return
    table(["id", "title", "kinds"], [(entry.id, entry.title, ", ".join(entry.kinds)) for entry in entries])
    say("", f"Assignments: {', '.join(sorted(course.assignments()))}")


@app.command(rich_help_panel="Write problems")
def verify(
    names: Annotated[list[str] | None, typer.Argument(metavar="[ID...]", help="By default, the course's own.")] = None,
    variants: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many to draw of each problem.")] = 200,
    only: Annotated[int | None, typer.Option(min=1, metavar="N", help="Check variant N alone.")] = None,
    thorough: Annotated[bool, typer.Option("--thorough", help="Hand in every variant's stub and key file.")] = False,
) -> None:
    """Check problems or assignments over many variants."""
    from ...authoring.verify import verify
    from ...course.folder import Course

    with progress("Verifying") as report:
        verdicts = verify(
            Course.find_or_bank(), names or [], [only] if only else range(1, variants + 1), thorough, report
        )
    for label, count, faults, weaknesses, proofs in verdicts:
        say(f"FAULT {label}" if faults else f"{'weak' if weaknesses else 'ok':5} {label}, {count} variants")
        say(*(f"      {line}" for line in (*faults, *weaknesses, *proofs)))
    faulty, weak = sum(bool(v.faults) for v in verdicts), sum(bool(v.weaknesses) for v in verdicts)
    say(f"{len(verdicts)} checked: {faulty} with faults, {weak} with weaknesses.", aside=bool(faulty))
    raise typer.Exit(1 if faulty else 0)
