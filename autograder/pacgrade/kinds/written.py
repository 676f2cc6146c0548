"""Prose that staff mark against a rubric."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..course.task import Box, Judgement, Part, Task
from ..course.web_input import Echo, WebInput
from ..errors import AuthorError
from ..mistakes import Mistake
from ..runtime import forms
from ..runtime.answers import Answer
from ..runtime.checks import Check


class WrittenPart(Part):
    """Text that staff mark. The reference's docstring is the model answer, and it returns the rubric: a dict from
    each criterion to its weight. The weights are scaled to the part's points."""

    kind: str = "written"

    marked_by_staff = True
    typing_help = ("Prose", "Its mark, in the score column; or nothing, and mark it later")

    def rubric(self, task: Task) -> dict[str, float]:
        weights = task.call(task.reference)
        if not (
            isinstance(weights, dict)
            and weights
            and all(isinstance(weight, int | float | Fraction) and weight > 0 for weight in weights.values())
        ):
            raise AuthorError(f"{task.solution.path}: '{task.id}' must return a dict of criteria and positive weights.")
        return {str(text): float(self.points * weight / sum(weights.values())) for text, weight in weights.items()}

    def instructions(self, task: Task) -> str:
        # It ends with the words by which grading/notebook_work.py finds where the student's own text begins.
        return (
            'Write your answer as text between triple quotes, `r""" """`. Or leave the dots, and hand in a PDF or '
            f"photo with this file, named like `{task.name}.pdf`. In a notebook you can also add Markdown cells, "
            "pasted pictures and plots under this part. A person marks it."
        )

    def paper_instructions(self, task: Task) -> str:
        return ""

    def paper_box(self, task: Task) -> Box:
        return Box(55)

    def web_input(self, task: Task) -> WebInput:
        return WebInput("lines", "Write in words, with any LaTeX between dollar signs.", settings={"prose": True})

    def web_echo(self, task: Task, text: str) -> Echo:
        return Echo(prose=text if re.search(r"\$|\\[(\[]", text) else "")

    def public_check(self, task: Task) -> Check:
        return {"name": task.name, "form": {"reader": "forms.text"}, "passed": "It is text, which a person will mark."}

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        if not forms.text(answer):
            return Judgement(0, "The text is empty.", "unanswered")
        return Judgement(0, "Awaiting a mark.", "pending")

    def source(self, task: Task, mistake: Mistake | None = None) -> str:
        model_answer = task.worked_solution or ". ".join(self.rubric(task))
        return f"{task.name} = {model_answer!r}"

    def key_text(self, task: Task) -> str:
        return "\n".join(f"- {text} ({points:.3g})" for text, points in self.rubric(task).items())
