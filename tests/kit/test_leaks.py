import base64
import gzip
import hashlib
import json
from pathlib import Path

import pytest

from kits import Homework
from pacgrade import theory
from pacgrade.course.drawing import draw_question, draw_variant
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_assignment, load_problem
from pacgrade.kit.folder import KitMaker
from pacgrade.kit.leaks import find_leaks, keys_in_statement
from pacgrade.zips import zipped

BANK = Course(BUNDLED)
SECRET = hashlib.sha256(b"made up").hexdigest()


@pytest.mark.parametrize("name", BANK.assignments())
def test_no_built_in_assignment_leaks(name):
    release = load_assignment(BANK, name)
    maker = KitMaker(BANK, release)
    classmate, own = (draw_variant(release, SECRET.encode(), student) for student in ("classmate7", "own8"))
    maker.files(classmate, "Made Up Classmate")
    private = {"the secret": SECRET, "a name": "Classmate", "an id": "classmate7", "a code": classmate.code}
    private |= {f"the seed of {draw.key}": draw.seed for draw in own.draws}
    assert find_leaks(maker.files(own, "Made Up"), own.questions(release), private) == []


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    return Homework(tmp_path_factory.mktemp("course"))


def plants(homework):
    a, b = (homework.questions[0].params[name] for name in "ab")
    line, upper = homework.questions[0].tasks[2], homework.questions[1].tasks[2]
    return {
        "key of q1_total": f"The total is {a + b}.",
        "key of q1_share": f"about {int(a) / int(a + b):.5f}",
        "key of q2_dimension": '{"q2_dimension": 2}',
        "key of q2_lower": homework.key["q2_lower"],
        "reference of q1_line": "def line(x, a, b):\n    return a * x + b",
        "reference of q2_upper": upper.solution.standalone("upper"),
        "worked solution of q2_upper": upper.worked_solution,
        "hidden cases of q1_line": json.dumps(line.part.ask(line).calls),
        "realizability code": (Path(theory.__file__).parent / "classes" / "line.py").read_text(encoding="utf-8"),
        "field named key": '{"name": "q2_dimension", "key": 2}',
        "a secret": SECRET,
        "a seed": homework.variant.draws[0].seed,
        "a hash": hashlib.md5(b"2").hexdigest(),
        "more than one variant": "# pacgrade: assignment=hw student=cd34 variant=X2345678",
        "a classmate": "Made Up Classmate",
    }


def in_notebook(files, text):
    document = json.loads(files["hw.ipynb"])
    document["cells"][0]["source"] += f"\n{text}"
    return {"hw.ipynb": json.dumps(document)}


def encoded(data):
    return base64.b64encode(data).decode()


HIDING_PLACES = {
    "script": lambda files, text: {"hw.py": files["hw.py"] + text},
    "notebook": in_notebook,
    "handout": lambda files, text: {"handout.html": f"{files['handout.html']}<!-- {text} -->"},
    "runtime": lambda files, text: {"tests/support/runtime.zip": zipped({"kit_runtime/forms.py": text})},
    "encoded zip": lambda files, text: in_notebook(files, encoded(zipped({"a.zip": zipped({"b.txt": text})}))),
    "encoded gzip": lambda files, text: {"check.py": f'blob = "{encoded(gzip.compress(text.encode() + b" " * 9))}"'},
}


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_every_planted_leak_is_found(homework, place):
    files, private = homework.files(), {"a classmate": "Made Up Classmate"}
    assert find_leaks(files, homework.questions, private) == []
    for what, text in plants(homework).items():
        leaks = find_leaks(files | HIDING_PLACES[place](files, text), homework.questions, private)
        assert any(what in leak for leak in leaks), what


def authored(room, prompt, reference, low, high):
    params = f"a: {{integer: [{low}, {high}]}}, b: {{integer: [{low}, {high}]}}, c: {{expr: a + b}}"
    yaml = f"title: T\nparams: {{{params}}}\nprompt: {prompt}\nparts: {{x: {{kind: number}}}}\n"
    room.problem("p", yaml, f"def x(a, b):\n    return {reference}\n")
    return draw_question(load_problem(room.course, "p"), "q1", "seed").question


def test_a_prompt_that_prints_its_key_is_a_leak(room):
    question = authored(room, "Add << a >> and << b >> to get << c >>.", "a + b", 10001, 19999)
    assert find_leaks({"hw.py": question.statement}, [question]) == ["hw.py holds the key of q1_x"]


def test_a_key_that_is_one_of_the_data_is_not(room):
    question = authored(room, "The larger of << a >> and << b >>.", "max(a, b)", 10001, 19999)
    assert find_leaks({"hw.py": question.statement}, [question]) == keys_in_statement(question) == []


def test_a_short_key_is_left_to_the_comparison_of_variants(room):
    question = authored(room, "Add << a >> and << b >> to get << c >>.", "a + b", 11, 19)
    assert find_leaks({"hw.py": question.statement}, [question]) == []
    assert keys_in_statement(question) == ["q1_x"]


def test_public_checks_do_not_depend_on_a_secret_dimension():
    def sizes(name):
        lower, upper = draw_question(load_problem(BANK, name), "q1", "seed").question.tasks[1:]
        calls = upper.part.public_check(upper)["calls"]
        return lower.part.public_check(lower)["form"]["demands"][0], [len(call["args"][0]) for call in calls]

    assert sizes("vc/intervals") == sizes("vc/halfspaces-plane") == sizes("vc/rectangles")
