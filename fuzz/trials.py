"""Runs a seeded trial on fresh seeds, for the number of seconds given on the command line."""

import random
import sys
import time
from collections.abc import Callable


def run_trials(trial: Callable[[int], None]) -> None:
    first = seed = random.randrange(10**12)
    end = time.monotonic() + float(sys.argv[1] if len(sys.argv) > 1 else 60)
    try:
        while time.monotonic() < end:
            seed += 1
            trial(seed)
    finally:
        print(f"{seed - first} trials; the last seed was {seed}")
