"""Nothing outlives the grader, nothing grows, and a fault of ours is never a verdict."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from pacgrade.runtime.answers import Ask, Program
from pacgrade.sandbox import Limits, Sandbox, SandboxError, connection, modes

GRADER = Path(__file__).with_name("grader_process.py")
MISBEHAVING = [
    "a = 1",
    "import os\nos._exit(3)",
    "import ctypes\nctypes.string_at(0)",
    "a = bytes(1 << 40)",
    "import os\nos.makedirs('x/y'); open('x/y/z', 'w').write('z')",
    "import os\nos.closerange(0, 100)",
    "import threading\nthreading.Timer(99, int).start()",
    "a = (",
]


def eventually(condition):
    end = time.monotonic() + 30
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
    with Sandbox(Limits(), mode=confined_mode) as sandbox:
        sandbox.prove()
        first, scratch = keeper(sandbox), Path(sandbox._servers["plain"]._scratch)

        def kill():
            eventually((scratch / "started").exists)
            [first, *first.children(recursive=True)][generation].kill()

        killer = threading.Thread(target=kill)
        killer.start()
        run = sandbox.run(Program("a.py", ["import time\nopen('started', 'w')\ntime.sleep(0.5)\na = 1"]), [Ask("a")])
        killer.join()
        assert run == ({"a": 1}, []) and keeper(sandbox) != first and not scratch.exists()


def test_a_large_child_that_the_kernel_kills_ran_out_of_memory(confined_mode, monkeypatch):
    def kills():
        """Stands for the kernel: once the child is seen to be large, it is killed and the count goes up."""
        counts.append(len(counts))
        if counts == [0]:
            keeper(sandbox).children(recursive=True)[1].kill()
        return counts[-1]

    counts = []
    monkeypatch.setattr(connection, "_memory_kills", kills)
    program = Program("a.py", ["import time\na = [b'x' * (60 << 20), time.sleep(99)]\nb = 1"])
    with Sandbox(Limits(seconds=20, memory_mb=100), mode=confined_mode) as sandbox:
        answers = sandbox.run(program, [Ask("a"), Ask("b")]).answers
    assert answers["a"].verdict == "memory" and answers["b"] == 1


def test_a_library_that_fails_to_load_is_no_verdict(confined_mode):
    with Sandbox(Limits(), mode=confined_mode) as sandbox:
        sandbox.prove()
        sandbox._setup = sandbox._setup._replace(packages=["/missing/numpy"])
        with pytest.raises(SandboxError, match="numpy"):
            sandbox.run(Program("a.py", ["import numpy\na = numpy.pi"]), [Ask("a")])


def test_waiting_for_the_machine_is_not_the_students_time(confined_mode):
    source = "import time\nopen('started', 'w')\nwhile time.process_time() < 0.2: pass\na = 1"
    with Sandbox(Limits(seconds=0.3), mode=confined_mode) as sandbox:
        sandbox.prove()

        def starve():
            eventually(Path(sandbox._servers["plain"]._scratch, "started").exists)
            child = keeper(sandbox).children(recursive=True)[1]
            child.suspend()
            time.sleep(0.6)
            child.resume()

        load = threading.Thread(target=starve)
        load.start()
        assert sandbox.run(Program("a.py", [source]), [Ask("a")]) == ({"a": 1}, [])
        load.join()


def test_a_home_left_by_a_dead_keeper_is_swept(tmp_path):
    for name in ("home-old", "home-new", "other"):
        (tmp_path / name / "scratch").mkdir(parents=True)
    for name in ("home-old", "other"):
        os.utime(tmp_path / name, (0, 0))
    connection._sweep(f"{tmp_path}/home-")
    assert sorted(os.listdir(tmp_path)) == ["home-new", "other"]


def test_a_containers_memory_lowers_the_limit(tmp_path, monkeypatch):
    (tmp_path / "limit").write_text(f"{768 << 20}\n")
    (tmp_path / "none").write_text("max\n")
    monkeypatch.setattr(modes, "_CONTAINER_LIMITS", [tmp_path / "none", tmp_path / "limit"])
    assert modes.memory_bytes(Limits(memory_mb=512)) == 384 << 20
