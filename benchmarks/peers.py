"""Stock Otter, nbgrader and plain pytest on the three questions. Each returns seconds a submission."""

import csv
import json
import os
import shutil
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path
from string import Template

from harness import BIN, ENVIRONMENT, Timing, timed
from workload import ThreeQuestions

from pacgrade.files import write_tree

PEER_FILES = Path(__file__).with_name("peer_files")
NBGRADER = BIN.parent / "nbgrader" / "bin" / "nbgrader"
QUESTIONS = {"q1": ("q1_lower", 3), "q2": ("q2_m", 2), "q3": ("q3_estimate", 3)}


def _otter_score(submission: Path, autograder: Path) -> float:
    from otter.api import grade_submission

    return grade_submission(str(submission), str(autograder), quiet=True).total


class Peers:
    def __init__(self, work: ThreeQuestions, folder: Path) -> None:
        self.work, self.folder = work, folder
        self.env = {"BENCHMARK_PARAMS": str(work.course / "params.json"), "PYTHONPATH": str(PEER_FILES)}
        folder.mkdir()

    @cached_property
    def otter_zip(self) -> Path:
        template = Template((PEER_FILES / "otter_test.py.in").read_text())
        tests = {
            f"tests/{question}.py": template.substitute(question=question, answer=answer, points=points)
            for question, (answer, points) in QUESTIONS.items()
        }
        write_tree(self.folder, tests)
        timed([BIN / "otter", "generate"], self.folder)
        return self.folder / "autograder.zip"

    def otter_api(self, form: str, processes: int, count: int) -> float:
        """Warm processes: starting them and importing Otter is not counted."""
        os.environ.update(ENVIRONMENT | self.env)
        files, zips = self.work.files(form, count), [self.otter_zip] * count
        with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
            list(pool.map(_otter_score, files[:processes], zips))
            start = time.perf_counter()
            scores = list(pool.map(_otter_score, files, zips))
            seconds = time.perf_counter() - start
        self.work.check({file.parent.name: score for file, score in zip(files, scores)}, "Otter")
        return seconds / len(files)

    def otter_run(self) -> Timing:
        command = [BIN / "otter", "run", self.work.files("scripts", 1)[0], "-a", self.otter_zip, "-o", self.folder]
        return timed(command, self.folder, self.env)

    def otter_entry_point(self) -> Timing:
        root = self.folder / "gradescope"
        shutil.rmtree(root, ignore_errors=True)
        zipfile.ZipFile(self.otter_zip).extractall(root / "source")
        write_tree(root, {"submission_metadata.json": "{}", "results/stdout": ""})
        shutil.copytree(self.work.files("scripts", 1)[0].parent, root / "submission")
        entry = (root / "source" / "run_otter.py").read_text().replace("/autograder", str(root))
        write_tree(root, {"entry.py": entry})
        timing = timed([BIN / "python", "entry.py"], root, self.env)
        tests = json.loads((root / "results" / "results.json").read_text())["tests"]
        self.work.check({min(self.work.scores): sum(test.get("score", 0) for test in tests)}, "Otter's entry point")
        return timing

    def pytest(self, count: int) -> float:
        files = [file for file in self.work.files("scripts", 2 * count) if self.work.scores[file.parent.name] == 8]
        # This environment's unrelated plugins would slow it down.
        env = self.env | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

        def run(file: Path) -> None:
            (folder := self.folder / f"pytest-{file.parent.name}").mkdir()
            shutil.copy(PEER_FILES / "plain_pytest.py", folder)
            timed([BIN / "pytest", "-q", "plain_pytest.py"], folder, env | {"BENCHMARK_SUBMISSION": str(file)})

        start = time.perf_counter()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(run, files))
        return (time.perf_counter() - start) / len(files)

    def nbgrader(self, count: int) -> float:
        import nbformat
        from nbformat.v4 import new_code_cell, new_notebook

        def write(path: Path, solution: str) -> None:
            def cell(source: str, name: str, **role: object) -> object:
                flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "grade_id": name}
                return new_code_cell(source, id=name, metadata={"nbgrader": flags | role})

            cells = [cell(solution, "answers", solution=True)] + [
                cell(f"import three_checks\nthree_checks.check_{q}({answer}, STUDENT)", q, grade=True, points=points)
                for q, (answer, points) in QUESTIONS.items()
            ]
            path.parent.mkdir(parents=True)
            kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
            nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)

        root, files = self.folder / "nbgrader", self.work.files("scripts", count)
        write(root / "source" / "three" / "three.ipynb", "")
        for file in files:
            write(root / "submitted" / file.parent.name / "three" / "three.ipynb", file.read_text())
        env = self.env | {"PATH": f"{NBGRADER.parent}{os.pathsep}{os.environ['PATH']}"}
        timed([NBGRADER, "generate_assignment", "three"], root, env)
        seconds = timed([NBGRADER, "autograde", "three"], root, env).seconds
        timed([NBGRADER, "export"], root, env)
        rows = csv.DictReader((root / "grades.csv").read_text().splitlines())
        self.work.check({row["student_id"]: float(row["score"]) for row in rows}, "nbgrader")
        return seconds / len(files)
