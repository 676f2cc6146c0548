"""A real Dask scheduler and worker processes, all on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from certificates import self_signed
from pacgrade.demo.simulate import simulate
from pacgrade.errors import PacgradeError
from pacgrade.grading.batch import Cluster
from pacgrade.grading.cluster import needs_tls
from pacgrade.grading.pool import as_finished
from site_helpers import running


@contextmanager
def dask_cluster(folder, workers, *tls, env=None):
    """Yields the scheduler's address and the workers' processes."""
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", *tls]
    common += ["--scheduler-file", str(folder / "scheduler.json"), *(["--protocol", "tls"] if tls else [])]
    commands = [["scheduler", "--port", "0"]] + [["worker", "--nthreads", "1", "--no-nanny"]] * workers
    with (folder / "dask.log").open("w") as log:
        processes = [
            subprocess.Popen(
                [sys.executable, "-m", "dask", *command, *common], cwd=folder, stderr=log, env=os.environ | (env or {})
            )
            for command in commands
        ]
    try:
        deadline = time.monotonic() + 600
        while (folder / "dask.log").read_text().count("Registered to") < workers:
            assert time.monotonic() < deadline, (folder / "dask.log").read_text()
            time.sleep(0.1)
        yield json.loads((folder / "scheduler.json").read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_grades_over_tls_equal_a_local_runs_though_a_worker_is_killed(room, tmp_path, monkeypatch):
    room.sums().release("hw", *(f"s{number}" for number in range(60)))
    simulate(room.course, "hw", room.root / "in", misbehaving=0.25)
    tls = self_signed(tmp_path / "both.pem")

    def killing_midway(*arguments):
        for count, result in enumerate(as_finished(*arguments)):
            if count == 5:
                workers[0].kill()
            yield result

    monkeypatch.setattr("pacgrade.grading.cluster.as_finished", killing_midway)
    with dask_cluster(tmp_path, 2, *tls) as (address, workers):
        room.grade("hw", "in", cluster=Cluster(address, *[tmp_path / "both.pem"] * 3))
        assert workers[0].wait() < 0
        on_cluster = room.results("hw")
        room.sums(name="other").release("other", "s0")
        with running(room, cluster=Cluster(address, *[tmp_path / "both.pem"] * 3)) as site:
            site.student("s0").answer("other", **site.right("other", "s0"))
            assert site.grade("other", "s0").score == 6
    assert room.grade("hw", force=True).ran == 59
    assert room.results("hw") == on_cluster


def test_a_worker_that_cannot_confine_grades_nothing(room, tmp_path):
    room.sums().release("hw", "a")
    tls = self_signed(tmp_path / "both.pem")
    with dask_cluster(tmp_path, 1, *tls, env={"PACGRADE_SANDBOX": "portable"}) as (address, _):
        refusal = room.run("grade", "hw", "out/hw/staff/keys", "--scheduler", address, *tls, ok=False)
    assert "cannot be confined" in refusal.stderr
    assert room.results("hw")["a"]["score"] is None


def test_tls_is_required_beyond_loopback(room, monkeypatch):
    assert not any(map(needs_tls, ["tcp://127.0.0.1:1", "localhost:1", "tcp://[::1]:1", "tls://cluster.invalid:1"]))
    assert all(map(needs_tls, ["tcp://cluster.invalid:1", "localhost.invalid:1", "ws://cluster.invalid"]))
    monkeypatch.setattr("pacgrade.grading.cluster.Client", lambda *_, **__: pytest.fail("it tried to connect"))
    room.sums().release("hw", "a")
    with pytest.raises(PacgradeError, match="must use TLS"):
        room.grade("hw", "out/hw/staff/keys", cluster=Cluster("tcp://cluster.invalid:8786"))
