import pytest

from pacgrade.runtime.magics import Shell
from pacgrade.runtime.splitter import Splitter


def run(*cells):
    """The variables that the cells set, and the names that broken statements would have."""
    found, broken = {}, set()
    shell = Shell(found)
    for statement in Splitter(["a", "b", "c"]).split(cells, lambda position, text: None):
        if statement.code:
            shell.execute(statement.code)
        else:
            broken |= statement.names()[0]
    return {name: found[name] for name in "abc" if name in found}, broken & set("abc")


@pytest.mark.parametrize(
    "broken",
    [
        "b = (1 +",
        "b = [1, 2",
        "b = 'text",
        'b = """text',
        "b = 3 apples",
        "b =",
        "b = 2)",
        "b = “2”",
        "b = 010",
        "b = \0",
        "  b = 2",
        "b = " + "(" * 300 + ")" * 300,
        "def b(n)\n    return n",
        "def b(n):",
        "def b(n):\n    x = n\nreturn x",
        "def b(n):\n    x = n\n      return x",
        "def b(n):\n    x = n\n\treturn x",
        'def b(n):\n    """Never closed\n    return n',
        "def b(n):\n    print n",
        "@staticmethod\ndef b(n:\n    return n",
        "if True\n    b = 2",
    ],
)
def test_a_syntax_error_costs_only_its_answer(broken):
    assert run(f'a = 1\n{broken}\nc = 3\ndef d():\n    """Text."""\n') == ({"a": 1, "c": 3}, {"b"})


@pytest.mark.parametrize(
    "text",
    [
        'a = """Why\nb = 2\nc = """\nBecause\n"""',
        "a = '''Why\nb = 2\nc = r'''\nBecause\n'''",
        'def a():\n    """Open\n    return 1\nb = 2\ndef c():\n    """\n    # Shut\n    """',
        'a = """Why\n# %%\nb = 2\n# %%\n# Write it between """\nc = 3',
    ],
)
def test_a_stray_triple_quote_that_a_later_one_closes_costs_only_its_answer(text):
    found, broken = run(text)
    assert (found["b"], set(found), broken) == (2, {"b", "c"}, {"a"})


@pytest.mark.parametrize(
    "text", ['c = """As\nb = 3 is odd"""', '"""\n# %%\nb = 3\n# """', 'if a:\n    """\n    b = 3\n    """']
)
def test_an_answer_quoted_on_purpose_stays_text(text):
    found, broken = run(f"a = 1\nb = 2\n{text}\n")
    assert (found["b"], broken) == (2, set())


@pytest.mark.parametrize("after", [" b = 2", "# %%\n x = 1\n b = x"])
def test_a_stray_indent_spares_the_function_above(after):
    found, broken = run(f"def a():\n    return 1\n{after}\n")
    assert found["a"]() == 1 and broken == {"b"}


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\na = 1",
        "!pip install 'numpy (\na = 1",
        "!pip install \\\n   numpy\na = 1",
        "files = !ls\na = 1",
        "if True:\n    !pip install x\n    %load_ext y\n    a = 1",
        "%time a = 1",
        "%%time\na = 1",
        "a = 1\nlen?\n?len",
        "a = (7\n% 2)",
        "    a = 0\n    a = 1",
        "from __future__ import annotations\ndef f(x: Missing): pass\na = 1",
        'a = 1\n"""\na = 2\ndef old(:\n"""',
    ],
)
def test_notebook_habits_are_no_errors(cell):
    assert run("%%bash\nb = (", cell) == ({"a": 1}, set())
