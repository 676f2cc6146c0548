"""A kind that is added as one module works everywhere, with no other file changed."""

import sys

import openpyxl
import pytest
from pypdf import PdfReader

from pacgrade import kinds
from pacgrade.authoring.json_schema import json_schema
from pacgrade.authoring.scaffold import scaffold
from pacgrade.authoring.verify import verify
from pacgrade.course.kind_registry import known_kinds, part_class
from pacgrade.feedback.class_pages import feedback_pages
from pacgrade.gradebook.grades import class_grades
from pacgrade.gradebook.papers import stored_layout
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.paper.entry import enter_answers
from pacgrade.paper.exam import print_class
from pacgrade.release.checking import MIN_FOR_STATISTICS
from pacgrade.report.page import class_report

MODULE = r'''
from ..course.task import Box
from .value import ValuePart


class TossPart(ValuePart):
    """Heads or tails."""

    kind: str = "toss"
    typing_help = ("A toss", "h or t")

    @classmethod
    def scaffold(cls):
        return "title: Coin\nparts:\n  side: {kind: toss, few_answers: true}\n", "def side():\n    return 'heads'\n"

    def form(self, task):
        return {"reader": "forms.text"}

    def literal(self, task, value):
        return repr(value)

    def stub(self, task):
        return f"{task.name} = ...  # call it"

    def instructions(self, task):
        return "Name a side in quotes."

    def paper_instructions(self, task):
        return "Write h or t."

    def paper_box(self, task):
        return Box(33)

    def typed(self, task, text):
        return {"h": "heads", "t": "tails"}[text]

    def answer_text(self, task, answer):
        return f"You called {answer}"

    def wrong_answer(self, task, answer):
        return answer, f"Bet on {answer}"

    def weaknesses(self, task):
        return ["the coin is bent"]
'''
STUDENTS = ("ann", "bob", "cy", "di")


@pytest.fixture
def toss(room, tmp_path, monkeypatch):
    """The assignment `coin`, of one part of the new kind, released to four made-up students."""
    (tmp_path / "toss.py").write_text(MODULE)
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    # A spawned worker would not have that path, so the variants are checked in this process.
    monkeypatch.setattr("pacgrade.authoring.verify.core_count", lambda: 1)
    known_kinds.cache_clear()
    scaffold(room.course, "bent", "toss", None)
    room.write("problems/assignments/coin.yaml", "title: Coin\nspares: 0\nproblems: {q1: bent}\n")
    room.release("coin", *STUDENTS)
    yield room
    known_kinds.cache_clear()
    part_class.cache_clear()
    del sys.modules["pacgrade.kinds.toss"]


def test_a_kind_in_one_module_reaches_kits_paper_feedback_and_the_report(toss):
    assert "toss" in json_schema("problem")["$defs"]["part"]["properties"]["kind"]["enum"]
    (verdict,) = verify(toss.course, ["bent"], range(1, MIN_FOR_STATISTICS + 1))
    assert not verdict.faults and "the toss 'side' is guessable: the coin is bent" in " ".join(verdict.weaknesses)

    stub = toss.stub("coin", "ann")
    assert "Name a side in quotes." in stub and "q1_side = ...  # call it" in stub
    toss.write("in/ann/coin.py", stub.replace("q1_side = ...", "q1_side = 'heads'"))
    toss.grade("coin", "in", trusted=True)

    print_class(toss.course, "coin")
    staff = toss.root / "out/coin/staff"
    assert "Write h or t." in PdfReader(staff / "papers.pdf").pages[1].extract_text()
    assert ("A toss", "h or t") in openpyxl.load_workbook(staff / "answers.xlsx")["How to type"].values
    with toss.book() as book:
        assert "[[33, true," in stored_layout(book, "coin")
        release = load_release(book, "coin")
        for student in STUDENTS[1:]:
            enter_answers(book, release, student, variants_of(book, "coin", student)[0].code, {"q1_side": "t"})
        assert [grade.score for grade in class_grades(book, release)] == [1, 0, 0, 0]
        pages = {page.student: page.html for page in feedback_pages(toss.course, book, release, [])}
        assert "You called heads" in pages["ann"] and "You called tails" in pages["bob"]
        assert "Bet on tails" in class_report(toss.course, book, release).html
