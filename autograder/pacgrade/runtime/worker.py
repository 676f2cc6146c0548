"""The portable worker. Its arguments are the library folders.

When its job is in its folder, its standard input gives its lifetime, its memory in MB and the modules to load ahead.
"""

import _thread
import contextlib
import os
import sys
import time

from . import imitation
from .journal import SessionJob
from .session import Session
from .surroundings import Surroundings


def main() -> None:
    home, libraries = os.getcwd(), sys.argv[1:]
    if not (order := sys.stdin.read().split()):
        _end(home)
    lifetime, memory_mb, *ahead = order
    start = (home, os.environ.pop("PYTHONPATH"))
    sys.path[:] = [path for path in sys.path if path not in start] + libraries
    with open("job", "rb") as file:
        job = SessionJob.decode(file.read())
    journal = os.open("journal", os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
    os.mkdir("scratch")
    os.chdir("scratch")
    os.environ["TMPDIR"] = os.getcwd()
    surroundings = Surroundings()
    end = time.monotonic() + float(lifetime)
    _thread.start_new_thread(_end_when_abandoned, (os.getppid(), end, home, surroundings))
    for module in ahead:
        with contextlib.suppress(Exception):  # the student's own import will say what is wrong
            __import__(module)
    imitation.hide_packages(surroundings, libraries, job.packages)
    imitation.set_limits(int(memory_mb))
    imitation.refuse_as_the_sandbox_does(surroundings, libraries)
    Session(job, surroundings, journal).run()
    os._exit(0)


def _end_when_abandoned(parent: int, end: float, home: str, surroundings: Surroundings) -> None:
    """Windows never changes a process's parent, so there the lifetime ends a worker whose supervisor died."""
    while os.getppid() == parent and (os.name != "nt" or time.monotonic() < end):
        time.sleep(0.2)
    surroundings.loading = "shutil"  # lifts the refusals
    _end(home)


def _end(home: str) -> None:
    import shutil

    shutil.rmtree(home, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    main()
