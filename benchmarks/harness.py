"""Timing whole processes, and the table of results."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
# As with the virtual environment activated, so that peers find their kernels and tools.
ENVIRONMENT = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of its largest process


def timed(command: Sequence[object], cwd: Path, env: dict[str, str] | None = None) -> Timing:
    log = cwd / ".benchmark-output"
    if sys.platform == "linux":  # a child's peak memory starts at that of this process, so that is reset
        Path("/proc/self/clear_refs").write_text("5")
    with log.open("wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=cwd, env=ENVIRONMENT | (env or {}), stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{log.read_text(errors='replace')[-3000:]}")
    log.unlink()
    return Timing(seconds, usage.ru_maxrss / 1024)


def pacgrade(course: Path, *arguments: object) -> Timing:
    return timed([BIN / "pacgrade", *arguments], course)


def exported(course: Path, assignment: str) -> dict[str, dict]:
    command = [str(BIN / "pacgrade"), "export", assignment, "--to", "json"]
    rows = json.loads(subprocess.run(command, cwd=course, capture_output=True, check=True).stdout)
    return {row["student"]: row for row in rows}


def median_of(count: int, run: Callable[[], Timing]) -> float:
    return statistics.median(run().seconds for _ in range(count))


@dataclass
class Table:
    rows: list[str] = field(default_factory=list)

    def add(
        self, work: str, ours: float, peer: str = "", theirs: float = 0, times: float = 0, within: float = 0
    ) -> None:
        """A target is `times` the peer's speed, or `within` so many seconds."""
        target = f"{times:g}x" if times else f"{within:g} s" if within else ""
        met = theirs / ours >= times if times else ours <= within
        cells = [
            work,
            _duration(ours),
            f"{peer}: {_duration(theirs)}" if peer else "",
            f"{theirs / ours:.1f}x" if peer else "",
            target and f"{target}, {'met' if met else '**missed**'}",
        ]
        self.rows.append(f"| {' | '.join(cells)} |")
        print(self.rows[-1], file=sys.stderr, flush=True)

    def markdown(self) -> str:
        return "\n".join(["| Work | pacgrade | Peer | Ratio | Target |", "|---|---|---|---|---|", *self.rows])


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.2f} s" if seconds < 100 else f"{seconds:.0f} s"
