"""The notebook and Otter's test files, in real kernels on a computer without pacgrade."""

import json
import re

import nbformat
import pytest

from kits import ANSWERS, Computer, Homework, code_cells
from pacgrade.runtime.answers import Ask, Program
from pacgrade.runtime.portable import run_portable


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    return Homework(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def computer(tmp_path_factory):
    return Computer(tmp_path_factory.mktemp("python"))


def executed(computer, path):
    """The outputs of each code cell, by its source. A cell that raises fails the run."""
    document = nbformat.read(path, 4)
    document.cells.append(nbformat.v4.new_code_cell("import importlib.util as u; assert not u.find_spec('pacgrade')"))
    nbformat.write(document, path)
    done = computer.run("-m", "nbconvert", "--to", "notebook", "--execute", "--inplace", path.name, cwd=path.parent)
    assert done.returncode == 0, done.stderr
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return {cell.source.split("  #")[0]: json.dumps(cell.outputs) for cell in cells}


def test_the_notebook_is_valid_and_has_the_scripts_answers(homework):
    files = homework.files()
    nbformat.validate(json.loads(files["hw.ipynb"]))
    blanks = [cell for cell in code_cells(files["hw.ipynb"]) if cell.endswith("...")]
    assert len(blanks) == len(ANSWERS) and all(f"\n{blank}\n" in files["hw.py"] for blank in blanks)
    text = "\n".join(cell["source"] for cell in json.loads(files["hw.ipynb"])["cells"])
    assert r"$x \in \mathbb R$" in text and '<img alt="A rising line" src="data:image/png;base64,iVBOR' in text


def test_alone_with_otter(homework, computer, tmp_path):
    (tmp_path / "alone").mkdir()
    changes = {
        "q1_line": "def q1_line(x):\n    return x / nought",
        "q3_count": "q3_count = len(open('rows.csv').read())",
    }
    outputs = executed(computer, homework.solve(tmp_path / "alone" / "hw.ipynb", **changes))
    assert "NameError" in outputs['grader.check("q1")'] and "return x / nought" in outputs['grader.check("q1")']
    assert "passed!" in outputs['grader.check("q2")'] and "passed!" in outputs['grader.check("q3")']
    assert "image/png" in outputs['plot_answer("q2_lower")']


def test_alone_and_blank_without_otter(homework, tmp_path):
    (tmp_path / "alone").mkdir()
    (path := tmp_path / "alone" / "hw.ipynb").write_text(homework.files()["hw.ipynb"])
    outputs = executed(Computer(tmp_path / "python", without=("pacgrade", "otter")), path)
    assert any("Otter is not installed" in output for output in outputs.values())
    assert all("FAIL" in outputs[f'grader.check("{name[:2]}")'] for name in ANSWERS)
    assert all(f"{name} is not answered" in outputs[f'grader.check("{name[:2]}")'] for name in ANSWERS)
    assert "Nothing to draw" in outputs['plot_answer("q2_lower")']


def test_stock_otter_check_tells_a_scripts_blank_answers_from_its_solved_ones(homework, computer, tmp_path):
    kit = homework.write(tmp_path / "kit")
    homework.solve(kit / "hw.py", q1_total="q1_total = ...", q1_line="def q1_line(x):\n    ...")
    done = computer.run("-m", "otter", "check", "hw.py", cwd=kit)
    assert re.findall(r"(\w+) is not answered", done.stdout) == ["q1_total", "q1_line"], done.stdout + done.stderr
    assert re.findall(r"(\w+) results: All test cases passed", done.stdout) == ["q2", "q3"]


def test_stock_otter_check_passes_a_solved_notebook(homework, computer, tmp_path):
    kit = homework.write(tmp_path / "kit")
    homework.solve(kit / "hw.ipynb")
    assert computer.run("-m", "otter", "check", "hw.ipynb", cwd=kit).stdout.strip() == "All tests passed!"


def test_in_grading_the_set_up_and_check_cells_do_nothing(homework, tmp_path):
    cells = code_cells(homework.solve(tmp_path / "hw.ipynb").read_text())
    probe = "import os, sys\nseen = os.listdir() + [m for m in sys.modules if m.startswith(('otter', 'kit_', 'tempf'))]"
    run = run_portable(Program("hw.ipynb", [*cells, probe], True), [Ask("seen"), Ask("q2_dimension")], 5)
    assert run == ({"seen": [], "q2_dimension": 2}, [])


def test_a_check_cell_stops_an_endless_answer(homework, tmp_path, monkeypatch):
    from pacgrade.runtime.kit import live

    def endless(x):
        while True:
            pass

    monkeypatch.setattr(live, "EXTRA_SECONDS", 0)
    kit = live.Kit(str(homework.write(tmp_path)))
    assert live.outcome_of(kit, "q1_line", {"q1_line": endless}).verdict == "timeout"
