"""The mutant study: no wrong upper bound may earn marks, and no honest one may lose them.

    python benchmarks/upper_bounds.py [--each 25] [PROBLEM ...]

Every reference and every function in honest_bounds.py is graded, then altered in one place at a time. A mutant is wrong
if a random search that shares nothing with the dealt sets, or the solver, finds it failing in general position.
"""

import argparse
import ast
import contextlib
import copy
import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.course.solution import Solution
from pacgrade.course.task import Task
from pacgrade.kinds.decks import PointSet
from pacgrade.kinds.trials import holds
from pacgrade.prover.proving import prove_answer, proving_sandbox
from pacgrade.runtime.answers import Ask
from pacgrade.sandbox import Sandbox

HONEST = Solution("honest_bounds.py", Path(__file__).with_name("honest_bounds.py").read_text(encoding="utf-8"), {}, {})
ROWS = [[1, 1, -1, -1, 1], [1, -1, 1, -1, -1], [-1, 1, 1, -1, 1], [-1, -1, -1, 1, 1], [1, 1, 1, 1, -1]]
SEARCHED = 2500
SLOW_SECONDS = 0.6  # a function that takes longer than this on its sets is graded, but not mutated
SWAPS = {
    ast.Lt: [ast.Gt, ast.LtE],
    ast.LtE: [ast.GtE, ast.Lt],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.GtE: [ast.LtE, ast.Gt],
    ast.Eq: [ast.LtE],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
OPPOSITES = {"min": "max", "max": "min", "all": "any", "any": "all", "argmin": "argmax", "argmax": "argmin"}
# Subtler faults: the function is shown points that are slightly or sometimes wrong. `x` is a coordinate on axis `j`.
DISTORTIONS = [
    "x * 1.1 if j else x",
    "x * 1.01 if j else x",
    "x + 3",
    "max(-1000, min(1000, x))",
    "x if abs(x) < 2000 else -x",
    "x // 2",
    "x if j < 9 else 0",
    "x if j != 2 else 0",
    "x + (p[0] / 50 if j else 0)",
]


def honest_names() -> list[str]:
    return [name for name in HONEST.namespace if "__" in name.strip("_")]


def problem_of(name: str) -> str:
    return name.partition("__")[0].replace("_", "-")


@cache
def task_for(problem: str, seed: str = "study") -> Task:
    yaml = f"title: T\nparts:\n  upper: {{kind: unshatterable, class: table, class_params: {{rows: {ROWS}}}}}\n"
    table = Source("table", yaml, HONEST.standalone("table__search").replace("table__search", "upper"))
    loaded = Problem(table) if problem == "table" else load_problem(Course(BUNDLED), f"vc/{problem}")
    return next(task for task in draw_question(loaded, "q", seed).question.tasks if task.id == "upper")


def honest_source(name: str, answer: str) -> str:
    return f"{HONEST.standalone(name)}\n{answer} = {name}"


def _altered(node: ast.AST) -> Iterator[Callable[[ast.AST], object]]:
    """Each way of changing a copy of this node in place."""
    for other in SWAPS.get(type(getattr(node, "op", None)), ()):
        yield lambda new, other=other: setattr(new, "op", other())
    for index, operator in enumerate(getattr(node, "ops", ())):
        for other in SWAPS.get(type(operator), ()):
            yield lambda new, index=index, other=other: new.ops.__setitem__(index, other())
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (lambda new, step=step: setattr(new, "value", new.value + step) for step in (1, -1))
    for field in ("id", "attr"):
        if getattr(node, field, "") in OPPOSITES:
            yield lambda new, field=field: setattr(new, field, OPPOSITES[getattr(new, field)])
    if isinstance(node, ast.If | ast.IfExp):
        yield from (lambda new, value=value: setattr(new, "test", ast.Constant(value)) for value in (True, False))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield lambda new: setattr(new, "right", ast.BinOp(ast.Constant(1.05), ast.Mult(), new.right))


def mutants(source: str, task: Task, count: int, rng: random.Random) -> Iterator[str]:
    tree = ast.parse(source)
    changes = [(index, change) for index, node in enumerate(ast.walk(tree)) for change in _altered(node)]
    hypotheses = task.part.settings(task)[0].hypotheses
    distortions = rng.sample(DISTORTIONS, count // 5) if hypotheses.continuous else []
    for index, change in rng.sample(changes, min(len(changes), count - len(distortions))):
        change(list(ast.walk(mutant := copy.deepcopy(tree)))[index])
        yield ast.unparse(mutant)
    for distortion in distortions:
        point = f"[{distortion} for j, x in enumerate(p)]"
        points = f"[{point}[0] for p in zip(points)]" if hypotheses.bare_points else f"[{point} for p in points]"
        yield f"{source}\n{task.name} = lambda points, *given, right={task.name}: right({points}, *given)"


@cache
def searched_sets(task: Task) -> list[tuple[PointSet, list[int]]]:
    """Uniform and Gaussian points at many scales, squashed and sheared, or on a ring; for bits, coins of any bias."""
    rng, sets = random.Random(0), []
    for setting in task.part.settings(task):
        hypotheses = setting.hypotheses
        count, axes = hypotheses.break_point, range(hypotheses.coordinates)
        for _ in range(SEARCHED // len(task.part.settings(task)) // (1 if count < 8 else 8)):
            scale, shear, bias = 10 ** rng.uniform(1, 3.4), rng.choice((0, 0, rng.uniform(-1, 1))), rng.random()
            widths = [rng.choice((1, 1, rng.uniform(0.05, 1))) for _ in axes]
            draw = rng.choice((lambda: rng.uniform(-1, 1), lambda: rng.gauss(0, 0.5)))
            raw = [[draw() for _ in axes] for _ in range(count)]
            if len(axes) == 2 and rng.random() < 0.25:
                raw = [[x / abs(complex(*point)) for x in point] for point in raw]
            points = [tuple(round(scale * (w * x + shear * p[0] * (w < 1))) for x, w in zip(p, widths)) for p in raw]
            if not hypotheses.continuous:
                bits = [tuple(int(rng.random() < bias) for _ in axes) for _ in range(count)]
                points = list(zip(rng.sample(range(1, 6), count))) if hypotheses.bare_points else bits
            # A set that is nearer to a tie than any tolerance is not in general position for float code.
            if hypotheses.is_general(points) and (not hypotheses.continuous or hypotheses.suits_floats(points)):
                sets.append((PointSet(hypotheses, points, False), list(setting.given.values())))
    rng.shuffle(sets)
    return sets


def fails_in_search(task: Task, source: str) -> bool:
    sets = searched_sets(task)
    for some in (sets[:10], sets[10:200], sets[200:]):
        results = task.answer_from(source, Ask(task.name, [[case.written, *given] for case, given in some]))
        if not all(holds(case, result) for (case, _), result in zip(some, results)):
            return True
    return False


class _Endless(BaseException):
    pass


@contextlib.contextmanager
def _within(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _Endless

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def fate(task: Task, source: str, sandbox: Sandbox) -> str:
    try:
        with _within(4):
            credit, wrong = task.judge(task.answer_from(source)).credit, fails_in_search(task, source)
    except _Endless:
        return "endless"
    if not credit:
        return "wrong, earns nothing" if wrong else "wrong on a dealt set only, earns nothing"
    if wrong:
        return "WRONG, EARNS MARKS"
    # The solver gives up at once on floats, so it is asked about plain Python only.
    offer = None if "import numpy" in source else prove_answer(task, source, sandbox).offer
    if offer and not offer.degenerate:
        return "WRONG BY THE SOLVER ONLY, EARNS MARKS UNTIL ITS SET IS ACCEPTED"
    return "right on all that was tried" if credit == 1 else "wrong in special position only"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("problems", nargs="*")
    parser.add_argument("--each", type=int, default=25, help="Mutants of each function.")
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    with proving_sandbox(trusted=True) as sandbox:
        for problem in options.problems or dict.fromkeys(map(problem_of, honest_names())):
            task, rng = task_for(problem), random.Random(problem)
            sources = {name: honest_source(name, task.name) for name in honest_names() if problem_of(name) == problem}
            for name, source in {f"{problem} reference": task.part.source(task), **sources}.items():
                task.answer_from(source, Ask(task.name, []))  # its imports are not its time
                start = time.process_time()
                results = task.answer_from(source)
                seconds, judgement = time.process_time() - start, task.judge(results)
                tally["honest, full marks" if judgement.credit == 1 else "HONEST, LOSES MARKS"] += 1
                print(f"{name}: {judgement.credit:g} in {seconds:.2f} s. {judgement.message}", flush=True)
                for mutant in mutants(source, task, options.each, rng) if seconds < SLOW_SECONDS else ():
                    tally[f"mutant: {(found := fate(task, mutant, sandbox))}"] += 1
                    if found.isupper():
                        print(f"{found}:", *set(mutant.splitlines()) - set(source.splitlines()), sep="\n", flush=True)
    print(*(f"{count:6} {what}" for what, count in sorted(tally.items())), sep="\n")
    raise SystemExit(bool(tally["mutant: WRONG, EARNS MARKS"] or tally["HONEST, LOSES MARKS"]))


if __name__ == "__main__":
    main()
