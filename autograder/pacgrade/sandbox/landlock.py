"""Limits which files this process and its children can reach."""

import os
import stat
import struct
from collections.abc import Iterable

from .syscalls import call

_WRITE_FILE, READ_FILE, LIST, _REMOVE_FOLDER, _REMOVE_FILE = 1 << 1, 1 << 2, 1 << 3, 1 << 4, 1 << 5
_MAKE_FOLDER, _MAKE_FILE, _MOVE, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
READ = READ_FILE | LIST
WRITE = READ | _WRITE_FILE | _REMOVE_FOLDER | _REMOVE_FILE | _MAKE_FOLDER | _MAKE_FILE | _MOVE | _TRUNCATE
_FOR_FILES = READ_FILE | _WRITE_FILE | _TRUNCATE
_PATH_BENEATH = 1


def version() -> int:
    """The kernel's Landlock ABI, or 0 without one."""
    try:
        return call("landlock_create_ruleset", None, 0, 1)
    except OSError:
        return 0


def restrict(rules: Iterable[tuple[str, int]]) -> None:
    """Allow only these rights beneath these paths."""
    known = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    ruleset = call("landlock_create_ruleset", struct.pack("Q", known), 8, 0)
    for path, rights in rules:
        try:
            descriptor = os.open(path, os.O_PATH)
        except (FileNotFoundError, PermissionError):
            continue
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _FOR_FILES
        call("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", rights & known, descriptor), 0)
        os.close(descriptor)
    call("landlock_restrict_self", ruleset, 0)
    os.close(ruleset)
