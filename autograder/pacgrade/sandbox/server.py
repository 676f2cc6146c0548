"""The fork server: confined once, it forks a fresh child for each job. It never reads a job or a result itself.

It runs beneath a keeper, which stays unconfined so that it can clear up after the grader, however that ended.
"""

import contextlib
import fcntl
import gc
import os
import resource
import sys
from typing import NamedTuple, NoReturn

from ..runtime.journal import SessionJob
from ..runtime.meter import lower_limit
from ..runtime.session import Session
from ..runtime.surroundings import Surroundings
from . import confinement, scratch, warmup
from .confinement import Setup, prctl
from .syscalls import libc

_SIGKILL = 9


class Channels(NamedTuple):
    """Descriptors, as the server has them. Only the journal stays open while a student's code runs."""

    lifeline: int  # ends when the grader does
    commands: int  # a line for each job, naming the libraries to load first
    pids: int  # each child's, once it is confined
    statuses: int  # each child's exit status
    faults: int  # why the server or a child could not start
    job: int
    journal: int


def main() -> None:
    channels = Channels(*map(int, sys.argv[1:]))
    try:
        setup = Setup.decode(sys.stdin.buffer.read())
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        _keep(setup, channels)
    except BaseException as error:
        os.write(channels.faults, f"{type(error).__name__}: {error}"[:2000].encode("utf-8", "replace"))
    os._exit(0)


def _keep(setup: Setup, channels: Channels) -> None:
    home = setup.jail + setup.home
    os.umask(0o022)
    os.mkdir(home, 0o711 if setup.jail else 0o700)
    keeper = os.getpid()
    try:
        lock = os.open(home, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        _furnish(home, setup)
        prctl(confinement.PR_SET_CHILD_SUBREAPER, 1)()
        server = os.fork()
        if not server:
            os.setpgid(0, 0)
            os.close(lock)
            os.close(channels.lifeline)
            _serve(setup, channels)
        os.setpgid(server, server)
        for descriptor in (channels.commands, channels.pids, channels.statuses):
            os.close(descriptor)
        os.read(channels.lifeline, 1)
        os.killpg(server, _SIGKILL)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
    finally:
        if os.getpid() == keeper:
            scratch.remove(home)


def _furnish(home: str, setup: Setup) -> None:
    os.mkdir(f"{home}/scratch", 0o700)
    if setup.user is not None:
        os.chown(f"{home}/scratch", setup.user, setup.user)
    os.mkdir(f"{home}/packages")
    for path in setup.packages:
        os.symlink(path, f"{home}/packages/{os.path.basename(path)}")


def _serve(setup: Setup, channels: Channels) -> NoReturn:
    # If the machine runs out of memory, the kernel should take a submission and not the grader.
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")
    start = (os.getcwd(), os.environ.pop("PYTHONPATH"))
    sys.path[:] = [path for path in sys.path if path not in start] + [f"{setup.home}/packages"]
    for name in [name for name in sys.modules if name.partition(".")[0] == "pacgrade"]:
        del sys.modules[name]
    sample = warmup.sample_job()
    confinement.confine(setup)
    server = _Server(setup, channels, sample)
    while command := os.read(channels.commands, 4096):
        if command != b"\n":
            server.preload(command.decode().split())
        server.run_job()
    os._exit(0)


class _Server:
    def __init__(self, setup: Setup, channels: Channels, sample: bytes) -> None:
        self._setup = setup
        self._sample = sample
        self._channels = channels
        self._surroundings = Surroundings()
        self._die_with_parent = prctl(confinement.PR_SET_PDEATHSIG, _SIGKILL)
        self._install_filter = confinement.filter_installer(setup.child_filter)
        self._child = 0
        self._die_with_parent()
        self.preload([])

    def preload(self, modules: list[str]) -> None:
        for module in modules:
            __import__(module)
        warmup.rehearse(self._sample, self._surroundings)
        gc.freeze()
        warmup.merge_heap()
        self._address_space = confinement.address_space() + self._setup.memory_bytes

    def run_job(self) -> None:
        # The last child is reaped only now, so its pid was not reused while the grader might still signal it.
        if self._child:
            os.waitpid(self._child, 0)
        # Python's own fork would also reseed `random`, and touches many pages to no purpose.
        self._child = libc.fork()
        if self._child < 0:
            raise OSError("the system refused to start another process")
        if not self._child:
            self._be_child()
        ending = os.waitid(os.P_PID, self._child, os.WEXITED | os.WNOWAIT)
        assert ending
        os.write(self._channels.statuses, b"%d" % (ending.si_status * (1 if ending.si_code == os.CLD_EXITED else -1)))

    def _be_child(self) -> NoReturn:
        channels = self._channels
        job = SessionJob.decode(os.pread(channels.job, os.lseek(channels.job, 0, os.SEEK_END), 0))
        self._die_with_parent()
        lower_limit(resource.RLIMIT_AS, self._address_space)
        self._install_filter()
        os.write(channels.pids, b"%d" % os.getpid())
        for descriptor in channels[1:-1]:
            os.close(descriptor)
        status = 1
        try:
            Session(job, self._surroundings, channels.journal).run()
            status = 0
        finally:
            os._exit(status)


if __name__ == "__main__":
    main()
