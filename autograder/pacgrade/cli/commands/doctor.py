"""`pacgrade doctor`."""

from typing import Annotated

import typer

from ..console import say

app = typer.Typer()


@app.command()
def doctor(
    prepare: Annotated[
        bool,
        typer.Option("--prepare", help="As root, build now what user mode needs, as when making a container image."),
    ] = False,
    package: Annotated[
        list[str] | None, typer.Option("--package", metavar="NAME", help="A further package that students may import.")
    ] = None,
) -> None:
    """Say how this machine confines student code."""
    from ...sandbox.diagnosis import diagnose, prepare_user_mode
    from ...sandbox.limits import Limits

    limits = Limits(packages=tuple(package or ()))
    if prepare:
        prepare_user_mode(limits)
    say(*diagnose(limits))
