"""Runs a submission in a plain subprocess, on any system. It keeps grading's rules, but is not confined."""

from collections.abc import Sequence

from . import libraries
from .answers import Ask, Program, Run
from .child import next_worker
from .journal import MAX_JOURNAL_BYTES
from .supervisor import IMPORT_SECONDS, Budget, supervise

MEMORY_MB = 512


def run_portable(
    program: Program,
    asks: Sequence[Ask],
    seconds: float,
    *,
    memory_mb: int = MEMORY_MB,
    forbidden: Sequence[str] = (),
    packages: Sequence[str] = (),
    deadline: float | None = None,
) -> Run:
    """The answers, with `seconds` for each statement and each ask. Raises `WorkerFault` if Python does not start."""
    budget = Budget(seconds, memory_mb, deadline)
    lifetime = 2 * (budget.in_all(len(asks)) + IMPORT_SECONDS)
    ahead = libraries.wanted(program, asks, libraries.loadable(libraries.ALWAYS, forbidden))
    order = " ".join([str(lifetime), str(memory_mb), *ahead])

    return supervise(
        lambda job: next_worker().begin(job, order, MAX_JOURNAL_BYTES), program, asks, budget, forbidden, packages
    )
