"""Text typed from paper, against values worked out by hand."""

import math
from fractions import Fraction as F
from functools import cache

import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.course.variant import Question
from pacgrade.kinds.typed import number
from pacgrade.kinds.value import ValuePart
from pacgrade.paper.judging import judge_cells

YAML = """
title: Every form
parts:
  count: {kind: integer, infinite: true}
  ratio: {kind: number}
  row: {kind: vector}
  grid: {kind: table}
  signs: {kind: labellings}
  line: {kind: formula, variables: {x: {real: [1, 2]}}}
  why: {kind: written, points: 3}
"""
SOLUTION = """
def count(): return 1686
def ratio(): return 0.75
def row(): return [0.5, -2, 3]
def grid(): return [[1, 2], [3, 0.25]]
def signs(): return [(1, -1, 1), (-1, 1, -1)]
def line(): return "-x/2"
def why(): return {"Says why": 1}
"""


@cache
def question():
    return Question("q", Problem(Source("forms", YAML, SOLUTION)), {}, "seed")


def judged(part, text):
    return judge_cells([question()], {f"q_{part}": text})[f"q_{part.removesuffix(' score')}"]


RIGHT = {
    "count": ["1686", "1,686", "1686.0", "+1686", "2*843", "1\xa0686", "１６８６", "'1686"],
    "ratio": [
        "75%",
        "75,0 %",
        "3/4",
        "3 / 4",
        ".75",
        "0,75",
        "6/8",
        "7.5e-1",
        "7.5×10^-1",
        "sqrt(9)/4",
        "(1+2)/4",
        "'3/4",
    ],
    "row": ["1/2, -2, 3", "[0.5, −2, 3]", "(1/2,-2,3)", "1/2 -2 3", "0.5; -2; 3", "1/2\n-2\n3", "(1+1)/4, -2, sqrt(9)"],
    "grid": ["1, 2; 3, 1/4", "[[1, 2], [3, 0.25]]", "1 2\n3 1/4", "(1, 2), (3, 1/4)", "[1 2; 3 1/4]", "(1,2) (3,.25)"],
    "signs": [
        "+-+, -+-",
        "-+- +-+",
        "(+,-,+), (-,+,-)",
        "(1,-1,1) (-1,1,-1)",
        "+ - +; - + -",
        "+ - +, - + -",
        "['+-+', '-+-']",
        "{+−+, −+−}",
    ],
    "line": ["-x/2", "−0.5x", "- x / 2"],
}


@pytest.mark.parametrize(("part", "text"), [(part, text) for part, texts in RIGHT.items() for text in texts])
def test_spellings_of_the_key_are_correct(part, text):
    assert judged(part, text).verdict == "correct"


@pytest.mark.parametrize(
    ("part", "text", "verdict"),
    [
        ("count", "1685", "wrong"),
        ("count", "∞", "wrong"),
        ("count", "1685.5", "invalid"),
        ("ratio", "4/3", "wrong"),
        ("ratio", "?", "wrong"),
        ("ratio", "-", "unanswered"),
        ("ratio", "", "unanswered"),
        ("row", "3, -2, 1/2", "wrong"),
        ("grid", "1, 3; 2, 1/4", "wrong"),
        ("signs", "+-+", "wrong"),
        ("signs", "(+, -, +)", "wrong"),
        ("why", "-", "unanswered"),
        ("why", "", "pending"),
    ],
)
def test_other_answers_score_nothing(part, text, verdict):
    assert (judged(part, text).verdict, judged(part, text).score) == (verdict, 0)


@pytest.mark.parametrize(
    "text",
    ["4-Mar", "Mar-04", "03/04/2027", "3/4/27", "2027-03-04T00:00:00", "04.03.2027", "04. Mrz", "46450", "#NAME?"],
)
def test_what_a_spreadsheet_made_of_a_fraction_is_never_guessed(text):
    result = judged("ratio", text)
    assert result.verdict == "grader_error"
    assert text in result.detail


