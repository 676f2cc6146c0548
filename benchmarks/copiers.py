"""How many planted copiers the report lists, and how many honest students.

    python benchmarks/copiers.py --students 1000 --seeds 101 102 103

Each seed draws a new class. Numeric answers are judged in this process, with no files and no sandbox.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from pacgrade.course.drawing import draw_variant
from pacgrade.course.release import Release
from pacgrade.course.variant import Question
from pacgrade.demo.made_up_answers import Planted
from pacgrade.demo.run import made_up_roster
from pacgrade.demo.simulate import Role, cast, planted_work
from pacgrade.gradebook.new_course import init_course
from pacgrade.gradebook.releases import load_release
from pacgrade.gradebook.store import Gradebook
from pacgrade.grading.judge import judge_questions
from pacgrade.grading.result import PartResult
from pacgrade.kinds.numeric import Numeric
from pacgrade.release import command as releasing
from pacgrade.report.copying import CopyFinder
from pacgrade.runtime.answers import Failure


def built_in(assignment: str) -> Release:
    with tempfile.TemporaryDirectory() as folder:
        course = init_course(Path(folder))
        (roster := course.root / "roster.csv").write_text(made_up_roster(1))
        releasing.release(course, assignment, releasing.ReleaseOptions(roster))
        with Gradebook.open(course) as book:
            return load_release(book, assignment)


def judged(questions: list[Question], planted: dict[str, Planted]) -> dict[str, PartResult]:
    for question in questions:
        question.tasks = [task for task in question.tasks if isinstance(task.part, Numeric)]
    tasks = [task for question in questions for task in question.tasks]
    answers = {
        task.name: task.answer_from(source) if (source := planted[task.name].source) else Failure("unanswered", "")
        for task in tasks
    }
    parts = judge_questions(questions, answers)
    for name, part in parts.items():
        if (part.verdict, part.score) != (planted[name].verdict, round(planted[name].credit * part.max_score, 6)):
            raise SystemExit(f"{name} was planted as {planted[name]} but judged {part}")
    return parts


def trial(release: Release, size: int, copiers: float, seed: int) -> Counter[str]:
    students = [f"s{number}" for number in range(size)]
    variants = {student: draw_variant(release, str(seed).encode(), student) for student in students}
    finder, planted = CopyFinder(release, variants.__getitem__), {}
    for student, (habit, source) in zip(students, cast(students, seed, 0, copiers)):
        variant = variants[student]
        questions = variant.questions(release)
        answers, copied = planted_work(release, Role(variant, habit, source and variants[source]), questions, seed)
        finder.add_variant(variant, questions)
        finder.add_work([student], variant, questions, judged(questions, answers))
        if copied:
            planted[student] = (source, copied)
    start = time.process_time()
    listed = {finding.authors[0]: finding for finding in finder.findings()}
    counts = Counter({"search, CPU ms": round(1000 * (time.process_time() - start))})
    for student, (source, copied) in planted.items():
        counts["copiers"] += 1
        counts["listed"] += student in listed
        counts["with their source"] += student in listed and source in listed[student].classmates
        counts["copiers of just 3"] += len(copied) == 3
        counts["listed of just 3"] += len(copied) == 3 and student in listed
        if student not in listed:
            print(f"seed {seed}: missed a copier of {', '.join(copied)}", file=sys.stderr)
    counts["unexplained answers"] = finder.examined
    counts["honest listed"] = len(listed.keys() - planted.keys())
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--assignment", default="hw1")
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--copiers", type=float, default=0.05)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103, 104, 105])
    options = parser.parse_args()
    release, total = built_in(options.assignment), Counter[str]()
    for seed in options.seeds:
        counts = trial(release, options.students, options.copiers, seed)
        total.update(counts)
        print(f"seed {seed}: {dict(counts)}", flush=True)
    print(f"total: {dict(total)}")
    if total["honest listed"] or total["listed"] < 0.95 * total["copiers"]:
        raise SystemExit("Missed the target: 95% of copiers listed, and no honest student.")


if __name__ == "__main__":
    main()
