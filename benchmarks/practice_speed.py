"""How soon the real course site judges a practice answer. `pacgrade practice` does the same with less around it."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from harness import Table, pacgrade
from site_client import serving, students_of

from pacgrade.demo.run import made_up_roster
from pacgrade.files import write_tree

REPEATS = 30
_HOMEWORK = (
    "conjunctions finite-agnostic finite-confidence finite-gap rates scaling test-set-size union-bound "
    "vc-confidence vc-sample-size"
)
_UPPER = """def q1_upper(points):
    middle = sorted(range(3), key=lambda at: points[at])[1]
    return [-1 if at == middle else 1 for at in range(3)]"""
# What it is, its problem and part, and a right answer whose text differs each time.
_ANSWERS = [
    ("a number", "vc/intervals", "q1_dimension", "2 + 0 * {}"),
    ("a formula", "estimation/bernoulli-derivation", "q1_estimator", "{0} N1 / ({0} N0 + {0} N1)"),
    ("an upper bound, as code", "vc/intervals", "q1_upper", _UPPER + "  # {}"),
]


def add_practice_rows(table: Table, folder: Path) -> None:
    """An open homework of ten problems is there too, since each answer is first checked against it."""
    pacgrade(folder, "init", course := folder / "practice")
    homework = "".join(f"  q{n}: bounds/{name}\n" for n, name in enumerate(_HOMEWORK.split(), 1))
    files = {"roster.csv": made_up_roster(3), "course.yaml": "practice: [vc, estimation]\n"}
    files["problems/assignments/open.yaml"] = f"title: Open\ntimezone: UTC\ndue: 2999-01-01\nproblems:\n{homework}"
    write_tree(course, files)
    pacgrade(course, "release", "open", "--roster", "roster.csv")
    with serving(course):
        student = students_of(course)[0]
        student.sign_in()
        for what, problem, part, text in _ANSWERS:
            student.get(f"/practice/problem/{problem}")
            seconds = []
            for count in range(1, REPEATS + 1):
                fields = {"round": "1", "part": part, f"answer:{part}": text.format(count)}
                start = time.perf_counter()
                reply = student.post(f"/practice/judge/{problem}", fields, "application/json")
                seconds.append(time.perf_counter() - start)
                if "Correct" not in json.loads(reply)["html"]:
                    raise SystemExit(f"The practice answer to {problem} was misjudged: {reply}")
            table.add(f"A practice answer on the site: {what}", statistics.median(seconds), within=0.03)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        add_practice_rows(Table(), Path(scratch))
