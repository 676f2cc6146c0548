"""A set of labellings of given points."""

from collections.abc import Mapping
from typing import Any

from ..course.part import Judgement
from ..course.task import Task
from ..runtime import forms
from ..runtime.answers import Invalid
from .value import ValuePart, plain_result


class LabellingsPart(ValuePart):
    """A set of labellings, in any order; repeats count once. The reference returns one or more tuples of ±1."""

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

    def literal(self, task: Task, value: Any) -> str:
        return str(sorted("".join("+" if label > 0 else "-" for label in labels) for labels in value))

    def partly(self, task: Task, given: Any) -> Judgement:
        return Judgement(0, f"Labellings missing: {len(task.key - given)}. Not in the set: {len(given - task.key)}.")
