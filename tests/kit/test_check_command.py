"""`python check.py` and pytest in a kit, on a computer without pacgrade."""

import json
import os
import re
import shutil
import zipfile

import pytest

from helpers import ROOT
from kits import ANSWERS, Computer, Homework


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    return Homework(tmp_path_factory.mktemp("course"), "forbidden: [statistics]\n")


@pytest.fixture(scope="module")
def computer(tmp_path_factory):
    return Computer(tmp_path_factory.mktemp("python"), without=("pacgrade", "otter"))


@pytest.fixture
def kit(homework, tmp_path):
    return homework.write(tmp_path / "my kit", "Zoë Made-Up 陈")


@pytest.fixture
def check(computer, kit):
    def run(*arguments, **variables):
        done = computer.run("check.py", *arguments, cwd=kit, **variables)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def marks(done):
    return {name: mark for mark, name in re.findall(r"^  (ok|to do|FAIL) +(\w+)", done.stdout, re.M)}


def words(done):
    return " ".join(done.stdout.split())


def test_the_computer_has_no_pacgrade(computer, kit):
    assert "No module named 'pacgrade'" in computer.run("-c", "import pacgrade", cwd=kit).stderr


def test_a_blank_kit_fails_and_says_what_stays_hidden(check):
    done = check()
    assert (done.returncode, marks(done)) == (1, dict.fromkeys(ANSWERS, "to do"))
    assert "stays hidden until grading" in done.stdout


@pytest.mark.parametrize("name", ["hw.py", "hw.ipynb", "hw (1).ipynb", "mine.py"])
def test_the_edited_file_is_found(homework, kit, check, name):
    os.utime(homework.solve(kit / name), (0, 0))
    done = check()
    assert (done.returncode, marks(done)) == (0, dict.fromkeys(ANSWERS, "ok"))
    assert f"Checking {name}\n" in done.stdout
    assert "skipped" not in done.stdout


def test_a_later_file_without_answers_is_passed_over(homework, kit, check):
    os.utime(homework.solve(kit / "hw.ipynb"), (0, 0))
    with open(kit / "hw.py", "a") as file:
        file.write("scratch = 1\n")
    assert check("--pack").returncode == 0
    assert zipfile.ZipFile(kit / "hw-submission.zip").namelist() == ["hw.ipynb"]


def test_of_two_answered_files_none_is_packed_unasked(homework, kit, check):
    os.utime(homework.solve(kit / "hw.py"), (0, 0))
    homework.solve(kit / "hw.ipynb", q1_total="q1_total = 1")
    done = check("--pack")
    assert done.returncode == 2 and "answers in hw.py too" in done.stdout
    assert not (kit / "hw-submission.zip").exists()
    assert check("--pack", "hw.py").returncode == 0


def test_a_wrong_value_of_the_right_form_passes(homework, kit, check):
    homework.solve(kit / "hw.py", q1_total="q1_total = 1", q2_dimension="q2_dimension = 7")
    assert check().returncode == 0


def test_errors_show_the_students_own_line(homework, kit, check):
    path = homework.solve(kit / "hw.py", q1_line="def q1_line(x):\n    return x / nought", q1_share="q1_share = 1 +* 2")
    lines = path.read_text(encoding="utf-8").split("\n")
    done = check()
    assert f"Line {lines.index('    return x / nought') + 1}: NameError" in words(done)
    assert "return x / nought" in done.stdout
    assert f"Line {lines.index('q1_share = 1 +* 2') + 1}: SyntaxError" in words(done)
    assert [name for name, mark in marks(done).items() if mark != "ok"] == ["q1_share", "q1_line"]


def test_endless_loops_cost_only_themselves(homework, kit, check):
    endless = "def q1_line(x):\n    while True:\n        pass\n\nwhile True:\n    pass"
    homework.solve(kit / "hw.py", q1_line=endless)
    done = check()
    assert (done.returncode, marks(done)) == (1, dict.fromkeys(ANSWERS, "ok") | {"q1_line": "FAIL"})
    assert "skipped" in done.stdout and "0.5 seconds" in words(done)


def test_a_certificate_is_checked_in_full(homework, kit, check):
    pin = homework.questions[1].params["pin"]
    witnesses = [None, (pin, pin), (pin, pin + 1), (pin + 2, pin + 3)]
    homework.solve(kit / "hw.py", q2_lower=f"q2_lower = [{pin}, {pin + 1}], {witnesses}")
    done = check("q2")
    assert marks(done) == {"q2_dimension": "ok", "q2_lower": "FAIL", "q2_upper": "ok"}
    assert "3 of the 4 labellings" in words(done)


