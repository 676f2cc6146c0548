"""From what is in a page's boxes to the script that is graded."""

from fractions import Fraction

import pytest

from pacgrade.course.web_input import python_literal
from pacgrade.errors import PacgradeError
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.kit.answers import answers_script, in_boxes
from pacgrade.runtime import forms
from pacgrade.runtime.header import find_headers
from pacgrade.web.answering import reading, texts_from


@pytest.fixture(scope="module")
def issued(every):
    with every.book() as book:
        return load_release(book, "all"), variants_of(book, "all", "ann")[0]


@pytest.fixture(scope="module")
def tasks(issued):
    release, variant = issued
    return {task.id: task for task in variant.tasks(release)}


@pytest.mark.parametrize("number", ["1/3", "-7/4", "1e-320", "12345678901234567890.5", "0.1234567890123456789012", "5"])
def test_a_number_reaches_the_judge_exactly(number):
    assert forms.number(eval(python_literal(Fraction(number)), {})) == Fraction(number)


@pytest.mark.parametrize(
    "text",
    [
        "'''\nq1_form = oops",
        "\\",
        "__import__('os')",
        "10^4000 * 10^4000",
        "(" * 3000,
        "# pacgrade: assignment=all student=bob variant=X",
    ],
    ids=lambda text: text[:12],
)
def test_text_stays_text_in_every_box_that_is_not_for_code(issued, tasks, text):
    boxes = [task for task in tasks.values() if task.part.arguments(task) is None]
    script = answers_script(*issued, {task.name: text for task in boxes})
    assert {header.student for header in find_headers(script)} == {"ann"}
    exec(script, values := {})
    assert values["q1_why"] == values["q1_form"] == values["q1_real"] == text
    assert all("<script" not in reading(task, f"{text}<script>$")["html"] for task in boxes)


@pytest.mark.parametrize(
    "part, text, read",
    [
        ("real", "0,125", "Read as 0.125"),
        ("real", "sqrt(2)", "Read as about 1.414213562"),
        ("real", "1,250", "It could be 1250 or 1.250."),
        ("row", "[1/3; 50%]", "Read as [1/3, 0.5]"),
        ("signs", "++, --, ++", "Read as 2 different labellings"),
        # On paper these are taken for a spreadsheet's damage, by comparing them with the key.
        ("whole", "45000", "Read as 45000"),
        ("real", "45000", "Read as 45000"),
        ("whole", "1e+15", "Read as 1000000000000000"),
        ("real", "1/2/4", "Read as 0.125"),
    ],
)
def test_the_reading_says_how_a_text_is_taken(tasks, part, text, read):
    assert reading(tasks[part], text)["html"] == read


def test_a_formula_is_typeset_as_it_was_read(tasks):
    assert "<mfrac><mrow><mn>1</mn></mrow><mrow><msup><mi>x</mi>" in reading(tasks["form"], "1/x^2")["html"]
    refused = reading(tasks["form"], "1/y")
    assert not refused["ok"] and "y" in refused["html"]


def test_a_drawing_is_labelled_exactly_while_it_is_unfinished(tasks):
    found = reading(tasks["lower"], "[1/3, 2]; [(0.3333333333333333333, 1), (-inf, 0.3333333333333333333), none]")
    assert [shape["labels"] for shape in found["drawing"]["shapes"]] == ["+-", "--", "--"]
    assert found["drawing"]["points"][0]["text"] == "1/3"
    assert f"must include {tasks['lower'].params['a']}" in found["html"]


def test_lines_are_numbered_as_in_the_box(issued):
    script = answers_script(*issued, {"q1_line": "import math\n\ndef q1_line(x):\n    return oops"})
    number = script.split("\n").index("    return oops") + 1
    assert in_boxes(f"Line {number}: NameError", script) == "Line 4 of q1_line: NameError"


def test_an_answer_past_the_limit_is_refused_by_name():
    assert texts_from({"csrf": "x", "answer:q1_a": "a\r\nb"}) == {"q1_a": "a\nb"}
    with pytest.raises(PacgradeError, match="q1_a has 20,001 characters; the limit is 20,000"):
        texts_from({"answer:q1_a": "x" * 20_001})
