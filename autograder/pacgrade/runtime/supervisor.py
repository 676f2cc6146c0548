"""Gets every answer out of a submission, replacing each worker that a statement or a call kills.

Limits are kept from outside the worker, so the student's code can neither catch nor switch them off.
"""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from . import wire
from .answers import Answer, Ask, Failure, Program, Run
from .journal import ASK, CALLS_PER_LIMIT, MAX_NOTES, OUT_OF_MEMORY, STATEMENT, Journal, SessionJob
from .meter import Usage
from .wording import counted

TICK = 0.02
IMPORT_SECONDS = 30.0  # for a worker's start and its imports of libraries, which are not the student's time
PATIENT_TIMEOUTS = 3  # after so many endless statements, later ones that define nothing get a tenth of the limit
MAX_SKIPPED = 50
NOT_REACHED = " was not reached: "  # in the message of an answer that was never asked for
MAX_LIMITS_FOR_CALLS = 9
_STALL_SECONDS = 300  # with no progress at all, not even sleep: the machine's fault
_STEADY_GROWTH = 4 << 20
_SIGNALS = {4: "an illegal instruction", 6: "an abort", 7: "a bus error", 11: "a segmentation fault"}


class WorkerFault(Exception):
    """A worker failed for a reason that is not the student's."""


class Worker(Protocol):
    def wait(self, seconds: float) -> int | None:
        """Its exit status, negative for a signal, or None if it is still running after that long."""

    def read(self) -> bytes:
        """What it has added to its journal."""

    def usage(self) -> Usage: ...

    def stop(self) -> None:
        """Kill it if it still runs, and clear up after it."""


class Budget(NamedTuple):
    seconds: float
    memory_mb: int
    deadline: float | None = None
    spare_mb: int | None = None  # the memory that this machine can give, if that is less

    def in_all(self, asks: int) -> float:
        """Seconds for a whole submission, reruns included."""
        return self.seconds * (3 * asks + 10)


def supervise(
    launch: Callable[[bytes], Worker],
    program: Program,
    asks: Sequence[Ask],
    budget: Budget,
    forbidden: Sequence[str] = (),
    packages: Sequence[str] = (),
) -> Run:
    job = SessionJob(program, [ask.name for ask in asks], (), {}, (), list(forbidden), list(packages))
    return _Supervision(asks, budget).run(launch, job)


