"""Fuzzes the submission splitter: `python fuzz/splitter.py [SECONDS]`. The test suite runs the first seeds."""

import ast
import contextlib
import random
import warnings

from pacgrade.runtime.splitter import Splitter, Statement

# Ways to write an answer. NAME ends up as NUMBER, or as a function that returns it.
ANSWERS = [
    "NAME = NUMBER",
    "NAME: int = NUMBER  # it's (not) \"open",
    "NAME = (NUMBER\n% 1000)",
    "NAME = [\nNUMBER,\n2,\n][0]",
    "NAME = \\\nNUMBER",
    "x = 1; NAME = NUMBER",
    "NAME, y = NUMBER, ')'",
    'NAME = len("""\nprose (\n""") * 0 + NUMBER',
    "if False:\n    NAME = 0\nelse:\n    NAME = NUMBER",
    "try:\n    1 / 0\nexcept ZeroDivisionError:\n    NAME = NUMBER\nfinally:\n    pass",
    "for i in range(2):\n\n# a comment at the margin\n    NAME = NUMBER",
    'def NAME():\n    """A docstring."""\n    return NUMBER',
    "def NAME(\na=1,\n):\n\treturn NUMBER",
    "def NAME():\n    '''Two\nlines at the margin\n    '''\n    z = [1,\n         2]\n    return NUMBER",
    "@(lambda f: f)\n@(lambda f: f)\ndef NAME():\n    return NUMBER",
]
BETWEEN = ["\n", "\n\n", "\n# %%\n", '\n# don\'t """ (\n', "\n\f\n"]
DAMAGE = [*"()[]{}'\":=$?,`\0\t ", '"""', "'''", " def ", " if ", "“", "\n", "\n  ", "\n%", "\n!"]


def split(cells: list[str], names: list[str]) -> list[Statement]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        statements = list(Splitter(names).split(cells, lambda position, text: None))
        for statement in statements:
            statement.names()
    return statements


def values(statements: list[Statement], names: list[str]) -> list[object]:
    found: dict[str, object] = {}
    for statement in statements:
        if statement.code:
            with contextlib.suppress(Exception):
                exec(statement.code, found)
    return [found.get(name) for name in names]


def compiles(text: str) -> bool:
    with warnings.catch_warnings(), contextlib.suppress(SyntaxError, ValueError):
        warnings.simplefilter("ignore")
        return bool(compile(text, "", "exec"))
    return False


def trial(seed: int) -> None:
    """Valid code splits as Python parses it; damage to one answer spares the others; no text breaks the splitter."""
    rng = random.Random(seed)
    names = [f"q{number}_a" for number in range(rng.randint(2, 6))]
    answers = [rng.choice(ANSWERS).replace("NAME", name).replace("NUMBER", str(n)) for n, name in enumerate(names)]
    gaps = [rng.choice(BETWEEN) for _ in names]
    source = "".join(map(str.__add__, answers, gaps))
    statements = split([source], names)
    assert all(statement.code for statement in statements)
    parsed = [ast.dump(node) for statement in statements for node in ast.parse(statement.text).body]
    assert parsed == [ast.dump(node) for node in ast.parse(source).body]
    lines = source.split("\n")
    assert all(statement.text.split("\n")[0] in lines[statement.position] for statement in statements)

    victim = rng.randrange(len(names))
    cut = rng.randint(1, len(answers[victim]))
    answers[victim] = answers[victim][:cut] + rng.choice(DAMAGE) + answers[victim][cut + rng.randrange(2) :]
    source = "".join(map(str.__add__, answers, gaps))
    # A stray triple quote that a later one closes neatly makes a valid statement, like code commented out on purpose.
    if not compiles(source) and not ('""' in answers[victim] and 'len("""' in "".join(answers[victim + 1 :])):
        for number, found in enumerate(values(split([source], names), names)):
            assert number == victim or (found() if callable(found) else found) == number, source

    pieces = [*DAMAGE, *BETWEEN, *answers, "\\", "@", ";", "%time ", "%%time\n", "else", "return"]
    split(["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(2)], names)


if __name__ == "__main__":
    from trials import run_trials

    run_trials(trial)
