"""What the commands that serve pages share."""

from typing import Annotated

import typer

Port = Annotated[int, typer.Option(min=0, max=65535, show_default=False, help="The port; by default any free one.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def announce(address: str) -> None:
    print(f"Open {address}\nAnyone on this machine with that address can use the page. Ctrl-C stops it.", flush=True)
