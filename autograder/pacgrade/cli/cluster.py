"""The options that put work on a Dask cluster."""

from pathlib import Path
from typing import Annotated

import typer


def _tls_file(help: str) -> typer.models.OptionInfo:
    return typer.Option(exists=True, dir_okay=False, help=help, rich_help_panel="Cluster")


Jobs = Annotated[int | None, typer.Option("--jobs", "-j", min=1, help="Processes; by default one a core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on Dask.", rich_help_panel="Cluster")]
TlsCaFile = Annotated[Path | None, _tls_file("The cluster's certificate authority.")]
TlsCert = Annotated[Path | None, _tls_file("Your certificate.")]
TlsKey = Annotated[Path | None, _tls_file("Its key.")]
