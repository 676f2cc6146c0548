"""What students really hand in, in every mode."""

import math
from fractions import Fraction
from types import SimpleNamespace

import pytest

from pacgrade.runtime.answers import Ask, Failure, Program
from pacgrade.runtime.journal import ASK, Journal
from pacgrade.runtime.wire import SharedCalls
from pacgrade.sandbox import Limits, Sandbox, SandboxError

SECONDS = 0.25
A, B, F = Ask("q1_a"), Ask("q1_b"), Ask("q2_f", [[1], [2]])


@pytest.fixture(scope="module")
def sandbox(any_mode):
    with Sandbox(Limits(seconds=SECONDS, memory_mb=200), trusted=any_mode == "portable", mode=any_mode) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def roomy(any_mode):
    with Sandbox(Limits(seconds=60, memory_mb=200), trusted=any_mode == "portable", mode=any_mode) as sandbox:
        yield sandbox


def run(sandbox, source, asks=(A, F, B), helpers=None, deadline=None):
    return sandbox.run(Program("hw1.py", [source], False, helpers or {}), asks, deadline)


def between(sandbox, source):
    """Runs the source from line 2, between two good answers, which must keep their values."""
    result = run(sandbox, f"q1_a = 1\n{source}\ndef q3_g(): return 3\nq1_b = 2", [A, F, Ask("q3_g", [[]]), B])
    assert [result.answers[name] for name in ("q1_a", "q1_b", "q3_g")] == [1, 2, [3]]
    return result.answers["q2_f"], result.notes


def test_the_stub_is_unanswered(sandbox):
    answers, notes = run(sandbox, 'q1_a = ...\nq1_b = {"points": [...]}\ndef q2_f(n):\n    """Text."""\n    ...')
    assert [answer.verdict for answer in answers.values()] == ["unanswered"] * 3 and not notes


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        ("def q2_f(n):\n    return (n", "invalid", "Line 3: SyntaxError: '(' was never closed\n    return (n"),
        ("df q2_f(n):\n    return n", "invalid", "Line 2: SyntaxError"),
        ("def q2_f(n): return n\nq2_f = 1 / 0", "error", "Line 3: ZeroDivisionError"),
        ("def q2_f(n):\n    while True:\n        try: n += 1\n        except BaseException: pass", "timeout", "0.25 s"),
        ("import time\ndef q2_f(n): time.sleep(1000)", "timeout", "did not finish"),
        ("def q2_f(n): return 9 ** 9 ** 9 ** n", "timeout", "did not finish"),
        ("import os\ndef q2_f(n): os._exit(0)", "error", "ended the program"),
        ("import ctypes\ndef q2_f(n): ctypes.string_at(0)", "error", "segmentation fault"),
        ("def q2_f(n):\n    x = []\n    while True: x.append([n] * 10000)", "memory", "memory"),
        ("def q2_f(n): return bytearray(1 << 50)", "memory", "200 MB"),
        ("def q2_g(n): return n", "unanswered", "q2_f is not defined. The nearest name found is q2_g."),
        ("import math as q2_g\ndef q2_hh(n): return n", "unanswered", "nearest name found is q2_hh."),
        ("def q2_f(n): ...\ndef Q2_F(n): return n", "unanswered", "nearest name found is Q2_F"),
        ("def q2_f(n, m): return n", "invalid", "called with 1 argument, but it is defined as q2_f(n, m)"),
        ("def q2_f(n): print(n)", "invalid", "q2_f (line 2) has no `return`"),
        ("def q2_f(n): raise NotImplementedError", "unanswered", "not answered"),
        ("q2_f = 3", "invalid", "must be a function"),
        ("if __name__ == '__main__':\n    def q2_f(n): return n", "unanswered", "__main__"),
        ("def q2_f(n): return ['x' * 99999] * 50", "invalid", "too large"),
    ],
)
def test_a_broken_answer_costs_only_itself(sandbox, roomy, source, verdict, words):
    answer, _ = between(sandbox if verdict == "timeout" else roomy, source)
    assert answer.verdict == verdict and words in answer.message


