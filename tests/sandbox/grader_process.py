"""A grader in a process of its own: runs the submission on standard input, and prints the mode and the answer `a`."""

import os
import struct
import sys

from pacgrade.runtime.answers import Ask, Program
from pacgrade.sandbox import Limits, Sandbox, SandboxError, confinement, seccomp

DOCKER_CAPABILITIES = 0xA80425FB
LAST_CALL_OF_4_14 = {"x86_64": 332, "aarch64": 291}  # statx


def imitate_old_docker():
    """Later system calls do not exist, and the capabilities are Docker's, so there are no namespaces or mounts."""
    if not os.geteuid():
        for capability in range(38):
            if not DOCKER_CAPABILITIES >> capability & 1:
                confinement.prctl(24, capability)()
        confinement._keep_capabilities(DOCKER_CAPABILITIES)
    machine = os.uname().machine
    newer = [(0x20, 0, 0, 0), (0x25, 0, 1, LAST_CALL_OF_4_14[machine]), *seccomp._refuse(38)]
    code = newer + seccomp._by_call({"personality": seccomp._refuse()}, machine) + seccomp._ALLOW
    confinement.prctl(38, 1)()
    confinement.filter_installer(b"".join(struct.pack("HBBI", *step) for step in code))()


if "--old-docker" in sys.argv:
    imitate_old_docker()
try:
    with Sandbox(Limits(seconds=300), trusted="--trust" in sys.argv) as sandbox:
        sandbox.prove()
        print(sandbox.mode, flush=True)
        print(sandbox.run(Program("a.py", [sys.stdin.read()]), [Ask("a")]).answers["a"])
except SandboxError as error:
    print(error)
