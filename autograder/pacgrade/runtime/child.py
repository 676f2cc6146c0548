"""The portable worker's process. A kit's check starts it before loading anything else, so this imports little."""

import atexit
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

from .meter import Meter, Usage

# What makes a worker repeatable, keeps it to one core and needs no screen.
WORKER_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8:replace",
    "TZ": "UTC",
    "USER": "student",  # the sandbox has no list of users in which to look the name up
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # each thread's own arena would take 64 MB of the memory limit
}
# The starts of the names of what Python and its libraries may need in order to load.
_INHERITED = ("PATH", "HOME", "LD_", "DYLD_", "CONDA", "MPLCONFIG", "SYSTEM", "WINDIR", "USERPROFILE", "LOCALAPPDATA")
_waiting: list["_Subprocess"] = []


def start_ahead() -> None:
    """Start the next worker now, so that its Python loads while this one does."""
    _waiting.append(_Subprocess())
    atexit.register(_stop_waiting)


def next_worker() -> "_Subprocess":
    return _waiting.pop() if _waiting else _Subprocess()


def _stop_waiting() -> None:
    while _waiting:
        _waiting.pop().stop()


def import_root() -> str:
    """The entry of `sys.path` from which this package can be imported."""
    root = os.path.abspath(__file__)
    for _ in __name__.split("."):
        root = os.path.dirname(root)
    return root


def library_folders() -> list[str]:
    """Where installed packages are, as opposed to the script's folder or the working folder."""
    named = [os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    return [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))] + named


class _Subprocess:
    def __init__(self) -> None:
        self._home = tempfile.TemporaryDirectory(prefix="pacgrade-run-", ignore_cleanup_errors=True)
        self._journal = open(os.path.join(self._home.name, "journal"), "w+b", buffering=0)  # noqa: SIM115
        environment = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
        # Skipping `site` saves much of Python's start, so the worker is told where the libraries are.
        self._process = subprocess.Popen(
            [sys.executable, "-S", "-m", f"{__package__}.worker", *library_folders()],
            cwd=self._home.name,
            env=environment | WORKER_ENVIRONMENT | {"PYTHONPATH": import_root()},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._meter = Meter(self._process.pid, os.path.join(self._home.name, "scratch"))

    def begin(self, job: bytes, order: str, journal_limit: int) -> "_Subprocess":
        self._journal_limit = journal_limit
        assert self._process.stdin
        with open(os.path.join(self._home.name, "job"), "wb") as file:
            file.write(job)
        with suppress(OSError), self._process.stdin as pipe:  # if the worker has died, `wait` will tell
            pipe.write(order.encode())
        return self

    def wait(self, seconds: float) -> int | None:
        # Popen.wait backs off to long sleeps, which would add to every quick check.
        end = time.monotonic() + seconds
        while self._process.poll() is None and time.monotonic() < end:
            time.sleep(0.001)
        return self._process.returncode

    def read(self) -> bytes:
        unread = os.fstat(self._journal.fileno()).st_size - self._journal.tell()
        return self._journal.read(min(max(unread, 0), self._journal_limit + 1))

    def usage(self) -> Usage:
        return self._meter.usage()

    def stop(self) -> None:
        self._process.kill()
        self._process.__exit__(None, None, None)  # closes its pipe and waits
        self._journal.close()
        self._home.cleanup()
