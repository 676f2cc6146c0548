"""Tries the sandbox on this machine, and says in words what it gives."""

import platform
import sys
from importlib.util import find_spec

from ..runtime.meter import SCRATCH_BYTES
from . import modes
from .client import CHOICES, Sandbox
from .limits import Limits, SandboxError

_DESCRIPTIONS = {
    "landlock": "Landlock and seccomp",
    "user": "an unprivileged user in a chroot, and seccomp",
}


def diagnose() -> list[str]:
    limits = Limits()
    lines = [
        f"System: {platform.system()} {platform.release()} on {platform.machine()}, Python {platform.python_version()}"
    ]
    if forced := modes.forced():
        lines.append(f"PACGRADE_SANDBOX forces {forced} mode.")
    with Sandbox(limits) as sandbox:
        try:
            sandbox.prove()
        except SandboxError:
            lines.append(
                "Confinement: none. Authoring, release, review and the demo work; grading real submissions is refused."
            )
            lines += [f"  {mode}: {obstacle}" for mode, obstacle in sandbox.obstacles.items()]
            return [*lines, CHOICES]
    lines += [f"Not using {mode} mode: {obstacle}." for mode, obstacle in sandbox.obstacles.items()]
    packages = ("numpy", "scipy", "pandas", "matplotlib", "sympy")
    lines += [
        f"Confinement: {sandbox.mode} mode ({_DESCRIPTIONS[sandbox.mode]}).",
        "A trial submission could not read or write other files, open a connection, signal or start a process.",
        f"Default limits: {limits.seconds:g} s of CPU a part, {modes.memory_bytes(limits) >> 20} MB of memory, "
        f"{SCRATCH_BYTES >> 20} MB of files.",
        f"Students can import: the standard library, {', '.join(filter(find_spec, packages))}.",
    ]
    if missing := [package for package in packages if not find_spec(package)]:
        lines.append(f"Not installed for {sys.executable}: {', '.join(missing)}.")
    return lines
