"""What staff typed from one paper -> result."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ..course.task import Task
from ..course.variant import Question
from ..gradebook.scans import BLANK
from ..grading.archives import Files
from ..grading.judge import OUR_FAULT, judge_questions
from ..grading.result import PartResult
from ..kinds.typed import Damaged, number
from ..runtime import forms, wire
from ..runtime.answers import Answer, Failure, Invalid, Plain

FILE_NAME = "paper.json"
# Ends the name of a column that holds a score for the part, which becomes a mark.
SCORE = " score"
WRONG = "?"
ON_PAPER = "(written on the paper)"
UNREAD = "(not read yet)"  # a box of a scanned paper
NO_PAGE = f"{UNREAD} nor scanned"
# Starts what was read in a box, if that stands only where it earns full marks.
IF_RIGHT = f"{UNREAD} seems to be "
# Starts an answer in the wire format, for a value that has no typed form.
_EXACT = "exactly "


class Transcript(NamedTuple):
    """All that staff have typed from one paper."""

    code: str
    cells: Mapping[str, str]  # the text that counts, by column
    sheet: Mapping[str, str]  # what answer sheets last said
    # Its first code. Writing that nobody typed looks alike on all papers, so this keeps their marks apart.
    identity: str = ""

    @property
    def first_code(self) -> str:
        return self.identity or self.code

    def to_files(self) -> dict[str, bytes]:
        return {FILE_NAME: json.dumps(self._asdict(), sort_keys=True, indent=1).encode()}

    @classmethod
    def from_files(cls, files: Files) -> "Transcript":
        return cls(**json.loads(files[FILE_NAME]))


def judge_cells(questions: Sequence[Question], cells: Mapping[str, str], identity: str = "") -> dict[str, PartResult]:
    """Text that cannot be read may be the typist's fault, so it waits for staff instead of scoring zero.

    The `detail` of such a part says why.
    """
    tasks = [task for question in questions for task in question.tasks]
    answers: dict[str, Answer] = {}
    damaged = {}
    for task in tasks:
        try:
            answers[task.name] = _answer(task, cells.get(task.name, "").removeprefix(IF_RIGHT))
        except Damaged as damage:
            damaged[task.name] = f"{forms.describe(cells[task.name])} {damage}."
        except Exception as error:
            damaged[task.name] = f"could not be read: {error}"
    results = judge_questions(questions, answers)
    for task in tasks:
        text, result = cells.get(task.name, ""), results[task.name]
        if text in (UNREAD, NO_PAGE) or (text.startswith(IF_RIGHT) and result.verdict != "correct"):
            result = _waiting(result, "")._replace(mistakes=())
        elif task.name in damaged:
            result = result._replace(verdict="grader_error", message=OUR_FAULT, detail=damaged[task.name])
        elif result.verdict == "invalid" and not isinstance(answers[task.name], Fraction):
            # A fraction where a whole number is asked for is the student's own mistake.
            result = _waiting(result, f"{forms.describe(text)} cannot be read. {result.message}")
        if result.detail and text and not result.answer:
            result = result._replace(answer=wire.encode(text[: forms.MAX_TEXT]).decode())
        if (score := cells.get(task.name + SCORE, BLANK)) != BLANK:
            result = _left_to_staff(result, score)
        # An answer that only waits for a second look is still the one that was marked.
        if identity and result.verdict == "pending" and (score != BLANK or not text.startswith(IF_RIGHT)):
            result = _for_mark(result, identity)
        results[task.name] = result
    return results


def _answer(task: Task, text: str) -> Answer:
    if text in ("", UNREAD, NO_PAGE) and task.part.marked_by_staff:
        return ON_PAPER
    if text in ("", BLANK, UNREAD, NO_PAGE):
        return Failure("unanswered", "Not answered.")
    if text == WRONG:
        return Failure("wrong", "What is written is not an answer of the form asked for.")
    if text.startswith(_EXACT):
        return wire.decode(text.removeprefix(_EXACT).encode())
    if len(text) > forms.MAX_TEXT:
        return Failure("invalid", f"It has over {forms.MAX_TEXT:,} characters.")
    try:
        return task.part.typed(task, text)
    except Invalid as problem:
        return Failure("invalid", str(problem))


def _handwritten(value: Plain, decimal: bool) -> str:
    """A number or list as a student would write it, with fractions or with decimals."""
    if isinstance(value, list):
        return ", ".join(
            f"({_handwritten(v, decimal)})" if isinstance(v, list) else _handwritten(v, decimal) for v in value
        )
    if isinstance(value, float) and math.isfinite(value):
        fraction = Fraction(value).limit_denominator(100_000)
        if decimal or float(f"{value:.5g}") == value:
            return f"{value:.5g}"
        return str(fraction) if float(fraction) == value else repr(value)
    return str(value)


def text_for(task: Task, answer: Plain) -> tuple[str, str]:
    """An answer as it is shown, and a cell's text that is judged as that answer is."""
    shown = text = task.part.answer_text(task, answer)
    if isinstance(answer, float | list):
        text, decimals = _handwritten(answer, False), _handwritten(answer, True)
        shown = f"{text} ≈ {decimals}" if "/" in text else decimals
    with suppress(Damaged):
        typed, exact = task.judge(_answer(task, text)), task.judge(answer)
        if text and (typed.credit, typed.verdict, typed.mistakes) == (exact.credit, exact.verdict, exact.mistakes):
            return shown, text
    return shown, _EXACT + wire.encode(answer).decode()


def _waiting(result: PartResult, cause: str) -> PartResult:
    return result._replace(score=0, verdict="pending", message="Awaiting a mark.", detail=cause)


def _for_mark(result: PartResult, detail: object) -> PartResult:
    """A mark is tied to the digest, and so to this `detail` too."""
    return result._replace(digest=hashlib.blake2s(f"{result.digest} {detail}".encode(), digest_size=6).hexdigest())


def read_score(text: str, most: float = math.inf) -> int | Fraction | None:
    try:
        # In a score, 2/3 could mean two points out of three.
        score = None if set(text) & set("/-%") else number(text)
    except Invalid:
        return None
    return score if isinstance(score, int | Fraction) and score <= most + 1e-9 else None


def _left_to_staff(result: PartResult, text: str) -> PartResult:
    fault = f"the score {forms.describe(text)} is not a decimal from 0 to {result.max_score:g}."
    waiting = _waiting(result, fault if read_score(text, result.max_score) is None else "")
    # The digest does not depend on the part's points, so that its mark outlasts a change in them.
    return _for_mark(waiting._replace(mistakes=(), picture=None), read_score(text))
