"""Stops code that spins in a trusted process, on any thread and any system."""

import faulthandler
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LOOKS = 20  # of the watching thread, in each period
_LAST_RESORT = 20  # periods on the wall clock
_expendable = False


class OutOfTime(BaseException):
    """Not an Exception, so that no reference can swallow it."""


def make_expendable() -> None:
    """Let the guard end this process, as nothing else stops code that blocks, or spins inside a library."""
    global _expendable
    _expendable = True


@contextmanager
def interrupted_every(seconds: float) -> Iterator[None]:
    """Raises `OutOfTime` in the block each time that the process has used so much more CPU."""
    has_timer = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    with (_by_timer if has_timer else _by_thread)(seconds):
        if not _expendable:
            yield
            return
        with open(os.devnull, "w") as nowhere:
            faulthandler.dump_traceback_later(_LAST_RESORT * seconds, file=nowhere, exit=True)
            try:
                yield
            finally:
                faulthandler.cancel_dump_traceback_later()


def _interrupt(*_: object) -> None:
    raise OutOfTime


@contextmanager
def _by_timer(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@contextmanager
def _by_thread(seconds: float) -> Iterator[None]:
    import ctypes

    guarded, done = ctypes.c_ulong(threading.get_ident()), threading.Event()
    raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        since = time.process_time()
        while not done.wait(seconds / _LOOKS):
            if time.process_time() - since > seconds:
                since = time.process_time()
                raise_in_thread(guarded, ctypes.py_object(OutOfTime))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()  # so that nothing is raised after the block