def test_it_needs_no_utf8_locale(homework, kit, check):
    homework.solve(kit / "hw.py", q1_total="# ρ ∝ φ\nq1_total = int('ρ')")
    done = check(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0", PYTHONIOENCODING="")
    assert marks(done) == dict.fromkeys(ANSWERS, "ok") | {"q1_total": "FAIL"}
    assert done.stdout.isascii() and r"int('\u03c1')" in done.stdout


def test_the_runtime_uses_nothing_that_windows_lacks(kit):
    with zipfile.ZipFile(kit / "tests/support/runtime.zip") as archive:
        source = "\n".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".py"))
    assert "def run_portable" in source
    assert not re.search(r"\b(fork\(|SIGALRM|setitimer|preexec_fn|killpg\(|import (fcntl|pwd|select))", source)
    assert not re.search(r"^import resource", source, re.M)


def test_helpers_and_data_are_used_and_packed_as_grading_needs(homework, kit, check):
    (kit / "mine.py").write_text("import deeper\nrows = len(open('rows.csv').readlines()) + deeper.none\n")
    (kit / "deeper.py").write_text("none = 0\n")
    (kit / "json.py").write_text("raise SystemExit('a stray file hid a module')\n")
    homework.solve(kit / "hw.py", q3_count="from mine import rows\nq3_count = rows")
    assert check("--pack").returncode == 0
    assert sorted(zipfile.ZipFile(kit / "hw-submission.zip").namelist()) == ["deeper.py", "hw.py", "mine.py"]


def test_a_forbidden_import_fails_here_as_in_grading(homework, kit, check):
    homework.solve(kit / "hw.py", q1_total="import statistics\nq1_total = statistics.mean([1])")
    assert "statistics is not allowed" in words(check())


def test_a_file_from_another_kit_fails(homework, kit, check):
    path = homework.solve(kit / "hw.py")
    path.write_text(path.read_text(encoding="utf-8").replace(homework.variant.code, "X2345678"), encoding="utf-8")
    done = check()
    assert done.returncode == 1 and "header of hw variant X2345678" in done.stdout


def test_it_runs_from_another_folder(homework, computer, kit):
    homework.solve(kit / "hw.py")
    assert computer.run(kit / "check.py", cwd=kit / "tests").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["q9"], "no question or answer q9"), (["gone.py"], "Cannot read gone.py"), (["--plot", "q1"], "have: q2_lower")],
)
def test_a_slip_is_named(check, arguments, cause):
    done = check(*arguments)
    assert done.returncode == 2 and cause in done.stderr


def test_a_damaged_kit_is_named(kit, check):
    (kit / "hw.ipynb").write_text("{")
    assert "hw.ipynb is not a Jupyter notebook" in check().stderr
    shutil.rmtree(kit / "tests")
    assert "needs the tests folder" in check().stderr


def test_it_plots_a_certificate(homework, kit, check):
    assert "not answered" in check("--plot", "q2_lower").stderr
    homework.solve(kit / "hw.py")
    assert check("--plot", "q2_lower").returncode == 0
    assert (kit / "q2_lower.png").read_bytes().startswith(b"\x89PNG")


def test_plain_pytest_runs_the_same_checks(homework, computer, kit):
    def summary():
        return computer.run("-m", "pytest", "-q", cwd=kit, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1").stdout.splitlines()[-1]

    assert summary().startswith("7 failed in")
    homework.solve(kit / "hw.ipynb")
    assert summary().startswith("7 passed in")


def test_saving_a_notebook_is_not_editing_it(homework, kit, check):
    os.utime(homework.solve(kit / "hw.py"), (0, 0))
    saved = json.loads((kit / "hw.ipynb").read_text())
    for cell in saved["cells"]:
        cell["source"] = cell["source"].splitlines(keepends=True)
    (kit / "hw.ipynb").write_text(json.dumps(saved, indent=1))
    assert "Checking hw.py\n" in check().stdout


def test_a_courses_own_class_labels_points_and_gives_nothing_away(room, computer):
    guide = (ROOT / "docs" / "proofs.md").read_text(encoding="utf-8")
    room.write("classes/quadrants.py", next(b for b in re.findall(r"```python\n(.*?)```", guide, re.S) if "Quad" in b))
    room.problem(
        "own", "title: T\nparts: {a: {kind: shatter, class: quadrants}}", "def a():\n    return [(0, 1), (1, 0)]"
    )
    room.write("problems/assignments/hw.yaml", "title: Own\nspares: 0\nproblems: {q1: own}")
    room.release("hw", "ann")
    kit = room.root / "out/hw/students/ann"
    checks = (kit / "tests/support/checks.json").read_text()
    assert "def contains" in checks and not re.search("vc_dimension|def find|hard_sets", checks)
    assert computer.run("check.py", room.root / "out/hw/staff/keys/ann/hw.py", cwd=kit).returncode == 0
    room.edit("out/hw/students/ann/hw.py", "q1_a = ...", "q1_a = [(0, 0), (1, 1)], [(0, 0), (1, 1), (2, 2)]")
    assert "3 of the 4 labellings" in words(computer.run("check.py", cwd=kit))
