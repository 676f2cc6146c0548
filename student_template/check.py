"""Runs the public checks on your answers. `python check.py --help` says what else it does."""

import gc
import os
import sys

folder = os.path.dirname(os.path.abspath(__file__))
runtime = os.path.join(folder, "tests", "support", "runtime.zip")

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("The checks need Python 3.10 or later.")
    if not os.path.isfile(runtime):
        sys.exit("check.py needs the tests folder beside it. Unpack the whole kit and run it there.")
    # In place of this folder, where a file of yours could hide one of Python's own modules.
    sys.path[:] = [runtime] + [path for path in sys.path if os.path.realpath(path) != os.path.realpath(folder)]
    gc.set_threshold(50_000)  # collecting while modules load only costs time
    from kit_runtime.child import start_ahead

    start_ahead()
    from kit_runtime.kit.command import main

    status = main(folder)
    gc.freeze()  # Python ends sooner without a last search for garbage
    sys.exit(status)
