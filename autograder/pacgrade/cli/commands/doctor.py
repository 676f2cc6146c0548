"""`pacgrade doctor`."""

import typer

from ..console import say

app = typer.Typer()


@app.command(rich_help_panel="Start")
def doctor() -> None:
    """Say how this machine confines student code."""
    from ...sandbox.diagnosis import diagnose

    say(*diagnose())
