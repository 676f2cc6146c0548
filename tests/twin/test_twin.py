"""The kit's check, grading and a real IPython kernel, on the same answers."""

import json
import runpy
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel

from helpers import Classroom
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.grading.grader import Grader, Job, open_sandbox
from pacgrade.runtime.kit import live
from pacgrade.runtime.kit.work import Kit, check_work, find_work
from submission_cases import as_notebook

CORPUS = runpy.run_path(str(Path(__file__).with_name("corpus.py")))
HELPERS, NOTEBOOKS, SCRIPTS = CORPUS["HELPERS"], CORPUS["NOTEBOOKS"], CORPUS["SCRIPTS"]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course")).sums("packages: [mdurl]\n")
    room.edit("problems/assignments/hw.yaml", "seconds: 0.5", "seconds: 0.3")
    room.release("hw", "ann")
    for name, text in HELPERS.items():
        room.write(f"out/hw/students/ann/{name}", text)
    return room


@pytest.fixture(scope="module")
def kit(room):
    return Kit(str(room.root / "out/hw/students/ann"))


@pytest.fixture(scope="module")
def both(room, kit):
    """The check's outcome and grading's result for q1_total, given a file. What is handed in is what `--pack` packs."""
    with room.book() as book:
        release, variants = load_release(book, "hw"), variants_of(book, "hw", "ann")
    with open_sandbox(release, True, [room.root]) as sandbox:

        def run(name, data):
            Path(kit.path(name)).write_bytes(data)
            work = find_work(kit, kit.path(name))
            (outcome,) = check_work(kit, work, kit.select(["q1_total"])).outcomes
            result = Grader(release, {}, sandbox).grade(Job({name: data, **work.program.helpers}, variants))
            return outcome, result.parts["q1_total"]

        yield run


@pytest.fixture(scope="module")
def in_ipython(tmp_path_factory):
    """Runs cells in a kernel that has forgotten the last ones, and gives `got`."""
    folder = tmp_path_factory.mktemp("kernel")
    (folder / "helper.py").write_text(HELPERS["helper.py"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "settings"))
        manager, client = start_new_kernel(startup_timeout=300, cwd=folder)

    def run(cells):
        client.execute("get_ipython().reset()", silent=True, reply=True)
        for cell in filter(str.strip, cells):
            reply = client.execute(cell, reply=True)["content"]
            assert reply["status"] == "ok", reply
        reply = client.execute("", silent=True, user_expressions={"got": "got"}, reply=True)["content"]
        return reply["user_expressions"]["got"]["data"]["text/plain"]

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_gives_what_ipython_gives(name, kit, both, in_ipython):
    outcome, part = both("hw.ipynb", as_notebook(*NOTEBOOKS[name], f"{kit.header.line()}\nq1_total = got"))
    assert outcome.passed, outcome.message
    assert part.answer == in_ipython(NOTEBOOKS[name]), part.message


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_check_and_grading_agree(name, room, kit, both):
    code, expected, says = SCRIPTS[name]
    script = f"{kit.header.line()}\nELSEWHERE = {str(room.root / 'roster.csv')!r}\n{code}\nq1_total = got\n"
    outcome, part = both("hw.py", script.encode())
    if isinstance(expected, int):
        assert (outcome.passed, part.answer) == (True, str(expected)), (outcome.message, part.message)
    else:
        # `got` is missing, so q1_total has an error even where `got` is invalid.
        assert outcome.verdict == part.verdict == expected.replace("invalid", "error"), part.message
        assert outcome.message == part.message and says in part.message


def test_work_is_held_if_it_turns_on_a_magic_that_an_export_may_have_commented_out(room, kit):
    def script(timed):
        return f"{kit.header.line()}\n# %%\nn = 7\n# %time n = {timed}\nq1_total = n\n".encode()

    with room.book() as book:
        release, variants = load_release(book, "hw"), variants_of(book, "hw", "ann")
    with open_sandbox(release, True, [room.root]) as sandbox:
        jobs = [Job({"hw.py": script(timed)}, variants, chosen) for timed, chosen in ((8, ""), (7, ""), (8, "hw.py"))]
        differs, same, settled = map(Grader(release, {}, sandbox).grade, jobs)
    assert "depend on line 4: this notebook command is in a comment" in differs.held
    assert same.parts["q1_total"].answer == settled.parts["q1_total"].answer == "7"
    Path(kit.path("hw.py")).write_bytes(script(8))
    (note,) = check_work(kit, find_work(kit, kit.path("hw.py")), kit.select(["q1_total"])).notes
    assert note.startswith("Line 4: this notebook command is in a comment")


def test_a_function_that_reads_unfinished_work_gets_its_cause(kit):
    Path(kit.path("hw.py")).write_text("n = 0\nwhile True: n += 1\ndef q1_line(x): return n * x\nq1_total = n + 1")
    total, _, line = check_work(kit, find_work(kit, kit.path("hw.py")), kit.select([])).outcomes
    assert total.verdict == line.verdict == "timeout" and "Line 2" in line.message


def test_a_check_cell_fails_what_works_only_in_the_kernel(kit, in_ipython):
    def checked(*cells):
        start = f"from {live.__name__} import Kit, outcome_of\nkit = Kit({kit.folder!r})"
        return in_ipython([*cells, start, "got = outcome_of(kit, 'q1_total', globals()).message"])

    assert "right form" in checked("q1_total = 1 / 1", "%run helper.py\nq1_total = %time twice(size)")
    refusal = checked("import rich", "q1_total = len(rich.__name__)")
    assert "would not in grading" in refusal and "No module named" in refusal and "code cell" not in refusal


def test_an_nbformat_3_notebook_is_read(kit, both):
    cells = [
        {"cell_type": "heading", "source": "A"},
        {"cell_type": "code", "input": [kit.header.line(), "\nq1_total = 7"]},
    ]
    outcome, part = both("hw.ipynb", json.dumps({"worksheets": [{"cells": cells}], "nbformat": 3}).encode())
    assert outcome.passed and part.answer == "7"
