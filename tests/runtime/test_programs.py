import json

import pytest

from pacgrade.runtime import programs, wire
from pacgrade.runtime.answers import Invalid
from pacgrade.runtime.programs import read_program


@pytest.mark.parametrize("name", ["hw1.py", "hw1 (1).py", "hw1.py.txt"])
@pytest.mark.parametrize("data", [b"a = 1\nb = 2\n", b"\xef\xbb\xbfa = 1\r\nb = 2\r\n", b"a = 1\rb = 2\r"])
def test_a_script_reads_the_same_however_it_was_saved(name, data):
    assert read_program(name, data).cells == ["a = 1\nb = 2\n"]


@pytest.mark.parametrize("name", ["hw1.ipynb", "HW1.IPYNB", "hw1.ipynb.txt", "hw1.ipynb.json"])
def test_a_notebook_gives_its_code_cells_whatever_its_kernel(name):
    cells = [
        {"cell_type": "markdown", "source": "a = 0"},
        {"cell_type": "code", "source": ["a = 1\r\n", "b = 2"]},
        {"cell_type": "raw", "source": "a = 0"},
        {"cell_type": "code", "source": "c = 3"},
    ]
    text = json.dumps({"cells": cells, "metadata": {"kernelspec": {"name": "conda-env-mine-py"}}})
    program = read_program(name, text.encode("utf-8-sig"))
    assert (program.cells, program.notebook) == (["a = 1\nb = 2", "c = 3"], True)


REFUSED = {
    "UTF-8 text .see line 2": ("a.py", b"a = 1\n# caf\xe9\n", {}),
    "not valid JSON": ("a.ipynb", b'{"cells": [', {}),
    "no readable list": ("a.ipynb", b'{"cells": [{"cell_type": "code", "source": [1]}]}', {}),
    "list of cells": ("a.ipynb", b"[" * 100_000, {}),
    "too much saved output": ("a.ipynb", b"[]," * (programs.MAX_JSON_CONTAINERS + 1), {}),
    "limit of 32 MB": ("a.py", bytes(programs.MAX_FILE_BYTES + 1), {}),
    "characters of code": ("a.py", b"#" * (programs.MAX_CODE_CHARACTERS + 1), {}),
    "lines of code": ("a.py", b"\n" * programs.MAX_LINES, {}),
    "200 other files": ("a.py", b"", {f"{n}.py": b"" for n in range(201)}),
    "16 MB in all": ("a.py", b"", {"data": bytes(programs.MAX_HELPER_BYTES + 1)}),
    "does not stay inside": ("a.py", b"", {"../b.py": b""}),
    "inside the submission": ("a.py", b"", {"/tmp/b.py": b""}),
    "name of another file": ("a.py", b"", {"b": b"", "b/c.py": b""}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_unreadable_upload_is_refused_with_the_cause(cause):
    with pytest.raises(Invalid, match=cause):
        read_program(*REFUSED[cause])


FORGED = {
    wire.TOO_DEEP: [b"[" * 34 + b"]" * 34, b"[" * 500_000],
    wire.TOO_MANY_DIGITS: [b"1" * 4001, b'{"fraction":[1,' + b"7" * 2_000_000 + b"]}"],
    wire.TOO_LARGE: [b"[" + b"0," * wire.MAX_VALUES + b"0]", b" " * (wire.MAX_ANSWER_BYTES + 1)],
    wire.TOO_LONG: [b'"' + b"x" * (wire.MAX_TEXT + 1) + b'"'],
    wire.UNREADABLE: [b'{"failure":["correct",""]}', b'[{"failure":["error",""]}]', b'{"fraction":[1,0]}', b"1 2"],
}


@pytest.mark.parametrize("cause", FORGED)
def test_the_trusted_side_enforces_the_limits_on_values(cause):
    for data in FORGED[cause]:
        with pytest.raises(Invalid, match=cause):
            wire.decode_answer(data, None)


def test_printed_commas_and_brackets_do_not_count_against_a_notebook():
    printed = {"output_type": "stream", "text": ['[1, "\\', "[{,," * (programs.MAX_JSON_CONTAINERS // 2 + 1)]}
    text = json.dumps({"cells": [{"cell_type": "code", "source": "a = 1", "outputs": [printed]}]})
    assert read_program("a.ipynb", text.encode()).cells == ["a = 1"]
