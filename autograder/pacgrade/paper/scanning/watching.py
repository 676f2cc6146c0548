"""Limits the time and memory that a file can take from the process that decodes it."""

import faulthandler
import hashlib
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .pictures import Unreadable

SECONDS, BYTES = 20, 2 << 30  # for one page, which usually takes a twentieth of a second
_STRIKES = 3  # pages that may stop the decoder before the rest of their file is given up
STOPPED = f"it crashed the decoder, or needed over {SECONDS} s or {BYTES >> 30} GB, so it may be damaged"


def limit_memory() -> None:
    """Only Linux can. Elsewhere the limit on time is all there is."""
    if sys.platform == "linux" and multiprocessing.parent_process():
        import resource

        from ...runtime.meter import lower_limit

        in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        lower_limit(resource.RLIMIT_DATA, in_use + BYTES)
        lower_limit(resource.RLIMIT_CORE, 0)


def _has_text(note: Path) -> bool:
    try:
        return note.stat().st_size > 0
    except OSError:  # another process has just finished with it
        return False


class Watch(NamedTuple):
    """Nothing stops a decoder but the end of its process. That leaves a note, so that no other tries the same page."""

    notes: Path  # a folder that all the processes share
    seconds: float

    @contextmanager
    def over(self, path: Path, page: int = 0) -> Iterator[None]:
        """Page 0 is the opening of the file."""
        if not multiprocessing.parent_process():
            yield
            return
        name = hashlib.sha256(bytes(path)).hexdigest()
        (folder := self.notes / name).mkdir(exist_ok=True)
        # A note stays empty if its process was only ended along with another.
        stopped = {note.name.partition("-")[0] for note in folder.iterdir() if _has_text(note)}
        if str(page) in stopped:
            raise Unreadable(STOPPED)
        if len(stopped) >= _STRIKES:
            raise Unreadable(f"{_STRIKES} other pages of the file stopped the decoder")
        descriptor, own = tempfile.mkstemp(prefix=f"{page}-", dir=folder)
        faulthandler.enable(descriptor)
        faulthandler.dump_traceback_later(self.seconds, file=descriptor, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            faulthandler.disable()
            os.close(descriptor)
            os.unlink(own)