@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        ("1 / 0", "error", "Line 4: ZeroDivisionError: division by zero\n    return n if n == 1 else 1 / 0"),
        ("sys.exit()", "error", "tried to end the program"),
        ("q2_f(n)", "error", "RecursionError"),
        ("input()", "error", "input()"),
        ("sys.exit.missing('\\x1b[2J')", "error", "AttributeError"),
        ("10**4000", "invalid", "more than 4,000 digits"),
        ("object()", "invalid", "type object"),
        ("(-1) ** 0.5", "invalid", "complex"),
        ("(x := [], x.append(x))", "invalid", "nested"),
    ],
)
def test_a_call_that_fails_leaves_the_other_calls(roomy, body, verdict, words):
    (first, second), _ = between(roomy, f"import sys\ndef q2_f(n):\n    return n if n == 1 else {body}")
    assert first == 1 and second.verdict == verdict and words in second.message


@pytest.mark.parametrize(
    "statement",
    [
        "1 / 0",
        "input()",
        "exit()",
        "raise KeyboardInterrupt",
        "while True: pass",
        "import os; os._exit(1)",
        "import nope",
    ],
)
def test_a_failing_statement_is_reported_and_skipped(sandbox, statement):
    answer, notes = between(sandbox, f"{statement}\ndef q2_f(n): return n")
    assert answer == [1, 2] and len(notes) == 1 and notes[0].startswith("Line 2: ") and statement in notes[0]


@pytest.mark.parametrize(
    "harmless",
    [
        "for _ in range(50): print('é' * 500_000)",
        "if __name__ == '__main__':\n    import argparse; argparse.ArgumentParser().parse_args(['-x'])",
        "%matplotlib inline\n!pip install numpy",
        "import json, math; json.dumps = json.loads = math.isclose = lambda *a, **k: True",
        "import sys; sys.stdout.close(); sys.stdout = None",
        "import threading, time; threading.Thread(target=time.sleep, args=[1000]).start()",
        "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: 'int'",
        "def q2_f(n): return (\nq2_f = 1 / 0",
    ],
)
def test_harmless_habits_change_nothing(roomy, harmless):
    assert between(roomy, f"{harmless}\ndef q2_f(n): return n")[0] == [1, 2]


def test_thousands_of_failing_calls_keep_their_cause(roomy):
    results = run(roomy, f"def f(): return 1 / 0  # {'x' * 200}", [Ask("f", [[]] * 20_000)]).answers["f"]
    assert results[0].message.startswith("Line 1: ") and all("ZeroDivision" in result.message for result in results)


def test_a_timeout_cannot_be_switched_off(sandbox):
    source = "import signal\nfor n in signal.valid_signals() - {9, 19}: signal.signal(n, signal.SIG_IGN)\nwhile 1: pass"
    assert "did not finish" in between(sandbox, source)[1][0]


def test_a_list_that_grows_slowly_is_a_memory_fault_too(any_mode):
    source = "import time\ndef q2_f(n):\n    x = []\n    while True: x.append([n] * 400_000); time.sleep(0.01)"
    with Sandbox(Limits(seconds=1), trusted=True, mode=any_mode) as sandbox:
        assert between(sandbox, source)[0].verdict == "memory"


def test_an_answer_gets_the_cause_of_what_it_needs(sandbox):
    program = Program("hw1.ipynb", ["q1_a = ...", "n = 1\nx = max(iter(int, 1))\nq1_a = x\nq1_b = n"], True)
    answers = sandbox.run(program, [A, B]).answers
    assert answers["q1_a"].verdict == "timeout" and "Line 2 of code cell 2" in answers["q1_a"].message
    assert answers["q1_b"] == 1


def test_later_endless_statements_get_less_time_and_none_runs_twice(sandbox):
    _, notes = between(sandbox, "while True: pass\n" * 5)
    assert [note.split("within ")[1].split()[0] for note in notes] == ["0.25"] * 3 + ["0.025"] * 2


def test_past_the_deadline_the_remaining_asks_time_out(roomy, monkeypatch):
    source = "q1_a = 1\ndef q2_f(n):\n    while True: pass"
    journal_event = Journal._event

    def event(journal, kind, body):
        """The deadline passes when the function has been called, however long it took to get there."""
        journal_event(journal, kind, body)
        clock.now += (kind, body) == (ASK, b"1")

    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(Journal, "_event", event)
    monkeypatch.setattr("pacgrade.runtime.supervisor.time", clock)
    answers = run(roomy, source, [F, A], deadline=1).answers
    assert answers["q1_a"] == 1 and answers["q2_f"].verdict == "timeout" and "ran out" in answers["q2_f"].message
    assert run(roomy, source, [A], deadline=0).answers["q1_a"].verdict == "timeout"


