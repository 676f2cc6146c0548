"""Grades a large unruly class twice: undisturbed, and killed at random moments while other work loads every core.

Exits with an error unless both runs give the planted grades and nothing grows or is left behind. Needs Linux.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from harness import BIN, exported, pacgrade
from workload import THREE_QUESTIONS

from pacgrade.course.folder import Course
from pacgrade.demo.run import made_up_roster
from pacgrade.files import write_tree
from pacgrade.gradebook.store import Gradebook

GRADE = [str(BIN / "pacgrade"), "grade", "soak", "submissions"]


def make_class(course: Path, students: int, seed: int) -> None:
    pacgrade(course.parent, "init", course)
    # A short limit keeps hundreds of endless submissions affordable, and leaves honest ones little slack under load.
    assignment = THREE_QUESTIONS + "limits: {seconds: 0.3}\n"
    write_tree(course, {"roster.csv": made_up_roster(students), "problems/assignments/soak.yaml": assignment})
    pacgrade(course, "release", "soak", "--roster", "roster.csv")
    pacgrade(course, "simulate", "soak", "submissions", "--misbehaving", 0.1, "--seed", seed)


def graded_so_far(course: Path) -> int:
    with Gradebook.open(Course(course)) as book:
        return book.value("SELECT count(*) FROM results")


def usage(root: psutil.Process) -> tuple[int, int, float] | None:
    """Processes, descriptors and megabytes of a grader and all below it; None if one ended meanwhile."""
    try:
        tree = [root, *root.children(recursive=True)]
        return len(tree), sum(p.num_fds() for p in tree), sum(p.memory_full_info().pss for p in tree) / 2**20
    except psutil.Error:
        return None


def undisturbed(course: Path) -> list[str]:
    process, samples = psutil.Popen(GRADE, cwd=course, stdout=subprocess.DEVNULL), []
    while process.poll() is None:
        time.sleep(0.5)
        if graded_so_far(course) and (sample := usage(process)):
            samples.append(sample)
    quarter = len(samples) // 4
    early, late = (
        [sorted(column)[len(column) // 2] for column in zip(*part)] for part in (samples[:quarter], samples[-quarter:])
    )
    faults = []
    for name, first, last, slack in zip(
        ("processes", "descriptors", "megabytes"), early, late, (2, 12, 0.1 * early[2])
    ):
        print(f"{name}: {first:.0f} in the first quarter, {last:.0f} in the last")
        faults += [f"{name} grew"] if last > first + slack else []
    return faults + (["the undisturbed run failed"] if process.returncode else [])


def disturbed(course: Path, students: int, kills: int, rng: random.Random) -> list[str]:
    """Three kills come while it starts and stores uploads; the rest after random numbers of results."""
    faults = []
    moments = [0] * 3 + sorted(rng.sample(range(1, students * 9 // 10), kills - 3))
    for results in moments:
        process = psutil.Popen(GRADE, cwd=course, stdout=subprocess.DEVNULL)
        while process.poll() is None and graded_so_far(course) < results:
            time.sleep(0.05)
        time.sleep(rng.uniform(0.1, 0.4 if results else 3))
        if process.poll() is not None:
            return [*faults, "it finished before every kill"]
        below = process.children(recursive=True)
        process.kill()
        process.wait()
        alive = [p for p in psutil.wait_procs(below, timeout=10)[1] if p.status() != psutil.STATUS_ZOMBIE]
        faults += [f"{len(alive)} processes outlived a kill"] if alive else []
    pacgrade(course, *GRADE[1:])
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"seed {options.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        calm, rough = Path(scratch, "calm"), Path(scratch, "rough")
        make_class(calm, options.students, options.seed)
        shutil.copytree(calm, rough, ignore=shutil.ignore_patterns("out"))
        faults = undisturbed(calm)
        load = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count() or 1)]
        try:
            faults += disturbed(rough, options.students, options.kills, random.Random(options.seed))
        finally:
            for process in load:
                process.kill()
                process.wait()
        planted = json.loads((calm / "submissions" / "planted.json").read_text())["students"]
        first, second = exported(calm, "soak"), exported(rough, "soak")
        faults += [f"{who}: {first[who]} became {second[who]}" for who in first if first[who] != second[who]]
        faults += [f"{who} is not as planted" for who in planted if planted[who]["score"] != first[who]["score"]]
    if faults:
        sys.exit("\n".join(faults[:20]))
    print(f"{len(first)} grades are as planted, and the same after {options.kills} kills under load.")


if __name__ == "__main__":
    main()
