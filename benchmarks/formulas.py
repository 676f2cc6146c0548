"""Times the judging of formulas and proofs in steps that the process has not met before, against keys that it has."""

import json
import random
import statistics
import time
from string import ascii_uppercase

from harness import Table

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem, Source

ANSWERS = 40
# A right and a wrong answer to one part. Each # becomes a different number, so that no text is seen twice.
WORK = {
    "a formula with sums": (
        "estimation/gaussian-from-data",
        "by_variance",
        "(#/#) N/(2v) - sum_{i=1}^N (x_i - mu)^2/(2v^2)",
        "N/(2v) - sum_{i=1}^N (x_i - mu)^2/(# v^2)",
    ),
    "a product over data": (
        "estimation/poisson-from-data",
        "likelihood",
        "(#/#) prod_i lambda^x_i e^(-lambda)/x_i!",
        "prod_i lambda^x_i e^(-# lambda)/x_i!",
    ),
    "a matrix formula": (
        "estimation/ridge-matrix",
        "estimator",
        "(X^T X + lambda I #/#)^-1 X^T y",
        "(X^T X + # lambda I)^-1 X^T y",
    ),
    "an order of growth": ("bounds/big-o-finite", "agnostic", "O(ln(# H/delta)/eps^2)", "O(ln(# H/delta)/eps^3)"),
}


def judging(table: Table) -> None:
    for label, (name, part, right, wrong) in WORK.items():
        question = draw_question(load_problem(Course(BUNDLED), name), "q", "benchmark").question
        task = next(task for task in question.tasks if task.id == part)
        for verdict, text in (("correct", right), ("wrong", wrong)):
            seconds = []
            for number in range(3, 3 + ANSWERS):
                start = time.perf_counter()
                judgement = task.judge(text.replace("#", str(number)))
                seconds.append(time.perf_counter() - start)
                if judgement.verdict != verdict:
                    raise SystemExit(f"{text} was judged {judgement.verdict}. {judgement.message}")
            table.add(f"Judge {label}, {verdict}", statistics.median(seconds), within=0.005)
    table.add("Judge a proof of 20 steps, wrong", _wrong_steps(), within=0.005)


def _wrong_steps() -> float:
    """Four chains of steps that can interleave, and six distractors. Each answer is 20 of them in a new order."""
    needs = {f"s{n}": [f"s{n - 4}"] if n >= 4 else [] for n in range(19)} | {"s19": ["s15", "s16", "s17", "s18"]}
    part = {"kind": "steps", "steps": {f"s{n}": f"Step {n}." for n in range(26)}}
    file = json.dumps({"title": "Steps", "parts": {"proof": part}})
    problem = Problem(Source("steps", file, f"def proof():\n    return {needs}"))
    (task,) = draw_question(problem, "q", "benchmark").question.tasks
    seconds, chance = [], random.Random(0)
    for _ in range(ANSWERS):
        answer = chance.sample(ascii_uppercase, 20)
        start = time.perf_counter()
        judgement = task.judge(answer)
        seconds.append(time.perf_counter() - start)
        if judgement.verdict not in ("wrong", "partial"):
            raise SystemExit(f"{answer} was judged {judgement.verdict}. {judgement.message}")
    return statistics.median(seconds)
