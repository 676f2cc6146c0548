"""Batch, the Gradescope layout and stock Otter must agree."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from otter.api import grade_submission
from otter.run import AutograderConfig
from otter.test_files import GradingResults

from gradescope_layout import Layout, by_name, metadata, scores, user
from helpers import Classroom
from pacgrade.files import write_tree
from pacgrade.gradebook.attempts import result_of
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.gradebook.summary import Summary
from pacgrade.grading.grader import Grader, Job, open_sandbox
from pacgrade.platforms.autograder.assess import assess
from pacgrade.platforms.autograder.plugin import fill_results
from pacgrade.platforms.results import otter_results
from submission_cases import cases, zipped


@pytest.fixture(scope="module")
def layout(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course")).sums()
    room.release("hw", "ab12", "cd34")
    return Layout(room, tmp_path_factory.mktemp("autograder"))


def by_otter(layout, folder, files):
    write_tree(folder, {"upload.zip": zipped(files)})
    return grade_submission(str(folder / "upload.zip"), str(layout.zip), quiet=True)


def test_every_awkward_upload_gets_the_batch_graders_result(layout):
    with layout.room.book() as book:
        release, variants = load_release(book, "hw"), variants_of(book, "hw", "ab12")
    with open_sandbox(release, False, []) as sandbox:
        for name, case in cases(layout.room, "ab12", "cd34").items():
            batch = Grader(release, {}, sandbox).grade(Job(case.files, variants))
            results = layout.grade(case.files, metadata(user("ab12")))
            imported = layout.imported(results)
            assert (Summary.of(imported.result), imported.held) == (Summary.of(batch), batch.held), name
            assert (results["score"], "NOT GRADED" in by_name(results)) == (case.score, case.held), name


def test_three_routes_and_the_export_give_the_same_scores(layout, tmp_path):
    room = layout.room
    a, b = (room.params("hw", "ab12")[name] for name in "ab")
    text = room.key("hw", "ab12") + f"q1_total = {a - b}\nq1_share = (\n"
    expected = {"q1_total": 0.5, "q1_share": 0, "q1_line": 3}
    upload = room.write("uploads/ab12/hw.py", text.encode())

    (grade,) = room.grade("hw", "uploads").grades
    assert {name: part.score for name, part in grade.parts.items()} == expected
    assert scores(layout.grade({"hw.py": text}, metadata(user("ab12")), script=True)) == expected
    otter = Path(sys.executable).with_name("otter")
    subprocess.run([otter, "run", "-a", layout.zip, "-o", tmp_path, upload], check=True, capture_output=True)
    assert scores(json.loads((tmp_path / "results.json").read_text())) == expected
    with room.book() as book:
        exported = otter_results(load_release(book, "hw"), grade, result_of(book, grade.attempt), False)
    assert (exported["score"], scores(exported)) == (3.5, expected)


def test_gradescopes_results_are_laid_out_as_otter_lays_them_out(layout):
    files = {"hw.py": layout.room.key("hw", "ab12") + "q1_total = 1\nq1_share = 'x'\n"}
    ours = layout.grade(files, metadata())
    fill_results(real := GradingResults([]), assess(layout.root, layout.root / "submission"))
    theirs = real.to_gradescope_dict(AutograderConfig())
    assert (real.total, real.possible) == (ours["score"], 6)
    for own, otters in zip(ours["tests"], theirs["tests"], strict=True):
        assert own.keys() == otters.keys()
        assert all(own[field] == otters[field] for field in own.keys() - {"output", "visibility"})
        assert own["output"].splitlines()[0] in otters["output"]


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_otter_neither_unpickles_nor_imports_an_upload(layout, tmp_path):
    unpickled, imported = tmp_path / "unpickled", tmp_path / "imported"
    main = layout.room.key("hw", "ab12") + f"import os\nos.mkdir({str(imported)!r})\n"
    results = by_otter(layout, tmp_path, {"otter.py": main, ".OTTER_LOG": pickle.dumps(MakesFolder(unpickled))})
    assert results.total == 6
    assert not unpickled.exists() and not imported.exists()


def test_otter_shows_a_held_upload_as_not_graded(layout, tmp_path):
    notebook = (layout.room.root / "out/hw/students/ab12/hw.ipynb").read_text().replace("student=ab12", "student=zz99")
    results = by_otter(layout, tmp_path, {"hw.ipynb": notebook})
    assert (results.test_files, results.total, results.possible) == (["NOT GRADED"], 0, 6)
    assert "zz99" in results.summary(public_only=True)


def reader_of(root):
    """Its q1_total is spoilt if it can read anything, and its q1_share if it could not even try."""
    names = ["source/assignment.sqlite", "source/otter_config.json", "source/lib/pacgrade/__init__.py"]
    paths = [f"{root}/{name}" for name in (*names, "submission_metadata.json")]
    return f"""
share, q1_share = q1_share, 0
for path in {paths!r}:
    try:
        open(path, "rb").close()
        q1_total = 0
    except OSError:
        pass
q1_share = share
"""


@pytest.mark.parametrize("mode", ["", "user"])
def test_student_code_cannot_read_the_source_or_metadata_on_gradescope(layout, mode):
    if mode and os.geteuid():
        pytest.skip("only root can switch user")
    text = layout.room.key("hw", "ab12") + reader_of(layout.root)
    results = layout.grade({"hw.py": text}, metadata(user("ab12")), script=True, env={"PACGRADE_SANDBOX": mode})
    assert results["score"] == 6
    exec(text, unconfined := {})
    assert unconfined["q1_total"] == 0


def test_student_code_cannot_read_the_source_or_metadata_under_otter(layout, tmp_path, monkeypatch):
    (folder := tmp_path / "otter").mkdir()
    monkeypatch.setattr("otter.run.tempfile", type("Known", (), {"mkdtemp": lambda: str(folder)}))
    text = layout.room.key("hw", "ab12") + reader_of(folder / "autograder")
    assert by_otter(layout, tmp_path, {"hw.py": text}).total == 6
    assert not folder.exists()  # Otter did work there, and cleared up
