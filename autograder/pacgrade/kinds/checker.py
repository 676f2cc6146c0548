"""An example of the student's choosing, judged by the author's function."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any, Literal

from pydantic import Field

from ..course.solution import Solution
from ..course.task import SMALL_BOX, Box, Judgement, Task, diagnosis
from ..errors import AuthorError
from ..mistakes import Mistake
from ..runtime import forms
from ..runtime.answers import Answer, Plain
from ..theory.parameters import as_parameter
from . import typed
from .numeric import number_literal
from .value import ValuePart, plain_result

SHORT_OF_THE_TASK = "That does not meet every condition in the question. Put it into each of them to see which."


class CheckerPart(ValuePart):
    """Any example with a property. The reference returns one. `check_<part>(answer, ...)` gets the student's, as
    exact numbers, and returns True, False or a credit, alone or paired with a message."""

    kind: str = "checker"
    answer: Literal["integer", "number", "integers", "numbers", "text"] = Field(
        description="The answer's form. A list or table must have the shape of the reference's example."
    )
    any_length: bool = Field(False, description="Whether a list or table may have any number of rows.")

    typing_help = ("An example", "3/4, or a list as 1, 2, 3, or a table as 1, 2; 3, 4")

    def check(self, solution: Solution, known: set[str]) -> None:
        if "answer" in known:
            raise ValueError("no parameter may be called 'answer', since the checker takes the student's by that name")

    def checker_takes(self) -> set[str]:
        return {"answer"}

    def _reader(self) -> dict[str, Any]:
        if self.answer.endswith("s"):
            return {"reader": "forms.array", "whole": self.answer == "integers"}
        return {"reader": f"forms.{self.answer}"}

    def form(self, task: Task) -> Mapping[str, Any]:
        fixed = self.answer.endswith("s") and not self.any_length
        return self._reader() | ({"shape": forms.shape_of(task.key)} if fixed else {})

    def interpret(self, task: Task, result: Any) -> Any:
        return as_parameter(forms.read(self._reader(), plain_result(result)))

    def instructions(self, task: Task) -> str:
        what = {"integer": "a whole number", "number": "a number", "text": "text"}.get(self.answer)
        what = what or ("a list" if self.any_length else forms.shape_words(forms.shape_of(task.key)))
        exactly = " It is checked exactly as given." if "number" in self.answer else ""
        return f"Give {what}; any valid example earns full marks.{exactly}"

    def paper_box(self, task: Task) -> Box:
        if not self.answer.endswith("s"):
            return Box(55) if self.answer == "text" else SMALL_BOX
        return typed.array_box(1 if len(forms.shape_of(task.key)) == 1 else 4 if self.any_length else len(task.key))

    def typed(self, task: Task, text: str) -> Plain:
        if self.answer == "text":
            return text
        if self.answer == "number":
            return typed.number(typed.tidied(task, text))
        return typed.whole_number(task, text) if self.answer == "integer" else typed.array(task, text)

    def literal(self, task: Task, value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(self.literal(task, item) for item in value)}]"
        if isinstance(value, int):
            return number_literal(value)
        return f'"{value}"' if isinstance(value, Fraction) else repr(value)

    def comparable_key(self, task: Task) -> Hashable | None:
        return None

    def passes(self, task: Task, mistake: Mistake) -> bool:
        return self._checked(task, self.mistaken(task, mistake)).credit == 1

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        given = as_parameter(self.read(task, answer))
        shape = forms.shape_of(given)
        if self.any_length and (not shape[0] or shape[1:] != forms.shape_of(task.key)[1:]):
            entry = forms.shape_words(forms.shape_of(task.key)[1:])
            return Judgement(0, f"Expected a list in which each entry is {entry}.", "invalid")
        judgement = self._checked(task, given)
        matching = [m for m in task.mistakes if judgement.credit < 1 and given == self.mistaken(task, m)]
        known = diagnosis(task, matching) if matching else judgement
        return known._replace(message=known.message or judgement.message)

    def _checked(self, task: Task, given: Any) -> Judgement:
        outcome = task.call(task.solution.function(f"check_{task.id}"), answer=given)
        credit, message = read_outcome(task, outcome)
        return Judgement(credit, message or SHORT_OF_THE_TASK * (credit < 1))


def read_outcome(task: Task, outcome: object) -> tuple[float, str]:
    """The credit and message in what a checker returned."""
    credit, message = outcome if isinstance(outcome, tuple) and len(outcome) == 2 else (outcome, "")
    credit = plain_result(credit)
    if not isinstance(credit, int | float | Fraction) or not 0 <= credit <= 1:
        raise AuthorError(f"{task.solution.path}: 'check_{task.id}' returned {outcome!r}, not a credit from 0 to 1.")
    return float(credit), str(message or "")
