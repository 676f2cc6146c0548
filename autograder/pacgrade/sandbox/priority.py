"""A process's share of the cores."""

import os
import time


def lower_priority(niceness: int) -> None:
    """Of this process, which leads a session of its own, and of all that it starts."""
    if niceness:
        os.nice(max(0, niceness - os.nice(0)))
        pass_on_priority(os.getpid())


def pass_on_priority(leader: int) -> None:
    """Linux may share the cores out by session, and a new session would lose this process's low priority."""
    if (niceness := os.nice(0)) > 0 and os.getsid(leader) == leader:
        for _ in range(20):
            try:
                with open(f"/proc/{leader}/autogroup", "w") as group:
                    group.write(str(niceness))
                return
            except BlockingIOError:  # users other than root get ten such changes a second between them
                time.sleep(0.1)
            except OSError:
                return
