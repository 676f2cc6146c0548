"""Commands for starting a problem."""

import json
from typing import Annotated

import typer

from ...course.kind_registry import known_kinds
from ..console import say

app = typer.Typer()


@app.command(rich_help_panel="Write problems")
def new(
    new_id: Annotated[str, typer.Argument(metavar="ID", help="Such as bounds/mine, assignments/hw2, or course.")],
    kind: Annotated[str | None, typer.Option(help=f"One of {', '.join(known_kinds())}. By default, number.")] = None,
    original: Annotated[str | None, typer.Option("--from", metavar="ID", help="Copy this one to adapt it.")] = None,
) -> None:
    """Start a working problem or assignment, or copy one to adapt."""
    from ...authoring.scaffold import scaffold
    from ...course.folder import Course

    written = scaffold(Course.find(), new_id, kind, original)
    if written == ["course.yaml"]:
        say("Wrote course.yaml. Edit it, then see the result with `pacgrade grades`.")
        return
    name = written[0].removeprefix("problems/").removeprefix("assignments/").removesuffix(".yaml")
    say(
        *(f"Wrote {path}" for path in written), f"Edit beside `pacgrade preview {name}`, then `pacgrade verify {name}`."
    )


@app.command(rich_help_panel="Write problems")
def schema(
    assignment: Annotated[bool, typer.Option("--assignment", help="That of assignment files.")] = False,
    course: Annotated[bool, typer.Option("--course", help="That of course.yaml.")] = False,
) -> None:
    """Print the JSON Schema of problem files."""
    from ...authoring.json_schema import json_schema

    print(json.dumps(json_schema("course" if course else "assignment" if assignment else "problem"), indent=1))
