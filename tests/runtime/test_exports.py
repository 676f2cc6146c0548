"""Notebooks saved as scripts. Each gives `got = 7` in Jupyter."""

import re

import jupytext
import pytest
from nbformat import v4

from pacgrade.runtime import exports
from pacgrade.runtime.magics import Shell
from pacgrade.runtime.splitter import Splitter

NOTEBOOKS = {
    "a timed line": ["got = ...", "%time got = 7"],
    "a timed value": ["got = 0", "got = %time 7"],
    "in a loop": ["got = 0\nfor i in (3, 4):\n    %time got += i"],
    "in a function": ["def f():\n    %time a = 7\n    return a\ngot = f()"],
    "over two lines": ["%time got = (3 +\n    4)"],
    "a timed cell": ["%%time\ndef f():\n\n    return 7\n\ngot = f()"],
    "timeit": ["n = 3", "%%timeit -n1 -r1\nn = 0\n\nn = 1", "%%timeit -n1 -r1\nn = 2", "got = n + 4"],
    "a file": ["%%writefile m.py\ndef f():\n    return 7", "%run m.py", "got = f()"],
    "another language": ["got = 7", "%%bash\ngot=3", "%%markdown\n%time got = 3"],
    "a remainder": ["%time n = 15\ngot = (n\n% 8)"],
    "a comment": ["%precision 3\ngot = 7", "# %time got = 3"],
    "a magic in a string": ['%precision 3\nold = """\n# %%\n%%timeit\n"""\ngot = 7'],
}
COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"


def by_jupytext(format, **settings):
    def export(cells):
        cells = [*map(v4.new_code_cell, cells), v4.new_markdown_cell("%time got = 5")]
        kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
        notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel, "jupytext": settings})
        return jupytext.writes(notebook, f"py:{format}")

    return export


def by_vs_code(cells):
    return "\n\n".join(f"# %%\n{cell}" for cell in cells)


def by_colab(cells):
    marked = [re.sub("(?m)^" if cell.startswith("%%") else "(?m)^(?= *%)", "# ", cell) for cell in cells]
    return "\n\n".join(COLAB * (new != cell) + new for cell, new in zip(cells, marked))


EXPORTS = {
    **{format: by_jupytext(format) for format in ("percent", "light", "hydrogen", "sphinx")},
    "VS Code": by_vs_code,
    "VS Code, commented": lambda cells: re.sub("(?m)^(?= *%)", "#!", by_vs_code(cells)),
    "Colab": by_colab,
}


def got(script):
    shell = Shell({"__name__": "submission", "__file__": "hw.py"})
    for statement in Splitter().split([script], lambda position, text: None):
        assert statement.code, statement.error
        shell.execute(statement.code)
    return shell.user_ns["got"]


@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_runs_as_its_notebook(tool, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scripts = {name: EXPORTS[tool](cells) for name, cells in NOTEBOOKS.items()}
    if tool == "sphinx":
        del scripts["another language"]  # that format leaves out the line %%bash
    assert {name: got(script) for name, script in scripts.items()} == dict.fromkeys(scripts, 7)
    for script in scripts.values():
        assert "\n".join(exports.read(script).pieces).count("\n") == script.count("\n")


def test_an_export_that_does_not_name_jupytext_is_right_or_in_doubt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sure = set()
    for name, cells in NOTEBOOKS.items():
        script = by_jupytext("percent", notebook_metadata_filter="-all")(cells)
        in_doubt = exports.read(script).in_doubt
        assert got(script + exports.ALL_RAN * bool(in_doubt)) == 7, name
        sure |= set() if in_doubt else {name}
    assert {"a timed line", "in a function", "a comment"} <= sure and "a timed value" not in sure


@pytest.mark.parametrize("start", ["", "# In[1]:\n", "# %%\n%precision 3\n"])
def test_a_students_own_comment_stays_one(start):
    script = f"{start}got = 7\n# %time got = 3\n# %run other.py\n"
    assert (got(script), exports.read(script).in_doubt) == (7, [])
