"""Builds the two seccomp filters. The server's is an allowlist; each child adds a small one that takes away forking."""

import errno
import os
import struct

from . import syscalls

_LOAD, _AND, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16  # offsets in the kernel's seccomp_data
_AUDIT_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

_CLONE_THREAD = 0x10000
_NEW_NAMESPACES = 0x7E020000
_DESCRIPTOR_COMMANDS = (0, 1, 2, 3, 1030)  # F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC; no locks or signals
_DESCRIPTOR_IOCTLS = (0x5450, 0x5451)  # FIONCLEX, FIOCLEX
_SERVER_ONLY = ("waitid", "wait4", "prctl")

Code = list[tuple[int, int, int, int]]  # operation, jump if true, jump if false, constant
_ALLOW: Code = [(_RETURN, 0, 0, 0x7FFF0000)]
_KILL: Code = [(_RETURN, 0, 0, 0)]


def server_filter(machine: str) -> bytes:
    rules = dict.fromkeys([*syscalls.HARMLESS, *_SERVER_ONLY], _ALLOW)
    rules |= {
        "open": _no_truncating_read(1),
        "openat": _no_truncating_read(2),
        "fcntl": _one_of(1, _DESCRIPTOR_COMMANDS, _refuse()),
        "ioctl": _one_of(1, _DESCRIPTOR_IOCTLS, _refuse(errno.ENOTTY)),
        "prlimit64": _one_of(0, (0,), _refuse()),  # its own limits only
        "clone": _if_any_bit(0, _NEW_NAMESPACES, _refuse(), _ALLOW),
        "clone3": _refuse(errno.ENOSYS),  # a filter cannot read its flags; the C library then uses clone
    }
    native = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, _AUDIT_ARCHITECTURES[machine]), *_KILL]
    return _assemble(native + _by_call(rules, machine) + _refuse())


def child_filter(machine: str) -> bytes:
    rules = dict.fromkeys(_SERVER_ONLY, _refuse()) | {"clone": _if_any_bit(0, _CLONE_THREAD, _ALLOW, _refuse())}
    return _assemble(_by_call(rules, machine) + _ALLOW)


def _by_call(rules: dict[str, Code], machine: str) -> Code:
    code = [(_LOAD, 0, 0, _NUMBER)]
    for name, rule in rules.items():
        if (number := syscalls.number(name, machine)) is not None:
            code += [(_IF_EQUAL, 0, len(rule), number), *rule]
    return code


def _refuse(error: int = errno.EPERM) -> Code:
    return [(_RETURN, 0, 0, 0x50000 | error)]


def _argument(index: int) -> Code:
    return [(_LOAD, 0, 0, _ARGUMENTS + 8 * index)]


def _one_of(index: int, values: tuple[int, ...], otherwise: Code) -> Code:
    return _argument(index) + [step for value in values for step in [(_IF_EQUAL, 0, 1, value), *_ALLOW]] + otherwise


def _if_any_bit(index: int, bits: int, then: Code, otherwise: Code) -> Code:
    return [*_argument(index), (_IF_ANY_BIT, 0, len(then), bits), *then, *otherwise]


def _no_truncating_read(index: int) -> Code:
    """Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened without writing."""
    code = [*_argument(index), (_AND, 0, 0, os.O_TRUNC | os.O_ACCMODE)]
    for mode in (os.O_RDONLY, os.O_ACCMODE):
        code += [(_IF_EQUAL, 0, 1, os.O_TRUNC | mode), *_refuse(errno.EACCES)]
    return code + _ALLOW


def _assemble(code: Code) -> bytes:
    return b"".join(struct.pack("HBBI", *step) for step in code)
