"""A worker's limits and their measure, the same for grading and for a kit's check."""

import os
import stat
import sys
import time
from typing import NamedTuple

SCRATCH_BYTES = 32 << 20
SCRATCH_FILES = 1000
FILE_BYTES = 16 << 20
OPEN_FILES = 32
THREADS = 64

_LONGEST_LOOK = 0.5  # seconds; after a longer gap it was we who slept
_STATE, _THREADS, _RESIDENT_PAGES = 0, 17, 21  # among the fields of /proc/PID/stat after the name


class Usage(NamedTuple):
    seconds: float  # charged to the worker so far
    resident: int = 0  # bytes of memory, where the system tells
    breach: str = ""  # a predicate, if it has passed some other limit


class Meter:
    """Charges CPU time, plus the time in which every thread chose to sleep. Waiting for a busy machine is free.

    Only Linux tells these apart. Elsewhere all time is charged.
    """

    def __init__(self, pid: int, folder: str) -> None:
        self._pid, self._folder = pid, folder
        self._started = self._looked = time.monotonic()
        self._cpu = self._asleep = 0.0
        self._queued: dict[str, float] = {}

    def usage(self) -> Usage:
        status = _fields(f"/proc/{self._pid}/stat")
        threads = int(status[_THREADS]) if status else 1
        breach = ""
        if threads > THREADS:
            breach = f"started more than {THREADS} threads"
        elif overflows(self._folder):
            breach = f"wrote more than {SCRATCH_BYTES >> 20} MB or {SCRATCH_FILES:,} files"
        resident = int(status[_RESIDENT_PAGES]) * os.sysconf("SC_PAGE_SIZE") if status else 0
        return Usage(self._seconds(), resident, breach)

    def _seconds(self) -> float:
        now = time.monotonic()
        if sys.platform != "linux":
            return now - self._started
        cpu = time.clock_gettime(~self._pid << 3 | 2)  # Linux's clock for the CPU time of that process
        states, queued = self._threads()
        if states == {b"S"} if states else cpu == self._cpu:
            waited = sum(seconds - self._queued.get(thread, 0) for thread, seconds in queued.items())
            # A thread that has ended took with it the record of how long it waited.
            if self._queued.keys() <= queued.keys():
                self._asleep += max(min(now - self._looked, _LONGEST_LOOK) - (cpu - self._cpu) - waited, 0)
        self._looked, self._cpu, self._queued = now, cpu, queued
        return cpu + self._asleep

    def _threads(self) -> tuple[set[bytes], dict[str, float]]:
        """Their states, and the seconds that each has spent waiting for a core."""
        states, queued = set(), {}
        folder = f"/proc/{self._pid}/task"
        for thread in os.listdir(folder) if os.path.isdir(folder) else ():
            states.add((_fields(f"{folder}/{thread}/stat") or [b"gone"])[_STATE])
            times = _fields(f"{folder}/{thread}/schedstat")
            queued[thread] = int(times[1]) / 1e9 if times else 0.0
        return states, queued


def lower_limit(kind: int, limit: int) -> None:
    """Set one of the limits that the system keeps. Windows has none."""
    import resource

    ceiling = resource.getrlimit(kind)[1]
    limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
    resource.setrlimit(kind, (limit, limit))


def _fields(path: str) -> list[bytes]:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().rpartition(b")")[2].split()
    except OSError:
        return []


def overflows(folder: str) -> bool:
    """A part that cannot be measured, being closed or too deep, counts as too much."""
    size = files = 0
    folders = [folder]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    status = entry.stat(follow_symlinks=False)
                    size += status.st_size
                    files += 1
                    if size > SCRATCH_BYTES or files > SCRATCH_FILES:
                        return True
                    if stat.S_ISDIR(status.st_mode):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # the submission is still running, and has moved it
        except OSError:
            return True
    return False
