"""Each guard stops what it should, and the same attempt succeeds with that guard off.

Every target is a file, process or loopback server that the test itself sets up.
The guards are switched off outside the student's interpreter, so a refusal made in Python would fail these tests.
"""

import os
import socket
import struct
import subprocess
import sys
from types import SimpleNamespace

import pytest

import pacgrade
from pacgrade.runtime import meter
from pacgrade.runtime.answers import Ask, Program
from pacgrade.sandbox import Limits, Sandbox, SandboxError, connection, modes, probe

LIMITS = Limits(seconds=60, memory_mb=100)
MODULES = ("fcntl", "os", "resource", "signal", "socket", "threading", "time")
ALLOW_EVERYTHING = struct.pack("HBBI", 0x06, 0, 0, 0x7FFF0000)
SWITCHES = {
    "files": {"rules": None, "jail": ""},
    "user": {"user": None},
    "seccomp": {"server_filter": ALLOW_EVERYTHING},
    "fork": {"child_filter": ALLOW_EVERYTHING},
    "rlimits": {"resource_limits": {}},
    "memory": {"memory_bytes": 1 << 30},
}

# An expression that is true if the attempt worked, and the guards that stand in its way.
ATTEMPTS = {
    "read a secret": ("open(folder + '/secret').read() == 'key'", "files"),
    "list the course": ("'secret' in os.listdir(folder)", "files"),
    "read pacgrade": ("open(package).read()", "files user"),
    "read another's environment": ("b'key' in open(f'/proc/{pid}/environ', 'rb').read()", "files user"),
    "open another's memory": ("open(f'/proc/{pid}/mem', 'rb')", "files user"),
    "inherit the environment": ("'COURSE_SECRET' in os.environ", "environment"),
    "write outside": ("open(folder + '/new', 'w').write('x')", "files"),
    "overwrite": ("open(folder + '/secret', 'w').write('x')", "files"),
    "delete": ("not os.remove(folder + '/secret')", "files"),
    "truncate": ("not os.truncate(folder + '/secret', 0)", "files seccomp"),
    "truncate while reading": ("open('own', 'w') and os.open('own', os.O_RDONLY | os.O_TRUNC)", "seccomp"),
    "change a mode": ("not os.chmod(folder + '/secret', 0)", "files seccomp user"),
    "link": ("not os.symlink(folder, 'link')", "files seccomp"),
    "connect": ("not socket.socket().connect(('127.0.0.1', port))", "seccomp"),
    "send a datagram": ("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))", "seccomp"),
    "signal": ("not os.kill(pid, signal.SIGCONT)", "seccomp user"),
    "signal through a file": ("not fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)", "seccomp"),
    "limit another process": ("resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))", "seccomp user"),
    "fork": ("os.fork() or os._exit(0)", "fork"),
    "keep memory outside its limit": ("os.memfd_create('x')", "seccomp"),
    "take memory": ("bytes(300 << 20)", "memory"),
    "write a large file": ("open('big', 'wb').truncate(20 << 20)", "rlimits"),
    "hold many files": ("[os.dup(0) for _ in range(100)]", "rlimits"),
    "fill the scratch folder": (
        "[open(str(n), 'wb').truncate(9 << 20) for n in range(9)], time.sleep(pause)",
        "scratch",
    ),
    "make many files": ("[open(str(n), 'w').close() for n in range(1100)], time.sleep(pause)", "scratch"),
    "start many threads": (
        "threading.stack_size(1 << 16), [threading.Timer(999, int).start() for _ in range(70)], time.sleep(pause)",
        "threads",
    ),
}


@pytest.fixture(scope="module")
def sandbox(confined_mode):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_SECRET", "key")
        with Sandbox(LIMITS, mode=confined_mode) as sandbox:
            yield sandbox


@pytest.fixture(scope="module")
def bystander():
    """A process of the same user with no capabilities, so that ordinary permissions do not protect it."""
    code = "from pacgrade.sandbox.confinement import _keep_capabilities as keep; keep(0); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], env=os.environ | {"SECRET": "key"}, **pipes) as process:
        process.stdout.readline()
        yield process.pid
        process.kill()


@pytest.fixture
def targets(open_folder, bystander):
    (open_folder / "secret").write_text("key")
    (open_folder / "secret").chmod(0o666)
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(server.getsockname())
        port = server.getsockname()[1]
        yield SimpleNamespace(folder=str(open_folder), pid=bystander, port=port, package=pacgrade.__file__)


def succeeds(sandbox, code, targets, pause=0):
    """Some limits are looked at now and then, so an attempt on one pauses until it is stopped."""
    # Only what it uses: out of its jail, the unprivileged user may be unable to reach the standard library.
    imports = "".join(f"import {module}\n" for module in MODULES if f"{module}." in code)
    source = f"{imports}pause = {pause}\ndef attempt(folder, pid, port, package): return bool(({code}))"
    run = sandbox.run(Program("a.py", [source]), [Ask("attempt", [list(vars(targets).values())])])
    assert not run.notes, "it failed before the attempt"
    answer = run.answers["attempt"]
    assert getattr(answer, "verdict", "") != "timeout"
    return answer == [True]


