"""Makes the portable worker refuse what the sandbox refuses, so that a kit's check fails where grading would.

This guards against accidents only: code that wants to can get round it.
"""

import _locale
import errno
import locale
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import NoReturn

from . import libraries, standins
from .meter import FILE_BYTES, OPEN_FILES, lower_limit
from .outside import start_of
from .surroundings import Surroundings, not_in_grading

# Python's audit events.
_NEVER = {
    *("os.fork", "os.forkpty", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile", "subprocess.Popen"),
    *("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname", "os.kill", "os.killpg", "signal.pthread_kill"),
    *("os.chmod", "os.chown", "os.utime", "os.link", "os.symlink", "fcntl.flock", "fcntl.lockf", "fcntl.ioctl"),
    *("os.lockf", "os.getxattr", "os.setxattr", "os.listxattr", "os.removexattr", "socket.sethostname"),
    *("socket.gethostbyaddr", "socket.getnameinfo", "socket.getservbyname", "socket.getservbyport"),
}
# By module, the functions that raise no event.
_UNAUDITED = {
    "os": r"nice|f?statvfs|f?pathconf|mkfifo|mknod|chroot|sync|posix_fallocate|splice|copy_file_range|openpty|unshare"
    r"|[gs]et(pgid|sid|priority)|setpgrp|set(r?e|res)?[ug]id|(set|init)groups|setns|set_blocking|wait(pid|id|3|4)?"
    r"|sched_(set\w+|get(param|scheduler|_priority_m..)|rr_get_interval)|eventfd|(mem|timer)fd_create|pidfd_open",
    "signal": "raise_signal|pidfd_send_signal",
    "select": "epoll",
    "_socket": r"if_\w+|getprotobyname",
    "_posixshmem": r"shm_\w+",
}
_DESCRIPTOR_COMMANDS = (0, 1, 2, 3, 1030)  # of fcntl, as sandbox/seccomp.py has them
_READS = {"open", "os.listdir", "os.scandir"}
_WRITES = {"os.mkdir", "os.remove", "os.rmdir", "os.rename"}
_FONTS = (".ttf", ".ttc", ".otf", ".afm")


def hide_packages(surroundings: Surroundings, folders: Sequence[str], packages: Sequence[str]) -> None:
    """Hide what is installed here and not in grading. A library still gets what it needs in order to load."""
    own_folder = os.getcwd()
    known = tuple(map(start_of, (own_folder, *sys.path)))

    @cache
    def needed() -> set[str]:
        with surroundings.loading_of("importlib.metadata"):
            return libraries.with_dependencies(packages)

    def granted(name: str) -> bool:
        return name.lower() in libraries.ALWAYS or name in packages or name in needed()

    class Finder(PathFinder):
        @classmethod
        def find_spec(
            cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            if path is not None or surroundings.loading.partition(".")[0] not in ("", name):
                return super().find_spec(name, path, target)
            # A folder of the student's computer that their code adds to the path is not there in grading.
            reachable = [entry for entry in sys.path if isinstance(entry, str) and start_of(entry).startswith(known)]
            if not (spec := super().find_spec(name, reachable, target)):
                return None
            places = [spec.origin] if spec.origin else spec.submodule_search_locations or ()
            is_installed = any(place.startswith(tuple(folders)) for place in places)
            if name in libraries.LEFT_OUT or (is_installed and not granted(name)):
                return super().find_spec(name, [own_folder], target)
            return spec

    def refuse_if_a_library_loaded_it(module: str, *_: str) -> None:
        name = module.partition(".")[0]
        origin = vars(sys.modules[name]).get("__file__") if sys.modules.get(name) else None
        installed = name == __name__.partition(".")[0] or (origin and origin.startswith(tuple(folders)))
        if installed and name not in sys.stdlib_module_names and name not in standins.MODULES and not granted(name):
            raise not_in_grading(name)

    sys.meta_path[sys.meta_path.index(PathFinder)] = Finder
    surroundings.vet_imports(refuse_if_a_library_loaded_it)


def set_limits(memory_mb: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_FSIZE: FILE_BYTES, resource.RLIMIT_NOFILE: OPEN_FILES, resource.RLIMIT_CORE: 0}
    with suppress(FileNotFoundError), open("/proc/self/statm") as file:
        limits[resource.RLIMIT_AS] = int(file.read().split()[0]) * resource.getpagesize() + (memory_mb << 20)
    for kind, limit in limits.items():
        lower_limit(kind, limit)


def refuse_as_the_sandbox_does(surroundings: Surroundings, folders: Sequence[str]) -> None:
    writable = (start_of(os.getcwd()), start_of(os.devnull))
    shared = (os.path.dirname(os.__file__), *folders, "/usr/share/zoneinfo", "/usr/share/matplotlib")
    readable = (*writable, *map(start_of, shared))

    def is_allowed(event: str, arguments: tuple[object, ...]) -> bool:
        if event in _NEVER:
            return False
        if event == "fcntl.fcntl":
            return arguments[1] in _DESCRIPTOR_COMMANDS
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return True
        if event == "os.truncate":  # only an open file may be
            return False
        path, flags = os.fsdecode(arguments[0]), arguments[-1]
        if event == "os.rename" and not is_allowed("os.remove", arguments[1:]):
            return False
        if event in _WRITES or (event == "open" and isinstance(flags, int) and flags & (os.O_WRONLY | os.O_RDWR)):
            return start_of(path).startswith(writable) or (event == "os.mkdir" and os.path.isdir(path))
        return start_of(path).startswith(readable) or path.endswith(_FONTS)

    watched = _NEVER | _READS | _WRITES | {"os.truncate", "fcntl.fcntl"}

    def audit(event: str, arguments: tuple[object, ...]) -> None:
        if event in watched and not surroundings.loading and not is_allowed(event, arguments):
            _refuse()
        # A database in a file needs locks.
        if event == "sqlite3.connect" and arguments[0] and not re.search(":memory:|mode=memory", str(arguments[0])):
            raise sys.modules["_sqlite3"].OperationalError("access permission denied")

    vars(os)["system"] = lambda command: 127 << 8  # the sandbox's answer: no shell could be started
    for name, adapt in (
        dict.fromkeys(_UNAUDITED, _refuse_unaudited) | dict.fromkeys(("pwd", "grp"), _no_users)
    ).items():
        if name in sys.modules:
            adapt(sys.modules[name])
        else:
            standins.ADAPTERS[name] = adapt
    vars(locale)["_setlocale"] = _set_plain_locale
    sys.addaudithook(audit)


def _refuse(*_: object, **options: object) -> NoReturn:
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def _refuse_unaudited(module: ModuleType) -> None:
    vars(module).update(dict.fromkeys(filter(re.compile(_UNAUDITED[module.__name__]).fullmatch, dir(module)), _refuse))


def _no_users(module: ModuleType) -> None:
    """The sandbox has no list of users or groups."""
    for name in dir(module):
        if name.startswith("get"):
            vars(module)[name] = list if name.endswith("all") else {}.__getitem__


def _set_plain_locale(category: int, name: str | None = None) -> str:
    """The sandbox has no files of locales. What is in force now may be put back."""
    if name and name not in ("C", "POSIX", _locale.setlocale(category)):
        raise locale.Error("unsupported locale setting")
    return _locale.setlocale(category, name)
