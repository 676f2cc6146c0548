"""Times `pacgrade prove` on a made-up class in which everyone has three upper bounds of their own."""

import ast
import json
import random
import re
import statistics
import time
from collections import Counter
from pathlib import Path

from harness import BIN, Table, pacgrade, timed
from upper_bounds import HONEST, honest_names, honest_source, problem_of, task_for
from workload import new_course

from pacgrade.files import write_tree
from pacgrade.prover import proving

PROBLEMS = {"q3": "intervals", "q4": "halfspaces-plane", "q5": "rectangles"}


def own_function(key: str, rng: random.Random) -> str:
    """One of the honest styles, under names of its own. It looks at the points in an order of its own, and so mostly
    unrolls to a tree of its own."""
    name = rng.choice([name for name in honest_names() if problem_of(name) == PROBLEMS[key] and "linprog" not in name])
    size = {"q3": 3, "q4": 4, "q5": 5}[key]
    order, source = rng.sample(range(size), size), HONEST.standalone(name)
    for helper in (node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)):
        source = re.sub(rf"\b{helper}\(", f"{helper}_{key}(", source)
    mine = f"labels{rng.randrange(10**6)}"
    return (
        f"{source}\n\ndef {key}_upper(points):\n    {mine} = {name}_{key}([points[i] for i in {order}])\n"
        f"    return [{mine}[i] for i in {[order.index(i) for i in range(size)]}]\n\n"
    )


def add_proof_rows(table: Table, folder: Path, seed: int, students: int = 400) -> None:
    seconds, outcomes = [], Counter()
    with proving.proving_sandbox() as sandbox:
        for name in (name for name in honest_names() if "linprog" not in name):
            task = task_for(problem_of(name))
            task.part.ask(task)  # a release holds its sets already
            start = time.perf_counter()
            outcomes[proving.prove_answer(task, honest_source(name, task.name), sandbox).outcome] += 1
            seconds.append(time.perf_counter() - start)
    table.add(
        f"One proof, median of {len(seconds)} honest functions ({_words(outcomes)})",
        statistics.median(seconds),
        within=0.5,
    )
    add_class_row(table, folder, seed, students)


def add_class_row(table: Table, folder: Path, seed: int, students: int) -> None:
    new_course(course := folder / "proving", "hw-vc", students)
    rng = random.Random(seed)
    for kit in sorted((course / "out/hw-vc/students").iterdir()):
        write_tree(course / "work" / kit.name, {"hw-vc.py": "".join(own_function(key, rng) for key in PROBLEMS)})
    pacgrade(course, "grade", "hw-vc", "work")
    timing = timed(["sh", "-c", f"'{BIN / 'pacgrade'}' prove hw-vc --json > proofs.json"], course)
    outcomes = Counter(row["outcome"] for row in json.loads((course / "proofs.json").read_text()))
    if outcomes["refuted"] or outcomes.total() != 3 * students:
        raise SystemExit(f"The honest class came out as {_words(outcomes)}.")
    table.add(
        f"`prove`, {students} students, three functions each ({_words(outcomes)})",
        timing.seconds,
        within=0.75 * students,
    )


def _words(outcomes: Counter[str]) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
