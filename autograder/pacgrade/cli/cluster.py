"""The options that put work on a Dask cluster."""

from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..grading.batch import Cluster


def _tls_file(help: str) -> typer.models.OptionInfo:
    return typer.Option(exists=True, dir_okay=False, help=help, rich_help_panel="Cluster")


Jobs = Annotated[int | None, typer.Option("--jobs", "-j", min=1, help="Processes; by default one a core.")]


def _cluster(
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on Dask.", rich_help_panel="Cluster")
    ] = None,
    tls_ca_file: Annotated[Path | None, _tls_file("The cluster's certificate authority.")] = None,
    tls_cert: Annotated[Path | None, _tls_file("Your certificate.")] = None,
    tls_key: Annotated[Path | None, _tls_file("Its key.")] = None,
) -> "Cluster | None":
    from ..grading.batch import Cluster

    return Cluster(scheduler, tls_ca_file, tls_cert, tls_key) if scheduler else None


def with_cluster_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, so this puts those of `_cluster` in place of the command's `cluster`."""
    shared = signature(_cluster).parameters
    options = {name: one for name, one in (signature(command).parameters | shared).items() if name != "cluster"}

    @wraps(command)
    def run(**given: Any) -> None:
        cluster = _cluster(**{name: given.pop(name) for name in shared})
        command(**given, cluster=cluster)

    run.__signature__ = Signature(list(options.values()))  # type: ignore[attr-defined]
    run.__annotations__ = {name: option.annotation for name, option in options.items()}
    return run
