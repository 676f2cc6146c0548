import ast
import multiprocessing
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from helpers import ROOT, Classroom, pacgrade
from pacgrade.authoring.verify import verify
from pacgrade.course.folder import Course
from pacgrade.demo.run import run_demo
from pacgrade.gradebook.attempts import result_of
from pacgrade.gradebook.store import Gradebook
from pacgrade.grading.pool import no_report

PACKAGE = ROOT / "autograder" / "pacgrade"
LAYERS = [
    "runtime",
    "theory",
    "sandbox",
    "course",
    "kinds",
    "render",
    "kit",
    "grading",
    "gradebook",
    "prover",
    "feedback",
    "platforms",
    "release",
    "paper",
    "marking",
    "report",
    "authoring",
    "site",
    "practice",
    "demo",
    "web",
    "cli",
]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_subpackage_imports_only_those_before_it(layer):
    imported = set()
    for path in (PACKAGE / layer).rglob("*.py"):
        package = path.relative_to(PACKAGE).parent.parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = package[: len(package) - node.level + 1]
                imported |= {(*base, *(node.module or alias.name).split("."))[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module.startswith("pacgrade."):
                imported.add(node.module.split(".")[1])
    assert imported
    assert not imported & set(LAYERS[LAYERS.index(layer) + 1 :])
    assert layer != "runtime" or imported == {"runtime"}


def test_the_package_and_its_command_line_load_nothing_heavy():
    code = "import sys, pacgrade.cli; pacgrade.cli.build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "scipy", "otter", "pydantic", "jinja2", "flask", "flint", "typst"} & set(loaded)


def test_a_built_wheel_runs_the_demo_outside_the_checkout_and_hides_its_bank(tmp_path):
    source = tmp_path / "source"
    for name in ("autograder", "problems", "solutions", "student_template"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, capture_output=True, check=True
    )
    venv.create(environment := tmp_path / "environment", symlinks=True)
    (site,) = environment.glob("lib/*/site-packages")
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {"pacgrade"}
        wheel.extractall(site)
    shutil.rmtree(source)
    # The dependencies are borrowed; the checkout's own path file there is not read.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    def installed(*arguments, cwd):
        done = subprocess.run(
            [environment / "bin" / "python", "-m", "pacgrade", *arguments], cwd=cwd, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    assert "All 100 grades equal" in installed("demo", "--students", "100", "--seed", "b", cwd=tmp_path)
    assert "not empty" in pacgrade("demo", "pacgrade-demo", cwd=tmp_path, ok=False).stderr
    room = Classroom(tmp_path / "pacgrade-demo")
    assert {"timeout", "error", "memory", "invalid", "unanswered", "partial"} < {
        part["verdict"] for row in room.results("hw1").values() for part in row["parts"].values()
    }
    solution = site / "pacgrade" / "bundled" / "solutions" / "vc" / "intervals.py"
    assert solution.exists()
    room.write("peek/s001/hw1.py", f"q1_dimension = 2 if open({str(solution)!r}).read() else 0")
    installed("grade", "hw1", "peek", cwd=room.root)
    assert room.results("hw1")["s001"]["parts"]["q1_dimension"]["verdict"] == "error"


def test_the_whole_loop_works_where_workers_are_spawned_as_on_macos_and_windows(tmp_path, monkeypatch, two_cores):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda method: spawn)
    monkeypatch.setenv("PACGRADE_SANDBOX", "portable")
    demo = run_demo(tmp_path / "demo", 24, print, no_report, "c")
    assert [grade.status for grade in demo.grades] == ["graded"] * 24
    # The judge's own words, not the general ones that feedback falls back on.
    with Gradebook(demo.gradebook) as book:
        parts = [part for grade in demo.grades for part in result_of(book, grade.attempt).parts.items()]
    lost = [(name, part.message) for name, part in parts if part.score < part.max_score]
    assert len(lost) > 50 and not [name for name, message in lost if not message]
    assert [verdict[:4] for verdict in verify(Course(ROOT), ["vc/intervals"], range(3, 29))] == [
        ("vc/intervals", 26, [], [])
    ]
