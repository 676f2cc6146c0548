"""The command line. Each module of `commands` adds its commands, and imports what they need only when they run."""

import atexit
import gc
import os
import pkgutil
import sqlite3
import sys
from importlib import import_module
from typing import Annotated

import typer

from .. import __version__
from ..errors import PacgradeError
from . import commands
from .console import printable

# The help panels, in the order of a term.
PANELS = ["Start", "Write problems", "Release", "Grade", "Adjust", "Site", "Course"]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"pacgrade {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Set and grade personal homework and exams on learning theory, MLE and MAP."""


def build_app(wanted: str = "") -> typer.Typer:
    """With the name of a command, only that command is prepared, which saves start-up time."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, callback=_options)
    modules = [import_module(f"{commands.__name__}.{found.name}") for found in pkgutil.iter_modules(commands.__path__)]
    every = [command for module in modules for command in module.app.registered_commands]
    every.sort(key=lambda command: PANELS.index(command.rich_help_panel) if command.rich_help_panel in PANELS else 99)
    chosen = [command for command in every if (command.name or command.callback.__name__.replace("_", "-")) == wanted]
    app.registered_commands = chosen or every
    return app


def main() -> None:
    # Commands are short, and collecting while libraries load only costs time.
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)  # and so does collecting on the way out
    # Work is spread over processes, so threads inside NumPy would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise pydantic reads the metadata of every installed package, to look for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        build_app(sys.argv[1] if sys.argv[1:] else "")(prog_name="pacgrade")
    except PacgradeError as error:
        sys.exit(f"Error: {printable(str(error))}")
    except sqlite3.OperationalError as error:
        sys.exit(f"Error: the gradebook says: {error}. What was stored is safe; put that right and run this again.")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}{f': {printable(str(error.filename))}' if error.filename else ''}.")