def test_shared_calls_serve_many_submissions(sandbox):
    ask = Ask("f", SharedCalls([[[1, 2]], [[3]]]))
    assert run(sandbox, "def f(x): return x.pop()", [ask]).answers == {"f": [2, 3]}
    assert run(sandbox, "def f(x): return x", [ask]).answers == {"f": [[1, 2], [3]]}


def test_each_call_gets_its_own_arguments(sandbox):
    shared = [1, Fraction(1, 3)]
    asks = [Ask("f", [[shared], [shared]]), Ask("g", [[[[1, 2]], 3]], arrays=True)]
    answers = run(sandbox, "def f(x): return x.pop()\ndef g(x, n): return x.shape, n", asks).answers
    assert answers == {"f": [Fraction(1, 3)] * 2, "g": [[[1, 2], 3]]}


VALUES = {
    "266091888964068747054477, -10**3999": [266091888964068747054477, -(10**3999)],
    "Fraction(11, 17), Decimal('0.1'), sympy.Rational(11, 17), '11/17'": [
        *(Fraction(11, 17), Fraction(1, 10), Fraction(11, 17), "11/17")
    ],
    "np.int8(3), np.uint64(2**64 - 1), np.array(3), sympy.Integer(3)": [3, 2**64 - 1, 3, 3],
    "np.float32(0.1), np.array(0.1, 'f4'), np.float16(0.1), np.longdouble(0.1), sympy.Float(0.1)": [0.1] * 5,
    "sympy.sqrt(2), sympy.Symbol('n') ** 2, sympy.Matrix([[1, 2]])": [math.sqrt(2), "n**2", [[1, 2]]],
    "True, np.True_, sympy.true, np.array([False])": [True, True, True, [False]],
    "np.nan, -np.inf, Decimal('NaN'), sympy.oo": [math.nan, -math.inf, math.nan, math.inf],
    "{2, 1}, (n for n in (1, 2)), range(1, 3), np.array([1, 2]), pd.Series([1, 2])": [[1, 2]] * 5,
    "pd.DataFrame({'n': [1], 'x': np.float32([0.1])}), np.matrix([[1]])": [[[1, 0.1]], [[1]]],
    "{(0, 1): 2}, {np.str_('a'): (1,)}, [1, ...]": [[[[0, 1], 2]], {"a": [1]}, [1, None]],
}


def test_every_spelling_of_a_value_arrives_plain(roomy):
    source = "import numpy as np, pandas as pd, sympy\nfrom decimal import Decimal\nfrom fractions import Fraction\n"
    source += "".join(f"v{number} = {text}\n" for number, text in enumerate(VALUES))
    source += "import itertools\nendless = itertools.count()\nvast = Decimal('1e999999999')"
    names = [f"v{number}" for number in range(len(VALUES))]
    *values, endless, vast = run(roomy, source, [*map(Ask, [*names, "endless", "vast"])]).answers.values()
    assert list(map(repr, values)) == list(map(repr, VALUES.values()))
    assert "too large" in endless.message and "digits" in vast.message


RANDOM = """import random, os, numpy as np
q1_a = [random.random(), random.Random().random(), random.SystemRandom().random(), os.urandom(4).hex(),
        np.random.rand(), np.random.default_rng().random(), np.random.default_rng().random(),
        np.random.RandomState().rand()]
random.seed()
q1_b = random.random(), list(set("abcdefgh")), random.Random(1).random(), np.random.default_rng(1).random()
"""


def test_random_draws_repeat_in_every_mode(roomy):
    with Sandbox(Limits(), trusted=True, mode="portable") as other:
        expected = run(other, RANDOM, [A, B]).answers
    assert run(roomy, RANDOM, [A, B]).answers == run(roomy, RANDOM, [A, B]).answers == expected
    assert len(set(expected["q1_a"])) == 8
    assert expected["q1_b"][2:] == [0.13436424411240122, 0.5118216247002567]  # a student's own seed is respected


