"""The guard on a spinning reference, and the processes that judge for a threaded caller."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import psutil
import pytest

from pacgrade.errors import AuthorError
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.grading import judge, warm
from pacgrade.grading.batch import GradingWorker
from pacgrade.grading.grader import Job
from pacgrade.grading.warm import WarmPool, WorkerLost

EVALUATOR = partial(nullcontext, eval)  # a worker whose items are expressions
PID = "__import__('os').getpid()"


def spin():
    with judge.time_limit():
        while True:
            time.process_time()


def test_a_spinning_reference_is_stopped_off_the_main_thread_and_without_timers(monkeypatch):
    monkeypatch.setattr(judge, "JUDGE_SECONDS", 0.05)
    with ThreadPoolExecutor(1) as threads, pytest.raises(AuthorError, match="ran for over"):
        threads.submit(spin).result()
    monkeypatch.delattr(signal, "setitimer", raising=False)  # as on Windows
    with pytest.raises(AuthorError, match="ran for over"):
        spin()


def test_a_process_outlives_errors_and_is_replaced_when_lost():
    blocking = "from pacgrade.grading.guard import *\nwith interrupted_every(0.005): time.sleep(999)"
    with WarmPool(1) as pool:
        run = partial(pool.run, "key", EVALUATOR)
        first = run(PID)
        with pytest.raises(ZeroDivisionError):
            run("print('noise') or 1 / 0")
        assert run(PID) == first != os.getpid()
        with pytest.raises(WorkerLost):
            run(f"exec({blocking!r})")
        second = run(PID)
    assert first != second and not psutil.pid_exists(second)


def test_one_pool_grades_for_several_releases_and_threads(room, monkeypatch):
    monkeypatch.setattr(warm, "KEPT_OPEN", 1)
    orders = []
    for name in ("hw", "other"):
        room.sums(name=name).release(name, "ann")
        with room.book() as book:
            worker = GradingWorker(load_release(book, name), {}, True, [room.root])
            job = Job({f"{name}.py": room.key(name, "ann").encode()}, variants_of(book, name, "ann"))
        orders += [(name, worker, job)] * 2
    with WarmPool(1) as pool, ThreadPoolExecutor(3) as threads:
        assert [result.score for result in threads.map(lambda order: pool.run(*order), orders * 2)] == [6] * 8
