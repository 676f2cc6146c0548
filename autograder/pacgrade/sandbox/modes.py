"""Chooses how to confine submissions on this machine, and writes a server's setup accordingly."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..runtime.meter import FILE_BYTES, OPEN_FILES
from . import policy
from .limits import Limits, SandboxError

if TYPE_CHECKING:
    from .confinement import Setup

MODES = ("landlock", "user", "portable")
HOME_PREFIX = "pacgrade-sandbox-"
_NOBODY = 65534
_GRADER_BYTES = 256 << 20  # kept free in a container for the grader and its servers
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def forced() -> str:
    mode = os.environ.get("PACGRADE_SANDBOX", "").strip().lower()
    if mode and mode not in MODES:
        raise SandboxError(f"PACGRADE_SANDBOX is '{mode}', but must be one of {', '.join(MODES)}.")
    return mode


def obstacle(mode: str) -> str:
    """Why this machine cannot confine in that mode, or nothing if it is worth trying."""
    if mode == "portable":
        return "the portable worker confines nothing"
    if sys.platform != "linux":
        return "this system is not Linux"
    from . import landlock, syscalls

    if os.uname().machine not in syscalls.ARCHITECTURES or sys.maxsize < 1 << 32:
        return f"only 64-bit Python on {' and '.join(syscalls.ARCHITECTURES)} is supported"
    if mode == "landlock" and not landlock.version():
        return "the kernel has no Landlock, which came with Linux 5.13"
    if mode == "user" and os.geteuid():
        return "only root can switch to an unprivileged user"
    return ""


def make_setup(mode: str, limits: Limits, protect: Sequence[str]) -> "Setup":
    """Its `home` is the start of a name, which each server completes."""
    import resource

    from . import landlock, seccomp
    from .confinement import Setup

    readable = policy.readable(limits, protect)
    machine = os.uname().machine
    setup = Setup(
        home=os.path.join(os.path.realpath(tempfile.gettempdir()), HOME_PREFIX),
        jail="",
        user=None,
        rules=None,
        packages=readable.packages,
        resource_limits={
            resource.RLIMIT_FSIZE: FILE_BYTES,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        },
        memory_bytes=memory_bytes(limits),
        server_filter=seccomp.server_filter(machine),
        child_filter=seccomp.child_filter(machine),
    )
    if mode == "user":
        from . import jail

        # Forbidden packages are only left off the path, so that assignments can share a jail.
        root = jail.prepare(policy.readable(Limits(packages=limits.packages), protect))
        return setup._replace(home=f"{jail.HOMES}/{HOME_PREFIX}", jail=root, user=_NOBODY)
    rules = [(path, landlock.READ) for path in readable.paths() + policy.shared_libraries()]
    return setup._replace(rules=[*rules, (policy.STANDARD_LIBRARY, landlock.LIST)])


def memory_bytes(limits: Limits) -> int:
    """The limit, lowered if a submission that reached it would get the whole container killed."""
    allowed = limits.memory_mb << 20
    for path in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError), open(path) as file:
            container = int(file.read())
            allowed = min(allowed, max(container - _GRADER_BYTES, container // 4))
    return allowed
