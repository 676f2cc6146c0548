"""Runs one function over many items on all cores, with bounded memory."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from ..errors import PacgradeError

if TYPE_CHECKING:
    from multiprocessing.queues import SimpleQueue

Tag = TypeVar("Tag")
Given = TypeVar("Given")
Made = TypeVar("Made")
# Opens whatever a process needs, and yields the function to apply. It must be picklable.
Worker = Callable[[], AbstractContextManager[Callable[[Given], Made]]]
Submit = Callable[[Any], Any]  # takes an item, and gives a future
Report = Callable[[int, int], None]

_AHEAD = 4  # items submitted at once, for each process
_MOST_PROCESSES = 60  # Windows allows no more
_process_state = ExitStack()
_work: list[Any] = []


def no_report(done: int, total: int) -> None:
    pass


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_process(worker: Worker, cores: "SimpleQueue[int] | None") -> None:
    import multiprocessing.util
    import threading

    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    if cores:
        with suppress(OSError):
            os.sched_setaffinity(0, {cores.get()})
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    multiprocessing.util.Finalize(None, _process_state.close, exitpriority=0)
    _work[:] = [worker, None]


def _apply(item: object) -> Any:
    # Opened here, not at the start, so that its errors reach the caller as themselves.
    if _work[1] is None:
        _work[1] = _process_state.enter_context(_work[0]())
    return _work[1](item)


def as_finished(submit: Submit, items: Iterable[tuple[Tag, Any]], window: int) -> Iterator[tuple[Tag, Any]]:
    """Each tag with its item's result, in any order, with at most `window` items submitted at once."""
    import queue

    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    tags: dict[Any, Tag] = {}
    items = iter(items)
    while True:
        for tag, item in islice(items, window - len(tags)):
            future = submit(item)
            tags[future] = tag
            future.add_done_callback(finished.put)
        if not tags:
            return
        future = finished.get()
        yield tags.pop(future), future.result()


def in_parallel(
    worker: Worker[Given, Made], items: Iterable[tuple[Tag, Given]], processes: int, started: Submit | None = None
) -> Iterator[tuple[Tag, Made]]:
    """Each tag with its item's result, in any order. One process means this one. `started` is from `pool_of`."""
    if processes <= 1:
        with worker() as work:
            yield from ((tag, work(item)) for tag, item in items)
        return
    from concurrent.futures import BrokenExecutor

    try:
        yield from (
            as_finished(started, items, _AHEAD * processes) if started else _in_processes(worker, items, processes)
        )
    except BrokenExecutor:
        raise PacgradeError("A worker process was killed. Run the command again to finish.") from None


def despite_crashes(
    worker: Worker[Given, Made], items: Iterable[tuple[Tag, Given]], processes: int
) -> Iterator[tuple[Tag, Made | None]]:
    """As `in_parallel`, but never in this process. An item that kills its process has the result None."""
    from concurrent.futures import BrokenExecutor

    left, processes = dict(items), max(1, processes)
    while left:
        try:
            for tag, result in _in_processes(worker, list(left.items()), processes):
                del left[tag]
                yield tag, result
        except BrokenExecutor:
            # Any item that had been submitted may be the cause, so each is tried alone.
            for tag in list(left)[: _AHEAD * processes]:
                try:
                    yield from _in_processes(worker, [(tag, left.pop(tag))], 1)
                except BrokenExecutor:
                    yield tag, None


def _in_processes(
    worker: Worker[Given, Made], items: Iterable[tuple[Tag, Given]], processes: int
) -> Iterator[tuple[Tag, Made]]:
    with pool_of(worker, processes) as submit:
        yield from as_finished(submit, items, _AHEAD * processes)


@contextmanager
def pool_of(worker: Worker, processes: int, pinned: bool = False) -> Iterator[Submit]:
    """With `pinned` and a process for each core, each stays on its own, along with the processes that it starts."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Typst keeps a pool of threads, which a forked process lacks and would wait for without end.
    context = get_context("spawn" if "typst" in sys.modules else None)
    cores = None
    if pinned and hasattr(os, "sched_setaffinity") and processes == core_count() <= _MOST_PROCESSES:
        cores = context.SimpleQueue()
        for core in os.sched_getaffinity(0):
            cores.put(core)
    executor = ProcessPoolExecutor(min(processes, _MOST_PROCESSES), context, _start_process, (worker, cores))
    try:
        yield lambda item: executor.submit(_apply, item)
    finally:
        executor.shutdown(cancel_futures=True)
