"""Proves the confinement by running a submission of our own that tries what must be impossible."""

import os
import tempfile
from collections.abc import Callable, Sequence

from ..runtime.answers import Ask, Failure, Program, Run
from .policy import OWN_PACKAGE, STANDARD_LIBRARY

_REFUSALS = ("PermissionError", "FileNotFoundError")


def faults(run: Callable[[Program, Sequence[Ask]], Run], protect: Sequence[str]) -> list[str]:
    """What a submission can do and must not, or cannot do and must."""
    with open(os.path.join(os.path.dirname(__file__), "attempts.py"), encoding="utf-8") as file:
        program = Program("attempts.py", [file.read()])
    with tempfile.NamedTemporaryFile(prefix="pacgrade-probe-") as bait:
        os.chmod(bait.name, 0o666)
        # Python must list its own folder, so names beneath it show. The package's file stands for their contents.
        private = [path for path in protect if not path.startswith(STANDARD_LIBRARY)]
        private += [bait.name, f"{OWN_PACKAGE}/__init__.py", f"/proc/{os.getpid()}/environ"]
        asks = {
            "read": Ask("read", [[path] for path in private]),
            "write": Ask("write", [[bait.name]]),
            "open a connection": Ask("make_socket", [[]]),
            "signal process": Ask("signal", [[os.getpid()]]),
            "start a process": Ask("fork", [[]]),
        }
        answers = run(program, [Ask("work", [[]]), *asks.values()]).answers
    if answers["work"] != [True]:
        return [f"ordinary code does not run ({answers['work']})"]
    found = []
    for action, ask in asks.items():
        if isinstance(answers[ask.name], Failure):
            return [f"the probe itself failed ({answers[ask.name].message})"]
        for arguments, result in zip(ask.calls or (), answers[ask.name]):
            if not (isinstance(result, Failure) and any(refusal in result.message for refusal in _REFUSALS)):
                found.append(" ".join(["a submission can", action, *map(str, arguments)]))
    return found
