"""Made-up classes. The three-question submissions are solved here, without the references, and all differ."""

import json
import math
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import Timing, exported, pacgrade

from pacgrade.course.folder import Course
from pacgrade.demo.run import made_up_roster
from pacgrade.files import write_tree
from pacgrade.gradebook.releases import all_variants, load_release
from pacgrade.gradebook.store import Gradebook
from pacgrade.kit.notebook import notebook
from pacgrade.kit.stub import script

THREE_QUESTIONS = """\
title: Three questions
problems:
  q1: {use: vc/halfspaces-plane, parts: [lower]}
  q2: {use: bounds/finite-agnostic, parts: [m]}
  q3: {use: estimation/beta-map, parts: [estimate]}
"""
FORMS = ("scripts", "notebooks", "scipy")


def new_course(folder: Path, assignment: str, students: int) -> Timing:
    """Makes a course with a fresh secret, and times its release."""
    pacgrade(folder.parent, "init", folder)
    write_tree(folder, {"roster.csv": made_up_roster(students), "problems/assignments/three.yaml": THREE_QUESTIONS})
    return pacgrade(folder, "release", assignment, "--roster", "roster.csv")


def _answers(student: str, params: dict[str, float], rng: random.Random, form: str) -> tuple[dict[str, str], int]:
    """Source for each answer, and the score that it deserves. One in five sample sizes is too large."""
    x, y, across, up = int(params["px"]), int(params["py"]), rng.randint(1, 99), rng.randint(1, 99)
    witnesses = []
    for first in (1, -1):
        for second in (1, -1):
            for third in (1, -1):
                w1, w2 = (second - first) * up, (third - first) * across
                witnesses.append((w1, w2, first * across * up - w1 * x - w2 * y))
    certificate = {"points": [(x, y), (x + across, y), (x, y + up)], "witnesses": witnesses}
    slip = rng.choice([0, 0, 0, 0, rng.randint(1, 9)])
    size = math.ceil(math.log(2 * params["H"] / params["delta"]) / (2 * params["eps"] ** 2)) + slip
    a, b = f"a{rng.randrange(10**6)}", f"b{rng.randrange(10**6)}"
    function = f"def q3_estimate(heads, tails, alpha, beta):\n    {a}, {b} = heads + alpha, tails + beta\n"
    if form == "scipy":
        function = f"from scipy import stats\n\n{function}    assert stats.beta.name\n"
    answers = {
        # The peers have no variants, so their tests look the parameters up by this name.
        "q1_lower": f"STUDENT = {student!r}\nq1_lower = {certificate}",
        "q2_m": f"q2_m = {size}",
        "q3_estimate": f"{function}    return ({a} - 1) / ({a} + {b} - 2)",
    }
    return answers, 6 if slip else 8


@dataclass
class ThreeQuestions:
    course: Path
    scores: dict[str, int]

    @classmethod
    def make(cls, course: Path, students: int, seed: int, forms: tuple[str, ...] = FORMS) -> "ThreeQuestions":
        new_course(course, "three", students)
        shutil.copytree(course / ".pacgrade", course / "empty-gradebook")
        scores, table = {}, {}
        with Gradebook.open(Course(course)) as book:
            release = load_release(book, "three")
            for variant in filter(lambda variant: variant.student, all_variants(book, "three")):
                student, questions = variant.student, variant.questions(release)
                table[student] = {name: float(value) for q in questions for name, value in q.params.items()}
                for form in forms:
                    answers, scores[student] = _answers(
                        student, table[student], random.Random(f"{seed}{student}"), form
                    )
                    name, write = ("three.ipynb", notebook) if form == "notebooks" else ("three.py", script)
                    write_tree(course / form / student, {name: write(release, variant, questions, answers)})
        (course / "params.json").write_text(json.dumps(table))
        return cls(course, scores)

    def grade_from_empty(self, form: str) -> Timing:
        shutil.rmtree(self.course / ".pacgrade")
        shutil.copytree(self.course / "empty-gradebook", self.course / ".pacgrade")
        timing = pacgrade(self.course, "grade", "three", form)
        self.check({student: row["score"] for student, row in exported(self.course, "three").items()}, "pacgrade")
        return timing

    def files(self, form: str, count: int) -> list[Path]:
        return sorted((self.course / form).glob("*/three.*"))[:count]

    def check(self, scores: dict[str, float], grader: str) -> None:
        if not scores or any(self.scores[student] != score for student, score in scores.items()):
            raise SystemExit(f"{grader} gave wrong scores, so its time does not count: {list(scores.items())[:5]}")
