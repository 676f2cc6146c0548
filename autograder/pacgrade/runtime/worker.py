"""The portable worker. It starts in a folder that holds its job, given its lifetime and the library folders."""

import _thread
import os
import sys
import time

from .journal import Job
from .session import Session
from .surroundings import Surroundings


def main() -> None:
    lifetime, *libraries = sys.argv[1:]
    home = os.getcwd()
    sys.path[:] = [path for path in sys.path if path not in (home, os.environ["PYTHONPATH"])] + libraries
    with open("job", "rb") as file:
        job = Job.decode(file.read())
    journal = os.open("journal", os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
    os.mkdir("scratch")
    os.chdir("scratch")
    _thread.start_new_thread(_end_when_abandoned, (os.getppid(), time.monotonic() + float(lifetime), home))
    Session(job, Surroundings(), journal).run()
    os._exit(0)


def _end_when_abandoned(parent: int, end: float, home: str) -> None:
    """Windows never changes a process's parent, so there only the lifetime ends a worker whose supervisor died."""
    while os.getppid() == parent and time.monotonic() < end:
        time.sleep(0.2)
    import shutil

    shutil.rmtree(home, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    main()