@pytest.mark.parametrize("text", ["2.66092E+23", "266091888964069000000000"])
def test_a_rounded_long_number_is_not_judged(text):
    assert judged("count", text).verdict == "grader_error"


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("ratio", "1,234"),
        ("count", "1.686"),
        ("ratio", "75%%"),
        ("why score", "50%"),
        ("ratio", "1/0"),
        ("ratio", "9^9^9^9"),
        ("ratio", "__import__('os').getpid()"),
        ("ratio", "1" * 30_000),
        ("row", "0,5; -2; 3"),
        ("row", "[1/2, -2, 3"),
        ("row", "[" * 500 + "]" * 500),
        ("row", "1/2, -2"),
        ("line", "-1/2x"),
        ("why score", "4"),
        ("why score", "2/3"),
        ("why score", "good"),
    ],
    ids=lambda value: value[:20],
)
def test_unreadable_text_waits_for_staff(part, text):
    result = judged(part, text)
    assert (result.verdict, bool(result.detail)) == ("pending", True)


def test_numbers_are_exact():
    assert number("266091888964068747054477") == 266091888964068747054477
    assert number("-1 1/2") == F(-3, 2)
    assert number("0.1") == F(1, 10)
    assert float(number("ln(2)")) == pytest.approx(math.log(2))


def test_a_part_with_a_score_is_left_to_its_mark():
    result = judged("ratio score", "0,5")
    assert (result.score, result.verdict, result.detail) == (0, "pending", "")


def test_marks_that_format_1_gave_for_prose_still_fit_it():
    """These digests were stored by format 1, for a typed score of 2,5 and for no score."""
    assert (judged("why score", "2,5").digest, judged("why", "").digest) == ("915bbb925f45", "16df85f4135e")


def certificate_verdict(problem, text):
    drawn = draw_question(load_problem(Course(BUNDLED), problem), "q", "seed").question
    drawn.tasks = [task for task in drawn.tasks if task.id == "lower"]
    return judge_cells([drawn], {"q_lower": text(**drawn.params)})["q_lower"].verdict


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("{a}, {b}; none, ({a}, {a}), ({b}, {b}), ({a}, {b})", "correct"),
        ("points: ({a}, {b})\n--: ∅\n+-: [{a}, {a}]\n-+: [{b}, {b}]\n++: [{a}, {b}]", "correct"),
        ("[{a}, {b}]; [None, ({a}, {a}), ({b}, {b}), ({a}, {b})]", "correct"),
        ("{a}, {b}; none, ({a}, {a}), ({a}, {b})", "wrong"),
        ("{a}, {b}", "pending"),
    ],
)
def test_certificates_on_the_line(text, verdict):
    assert certificate_verdict("vc/intervals", lambda pin, **_: text.format(a=pin, b=pin + 1)) == verdict


def test_a_certificate_in_the_plane():
    def text(px, py, **_):
        # At the three points, u(x - px) + v(y - py) + c is c, u + c and v + c.
        signs = [(c, s, t) for c in (1, -1) for s in (1, -1) for t in (1, -1)]
        lines = ", ".join(f"({s - c}, {t - c}, {c - (s - c) * px - (t - c) * py})" for c, s, t in signs)
        return f"({px}, {py}), ({px + 1}, {py}), ({px}, {py + 1}); {lines}"

    assert certificate_verdict("vc/halfspaces-plane", text) == "correct"


def test_every_bank_key_that_is_a_value_can_be_typed():
    bank = Course(BUNDLED)
    for name in bank.problems():
        drawn = draw_question(load_problem(bank, name), "q", "seed").question
        drawn.tasks = [task for task in drawn.tasks if isinstance(task.part, ValuePart)]
        cells = {task.name: task.part.literal(task, task.key).replace('"', "") for task in drawn.tasks}
        verdicts = {part: result.verdict for part, result in judge_cells([drawn], cells).items()}
        assert verdicts == dict.fromkeys(cells, "correct"), (name, cells)
