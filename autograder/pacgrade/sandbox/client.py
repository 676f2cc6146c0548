"""The sandbox, as the grader uses it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..runtime import libraries
from ..runtime.answers import Ask, Program, Run
from ..runtime.portable import run_portable
from ..runtime.supervisor import Budget, WorkerFault, supervise
from . import modes, probe
from .limits import Limits, SandboxError

if TYPE_CHECKING:
    from .confinement import Setup
    from .connection import Connection

CHOICES = (
    "You can:\n"
    "  - grade on Linux 5.13 or later with Landlock, or as root on any Linux, as in a Docker container;\n"
    "  - upload the assignment's autograder.zip to Gradescope; or\n"
    "  - pass --trust-submissions, if you accept that student code can then read and change all that you can."
)


class Sandbox:
    """Runs one submission at a time, each in a fresh confined process. `protect` names what must stay unreadable.

    With `trusted`, it still confines where it can, and otherwise falls back on the portable worker.
    """

    def __init__(self, limits: Limits, *, trusted: bool = False, protect: Sequence[Path] = (), mode: str = "") -> None:
        self._limits = limits
        self._trusted = trusted
        self._protect = [os.path.abspath(path) for path in protect]
        forced = mode or modes.forced()
        self._untried = [forced] if forced else ["landlock", "user"]
        self._may_fall_back = trusted and forced in ("", "portable")
        self.obstacles: dict[str, str] = {}  # by mode, why it is not in use
        self.mode = ""
        self._proved = False
        self._setup: Setup | None = None
        self._loadable: set[str] = set()
        self._servers: dict[str, Connection] = {}

    def __enter__(self) -> "Sandbox":
        if not self.mode:
            self._start_next_mode()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()

    def prove(self) -> None:
        """Raises `SandboxError` unless submissions are confined or trusted."""
        while not self._proved:
            if not self.mode:
                self._start_next_mode()
            if self.mode == "portable" and not self._may_fall_back:
                reasons = "; ".join(dict.fromkeys(self.obstacles.values()))
                raise SandboxError(
                    f"Student code cannot be confined here: {reasons}. {CHOICES}\nSee also `pacgrade doctor`."
                )
            if self.mode != "portable" and (faults := self._probe()):
                self.obstacles[self.mode] = f"in {self.mode} mode {', '.join(faults)}"
                self.close()
                self.mode = ""
            else:
                self._proved = True

    def run(self, program: Program, asks: Sequence[Ask], deadline: float | None = None) -> Run:
        """The answers. Past `deadline`, a `time.monotonic` value, the remaining asks time out."""
        self.prove()
        try:
            return self._run(program, asks, self._limits, deadline)
        except (WorkerFault, OSError):
            self.close()  # a new server may do better, if this one was killed
        try:
            return self._run(program, asks, self._limits, deadline)
        except (WorkerFault, OSError) as error:
            self.close()
            raise SandboxError(f"The sandbox could not run {program.name}: {error}.") from error

    def _start_next_mode(self) -> None:
        while self._untried:
            mode = self._untried.pop(0)
            if not (obstacle := modes.obstacle(mode)):
                try:
                    self._setup = modes.make_setup(mode, self._limits, self._protect)
                    self._loadable = libraries.loadable(
                        map(os.path.basename, self._setup.packages), self._limits.forbidden
                    )
                    self._server("plain")
                except OSError as error:
                    obstacle = f"{mode} mode did not start ({error})"
                except SandboxError:
                    self._untried.insert(0, mode)
                    raise
                else:
                    self.mode = mode
                    return
            self.obstacles[mode] = obstacle
        self.mode, self._setup = "portable", None

    def _probe(self) -> list[str]:
        try:
            return probe.faults(lambda program, asks: self._run(program, asks, Limits(), None), self._protect)
        except (WorkerFault, OSError) as error:
            return [f"the sandbox did not start ({error})"]

    def _server(self, weight: str) -> "Connection":
        if weight not in self._servers or self._servers[weight].closed:
            from .connection import Connection

            assert self._setup
            self._servers[weight] = Connection(self._setup, large=weight != "plain")
        return self._servers[weight]

    def _run(self, program: Program, asks: Sequence[Ask], limits: Limits, deadline: float | None) -> Run:
        if limits.later_syntax:
            program = program._replace(later_syntax=True)
        if self._setup is None:
            return run_portable(
                program,
                asks,
                limits.seconds,
                memory_mb=limits.memory_mb,
                forbidden=limits.forbidden,
                packages=limits.packages,
                deadline=deadline,
            )
        modules = libraries.wanted(program, asks, self._loadable)
        server = self._server(libraries.weight(modules))
        server.preload(modules)
        given = self._setup.memory_bytes >> 20
        budget = Budget(limits.seconds, limits.memory_mb, deadline, given if given < limits.memory_mb else None)
        return supervise(server.launch, program, asks, budget, limits.forbidden, limits.packages)
