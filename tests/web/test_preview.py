"""The preview, through Flask's test client."""

import html
import re

import pytest

from pacgrade.authoring.workbench import Workbench
from pacgrade.course.document import Document
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.errors import PacgradeError
from pacgrade.release.checking import sample
from pacgrade.web.preview import VIEWS, preview_app
from web_helpers import Visitor


@pytest.fixture
def author(room):
    with Workbench(room.sums().course, "hw") as bench:
        yield Visitor(preview_app(bench))


def numbers(room, variant):
    params = sample(load_problem(room.course, "sums"), variant).question.params
    return int(params["a"]), int(params["b"])


def test_each_view_shows_the_variant_that_verify_numbers(author, room):
    a, b = numbers(room, 7)
    assert f"<mn>{a}</mn>" in author.get("/?variant=7").text
    assert f"It is {a} + {b} = {a + b}." in author.get("/?variant=7&view=solution").text
    assert f"<pre>q1_total = {a - b}</pre>" in author.get("/?variant=7&view=mistakes").text
    assert f"a = {a}" in author.get("/?variant=7&view=stub").text


def test_a_typed_answer_gets_real_feedback_and_an_endless_loop_is_survived(author, room):
    a, b = numbers(room, 2)
    answer = f"q1_total = {a - b}\nq1_share = {a} / q1_total\ndef q1_line(x):\n    while True: pass"
    form = {"csrf": re.search(r'name="csrf" value="(.*?)"', author.get("/").text)[1], "answer": answer}
    text = author.client.post("/?variant=2", data=form).text
    assert "Did you subtract?" in text and "Ran out of time" in text
    form["answer"] = html.unescape(re.search(r'data-fill="([^"]*)">Fill in the key', text)[1])
    assert re.search(r'"total">6 <[^>]*>of 6', author.client.post("/?variant=2", data=form).text)


@pytest.mark.parametrize(
    "file, good, bad, line",
    [
        ("problems/sums.yaml", "kind: integer", "kind: integr", 8),
        ("solutions/sums.py", "return a + b", "return a + c", 6),
        ("solutions/sums.py", "def share(a, total):", "def share(a, total)", 12),
    ],
)
def test_an_authors_error_shows_its_file_and_line_until_it_is_fixed(author, room, file, good, bad, line):
    room.edit(file, good, bad)
    text = author.get("/").text
    assert f"{file}:{line}" in text and bad in re.search(r'<li class="current">(.*?)</li>', text)[1]
    room.edit(file, bad, good)
    assert 'id="error"' not in author.get("/").text


@pytest.mark.parametrize(
    "text, line, advice",
    [
        ("title: T\n  prompt: P\n", 2, "indentation"),
        ("parts:\n    a: 1\n  b: 2\n", 3, "indentation"),
        ("require:\n    - a\n  - b\n", 3, "indentation"),
        ("prompt: |\n  One.\nTwo.\nparts: 1\n", 3, "indentation"),
        ("title: Bounds: the sequel\n", 1, "quotes"),
        ("title: [a] b\nparts: 1\n", 1, "quotes"),
        ("parts:\n\ta: 1\n", 2, "spaces"),
    ],
)
def test_invalid_yaml_gets_the_advice_that_fits(text, line, advice):
    with pytest.raises(PacgradeError, match=f"a.yaml:{line}: .*{advice}"):
        Document("a.yaml", text)


@pytest.mark.parametrize(
    "file, good, bad",
    [
        ("problems/sums.yaml", "The sum.", r"'The sum $\frac{<< a >>$.'"),
        ("problems/sums.yaml", "The sum.", r"The sum with \epsilon."),
        ("solutions/sums.py", "It is << a >>", "It is $x^{<< a >>$"),
    ],
)
def test_a_bad_formula_shows_its_file_and_line(author, room, file, good, bad):
    room.edit(file, good, bad)
    line = (room.root / file).read_text().partition(bad)[0].count("\n") + 1
    text = html.unescape(author.get("/").text)
    assert re.search(f"{file}:{line}: .*formula", text) and bad in re.search('"current">(.*?)</li>', text)[1]


def test_the_bank_is_previewed_outside_a_course():
    with pytest.raises(PacgradeError, match="Did you mean 'vc/intervals'"):
        Workbench(Course(BUNDLED), "vc/interval")
    visitor = Visitor(preview_app(Workbench(Course(BUNDLED), "hw1")))
    assert "<svg" in visitor.get("/?problem=q8").text
    assert not [view for view in VIEWS if 'id="error"' in visitor.get(f"/?problem=q1&view={view}").text]
