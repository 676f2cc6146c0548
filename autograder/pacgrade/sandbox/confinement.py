"""The steps by which the fork server gives up its rights. Its children inherit the result."""

import ctypes
import marshal
import mmap
import os
import resource
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..runtime.meter import lower_limit
from . import landlock
from .syscalls import call, libc

PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 36, 38
_CAPABILITY_VERSION = 0x20080522
_PASS_FILE_PERMISSIONS = 0b110  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH


class Setup(NamedTuple):
    """All that a server is told. A submission can find it in memory, so it holds nothing private."""

    home: str  # the folder that holds scratch/ and packages/, as the server sees it
    jail: str  # the server's root folder, or "" for the real one
    user: int | None
    rules: Sequence[tuple[str, int]] | None  # for Landlock
    packages: Sequence[str]  # files and folders that become importable
    resource_limits: Mapping[int, int]
    memory_bytes: int
    server_filter: bytes
    child_filter: bytes

    def encode(self) -> bytes:
        fields: Any = tuple(self)
        return marshal.dumps(fields)

    @staticmethod
    def decode(data: bytes) -> "Setup":
        return Setup(*marshal.loads(data))


def prctl(option: int, *arguments: object) -> Callable[[], None]:
    """The call, prepared ahead so that a child does the least work."""
    padded = [*arguments, 0, 0, 0, 0][:4]
    words = [ctypes.c_ulong(word) if isinstance(word, int) else word for word in padded]
    function = libc.prctl

    def apply() -> None:
        if function(option, *words):
            raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")

    return apply


class _FilterProgram(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("code", ctypes.c_char_p)]


def filter_installer(code: bytes) -> Callable[[], None]:
    return prctl(_PR_SET_SECCOMP, 2, ctypes.byref(_FilterProgram(len(code) // 8, code)))


def confine(setup: Setup) -> None:
    for kind, limit in setup.resource_limits.items():
        lower_limit(kind, limit)
    if setup.jail:
        os.chroot(setup.jail)
    os.chdir(f"{setup.home}/scratch")
    if setup.user is not None:
        os.setgroups([])
        os.setresgid(setup.user, setup.user, setup.user)
        os.setresuid(setup.user, setup.user, setup.user)
    # Root may need to pass another user's folder on the way to Python. Landlock binds it all the same.
    _keep_capabilities(_PASS_FILE_PERMISSIONS if setup.rules else 0)
    prctl(_PR_SET_DUMPABLE, 0)()
    prctl(_PR_SET_NO_NEW_PRIVS, 1)()
    if setup.rules is not None:
        own = [(f"{setup.home}/packages", landlock.READ), (".", landlock.WRITE), (os.devnull, landlock.WRITE)]
        landlock.restrict([*setup.rules, *own])
    filter_installer(setup.server_filter)()


def _keep_capabilities(wanted: int) -> None:
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    sets = ctypes.create_string_buffer(24)
    call("capget", header, sets)
    kept = struct.unpack("6I", sets.raw)[0] & wanted
    call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def address_space() -> int:
    """The bytes that this process has mapped, to a megabyte. Found by trial, as /proc is out of reach."""
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    low, high = 0, 1 << 36 if hard == resource.RLIM_INFINITY else hard
    while high - low > 1 << 20:
        middle = (low + high) // 2
        resource.setrlimit(resource.RLIMIT_AS, (middle, hard))
        try:
            mmap.mmap(-1, 1).close()
            high = middle
        except (OSError, MemoryError):
            low = middle
        finally:
            resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
    return high
