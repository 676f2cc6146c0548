"""The root folder for user mode: only what a submission may read, as hard links where the file system allows.

Switching user alone would leave every world-readable file open, /tmp writable and a Python under /root unreachable.
A jail is built once for each set of packages and then reused.
"""

import contextlib
import fcntl
import hashlib
import os
import re
import shutil
import stat
import subprocess
import time

from .policy import STANDARD_LIBRARY, Readable, is_shared_library

JAILS = "/var/cache/pacgrade"
HOMES = "/homes"
_KEEP_SECONDS = 30 * 24 * 3600


def prepare(readable: Readable) -> str:
    """The path of a jail that holds these files."""
    paths = [path for path in readable.paths() if os.path.exists(path)]
    # A folder's time changes with its bytecode cache; an upgrade shows in the name of its dist-info.
    stamps = [(path, os.path.isfile(path) and int(os.path.getmtime(path))) for path in paths]
    stamps = [stamp for stamp in stamps if stamp[0] not in readable.data]
    jail = f"{JAILS}/{hashlib.sha256(repr(stamps + _loose_sources(readable)).encode()).hexdigest()[:16]}"
    os.makedirs(JAILS, 0o700, exist_ok=True)
    with open(f"{JAILS}/lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not os.path.isdir(jail):
            _remove_unused()
            _build(f"{JAILS}/unfinished", paths)
            os.rename(f"{JAILS}/unfinished", jail)
        os.utime(jail)
    return jail


def _loose_sources(readable: Readable) -> list[tuple[str, int]]:
    """The files of packages that were not installed, such as a course's own, which change without a new version."""
    files = []
    for package in readable.packages:
        if not os.path.dirname(package).endswith("-packages"):
            files += [f"{folder}/{name}" for folder, _, names in os.walk(package) for name in names]
    return [(file, os.stat(file).st_mtime_ns) for file in sorted(files) if not file.endswith(".pyc")]


def _remove_unused() -> None:
    for entry in os.scandir(JAILS):
        if entry.is_dir() and (entry.name == "unfinished" or entry.stat().st_mtime < time.time() - _KEEP_SECONDS):
            shutil.rmtree(entry.path)


def _build(jail: str, paths: list[str]) -> None:
    extensions: list[str] = []
    for path in paths:
        _make_passage(jail, os.path.dirname(path))
        _mirror(path, jail, extensions)
    for library in _linked_libraries(extensions):
        _make_passage(jail, os.path.dirname(library))
        _mirror(library, jail, [])
    os.chmod(jail + STANDARD_LIBRARY, 0o755)
    _make_passage(jail, HOMES)
    _make_passage(jail, "/dev")
    with contextlib.suppress(PermissionError):  # without the right to make devices, only os.devnull is lost
        os.mknod(jail + os.devnull, stat.S_IFCHR, os.stat(os.devnull).st_rdev)
        os.chmod(jail + os.devnull, 0o666)


def _make_passage(jail: str, folder: str) -> None:
    """Folders that can be passed through but not listed."""
    path = os.path.normpath(jail + folder)
    if not os.path.isdir(path):
        if path != jail:
            _make_passage(jail, os.path.dirname(folder))
        os.mkdir(path)
        os.chmod(path, 0o711)


def _mirror(path: str, jail: str, extensions: list[str]) -> None:
    if os.path.lexists(jail + path) or not os.path.exists(path):
        return
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        os.mkdir(jail + path)
        os.chmod(jail + path, 0o755)
        for entry in os.scandir(path):
            if not (entry.is_symlink() and entry.is_dir()):
                _mirror(entry.path, jail, extensions)
    elif stat.S_ISREG(status.st_mode) and not re.search(r"\.opt-\d\.pyc$|\.a$", path):
        if is_shared_library(path):
            extensions.append(path)
        if not _link(path, status, jail + path):
            shutil.copy2(path, jail + path)
            os.chmod(jail + path, 0o644)


def _link(path: str, status: os.stat_result, target: str) -> bool:
    """A link shares the original's owner and mode, so it serves only a file that others can read and not write."""
    if status.st_uid or status.st_mode & (stat.S_IROTH | stat.S_IWOTH) != stat.S_IROTH:
        return False
    try:
        os.link(os.path.realpath(path) if os.path.islink(path) else path, target)
    except OSError:
        return False
    return True


def _linked_libraries(extensions: list[str]) -> set[str]:
    listing = subprocess.run(["ldd", *extensions], capture_output=True, text=True, check=False).stdout
    return {os.path.normpath(path) for path in re.findall(r"=> (/.*) \(0x", listing)}
