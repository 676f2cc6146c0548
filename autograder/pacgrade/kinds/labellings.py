"""A set of labellings of given points."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..course.task import Box, Judgement, Task
from ..course.web_input import Echo, Verbatim, WebInput
from ..runtime import forms
from ..runtime.answers import Invalid, Plain
from ..runtime.wording import counted
from . import typed
from .value import ValuePart, plain_result


class LabellingsPart(ValuePart):
    """A set of labellings, in any order; repeats count once. The reference returns one or more tuples of ±1."""

    kind: str = "labellings"

    typing_help = ("Labellings", "+-+, -+-")

    def _length(self, task: Task) -> int:
        return len(next(iter(task.key)))

    def form(self, task: Task) -> Mapping[str, Any]:
        return {"reader": "forms.labellings", "length": self._length(task)}

    def interpret(self, task: Task, result: Any) -> Any:
        plain = plain_result(result)
        if not (plain and isinstance(plain, list) and isinstance(plain[0], list | str)):
            raise Invalid("Expected one or more labellings.")
        return forms.labellings(plain, len(plain[0]))

    def instructions(self, task: Task) -> str:
        return (
            f"Give a list of labellings, in any order. Each has {self._length(task)} labels in the order of the "
            'points: a string of `"+"` and `"-"`, or a list of 1 and -1.'
        )

    def paper_instructions(self, task: Task) -> str:
        return f"List the labellings, each as {self._length(task)} signs in the order of the points."

    def paper_box(self, task: Task) -> Box:
        return Box(28)

    def typed(self, task: Task, text: str) -> Plain:
        text, length = typed.tidied(task, text), self._length(task)

        def separated(text: str, separators: Sequence[str]) -> list[str]:
            """Cuts at the strongest separator first, and stops at pieces that are short enough to be one labelling."""
            if len(re.findall(r"[-+]1?|1", text)) <= length or not separators:
                return [text]
            return [item for piece in typed.split(text, separators[0]) for item in separated(piece, separators[1:])]

        inside = typed.bracketed(text)
        items = separated(text if inside is None else inside, [";\n", ",", " \t"])
        # A bare 1 is +1.
        return [re.sub(r"(?<![-+])1", "+", re.sub(r"""[][(){}"'\s]""", "", item)) for item in items]

    def web_input(self, task: Task) -> WebInput:
        return WebInput("lines", f"{self.paper_instructions(task)} Type `+` and `-`, with commas between labellings.")

    def web_echo(self, task: Task, text: str) -> Echo:
        count = len(self.read(task, self.typed(task, Verbatim(text))))
        return Echo(f"Read as {counted(count, 'different labelling')}")

    def literal(self, task: Task, value: Any) -> str:
        return str(sorted("".join("+" if label > 0 else "-" for label in labels) for labels in value))

    def partly(self, task: Task, given: Any) -> Judgement:
        return Judgement(0, f"Labellings missing: {len(task.key - given)}. Not in the set: {len(given - task.key)}.")