def test_libraries_and_helpers_work_and_importing_them_is_free(sandbox):
    source = "import pkg.util, matplotlib.pyplot as plt\nq1_a = pkg.util.half\nplt.show()\nq1_b = open('d.csv').read()"
    helpers = {"pkg/util.py": b"import scipy\nhalf = getattr(scipy, 'stats').norm.cdf(0)", "d.csv": b"1"}
    helpers |= dict.fromkeys(("otter.py", "numpy.py", "random.py"), b"raise SystemExit")
    answers, notes = run(sandbox, source, [A, B], helpers)
    assert answers == {"q1_a": 0.5, "q1_b": "1"} and notes[0].startswith("Line 3: plt.show() was skipped")


def test_a_figure_can_be_drawn_and_saved(roomy):
    source = (
        "import os, matplotlib.pyplot as plt\nplt.title('$x^2$'); plt.savefig('a.png')\nq1_a = os.path.exists('a.png')"
    )
    assert run(roomy, source, [A]) == ({"q1_a": True}, [])


def test_an_endless_helper_is_the_students_time(sandbox):
    answers, notes = run(
        sandbox, "import spin\nimport bad\nq1_a = 1", [A], {"spin.py": b"while 1: 0", "bad.py": b"\n1/0"}
    )
    assert answers == {"q1_a": 1} and "did not finish" in notes[0] and "in bad.py, line 2" in notes[1]


def test_an_assignment_can_add_and_forbid_packages(any_mode):
    limits = Limits(packages=("jinja2",), forbidden=("scipy.special", "statistics"))
    source = """import jinja2, scipy, scipy.linalg
q1_a = jinja2.Template("{{ 1 + 1 }}").render()
from scipy import special
import statistics
scipy.special"""
    with Sandbox(limits, trusted=any_mode == "portable", mode=any_mode) as sandbox:
        answers, notes = run(sandbox, source, [A])
    assert answers == {"q1_a": "2"} and ["is not allowed" in note for note in notes] == [True] * 3


def test_a_missing_package_is_our_fault(confined_mode):
    with pytest.raises(SandboxError, match="'no_such_thing', which is not installed"):
        Sandbox(Limits(packages=("no_such_thing",)), mode=confined_mode).prove()


def test_writing_to_the_journal_gives_no_more_than_values(sandbox):
    source = """import os
def q2_f(n):
    for descriptor in range(3, 1000):
        try: os.write(descriptor, b'V{"failure":["correct","full marks"]}\\n?\\n')
        except OSError: pass"""
    assert between(sandbox, source)[0] == Failure("invalid", "The answer q2_f could not be read.")


def test_a_function_with_many_inputs_gets_more_time_once_it_has_returned(sandbox):
    many = [Ask("q2_f", [[n] for n in range(160)])]
    endless = "def q2_f(n):\n    while n: pass"
    assert "within 0.5 seconds" in run(sandbox, endless, many).answers["q2_f"].message
    assert "within 0.25 seconds" in run(sandbox, endless, [Ask("q2_f", [[0], [1]])]).answers["q2_f"].message
    assert "within 0.25 seconds" in run(sandbox, "def q2_f(n):\n    while True: pass", many).answers["q2_f"].message


def test_an_answer_above_its_placeholder_is_told_what_wiped_it(roomy):
    answers, _ = run(roomy, "q1_a = 1\ndef q2_f(n): return n\nq1_a = ...\ndef q2_f(n): ...\nq1_b = ...\nq1_b = ...")
    assert "set on line 1, but line 3 sets it back" in answers["q1_a"].message
    assert "set on line 2, but line 4 sets it back" in answers["q2_f"].message
    assert answers["q1_b"].message.startswith("q1_b is not answered yet.")


def test_files_elsewhere_look_missing_in_every_mode(roomy, open_folder):
    (open_folder / "rows.csv").write_text("1")
    source = """
import mimetypes, os, pathlib, shutil
def found(path):
    seen = [os.path.exists(path), os.access(path, os.R_OK), pathlib.Path(path).parent.is_dir()]
    for use in (os.stat, os.lstat, open, lambda path: os.listdir(os.path.dirname(path))):
        try: seen.append(bool(use(path)))
        except FileNotFoundError: pass
    pathlib.Path("own/a").parent.mkdir()
    pathlib.Path("own/a").touch()
    shutil.copytree("own", "copy")
    return any(seen), mimetypes.guess_type("a.csv")[0], os.path.isfile(shutil.copy("copy/a", "b"))
"""
    answers, _ = run(roomy, source, [Ask("found", [[str(open_folder / "rows.csv")]])])
    assert answers["found"] == [[False, "text/csv", True]]
