"""Terminal output. Names and messages come from students, so control characters never reach the screen."""

import os
import re
import stat
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import PacgradeError, did_you_mean
from ..files import write_whole

Assignment = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="The assignment's name, such as hw1.")]
Reason = Annotated[str, typer.Option("--reason", help="Why; kept in the gradebook's log.")]
Trust = Annotated[bool, typer.Option("--trust-submissions", help="Run student code even if it cannot be confined.")]

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(*lines: str, aside: bool = False) -> None:
    """An aside goes to standard error, so that it stays out of piped output."""
    for line in lines:
        print(printable(line), file=sys.stderr if aside else sys.stdout)


def is_redirected() -> bool:
    """Whether standard output is a file."""
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


def chosen_format(to: str, output: Path | None, known: Collection[str]) -> str:
    """The one that `--to` names, or else the file's ending."""
    to = to.lower() or (output.suffix.lower()[1:] if output else "")
    if to not in known:
        cause = f"There is no format '{to}'." if to else "Choose a format with --to."
        raise PacgradeError(cause + did_you_mean(to, known))
    return to


def deliver(content: bytes, output: Path | None, notices: Iterable[str]) -> None:
    """To a file, or else to standard output."""
    if output:
        write_whole(output, content)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    say(*notices, *([f"Wrote {output}."] if output else []), aside=True)


def say_steps(platform: str, steps: Sequence[str]) -> None:
    """Those for a platform are an aside, since the file for it may be on standard output."""
    if steps:
        title = f"Left to do in {platform}:" if platform else "Left to do:"
        say(title, *(f"  {number}. {step}" for number, step in enumerate(steps, 1)), aside=bool(platform))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], aside: bool = False) -> None:
    cells = [[" ".join(str(cell).split("\n")) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells)]
    say(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells), aside=aside)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `report(done, total)`. The bar appears on a terminal, once the work has taken a moment."""
    bars: list[Any] = []
    next_draw = time.monotonic() + 0.2 if sys.stderr.isatty() else float("inf")

    def report(done: int, total: int) -> None:
        nonlocal next_draw
        if time.monotonic() < next_draw:
            return
        if not bars:
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            # No refresh thread, since worker processes are forked.
            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
            bars.extend([stack.enter_context(bar), bar.add_task(label)])
        bars[0].update(bars[1], completed=done, total=total, refresh=True)
        next_draw = time.monotonic() + 0.1

    with ExitStack() as stack:
        yield report
