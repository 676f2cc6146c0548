"""The long run of tests/stateful: random commands beside a model of the docs, 100 steps on each fresh course."""

import argparse
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from stateful.sequence import quick_commands, run_sequence

STEPS_PER_COURSE, COURSES_PER_JOB = 100, 10
IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


def run_courses(seeds):
    with quick_commands():
        for seed in seeds:
            with tempfile.TemporaryDirectory(dir=IN_MEMORY) as folder:
                run_sequence(Path(folder), seed, STEPS_PER_COURSE)
    return len(seeds) * STEPS_PER_COURSE


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="?", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**12), help="The first course's.")
    parser.add_argument("--jobs", type=int, help="How many processes; by default one for each core.")
    options = parser.parse_args()
    seeds, done = range(options.seed, options.seed + options.steps // STEPS_PER_COURSE), 0
    jobs = [seeds[at : at + COURSES_PER_JOB] for at in range(0, len(seeds), COURSES_PER_JOB)]
    with ProcessPoolExecutor(options.jobs) as pool:
        for steps in pool.map(run_courses, jobs):
            print(f"{(done := done + steps):,} steps agree, from seed {options.seed}", flush=True)
