"""Gradescope's folders around a course's real autograder.zip. All of its users are made up."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

from pacgrade.files import write_tree
from pacgrade.gradebook.releases import load_release
from pacgrade.platforms.autograder import gradescope
from pacgrade.platforms.results import read_results

DUE = "2027-02-05T23:59:00.000000-08:00"
EARLY = "2027-02-01T10:00:00.000000-08:00"


def user(student, **dates):
    return {"email": f"{student}@example.edu", "name": "Made Up", "sid": "", "assignment": {"due_date": DUE} | dates}


def metadata(*users, at=EARLY, previous=(), late_due=None):
    dates = {"due_date": DUE, "late_due_date": late_due}
    return {"users": list(users), "created_at": at, "assignment": dates, "previous_submissions": list(previous)}


def seen_at_once(results):
    """All that a student reads before any deadline."""
    return [results["output"], *(test for test in results["tests"] if test["visibility"] == "visible")]


def text_seen_at_once(results):
    return json.dumps(seen_at_once(results))


def by_name(results):
    return {test["name"]: test for test in results["tests"]}


def scores(results):
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


class Layout:
    def __init__(self, room, root, name="hw"):
        self.room, self.root, self.name = room, root, name
        self.zip = room.root / "out" / name / "staff" / "autograder.zip"
        shutil.rmtree(root, ignore_errors=True)
        with zipfile.ZipFile(self.zip) as archive:
            archive.extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)

    def grade(self, files, about, script=False, env=None):
        """In this process, or with `script` through run_autograder and the zip's own copy of pacgrade."""
        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
            (self.root / folder).mkdir()
        write_tree(self.root / "submission", files)
        (self.root / "submission_metadata.json").write_text(about if isinstance(about, str) else json.dumps(about))
        if script:
            environment = {"PACGRADE_PYTHON": sys.executable} | os.environ | (env or {})
            environment.pop("PYTHONDONTWRITEBYTECODE", None)
            subprocess.run(["bash", self.root / "run_autograder"], env=environment, check=True)
        else:
            gradescope.main(self.root)
        return json.loads((self.root / "results" / "results.json").read_text())

    def imported(self, results):
        with self.room.book() as book:
            return read_results(book, load_release(book, self.name), results)
