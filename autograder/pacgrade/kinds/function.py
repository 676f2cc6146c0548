"""A function that the student writes, tested on public examples, listed edge cases and hidden drawn cases."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from pydantic import Field, model_validator

from ..course.samplers import AnySampler, Rule, check_names, draw_order
from ..course.schema import Digits, Name, Share, fault_at
from ..course.solution import Solution
from ..course.task import Judgement, Part, Task, diagnosis, function_source
from ..errors import AuthorError
from ..mistakes import Function, Mistake
from ..runtime import forms
from ..runtime.answers import Answer, Ask, Failure, Invalid
from ..runtime.checks import Check, agrees, call_text
from ..theory.parameters import floats
from .cases import Case, caller, drawn_arguments, looks_like_noise, nudged
from .value import CARRIED, carried_answers, plain_result

RETURNS: dict[str, tuple[dict[str, Any], str]] = {
    "number": ({"reader": "forms.real"}, "a number"),
    "integer": ({"reader": "forms.integer"}, "a whole number"),
    "boolean": ({"reader": "forms.boolean"}, "`True` or `False`"),
    "text": ({"reader": "forms.text"}, "text"),
    "array": ({"reader": "forms.reals"}, "a list or array of numbers"),
    "integers": ({"reader": "forms.array", "whole": True}, "a list or array of whole numbers"),
}


class FunctionPart(Part):
    """A Python function. Full marks need every case right."""

    kind: str = "function"
    inputs: dict[Name, AnySampler] = Field(description="The student's arguments, drawn afresh for each hidden case.")
    returns: Literal["number", "integer", "boolean", "text", "array", "integers"] = Field(
        "number", description="`array` and `integers` are lists or NumPy arrays of any shape."
    )
    digits: Digits = Field(4, description="The precision of a `number`, or of each entry of an `array`.")
    require: list[Rule] = Field([], description="Rules that the drawn inputs must meet.")
    examples: list[dict[str, Any]] = Field([], description="Inputs that are shown, with their results, and checked.")
    edges: list[dict[str, Any]] = Field([], description="Inputs that are always among the hidden cases.")
    cases: int = Field(20, ge=1, le=500, description="How many hidden cases to draw.")
    edge_credit: Share = Field(0.5, description="The credit for a function that fails only on listed edge cases.")
    arrays: bool = Field(False, description="Whether lists are passed as NumPy arrays.")

    editable = Part.editable | {"require", "examples", "edges", "cases", "edge_credit"}

    @model_validator(mode="after")
    def _listed_inputs_are_complete(self) -> "FunctionPart":
        for key, listed in (("examples", self.examples), ("edges", self.edges)):
            if any(set(case) != set(self.inputs) for case in listed):
                raise fault_at(key, f"each entry of '{key}' must give exactly {', '.join(self.inputs)}.")
        if self.edge_credit == 1:
            raise fault_at("edge_credit", "edge_credit must be below 1, or the edge cases test nothing.")
        return self

    @cached_property
    def _order(self) -> list[str]:
        return []

    def check(self, solution: Solution, known: set[str]) -> None:
        for name in sorted(known & set(self.inputs)):
            raise ValueError(f"the input '{name}' has the name of a parameter")
        self._order[:] = draw_order(self.inputs, known, solution)
        check_names({name for rule in self.require for name in rule.names}, {*known, *self.inputs})

    def provides(self) -> set[str]:
        return set(self.inputs)

    def reads(self, solution: Solution) -> set[str]:
        used = [sampler.names(solution) for sampler in self.inputs.values()] + [rule.names for rule in self.require]
        return set().union(*used)

    def identity(self, data: Mapping[str, Any]) -> Any:
        return [self.kind, list(self.inputs), self.returns, self.arrays]

    def arguments(self, task: Task) -> Sequence[str]:
        return list(self.inputs)

    @cached_property
    def _tolerance(self) -> int | None:
        return self.digits if self.returns in ("number", "array") else None

    @cached_property
    def _read(self) -> Callable[[Any], Any]:
        return forms.reader(RETURNS[self.returns][0])

    def _results(self, task: Task, function: Function, own: Mapping[str, Any] = {}) -> Callable[[list[Any]], Any]:
        call, read = caller(task, function, list(self.inputs), self.arrays, own), self._read

        def result(arguments: list[Any]) -> Any:
            try:
                return read(plain_result(call(arguments)))
            except Exception as error:
                raise task.solution.fault(call_text(task.id, arguments), error) from error

        return result

    def _listed(self, task: Task, listed: Sequence[Mapping[str, Any]]) -> list[Case]:
        reference = self._results(task, task.reference)
        rows = [[floats(case[name]) for name in self.inputs] for case in listed]
        return [Case(arguments, reference(arguments), edge=True) for arguments in rows]

    def _drawn(self, task: Task, purpose: str) -> Iterator[Case]:
        """Cases on which honest float code agrees with the reference however it orders its arithmetic."""
        reference = self._results(task, task.reference)

        def steady(arguments: list[Any], expected: Any) -> bool:
            for direction in (1, -1):
                moved = nudged(arguments, direction, looks_like_noise(expected))
                try:
                    if moved != arguments and not agrees(reference(moved), expected, self._tolerance):
                        return False
                except AuthorError:
                    continue  # the nudge left the function's domain
            return True

        for arguments in drawn_arguments(task, purpose, self.inputs, self._order, self.require):
            if steady(arguments, expected := reference(arguments)):
                yield Case(arguments, expected)

    def hidden(self, task: Task) -> list[Case]:
        def draw() -> list[Case]:
            return [*itertools.islice(self._drawn(task, "hidden"), self.cases), *self._listed(task, self.edges)]

        return task.memo("hidden", draw)

    def _examples(self, task: Task) -> list[Case]:
        return task.memo("examples", lambda: self._listed(task, self.examples))

    def _shown(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._shown(item) for item in value]
        return float(f"{float(value):.{self.digits + 2}g}") if self._tolerance else value

    def instructions(self, task: Task) -> str:
        text = f"Write a function of `{', '.join(self.inputs)}` that returns {RETURNS[self.returns][1]}"
        text += f", right to {self.digits} significant digits." if self._tolerance else "."
        text += " Lists arrive as NumPy arrays." * self.arrays
        text += f" It is tested on {self.cases + len(self.edges)} hidden inputs"
        text += f"; failing only on edge cases earns {self.edge_credit:.0%}." if self.edges else "."
        examples = [
            f"- `{task.name}({', '.join(map(repr, case.arguments))})` gives `{self._shown(case.expected)!r}`"
            for case in self._examples(task)
        ]
        return "\n".join([text, "", *examples]).strip()

    def public_check(self, task: Task) -> Check:
        form = RETURNS[self.returns][0]
        calls = [
            {"args": case.arguments, "form": form, "expected": _as_json(case.expected), "digits": self._tolerance}
            for case in self._examples(task)
        ]
        check = {"name": task.name, "arrays": self.arrays}
        if calls:
            return check | {"calls": calls, "passed": "It agrees with the examples."}
        return check | {"calls": [{"args": next(self._drawn(task, "public")).arguments, "form": form}]}

    def ask(self, task: Task) -> Ask:
        return Ask(task.name, [case.arguments for case in self.hidden(task)], self.arrays)

    def source(self, task: Task, mistake: Mistake | None = None) -> str:
        return function_source(task, mistake or task.reference, list(self.inputs))

    def _follows(self, task: Task, results: Sequence[Any], earlier: Mapping[str, Any]) -> bool:
        """Whether the reference gives these results from the student's own earlier answers, and not as a constant."""
        own = carried_answers(task, earlier)
        if (
            not own
            or any(isinstance(result, Failure) for result in results)
            or results.count(results[0]) == len(results)
        ):
            return False
        return self._explains(task, task.reference, results, own)

    def _explains(self, task: Task, function: Function, results: Sequence[Any], own: Mapping[str, Any] = {}) -> bool:
        """Whether `function` gives these results; where it raises, the student's code must fail too."""
        mistaken = self._results(task, function, own)
        returned = False
        for case, result in zip(self.hidden(task), results):
            try:
                theirs = mistaken(case.arguments)
            except AuthorError:
                if not isinstance(result, Failure):
                    return False
                continue
            if isinstance(result, Failure) or not agrees(result, theirs, self._tolerance):
                return False
            returned = True
        return returned

    def constant_passes(self, task: Task) -> bool:
        first, *others = self.hidden(task)
        return bool(self.inputs) and all(agrees(first.expected, case.expected, self._tolerance) for case in others)

    def unfit(self, task: Task) -> str | None:
        if self._tolerance is None and self.constant_passes(task):
            return f"every hidden case of '{task.id}' had the same result"
        return None

    def passes(self, task: Task, mistake: Mistake) -> bool:
        return self._explains(task, mistake, [case.expected for case in self.hidden(task)])

    def _checked(self, result: Any) -> Any:
        try:
            return result if isinstance(result, Failure) else self._read(result)
        except Invalid as problem:
            return Failure("invalid", str(problem))

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        cases, tolerance = self.hidden(task), self._tolerance
        results = [self._checked(result) for result in answer]
        failed = [
            (case, result)
            for case, result in zip(cases, results, strict=True)
            if isinstance(result, Failure) or not agrees(result, case.expected, tolerance)
        ]
        if not failed:
            return Judgement(1)
        if self._follows(task, results, earlier):
            return Judgement(1, CARRIED)
        if matching := [mistake for mistake in task.mistakes if self._explains(task, mistake, results)]:
            return diagnosis(task, matching)
        case, result = min(failed, key=lambda pair: (pair[0].edge, len(repr(pair[0].arguments))))
        shown = call_text(task.name, case.arguments)
        if isinstance(result, Failure):
            example = f"{shown}: {result.message}"
        elif forms.shape_of(result) != (shape := forms.shape_of(case.expected)):
            example = f"{shown} returned {forms.shape_words(forms.shape_of(result))}, not {forms.shape_words(shape)}."
        else:
            example = f"{shown} returned {forms.describe(result)}."
        if case.edge:
            return Judgement(self.edge_credit, f"Right except on edge cases. {example}")
        verdict = result.verdict if isinstance(result, Failure) else ""
        return Judgement(0, f"Fails on {len(failed)} of {len(cases)} inputs. {example}", verdict)


def _as_json(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    return value if isinstance(value, int | str) else float(value)
