"""A fair queue in front of warm workers.

A job is first tried in the quick lane if somebody waits for it, and otherwise in the lane behind, which gets the cores
that are left. In either it has a moment to finish. One that does not is run again from the start in the slow lane,
with all its time, so its result never depends on the lane. In each lane people take turns, and nobody has more than one
job running.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from ..errors import PacgradeError
from ..grading.pool import Worker
from ..sandbox.priority import lower_priority

LaneName = Literal["quick", "behind", "slow"]
SECONDS: Mapping[LaneName, float | None] = {"quick": 0.3, "behind": 2, "slow": None}
# Any less, and the web server's threads wait behind endless loops each time that they hand over Python's lock.
NICENESS: Mapping[LaneName, int] = {"quick": 0, "behind": 12, "slow": 19}
# Each holds one of the web server's threads, and the rest must stay free to save drafts.
MAX_WAITING, MAX_WAITING_LONG, MAX_WAITING_EACH = 48, 16, 2

# Like a `Worker`, but its function also takes a `time.monotonic` deadline or None, to pass to `Sandbox.run`.
TimedWorker = Callable[[], AbstractContextManager[Callable[[Any, float | None], Any]]]


class Busy(PacgradeError):
    """A limit on rates was met. Nothing was done, and trying again later will work."""


class Pool(Protocol):
    def run(self, key: Hashable, worker: Worker, item: object) -> Any: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class _InLane:
    """Runs in the worker's process, and gives whether the job finished in time, and its outcome."""

    worker: TimedWorker
    seconds: float | None
    niceness: int = 0

    @contextmanager
    def __call__(self) -> Iterator[Callable[[object], tuple[bool, object]]]:
        lower_priority(self.niceness)
        with self.worker() as work:

            def run(item: object) -> tuple[bool, object]:
                deadline = None if self.seconds is None else time.monotonic() + self.seconds
                outcome = work(item, deadline)
                return (True, outcome) if deadline is None or time.monotonic() < deadline else (False, None)

            yield run


@dataclass
class Ticket:
    """A job in the queue."""

    owner: Hashable
    key: Hashable
    worker: TimedWorker
    item: Callable[[], object]  # called when its turn comes; None means that there is no longer anything to do
    future: "Future[Any]" = field(default_factory=Future)
    tried: threading.Event = field(default_factory=threading.Event)  # it is done, or has moved to the slow lane


class _Lane:
    def __init__(self, name: LaneName, pool: Pool, width: int, overflow: "_Lane | None" = None) -> None:
        self._name, self.pool, self._overflow = name, pool, overflow
        self._lines: dict[Hashable, deque[Ticket]] = {}  # of each owner who has a job waiting or running
        self._turns: deque[Hashable] = deque()  # owners with a job waiting and none running
        self._change = threading.Condition()
        self._closed = False
        for _ in range(width):
            threading.Thread(target=self._work, daemon=True).start()

    def add(self, ticket: Ticket) -> None:
        with self._change:
            if ticket.owner not in self._lines:
                self._turns.append(ticket.owner)
                self._change.notify()
            self._lines.setdefault(ticket.owner, deque()).append(ticket)

    def has_backlog(self) -> bool:
        return len(self._turns) > 1

    def close(self) -> None:
        with self._change:
            self._closed = True
            self._change.notify_all()
        self.pool.close()

    def _work(self) -> None:
        while True:
            with self._change:
                self._change.wait_for(lambda: self._turns or self._closed)
                if self._closed:
                    return
                ticket = self._lines[self._turns.popleft()].popleft()
            self._run(ticket)
            with self._change:
                if self._lines[ticket.owner]:
                    self._turns.append(ticket.owner)
                else:
                    del self._lines[ticket.owner]

    def _run(self, ticket: Ticket) -> None:
        try:
            item, worker = ticket.item(), _InLane(ticket.worker, SECONDS[self._name], NICENESS[self._name])
            finished, outcome = (True, None) if item is None else self.pool.run(ticket.key, worker, item)
        except Exception as error:
            ticket.future.set_exception(error)
        else:
            if finished:
                ticket.future.set_result(outcome)
            elif self._overflow:
                self._overflow.add(ticket)
        ticket.tried.set()


class Workers:
    def __init__(self, pools: Mapping[LaneName, Pool], widths: Mapping[LaneName, int]) -> None:
        slow = _Lane("slow", pools["slow"], widths["slow"])
        self._lanes = {name: slow if name == "slow" else _Lane(name, pools[name], widths[name], slow) for name in pools}
        self.widths = widths
        self._lock = threading.Lock()
        self._waiting: list[Hashable] = []
        self._waiting_long: list[Hashable] = []

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()

    def has_backlog(self, lane: LaneName) -> bool:
        return self._lanes[lane].has_backlog()

    def submit(self, ticket: Ticket, lane: LaneName = "quick") -> Ticket:
        self._lanes[lane].add(ticket)
        return ticket

    def run(self, owner: Hashable, key: Hashable, worker: TimedWorker, item: object, slow: bool = False) -> Any:
        """What the worker gives for the item, or raises; or else raises Busy. Workers with equal keys must be alike.

        The job may be run twice. Use `slow` for work that takes long outside the sandbox, as a proof does."""
        ticket = Ticket(owner, key, worker, lambda: item)
        with ExitStack() as places:
            places.enter_context(self._place(owner, self._waiting, MAX_WAITING))
            if not slow:
                self.submit(ticket).tried.wait()
            if not ticket.future.done():
                try:
                    places.enter_context(self._place(owner, self._waiting_long, MAX_WAITING_LONG))
                except Busy:
                    ticket.item = lambda: None
                    raise
                if slow:
                    self.submit(ticket, "slow")
            return ticket.future.result()

    def wait_briefly(self, ticket: Ticket, seconds: float) -> None:
        """Until it has had its first try, if that is soon and a thread can be spared."""
        try:
            with self._place(ticket.owner, self._waiting, MAX_WAITING):
                ticket.tried.wait(seconds)
        except Busy:
            return

    @contextmanager
    def _place(self, owner: Hashable, taken: list[Hashable], most: int) -> Iterator[None]:
        with self._lock:
            if taken.count(owner) >= MAX_WAITING_EACH:
                raise Busy("Your earlier answers are still running. Try again when they have finished.")
            if len(taken) >= most:
                raise Busy("The site is busy running other answers. Try again in a moment.")
            taken.append(owner)
        try:
            yield
        finally:
            with self._lock:
                taken.remove(owner)
