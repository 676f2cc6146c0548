"""Times every command as a whole process, beside its peer, on classes made from a fresh seed. Prints Markdown."""

import argparse
import itertools
import os
import platform
import random
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from formulas import judging
from harness import BIN, Table, Timing, exported, median_of, pacgrade, timed
from pages import page_seconds, preview_seconds
from peers import Peers
from practice_speed import add_practice_rows
from proving import add_proof_rows
from site_load import add_exam_row, add_hand_in_rows
from whole_term import add_term_rows
from workload import ThreeQuestions, new_course

from pacgrade.files import write_tree

OTTER_SAMPLE = 24


@dataclass
class Benchmark:
    folder: Path
    seed: int
    table: Table = field(default_factory=Table)

    @cached_property
    def work(self) -> ThreeQuestions:
        return ThreeQuestions.make(self.folder / "thousand", 1000, self.seed)

    @cached_property
    def peers(self) -> Peers:
        return Peers(self.work, self.folder / "peers")

    def throughput(self) -> None:
        """Otter's time for 1,000 is its warm rate on a sample; pacgrade's is the whole command on all of them."""
        cores = os.cpu_count() or 1
        rates = {count: self.peers.otter_api("scripts", count, OTTER_SAMPLE) for count in (cores, 2 * cores, 3 * cores)}
        best = min(rates, key=rates.__getitem__)
        ours = median_of(3, lambda: self.work.grade_from_empty("scripts"))
        label = "Grade 1,000 scripts, three questions"
        self.table.add(label, ours, f"Otter's API, {best} processes", 1000 * rates[best], times=250)
        self.table.add(label, ours, "nbgrader", 1000 * self.peers.nbgrader(12))
        self.table.add(label, ours, "a pytest process each", 1000 * self.peers.pytest(12))
        again = median_of(3, lambda: pacgrade(self.work.course, "grade", "three", "scripts"))
        self.table.add("The same again, nothing changed", again, within=1.5)
        for form, label in (("notebooks", "as notebooks"), ("scipy", "importing `scipy.stats`")):
            theirs = 1000 * self.peers.otter_api(form, best, OTTER_SAMPLE)
            ours = median_of(3, lambda form=form: self.work.grade_from_empty(form))
            self.table.add(f"Grade 1,000, {label}", ours, "Otter's API", theirs, times=75)

    def one_student(self) -> None:
        theirs = median_of(3, self.peers.otter_run)
        for size in (500, 5000):
            work = ThreeQuestions.make(self.folder / f"one-of-{size}", size, self.seed, ("scripts",))
            work.grade_from_empty("scripts")
            command = ("grade", "three", work.files("scripts", 1)[0].parent, "--force")
            ours = median_of(5, lambda work=work, command=command: pacgrade(work.course, *command))
            self.table.add(f"Regrade one student of {size:,}", ours, "`otter run`", theirs, times=4)

    def gradescope(self) -> None:
        root, submission = self.folder / "gradescope", self.work.files("scripts", 1)[0]
        zipfile.ZipFile(self.work.course / "out/three/staff/autograder.zip").extractall(root / "source")
        shutil.copytree(submission.parent, root / "submission")
        write_tree(root, {"submission_metadata.json": "{}"})
        timed([BIN / "python", "-m", "compileall", "-q", "source"], root)  # as setup.sh does
        ours = median_of(5, lambda: timed(["bash", "source/run_autograder"], root))
        if "NOT GRADED" in (root / "results" / "results.json").read_text():
            raise SystemExit("The Gradescope layout did not grade.")
        theirs = median_of(3, self.peers.otter_entry_point)
        self.table.add("One submission in Gradescope's layout", ours, "Otter's entry point", theirs, times=2)

    def check(self) -> None:
        submission = self.work.files("scripts", 1)[0]
        shutil.copytree(self.work.course / "out/three/students" / submission.parent.name, kit := self.folder / "kit")
        shutil.copy(submission, kit)
        ours = median_of(5, lambda: timed([BIN / "python", "check.py"], kit))
        theirs = median_of(3, lambda: timed([BIN / "otter", "check", "three.py"], kit))
        self.table.add("`python check.py`", ours, "`otter check`", theirs, times=30)

    def vc_homework(self) -> None:
        for size in (40, 400):
            new_course(course := self.folder / f"vc-{size}", "hw-vc", size)
            seconds = pacgrade(course, "grade", "hw-vc", "out/hw-vc/staff/keys").seconds
            if lost := [row for row in exported(course, "hw-vc").values() if row["score"] != row["max_score"]]:
                raise SystemExit(f"A key of hw-vc lost marks: {lost[0]}")
            self.table.add(f"Grade the full VC homework, {size} students", seconds, within=30 * (size == 400))

    def authoring(self) -> None:
        for problem in ("bounds/finite-agnostic", "estimation/beta-map", "vc/rectangles"):
            seconds = median_of(3, lambda problem=problem: pacgrade(self.folder, "verify", problem))
            self.table.add(f"`verify {problem}`, 200 variants", seconds, within=2)
        for command in ("--help", "list"):
            seconds = median_of(5, lambda command=command: pacgrade(self.folder, command))
            self.table.add(f"`{command}`", seconds, within=0.4)
        pacgrade(self.folder, "init", "author")
        pages = preview_seconds(self.folder / "author", "estimation/beta-map")
        self.table.add(f"`preview`, slowest step ({max(pages, key=pages.__getitem__)})", max(pages.values()))

    def exam(self) -> None:
        for size in (50, 500):
            new_course(course := self.folder / f"exam-{size}", "exam", size)
            self.table.add(
                f"`exam`, {size} papers", pacgrade(course, "exam", "exam").seconds, within=20 * (size == 500)
            )

    def scans(self) -> None:
        """The two sizes show whether memory grows with the class."""
        import boxes
        import scans

        for size in (50, 400):
            counts = scans.rows(self.table, course := self.folder / f"scans-{size}", size, self.seed)
        print(dict(counts), file=sys.stderr)
        if seconds := boxes.box_seconds(course):
            self.table.add("The next scanned box, from key to frame", statistics.median(seconds), within=0.05)

    def scaling(self) -> None:
        """hw1 has ten problems, exhaustive upper bounds among them."""
        timings: dict[int, dict[str, Timing]] = {}
        for size in (1000, 10_000):
            course = self.folder / f"hw1-{size}"
            timings[size] = steps = {"`release`": new_course(course, "hw1", size)}
            shutil.rmtree(course / "out")
            pacgrade(course, "simulate", "hw1", "work", "--misbehaving", 0, "--copiers", 0.02, "--seed", self.seed)
            steps["`grade`"] = pacgrade(course, "grade", "hw1", "work")
            steps["`export --to csv`"] = pacgrade(course, "export", "hw1", "--to", "csv", "-o", "grades.csv")
            steps["`report`"] = pacgrade(course, "report", "hw1")
        for step, small in timings[1000].items():
            large = timings[10_000][step]
            self.table.add(f"{step}, hw1, 1,000 students", small.seconds, within=15 * (step == "`release`"))
            label = f"{step}, 10,000 students: {large.seconds / small.seconds:.1f}-fold, peak {large.megabytes:.0f} MB"
            self.table.add(label, large.seconds, within=round(11 * small.seconds, 1))
        with closing(sqlite3.connect(course / ".pacgrade" / "gradebook.sqlite")) as db:
            (pages,), (page_size,) = (db.execute(f"PRAGMA {name}").fetchone() for name in ("page_count", "page_size"))
        self.table.rows.append(f"| The gradebook of those 10,000 | {pages * page_size >> 20} MB | | | |")

    def review(self) -> None:
        for size in (500, 5000):
            new_course(course := self.folder / f"review-{size}", "hw-bounds", size)
            shutil.rmtree(course / "out")
            pacgrade(course, "simulate", "hw-bounds", "work", "--misbehaving", 0, "--seed", self.seed)
            pacgrade(course, "grade", "hw-bounds", "work")
            pages = page_seconds(course, "hw-bounds")
            label = f"`review`, {size:,} students, slowest page ({max(pages, key=pages.__getitem__)})"
            self.table.add(label, max(pages.values()), within=0.2)

    def practice(self) -> None:
        add_practice_rows(self.table, self.folder)

    def site(self) -> None:
        """Otter's time is for three questions, and the site's for ten problems."""
        add_hand_in_rows(self.table, self.folder, self.seed, median_of(3, self.peers.otter_entry_point))
        add_exam_row(self.table, self.folder)

    def formulas(self) -> None:
        judging(self.table)

    def term(self) -> None:
        add_term_rows(self.table, self.folder / "term", self.seed)

    def proofs(self) -> None:
        add_proof_rows(self.table, self.folder, self.seed)

    def labellings(self) -> None:
        """Both sides run in this process, after their imports."""
        from scipy.optimize import linprog

        from pacgrade.theory import hypothesis_class

        rng = random.Random(self.seed)
        for d in (2, 3):
            sets = [[tuple(rng.randint(-99, 99) for _ in range(d)) for _ in range(12)] for _ in range(4)]
            hypothesis_class("halfspaces", d=d).labellings(sets.pop())
            ours, counts = zip(
                *(_clocked(lambda p=p, d=d: hypothesis_class("halfspaces", d=d).labellings(p)) for p in sets)
            )

            def separable(labels: tuple[int, ...], points: list[tuple[int, ...]] = sets[0]) -> bool:
                rows = [[-label * x for x in (*point, 1)] for label, point in zip(labels, points)]
                return linprog([0] * len(rows[0]), rows, [-1] * 12, bounds=(None, None)).status == 0

            theirs, found = _clocked(lambda: set(filter(separable, itertools.product((1, -1), repeat=12))))
            if found != counts[0]:
                raise SystemExit(f"The labellings of {sets[0]} differ from linprog's.")
            label = f"Labellings of 12 points in {d}-D"
            self.table.add(label, statistics.median(ours), "a `linprog` each", theirs, times=20)


def _clocked(action: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


GROUPS = [
    "throughput",
    "one_student",
    "gradescope",
    "check",
    "vc_homework",
    "proofs",
    "authoring",
    "exam",
    "scans",
    "scaling",
    "review",
    "term",
    "site",
    "practice",
    "labellings",
    "formulas",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"Any of {', '.join(GROUPS)}; by default, all.")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(scratch), options.seed)
        for group in options.groups or GROUPS:
            getattr(benchmark, group)()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, seed {options.seed}\n")
    print(benchmark.table.markdown())


if __name__ == "__main__":
    main()
