"""The long run of tests/stateful: random commands beside a model of the docs, 100 steps on each fresh course."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from stateful.sequence import quick_commands, run_sequence

STEPS_PER_COURSE = 100

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="?", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**12), help="The first course's.")
    options = parser.parse_args()
    with quick_commands():
        for course in range(options.steps // STEPS_PER_COURSE):
            with tempfile.TemporaryDirectory() as folder:
                run_sequence(Path(folder), options.seed + course, STEPS_PER_COURSE)
            print(f"{(course + 1) * STEPS_PER_COURSE:,} steps agree, from seed {options.seed}", flush=True)
