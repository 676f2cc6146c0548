"""Long-lived processes that do one job at a time for any caller's thread, such as a web server's or Dask's.

An author's code then runs on the main thread of a process that can be given up, and sandboxes stay warm between jobs.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

from ..errors import PacgradeError
from .guard import make_expendable
from .pool import Given, Made, Worker

KEPT_OPEN = 4  # workers in each process; the one that was used longest ago is closed first
# `multiprocessing` would not do: Dask's workers may not use it, and a fork of a threaded server can hang.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerLost(PacgradeError):
    """The process ended during a job. The next job gets a new one."""


class WarmPool:
    """Starts processes as callers need them, up to `processes`. Further callers wait."""

    def __init__(self, processes: int) -> None:
        self._places = threading.Semaphore(processes)
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._closed = False

    def __enter__(self) -> "WarmPool":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(self, key: Hashable, worker: Worker[Given, Made], item: Given) -> Made:
        """What the worker gives for the item, or raises. Workers with equal keys must be alike: one stays open."""
        with self._places:
            process = self._take(key)
            try:
                failed, outcome = process.run(key, worker, item)
            except BaseException:
                process.close(kill=True)
                raise
            with self._lock:
                self._idle.append(process)
            if self._closed:
                self.close()
        if failed:
            raise outcome
        return outcome

    def close(self) -> None:
        """A process that is busy ends when its job does."""
        with self._lock:
            self._closed, idle, self._idle = True, self._idle, []
        for process in idle:
            process.close()

    def _take(self, key: Hashable) -> "_Process":
        with self._lock:
            self._idle.sort(key=lambda process: key in process.keys)
            while self._idle:
                if (process := self._idle.pop()).is_alive():
                    return process
                process.close()
        return _Process()


class _Process:
    def __init__(self) -> None:
        command = [sys.executable, "-c", _START, *sys.path]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        self.keys: list[Hashable] = []  # of its open workers, the latest last

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def run(self, key: Hashable, worker: Worker, item: object) -> tuple[bool, Any]:
        assert self._child.stdin and self._child.stdout
        is_open = key in self.keys
        self.keys = [*(other for other in self.keys if other != key), key][-KEPT_OPEN:]
        try:
            pickle.dump((self.keys, None if is_open else worker, item), self._child.stdin)
            self._child.stdin.flush()
            self.keys, failed, outcome = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerLost("Its process was killed, or a solution file's code never returned.") from None
        return failed, outcome

    def close(self, kill: bool = False) -> None:
        if kill:
            self._child.kill()
        with suppress(OSError):
            self._child.communicate()


def serve() -> None:
    """A process of the pool. It ends when its requests do, as they will if the caller dies."""
    make_expendable()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # An author's `print` and `input` must not reach the caller's pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    opened: dict[Hashable, tuple[ExitStack, Callable[[Any], Any]]] = {}
    with suppress(EOFError, BrokenPipeError):
        while True:
            _answer(pickle.load(requests), opened, replies)
    for stack, _ in opened.values():
        stack.close()
    os._exit(0)


def _answer(
    request: tuple[list[Hashable], Worker | None, object],
    opened: dict[Hashable, tuple[ExitStack, Callable[[Any], Any]]],
    replies: BinaryIO,
) -> None:
    keys, worker, item = request
    for key in opened.keys() - keys:
        opened.pop(key)[0].close()
    try:
        if worker:
            stack = ExitStack()
            opened[keys[-1]] = stack, stack.enter_context(worker())
        failed, outcome = False, opened[keys[-1]][1](item)
    except Exception as error:
        failed, outcome = True, error
    pickle.dump(([key for key in keys if key in opened], failed, outcome), replies)
    replies.flush()