class _Supervision:
    def __init__(self, asks: Sequence[Ask], budget: Budget) -> None:
        # Variables go first: they are quick, and no call can then have changed them.
        self._asks = sorted(asks, key=lambda ask: ask.calls is not None)
        self._names = [ask.name for ask in asks]
        self._budget = budget
        self._answers: dict[int, Answer] = {}
        self._skipped: dict[int, tuple[str, str]] = {}
        self._unsafe: list[int] = []
        self._spent = self._importing = 0.0

    def run(self, launch: Callable[[bytes], Worker], job: SessionJob) -> Run:
        waiting = [
            (number, name, None if calls is None else wire.encode_calls(calls), arrays)
            for number, (name, calls, arrays) in enumerate(self._asks)
        ]
        notes: dict[str, None] = {}
        while waiting:
            if reason := self._reason_to_give_up():
                for number, name, _, _ in waiting:
                    self._answers[number] = Failure(reason.verdict, f"{name}{NOT_REACHED}{reason.message}.")
                break
            journal = Journal(self._asks)
            worker = launch(job._replace(asks=waiting, skipped=self._skipped, unsafe=self._unsafe).encode())
            try:
                death = self._watch(worker, journal)
            finally:
                worker.stop()
            notes.update(dict.fromkeys(journal.notes))
            self._answers = journal.answers | self._answers
            if death and len(self._answers) < len(self._asks):
                self._blame(journal.step, death)
            waiting = [ask for ask in waiting if ask[0] not in self._answers]
        answers = {ask.name: self._answers[number] for number, ask in enumerate(self._asks)}
        return Run({name: answers[name] for name in self._names}, list(notes)[:MAX_NOTES])

    def _reason_to_give_up(self) -> Failure | None:
        budget = self._budget
        if budget.deadline is not None and time.monotonic() >= budget.deadline:
            return Failure("timeout", "the time for grading this submission ran out")
        if self._spent > budget.in_all(len(self._asks)):
            return Failure("timeout", f"the submission used up its {budget.in_all(len(self._asks)):g} seconds in all")
        if len(self._skipped) + len(self._unsafe) > MAX_SKIPPED:
            return Failure("error", f"more than {MAX_SKIPPED} statements stopped Python")
        return None

    def _blame(self, step: tuple[int, int] | None, death: Failure) -> None:
        if step is None:
            raise WorkerFault(f"before it reached the student's code, the worker {death.message}")
        kind, number = step
        if kind == ASK and number not in self._answers:
            self._answers[number] = Failure(death.verdict, f"{self._asks[number].name} {death.message}.")
        elif kind == ASK or number in self._skipped:
            self._unsafe.append(-1 if kind == ASK else number)  # a death between two asks still counts
        else:
            self._skipped[number] = death.verdict, death.message

    def _limit(self, step: tuple[int, int] | None, returned: bool) -> float:
        if returned and step and step[0] == ASK:
            limits = len(self._asks[step[1]].calls or ()) // CALLS_PER_LIMIT
            return self._budget.seconds * min(max(limits, 1), MAX_LIMITS_FOR_CALLS)
        endless = [position for position, (verdict, _) in self._skipped.items() if verdict == "timeout"]
        hurried = step and step[0] == STATEMENT and len(endless) >= PATIENT_TIMEOUTS and step[1] > max(endless)
        return self._budget.seconds / 10 if hurried else self._budget.seconds

    def _watch(self, worker: Worker, journal: Journal) -> Failure | None:
        """How the worker ended, with a predicate for a message; None if the whole submission is out of time."""
        out_of_memory = Failure("memory", f"used more than {self._budget.memory_mb} MB of memory")
        step, imports = None, 0
        charged = in_step = self._importing = 0.0
        sizes: list[tuple[float, int]] = []
        idle_looks = 0
        while True:
            status = worker.wait(TICK)
            # Measured before the journal is read, so that time is never charged to a step that had already ended.
            usage = worker.usage() if status is None else Usage(charged)
            journal.read(worker.read())
            if journal.garbled and journal.step:
                return Failure("error", "wrote to a file that belongs to the grader")
            if status == OUT_OF_MEMORY and (spare := self._budget.spare_mb) is not None:
                raise WorkerFault(
                    f"it needs more than the {spare} MB of memory that this machine can spare, and the assignment "
                    f"allows {self._budget.memory_mb} MB. Grade it with more memory"
                )
            if status is not None:
                return out_of_memory if status == OUT_OF_MEMORY else Failure("error", _ending(status))
            free = journal.importing or journal.imports != imports or step is None
            if free or journal.step != step:
                usage = worker.usage()  # and after it, so that none is charged to a step that had not yet begun
            elapsed, charged, imports = usage.seconds - charged, usage.seconds, journal.imports
            idle_looks = 0 if elapsed else idle_looks + 1
            if idle_looks * TICK > _STALL_SECONDS:
                raise WorkerFault(f"it made no progress in {_STALL_SECONDS} seconds")
            if free and self._importing < IMPORT_SECONDS:
                self._importing += elapsed
                sizes = []
            else:
                self._spent += elapsed
                in_step += elapsed
            if journal.step != step:
                step, in_step, sizes = journal.step, 0.0, []
            # The peak, since a worker that has run out of memory takes a while to give it back and end.
            sizes.append((in_step, max(usage.resident, sizes[-1][1] if sizes else 0)))
            if usage.breach:
                return Failure("error", usage.breach)
            if in_step > (limit := self._limit(step, journal.returned)):
                # A list that grows for ever gets one verdict, whichever limit a machine reaches first.
                if _keeps_growing(sizes):
                    return out_of_memory._replace(message="kept taking more memory until it was stopped")
                return Failure("timeout", f"did not finish within {counted(limit, 'second')}")
            # Stopping a server while it loads libraries would make the next submission wait for them again.
            if step and self._reason_to_give_up():
                return None


def _keeps_growing(sizes: Sequence[tuple[float, int]]) -> bool:
    """Whether it grew in each half of the time that it was charged. How often we looked depends on the load."""
    start, end = sizes[0][0], sizes[-1][0]

    def size_at(moment: float) -> float:
        for (earlier, before), (later, after) in zip(sizes, sizes[1:]):
            if moment < later:
                return before + (after - before) * (moment - earlier) / (later - earlier)
        return sizes[-1][1]

    middle = size_at((start + end) / 2)
    return min(middle - sizes[0][1], sizes[-1][1] - middle) > _STEADY_GROWTH


def _ending(status: int) -> str:
    if status < 0:
        return f"crashed Python with {_SIGNALS.get(-status, f'signal {-status}')}"
    return f"ended the program (exit status {status})"
