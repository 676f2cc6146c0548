"""Runs a pacgrade command that stops for good at a given place, and then makes the file `paused`.

The place is `pool`, for after ten results from the pool of workers, or the path to which a file is about to be moved.
"""

import os
import runpy
import sys
import time

from pacgrade.grading import pool


def pause():
    open("paused", "w").close()
    while True:
        time.sleep(0.05)


def pausing_pool(*arguments, in_parallel=pool.in_parallel):
    for count, result in enumerate(in_parallel(*arguments)):
        if count == 10:
            pause()
        yield result


def before_a_move(event, arguments):
    if event == "os.rename" and os.path.abspath(arguments[1]) == place:
        pause()


if __name__ == "__main__":
    place = sys.argv.pop(1)
    if place == "pool":
        pool.in_parallel = pausing_pool
        from pacgrade.marking import grade

        grade.COMMIT_SECONDS = -1
    else:
        sys.addaudithook(before_a_move)
    runpy.run_module("pacgrade", run_name="__main__")
