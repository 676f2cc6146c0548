"""Nothing outlives the grader, nothing grows, and a fault of ours is never a verdict."""

import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from pacgrade.runtime.answers import Ask, Program
from pacgrade.runtime.meter import Meter
from pacgrade.runtime.supervisor import _keeps_growing
from pacgrade.sandbox import Limits, Sandbox, SandboxError, connection, modes

GRADER = Path(__file__).with_name("grader_process.py")
MISBEHAVING = [
    "a = 1",
    "import os\nos._exit(3)",
    "import ctypes\nctypes.string_at(0)",
    "a = bytes(1 << 40)",
    "import os\nos.makedirs('x/y'); open('x/y/z', 'w').write('z')",
    "import os\nos.closerange(0, 100)",
    "import threading\nthreading.Timer(999, int).start()",
    "a = (",
]


def eventually(condition):
    end = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < end
        time.sleep(0.02)
    return result


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def keeper(sandbox):
    return psutil.Process(sandbox._servers["plain"]._keeper.pid)


def test_killing_the_grader_ends_its_processes_and_frees_scratch(any_mode, tmp_path):
    folder = tmp_path
    if any_mode == "user":
        setup = modes.make_setup("user", Limits(), ())
        folder = Path(setup.jail + setup.home).parent
    marker = os.urandom(8).hex()
    environment = os.environ | {"PACGRADE_SANDBOX": any_mode, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, GRADER, "--trust"], stdin=subprocess.PIPE, env=environment) as grader:
        grader.stdin.write(f"open('{marker}', 'w')\nwhile True: pass".encode())
        grader.stdin.close()
        home = eventually(lambda: list(folder.glob(f"*/scratch/{marker}")))[0].parents[1]
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    assert family
    eventually(lambda: all(map(gone, family)) and not home.exists())


def test_nothing_grows_over_many_misbehaving_runs(confined_mode):
    descriptors = psutil.Process().num_fds()
    with Sandbox(Limits(), mode=confined_mode) as sandbox:

        def footprint(rounds):
            for source in MISBEHAVING * rounds:
                sandbox.run(Program("a.py", [source]), [Ask("a")])
            (server,) = keeper(sandbox).children()
            return len(server.children()), server.num_fds(), psutil.Process().num_fds(), server.memory_info().vms

        assert footprint(2) == footprint(12)
        family = [keeper(sandbox), *keeper(sandbox).children(recursive=True)]
    assert all(map(gone, family)) and psutil.Process().num_fds() == descriptors


@pytest.mark.parametrize("generation", [0, 1, 2], ids=["keeper", "server", "child"])
def test_a_process_killed_from_outside_changes_no_answer(confined_mode, generation):
    with Sandbox(Limits(seconds=300), mode=confined_mode) as sandbox:
        sandbox.prove()
        first, scratch = keeper(sandbox), Path(sandbox._servers["plain"]._scratch)

        def kill():
            eventually((scratch / "started").exists)
            [first, *first.children(recursive=True)][generation].kill()

        killer = threading.Thread(target=kill)
        killer.start()
        # Only its first run waits, as the next has another folder.
        home = scratch.parent.name
        source = f"import os, time\nopen('started', 'w')\ntime.sleep(999 * ({home!r} in os.getcwd()))\na = 1"
        run = sandbox.run(Program("a.py", [source]), [Ask("a")])
        killer.join()
        assert run == ({"a": 1}, []) and keeper(sandbox) != first and not scratch.exists()


def test_a_machine_that_cannot_give_the_memory_gives_no_verdict(confined_mode, tmp_path, monkeypatch):
    (tmp_path / "limit").write_text(f"{356 << 20}\n")
    monkeypatch.setattr(modes, "_CONTAINER_LIMITS", [tmp_path / "limit"])
    with Sandbox(Limits(), mode=confined_mode) as sandbox:
        assert sandbox.run(Program("a.py", ["a = len(bytes(50 << 20))"]), [Ask("a")]).answers == {"a": 50 << 20}
        with pytest.raises(SandboxError, match="100 MB of memory that this machine can spare.* allows 512 MB"):
            sandbox.run(Program("a.py", ["a = len(bytes(420 << 20))"]), [Ask("a")])


def test_a_library_that_fails_to_load_is_no_verdict(confined_mode):
    with Sandbox(Limits(), mode=confined_mode) as sandbox:
        sandbox.prove()
        sandbox._setup = sandbox._setup._replace(packages=["/missing/numpy"])
        with pytest.raises(SandboxError, match="numpy"):
            sandbox.run(Program("a.py", ["import numpy\na = numpy.pi"]), [Ask("a")])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems use the wall clock")
def test_waiting_for_the_machine_is_not_the_students_time(tmp_path):
    """One thread waits for another, which has a small share of a core. Neither has chosen to sleep."""
    spin = "import threading\ndef f():\n    print(flush=True)\n    while 1: pass\nthreading.Thread(target=f).start()"
    core = [min(os.sched_getaffinity(0))]
    with ExitStack() as stack:
        family = [subprocess.Popen([sys.executable, "-S", "-c", spin], stdout=subprocess.PIPE) for _ in range(3)]
        for process in family:
            stack.enter_context(process)
            stack.callback(process.kill)
            process.stdout.readline()
            for thread in psutil.Process(process.pid).threads():
                os.sched_setaffinity(thread.id, core)
        meter, started = Meter(family[0].pid, str(tmp_path)), time.monotonic()
        before = meter.usage().seconds
        for _ in range(20):
            time.sleep(0.02)
            charged = meter.usage().seconds - before
        assert charged < 0.6 * (time.monotonic() - started)


def test_the_verdict_on_a_growing_list_does_not_depend_on_when_we_looked():
    mb = 1 << 20
    starved = [(0, 10 * mb), *[(0.1, 50 * mb)] * 50, (0.5, 200 * mb)]
    assert _keeps_growing(starved) and _keeps_growing(starved[:1] + starved[-1:])
    assert not _keeps_growing([(0, 10 * mb), (0.1, 200 * mb), (0.5, 200 * mb)])


def test_a_home_left_by_a_dead_keeper_is_swept(tmp_path):
    for name in ("home-old", "home-new", "other"):
        (tmp_path / name / "scratch").mkdir(parents=True)
    for name in ("home-old", "other"):
        os.utime(tmp_path / name, (0, 0))
    connection._sweep(f"{tmp_path}/home-")
    assert sorted(os.listdir(tmp_path)) == ["home-new", "other"]


def test_gradescopes_smallest_container_gives_the_default_memory_and_no_more(tmp_path, monkeypatch):
    (tmp_path / "limit").write_text(f"{768 << 20}\n")
    (tmp_path / "none").write_text("max\n")
    monkeypatch.setattr(modes, "_CONTAINER_LIMITS", [tmp_path / "none", tmp_path / "limit"])
    assert modes.memory_bytes(Limits(memory_mb=1024)) == modes.memory_bytes(Limits()) == Limits().memory_mb << 20
