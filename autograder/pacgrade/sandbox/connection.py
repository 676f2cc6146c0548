"""The grader's end of one fork server. Between `launch` and `stop` it stands for the child that runs the job."""

import contextlib
import fcntl
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator

from ..runtime.child import WORKER_ENVIRONMENT, import_root
from ..runtime.journal import MAX_JOURNAL_BYTES
from ..runtime.meter import Meter, Usage
from ..runtime.supervisor import WorkerFault
from . import scratch, syscalls
from .confinement import Setup
from .priority import pass_on_priority

_KILL_SECONDS = 300
_STALE_SECONDS = 60
_FIXED_ADDRESSES = 0x40000
_ONE_HEAP = {"PYTHONMALLOC": "malloc"}  # so that warmup.merge_heap covers every object


class Connection:
    def __init__(self, setup: Setup, large: bool) -> None:
        """Starts the server and does not wait for it. A `large` one will be asked to load libraries."""
        _sweep(setup.jail + setup.home)
        setup = setup._replace(home=setup.home + os.urandom(12).hex())
        self._home = setup.jail + setup.home
        self._scratch = f"{self._home}/scratch"
        environment = _environment(setup) | (_ONE_HEAP if large else {})
        self._loaded: set[str] = set()
        self._wanted: list[str] = []
        self._pid = 0
        self._status: int | None = 0
        self.closed = False
        with contextlib.ExitStack() as theirs, contextlib.ExitStack() as ours:
            lifeline, self._lifeline = _pipe(theirs, ours)
            commands, self._commands = _pipe(theirs, ours)
            self._pids, pids = _pipe(ours, theirs)
            self._statuses, statuses = _pipe(ours, theirs)
            self._faults, faults = _pipe(ours, theirs)
            self._job, self._journal, setup_file = _memory_file(ours), _memory_file(ours), _memory_file(theirs)
            fcntl.fcntl(self._journal, fcntl.F_SETFL, os.O_APPEND)
            os.set_blocking(self._pids, False)
            os.set_blocking(self._faults, False)
            os.pwrite(setup_file, setup.encode(), 0)
            channels = (lifeline, commands, pids, statuses, faults, self._job, self._journal)
            with _fixed_addresses():
                self._keeper = subprocess.Popen(
                    [sys.executable, "-S", "-m", f"{__package__}.server", *map(str, channels)],
                    cwd="/",
                    env=environment,
                    stdin=setup_file,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    pass_fds=channels,
                    start_new_session=True,  # out of reach of Ctrl-C and of a kill of the grader's group
                )
            self._descriptors = ours.pop_all()
        pass_on_priority(self._keeper.pid)
        self._poll = select.poll()
        self._poll.register(self._statuses, select.POLLIN)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            # A forked copy of the grader may hold the lifeline open too, so closing it is not enough.
            with contextlib.suppress(BrokenPipeError):
                os.write(self._lifeline, b"\n")
            self._descriptors.close()
            if self._keeper.wait():  # it was killed, and has not cleared up
                with contextlib.suppress(OSError):
                    scratch.remove(self._home)

    def preload(self, modules: Iterable[str]) -> None:
        """Have the server import these before its next fork."""
        self._wanted = [module for module in modules if module not in self._loaded]

    def launch(self, job: bytes) -> "Connection":
        os.ftruncate(self._journal, 0)
        os.ftruncate(self._job, os.pwrite(self._job, job, 0))
        self._pid = self._offset = 0
        self._status = None
        self._killed = False
        self._meter: Meter | None = None
        try:
            os.write(self._commands, " ".join(self._wanted).encode() + b"\n")
        except BrokenPipeError:
            raise self._fault() from None
        self._loaded.update(self._wanted)
        self._wanted = []
        return self

    def wait(self, seconds: float) -> int | None:
        if self._poll.poll(seconds * 1000):
            status = os.read(self._statuses, 16)
            if not status or not self._child():
                raise self._fault()
            self._status = int(status)
            # A submission cannot send these: someone else did, or the machine ran out of memory.
            if -self._status in (signal.SIGKILL, signal.SIGTERM) and not self._killed:
                raise WorkerFault("its process was killed from outside, as happens when the machine is out of memory")
        return self._status

    def read(self) -> bytes:
        unread = os.fstat(self._journal).st_size - self._offset
        data = os.pread(self._journal, min(max(unread, 0), MAX_JOURNAL_BYTES + 1), self._offset)
        self._offset += len(data)
        return data

    def usage(self) -> Usage:
        if not self._child():
            return Usage(0.0)
        self._meter = self._meter or Meter(self._pid, self._scratch)
        return self._meter.usage()

    def stop(self) -> None:
        if self.closed:
            return
        if self._status is None:
            if not self._child():
                self.close()
                return
            self._killed = True
            os.kill(self._pid, signal.SIGKILL)
            if self.wait(_KILL_SECONDS) is None:
                raise WorkerFault("its process could not be killed")
        scratch.empty(self._scratch)

    def _child(self) -> int:
        """The child's pid, or 0 if it has not started yet."""
        if not self._pid:
            with contextlib.suppress(BlockingIOError):
                self._pid = int(os.read(self._pids, 16) or 0)
        return self._pid

    def _fault(self) -> WorkerFault:
        try:
            cause = os.read(self._faults, 2000).decode("utf-8", "replace")
        except BlockingIOError:
            cause = ""
        self.close()
        return WorkerFault(cause or "its server stopped")


def _environment(setup: Setup) -> dict[str, str]:
    folder = f"{setup.home}/scratch"
    inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PYTHONHOME") if name in os.environ}
    own = {"PYTHONPATH": import_root(), "HOME": folder, "TMPDIR": folder, "MPLCONFIGDIR": folder}
    # Binding symbols now saves every child from it.
    return WORKER_ENVIRONMENT | inherited | own | {"PATH": os.defpath, "LD_BIND_NOW": "1"}


def _pipe(reader: contextlib.ExitStack, writer: contextlib.ExitStack) -> tuple[int, int]:
    read_end, write_end = os.pipe()
    reader.callback(os.close, read_end)
    writer.callback(os.close, write_end)
    return read_end, write_end


def _memory_file(owner: contextlib.ExitStack) -> int:
    descriptor = syscalls.call("memfd_create", b"pacgrade", 1)
    owner.callback(os.close, descriptor)
    return descriptor


@contextlib.contextmanager
def _fixed_addresses() -> Iterator[None]:
    """Some hashes, such as None's, come from addresses, and with them the order of a set. Docker refuses this."""
    with contextlib.ExitStack() as restore:
        with contextlib.suppress(OSError):
            before = syscalls.call("personality", 0xFFFFFFFF)
            syscalls.call("personality", before | _FIXED_ADDRESSES)
            restore.callback(syscalls.call, "personality", before)
        yield


def _sweep(prefix: str) -> None:
    """Remove the homes of keepers that were themselves killed. A living keeper holds a lock on its home."""
    folder, start = os.path.split(prefix)
    for name in os.listdir(folder):
        if name.startswith(start):
            with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
                home = os.open(f"{folder}/{name}", os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
                stack.callback(os.close, home)
                status = os.fstat(home)
                if status.st_uid == os.geteuid() and status.st_mtime < time.time() - _STALE_SECONDS:
                    fcntl.flock(home, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    scratch.remove(f"{folder}/{name}")
