"""Decides which files a submission may read: Python, the scientific packages and those that an assignment lists."""

import contextlib
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..runtime import libraries
from ..runtime.child import library_folders
from .limits import Limits, SandboxError

_NOT_STANDARD = {"site-packages", "dist-packages", "sitecustomize.py", *libraries.LEFT_OUT}
_SYSTEM_DATA = ("/etc/ld.so.cache", "/usr/share/zoneinfo", "/usr/share/matplotlib", "/etc/matplotlibrc")
_SHARED_LIBRARY = re.compile(r"\.so(\.|$)")

STANDARD_LIBRARY = os.path.dirname(os.__file__)
OWN_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class Readable(NamedTuple):
    standard: Sequence[str]  # the standard library's entries; site-packages often lies among them, and is left out
    packages: Sequence[str]
    data: Sequence[str] = _SYSTEM_DATA

    def paths(self) -> list[str]:
        return [*self.standard, *self.packages, *self.data]


def readable(limits: Limits, protect: Iterable[str]) -> Readable:
    standard = [path for path in _entries(STANDARD_LIBRARY) if os.path.basename(path) not in _NOT_STANDARD]
    standard += [path for path in sys.path if path.endswith("lib-dynload") and path not in standard]
    # NumPy stays, as some parts are given arrays; the import itself is still refused.
    names = {*libraries.ALWAYS, *map(str.lower, libraries.with_dependencies(limits.packages))}
    names -= {"pacgrade", *set(limits.forbidden) - {"numpy"}}
    packages: dict[str, str] = {}
    for folder in library_folders():
        for path in _entries(folder):
            name = os.path.basename(path)
            if re.split("[-.]", name)[0].lower() in names:  # numpy, numpy.libs, numpy-2.0.dist-info, six.py
                packages.setdefault(name, path)
    for path in _locations(limits.packages):
        packages.setdefault(os.path.basename(path), path)
    allowed = Readable(standard, list(packages.values()))
    _refuse_overlap(allowed.packages, [OWN_PACKAGE, *protect])
    return allowed


def shared_libraries() -> list[str]:
    """Where compiled extensions find what they link to. A folder that may hold a Python gives only its libraries."""
    found = [f"{root}/{os.uname().machine}-linux-gnu" for root in ("/lib", "/usr/lib")]
    folders = [
        "/lib",
        "/lib64",
        "/usr/lib",
        "/usr/lib64",
        "/usr/local/lib",
        f"{sys.base_prefix}/lib",
        f"{sys.prefix}/lib",
    ]
    folders += filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    for folder in set(map(os.path.realpath, folders)):
        found += filter(is_shared_library, _entries(folder))
    return found


def is_shared_library(path: str) -> bool:
    return bool(_SHARED_LIBRARY.search(os.path.basename(path)))


def _entries(folder: str) -> list[str]:
    with contextlib.suppress(OSError):
        return [f"{folder}/{name}" for name in sorted(os.listdir(folder))]
    return []


def _locations(packages: Iterable[str]) -> list[str]:
    from importlib.util import find_spec

    found = []
    for package in packages:
        name = package.partition(".")[0]
        if name in sys.stdlib_module_names:
            continue
        spec = find_spec(name) if name.isidentifier() else None
        if spec is None:
            raise SandboxError(
                f"The assignment allows the package '{package}', which is not installed for {sys.executable}. "
                "Install it, and list it by the name that students import."
            )
        found += list(spec.submodule_search_locations or [spec.origin or ""])
    return found


def _refuse_overlap(packages: Iterable[str], protect: Sequence[str]) -> None:
    """A package may lie in a protected folder, as in a course's virtual environment, but not the other way round."""
    private = [os.path.realpath(folder) for folder in protect]
    for package in map(os.path.realpath, packages):
        for folder in private:
            if f"{folder}/".startswith(f"{package}/"):
                raise SandboxError(
                    f"{folder} must stay private, but lies in the package {package}, which students may import."
                )
