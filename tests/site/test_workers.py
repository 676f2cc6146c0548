"""The fair queue, with jobs that end only when a test lets them."""

import threading
from contextlib import contextmanager

import pytest

from pacgrade.site import workers
from pacgrade.site.workers import Busy, Ticket, Workers


class Gated:
    """A job is a name. One that starts with "endless" overruns the quick lane, and then awaits the gate."""

    def __init__(self, quick):
        self.quick, self.gate, self.ran, self.entered = quick, threading.Event(), [], threading.Semaphore(0)

    def run(self, key, worker, job):
        self.ran.append(job)
        self.entered.release()
        if job.startswith("endless") and not self.quick or job == "blocker":
            assert self.gate.wait(60)
        return not (self.quick and job.startswith(("endless", "long"))), job.upper()

    def close(self):
        self.gate.set()


@contextmanager
def queue(width):
    quick, slow = Gated(True), Gated(False)
    pool = Workers({"quick": quick, "behind": quick, "slow": slow}, {"quick": width, "behind": 1, "slow": 2})
    yield pool, quick, slow
    pool.close()


def submit(pool, owner, job):
    return pool.submit(Ticket(owner, "", None, lambda: job))


def test_one_students_endless_loops_delay_nobody_else():
    with queue(2) as (pool, _, slow):
        tickets = [submit(pool, "eve", f"endless {number}") for number in range(9)]
        assert all(ticket.tried.wait(60) for ticket in tickets)
        assert pool.run("ada", "", None, "short") == "SHORT"
        assert pool.run("ada", "", None, "long") == "LONG"
        assert sorted(slow.ran) == ["endless 0", "long"]
        slow.gate.set()
        assert [ticket.future.result(60) for ticket in tickets] == [f"ENDLESS {number}" for number in range(9)]


def test_people_take_turns():
    with queue(1) as (pool, quick, _):
        submit(pool, "eve", "blocker")
        assert quick.entered.acquire(timeout=60)
        tickets = [submit(pool, job[:3], job) for job in ("eve 1", "eve 2", "eve 3", "ada 1", "ben 1", "ada 2")]
        quick.gate.set()
        assert all(ticket.future.result(60) for ticket in tickets)
        assert quick.ran[1:] == ["ada 1", "ben 1", "eve 1", "ada 2", "eve 2", "eve 3"]


def test_slow_jobs_cannot_take_every_thread_of_the_server(monkeypatch):
    monkeypatch.setattr(workers, "MAX_WAITING_LONG", 1)
    with queue(2) as (pool, _, slow):
        threading.Thread(target=pool.run, args=("eve", "", None, "endless", True), daemon=True).start()
        assert slow.entered.acquire(timeout=60)
        with pytest.raises(Busy):
            pool.run("ben", "", None, "endless too")
        assert pool.run("ada", "", None, "short") == "SHORT"


def test_what_a_job_gave_after_its_moment_is_never_used():
    @contextmanager
    def worker():
        yield lambda item, deadline: "cut short"

    with workers._InLane(worker, 0)() as hurried, workers._InLane(worker, 600)() as patient:
        assert (hurried("job"), patient("job")) == ((False, None), (True, "cut short"))