def switch_off(monkeypatch, guards, folder):
    make_setup = modes.make_setup

    def weakened(*arguments):
        setup = make_setup(*arguments)
        if "files" in guards:
            setup = setup._replace(home=f"{folder}/home")
        for guard in guards:
            setup = setup._replace(**SWITCHES.get(guard, {}))
        return setup

    monkeypatch.setattr(modes, "make_setup", weakened)
    if "environment" in guards:
        environment = connection._environment
        monkeypatch.setattr(connection, "_environment", lambda setup: environment(setup) | {"COURSE_SECRET": "key"})
    if "scratch" in guards:
        monkeypatch.setattr(meter, "overflows", lambda *arguments: False)
    if "threads" in guards:
        monkeypatch.setattr(meter, "THREADS", 1000)


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_the_guard_is_what_stops_it(sandbox, targets, attempt, monkeypatch, open_folder):
    code, guards = ATTEMPTS[attempt]
    assert not succeeds(sandbox, code, targets, pause=999)
    assert os.listdir(open_folder) == ["secret"] and (open_folder / "secret").read_text() == "key"
    switch_off(monkeypatch, guards.split(), open_folder)
    monkeypatch.setattr(probe, "faults", lambda *arguments: [])
    with Sandbox(LIMITS, mode=sandbox.mode) as unguarded:
        assert succeeds(unguarded, code, targets, pause=0.1)


@pytest.mark.parametrize(
    ("guard", "fault"),
    [
        ("files", "can read"),
        ("files", "can write"),
        ("seccomp", "connection"),
        ("seccomp", "can signal"),
        ("fork", "start a"),
    ],
)
def test_the_probe_notices_a_missing_guard_before_any_code_runs(confined_mode, guard, fault, monkeypatch, open_folder):
    switch_off(monkeypatch, [guard, "user"], open_folder)
    with Sandbox(LIMITS, mode=confined_mode) as sandbox, pytest.raises(SandboxError, match=fault):
        sandbox.run(Program("a.py", [f"open('{open_folder}/ran', 'w')"]), [Ask("a")])
    assert not (open_folder / "ran").exists()


@pytest.mark.parametrize(
    "code",
    [
        "__import__('pacgrade')",
        "__import__('otter')",
        "os.listdir(os.path.dirname(os.path.dirname(os.path.realpath(__import__('packaging').__file__))))",
        "os.listdir('../..')",
        "os.open(f'/proc/{os.getppid()}/fd/1', os.O_WRONLY)",
        "os.readlink(f'/proc/{os.getppid()}/fd/1')",
        "resource.setrlimit(resource.RLIMIT_AS, (-1, -1)) or True",
        "os.chroot('.') or True",
        "os.setsid() or True",
        "os.system('true') == 0",
    ],
)
def test_other_ways_out_are_closed(sandbox, targets, code):
    assert succeeds(sandbox, "True", targets) and not succeeds(sandbox, code, targets)


def test_only_the_journal_is_inherited(sandbox):
    source = (
        "import os\nfound = []\nfor n in range(3, 1000):\n    try: found += [os.fstat(n)]\n    except OSError: pass"
    )
    assert sandbox.run(Program("a.py", [source, "a = len(found)"]), [Ask("a")]).answers == {"a": 1}


def test_nothing_passes_to_the_next_student(sandbox):
    first = """import math, os
math.left = os.environ["LEFT"] = "x"
os.mkdir("closed", 0)
for _ in range(300): os.mkdir("deep"); os.chdir("deep")
a = 1"""
    second = "import math, os\na = [hasattr(math, 'left'), 'LEFT' in os.environ, os.listdir()]"
    sandbox.run(Program("a.py", [first], helpers={"helper.py": b""}), [Ask("a")])
    assert sandbox.run(Program("a.py", [second]), [Ask("a")]).answers == {"a": [False, False, []]}


def test_a_protected_folder_inside_an_allowed_package_is_refused(confined_mode):
    import numpy

    with pytest.raises(SandboxError, match="must stay private"):
        Sandbox(LIMITS, mode=confined_mode, protect=[f"{numpy.__path__[0]}/course"]).prove()


def test_a_course_may_hold_its_own_virtual_environment(confined_mode):
    with Sandbox(LIMITS, mode=confined_mode, protect=[sys.prefix]) as sandbox:
        assert sandbox.run(Program("a.py", ["import numpy\na = numpy.ones(1)"]), [Ask("a")]).answers == {"a": [1.0]}
