"""Rehearses a job in the server, so that its children find Python's caches filled.

Each page of memory that a child writes to costs a fault and a copy, and that is most of what a submission costs.
"""

import ctypes
import os

from ..runtime import wire
from ..runtime.answers import Program
from ..runtime.journal import SessionJob
from ..runtime.session import Session
from ..runtime.surroundings import Surroundings
from .syscalls import libc

_ROUNDS = 10  # Python specialises code that has run about eight times
_HUGE_PAGE = 2 << 20
_MADV_COLLAPSE = 25


def sample_job() -> bytes:
    with open(os.path.join(os.path.dirname(__file__), "sample.py"), encoding="utf-8") as file:
        program = Program("sample.py", [file.read()])
    asks = [(0, "table", None, False), (1, "size", None, False), (2, "ratio", wire.encode([[1, 2.5], [3, 4]]), False)]
    return SessionJob(program, [ask[1] for ask in asks], asks, {}, [], []).encode()


def rehearse(job: bytes, surroundings: Surroundings) -> None:
    with open("journal", "wb") as journal:
        for _ in range(_ROUNDS):
            Session(SessionJob.decode(job), surroundings, journal.fileno()).run()
    os.remove("journal")
    surroundings.on_import = lambda starting: None


def merge_heap() -> None:
    """Ask Linux 6.1 or later to keep the heap in huge pages, which a fork shares far more cheaply."""
    libc.sbrk.restype = ctypes.c_size_t
    end = libc.sbrk(ctypes.c_long(0)) // _HUGE_PAGE * _HUGE_PAGE
    start = -(-id(os) // _HUGE_PAGE) * _HUGE_PAGE  # a module loaded early lies near the heap's start
    if start < end:
        libc.madvise(ctypes.c_size_t(start), ctypes.c_size_t(end - start), _MADV_COLLAPSE)
