"""A function that the student writes: its keys, and what the student is told. testing.py runs the cases."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from ..course.samplers import AnySampler, Rule, check_names
from ..course.schema import Name, Share, fault_at
from ..course.solution import Solution
from ..course.task import Judgement, Runner, Task, function_source
from ..errors import AuthorError, did_you_mean
from ..mistakes import Mistake
from ..runtime.answers import Answer, Ask
from ..runtime.checks import Check
from ..runtime.precision import Precision
from ..runtime.results import Comparison, first_wrong
from ..runtime.wording import counted
from .cases import Case, Inputs
from .noise import leaves, with_leaves
from .precision import PrecisePart
from .randomised import PROMISE, Randomised
from .testing import Plan, Tester

FORMS: dict[str, tuple[dict[str, Any], str]] = {
    "number": ({"reader": "forms.real"}, "a number"),
    "integer": ({"reader": "forms.integer"}, "a whole number"),
    "boolean": ({"reader": "forms.boolean"}, "`True` or `False`"),
    "text": ({"reader": "forms.text"}, "text"),
    "array": ({"reader": "forms.reals"}, "a list or array of numbers"),
    "integers": ({"reader": "forms.array", "whole": True}, "a list or array of whole numbers"),
    "any": ({"reader": "results.anything"}, "what is described above"),
}
RANDOM_CASES = 3  # the default where each case takes thousands of calls
Form = Literal["number", "integer", "boolean", "text", "array", "integers", "any"]


def _known_forms(returns: object) -> Any:
    if isinstance(returns, list) or (isinstance(returns, dict) and len(returns) < 2):
        raise ValueError("give one form, or two or more results by name, as in {w: array, b: number}")
    for form in returns.values() if isinstance(returns, dict) else [returns]:
        if str(form) not in FORMS:
            raise ValueError(f"unknown form '{form}'.{did_you_mean(str(form), FORMS)}")
    return returns


class FunctionPart(PrecisePart):
    """A Python function. Full marks need every case right. If the solution file has `check_<part>(answer, ...)`, that
    judges each result; see [programming tasks](programming.md)."""

    kind: str = "function"
    inputs: dict[Name, AnySampler] = Field(description="The student's arguments, and how each is drawn.")
    returns: Annotated[Form | dict[Name, Form], BeforeValidator(_known_forms)] = Field(
        "number",
        description="`array` and `integers` are lists or NumPy arrays of any shape, and `any` is any nesting of lists "
        "and dicts. Several results have a name and a form each.",
    )
    unordered: bool | list[Name] = Field(False, description="Whether a list may come in any order, or which may.")
    random: Randomised | None = Field(None, description="How to judge a result that is random.")
    require: list[Rule] = Field([], description="Rules that the drawn inputs must meet.")
    examples: list[dict[str, Any]] = Field([], description="Inputs that are shown, with their results, and checked.")
    edges: list[dict[str, Any]] = Field([], description="Inputs that are always among the hidden cases.")
    cases: int = Field(20, ge=1, le=500, description="How many hidden cases to draw, besides the ranges' two ends.")
    edge_credit: Share = Field(0.5, description="The credit for a function that fails only on listed edge cases.")
    arrays: bool = Field(False, description="Whether lists are passed as NumPy arrays.")

    editable = PrecisePart.editable | {"unordered", "random", "require", "examples", "edges", "cases", "edge_credit"}

    @model_validator(mode="after")
    def _keys_fit_together(self) -> "FunctionPart":
        for key, listed in (("examples", self.examples), ("edges", self.edges)):
            if any(set(case) != set(self.inputs) for case in listed):
                raise fault_at(key, f"each entry of '{key}' must give exactly {', '.join(self.inputs)}.")
        if self.edge_credit == 1:
            raise fault_at("edge_credit", "edge_credit must be below 1, or the edge cases test nothing.")
        forms = self._forms(checked=False)
        if self.unordered and not (self._unordered and set(self._unordered) <= set(self._lists)):
            raise fault_at("unordered", "only a result that `returns` gives as array, integers or any has an order.")
        for key in self.model_fields_set & {"places", "tolerance"}:
            if not any(self._is_inexact(form) and (key == "tolerance" or form != "integer") for form in forms.values()):
                raise fault_at(key, f"`{key}` has no effect on what this function returns.")
        for key in sorted(self._comparing_keys() - {"random"}) if self.random else ():
            raise fault_at(key, f"`random` sets how results are compared, so `{key}` has no effect.")
        return self

    def _comparing_keys(self) -> set[str]:
        return self.model_fields_set & {"digits", "places", "tolerance", "unordered", "random"}

    def _forms(self, checked: bool) -> Mapping[str, str]:
        """By the result's name, which is empty if there is only one."""
        if isinstance(self.returns, dict):
            return self.returns
        return {"": "any" if checked and "returns" not in self.model_fields_set else self.returns}

    @property
    def _lists(self) -> list[str]:
        return [name for name, form in self._forms(False).items() if form in ("array", "integers", "any")]

    @property
    def _unordered(self) -> list[str]:
        return self.unordered if isinstance(self.unordered, list) else self._lists * self.unordered

    def _is_inexact(self, form: str) -> bool:
        """A tolerance is for whole numbers too, where the function returns no others."""
        inexact = {"number", "array", "any"}
        only_whole = inexact.isdisjoint(self._forms(False).values())
        return form in inexact or (form in ("integer", "integers") and only_whole and self.tolerance is not None)

    @cached_property
    def _inputs(self) -> list[Inputs]:
        return []

    @cached_property
    def _plans(self) -> dict[str, Plan]:
        return {}

    def check(self, solution: Solution, known: set[str]) -> None:
        self._inputs[:] = [Inputs(self.inputs, self.require, known, solution)]
        check_names(self.random.names() if self.random else (), {*known, *self.inputs})

    def provides(self) -> set[str]:
        return set(self.inputs)

    def checker_takes(self) -> set[str]:
        return {"answer", "expected"}

    def reads(self, solution: Solution) -> set[str]:
        used = [sampler.names(solution) for sampler in self.inputs.values()] + [rule.names for rule in self.require]
        return set().union(*used, self.random.names() if self.random else ())

    def identity(self, data: Mapping[str, Any]) -> Any:
        returns = list(self.returns.items()) if isinstance(self.returns, dict) else self.returns
        return [self.kind, list(self.inputs), returns, self.arrays]

    def arguments(self, task: Task) -> Sequence[str]:
        return list(self.inputs)

    def _plan(self, task: Task) -> Plan:
        solution, name = task.solution, f"check_{task.id}"
        checker = solution.function(name) if solution.rules > 1 and solution.has(name) else None
        for key in sorted(self._comparing_keys()) if checker else ():
            raise AuthorError(f"{solution.path}: '{name}' judges the results, so `{key}` has no effect. Remove one.")
        forms = self._forms(checker is not None)
        each = [(result, FORMS[form][0]) for result, form in forms.items()]
        precision = self.stated_precision()._replace(rounding_alike=solution.rules > 1)
        comparisons = [
            Comparison(precision if self._is_inexact(form) else Precision(), result in self._unordered, form == "any")
            for result, form in forms.items()
        ]
        return Plan(
            inputs=self._inputs[0],
            names=list(self.inputs),
            arrays=self.arrays,
            count=RANDOM_CASES
            if self.random and self.random.draws and "cases" not in self.model_fields_set
            else self.cases,
            edges=self.edges,
            edge_credit=self.edge_credit,
            results=list(forms),
            form=each[0][1] if len(each) == 1 else {"reader": "results.several", "each": each},
            comparisons=comparisons,
            precision=self.precision_words() if any(map(self._is_inexact, forms.values())) else "",
            checker=checker,
            random=self.random,
        )

    def _tester(self, task: Task) -> Tester:
        if task.id not in self._plans:
            self._plans[task.id] = self._plan(task)
        return task.memo("tester", lambda: Tester(task, self._plans[task.id]))

    def hidden(self, task: Task) -> Sequence[Case]:
        return self._tester(task).hidden

    def _examples(self, task: Task) -> list[Case]:
        return task.memo("examples", lambda: self._tester(task).examples(self.examples))

    def _result_words(self, plan: Plan) -> str:
        words = {
            name: FORMS[form][1] + " in any order" * (name in self._unordered)
            for name, form in self._forms(plan.checker is not None).items()
        }
        if "" in words:
            return words[""]
        return f"the tuple `({', '.join(words)})`, where " + " and ".join(f"`{n}` is {w}" for n, w in words.items())

    def instructions(self, task: Task) -> str:
        plan = self._tester(task).plan
        takes = f"of `{', '.join(self.inputs)}`" if self.inputs else "with no arguments"
        text = f"Write a function {takes} that returns {self._result_words(plan)}"
        if plan.checker:
            text += ". Any result that does what is asked earns full marks."
        elif self.random and self.random.draws:
            text += (
                f". On each input it is called {self.random.draws:,} times, and the results must have the right "
                f"distribution, so do not round them or set a seed inside the function. {PROMISE}"
            )
        elif self.random:
            text += f". The result is random, so it need only be near its expected value. {PROMISE}"
        else:
            text += f", right to {plan.precision}." if plan.precision else "."
        text += " Lists arrive as NumPy arrays." * self.arrays
        count = len(self.hidden(task))
        text += f" It is tested on {counted(count, 'hidden input')}" * bool(self.inputs)
        text += f"; failing only on edge cases earns {self.edge_credit:.0%}." if self.edges else "." * bool(self.inputs)
        gives = (
            "gives about" if self.random and not plan.draws else "could give" if plan.checker or plan.draws else "gives"
        )
        examples = [
            f"- `{task.name}({', '.join(map(repr, case.arguments))})` {gives} `{self._shown(case, plan)!r}`"
            for case in self._examples(task)
        ]
        return "\n".join([text, "", *examples]).strip()

    def _shown(self, case: Case, plan: Plan) -> Any:
        """With two more digits than are asked for, and never so few that the example would fail."""
        expected = _as_json(case.expected[0] if plan.draws else case.expected)
        rounded = (_rounded(expected, digits) for digits in range(self.digits + 2, 18))
        passing = (shown for shown in rounded if first_wrong(shown, expected, case.comparisons) is None)
        shown = expected if plan.checker else next(passing, expected)
        return tuple(shown) if len(plan.results) > 1 else shown

    def public_check(self, task: Task) -> Check:
        tester = self._tester(task)
        plan, examples = tester.plan, self._examples(task)
        if not examples and task.solution.has_hidden_files:  # a drawn input could hold what those do
            return {"name": task.name, "calls": [], "passed": "It is defined. The kit has no input to try it on."}
        calls = [{"args": case.arguments, "form": plan.form} for case in examples or [tester.trial()]]
        check = {"name": task.name, "arrays": self.arrays, "calls": calls}
        if plan.checker or plan.draws or not examples:
            return check
        for call, case in zip(calls, examples):
            call |= {"expected": _as_json(case.expected), "comparisons": case.comparisons}
        return check | {"passed": "It agrees with the examples."}

    def ask(self, task: Task) -> Ask:
        return Ask(task.name, self._tester(task).calls, self.arrays)

    def source(self, task: Task, mistake: Mistake | None = None) -> str:
        return function_source(task, mistake or task.reference, list(self.inputs))

    def constant_passes(self, task: Task) -> bool:
        return bool(self.inputs) and self._tester(task).constant_passes()

    def unfit(self, task: Task) -> str | None:
        plan = self._tester(task).plan
        if not (plan.precision or plan.checker) and self.constant_passes(task):
            return f"every hidden case of '{task.id}' had the same result"
        return None

    def passes(self, task: Task, mistake: Mistake) -> bool:
        tester = self._tester(task)
        return tester.passes(mistake, tester.hidden)

    def judge(self, task: Task, answer: Answer, earlier: Mapping[str, Any]) -> Judgement:
        return self._tester(task).judge(answer, earlier)

    def reference_faults(self, task: Task, run: Runner, statement: str) -> list[str]:
        from .mutants import convergence_faults

        return convergence_faults(self._tester(task), run, statement)

    def blind_spots(self, task: Task, run: Runner) -> list[str]:
        from .mutants import survivors

        return survivors(self._tester(task), run)


def _rounded(value: object, digits: int) -> Any:
    return with_leaves(value, (float(f"{x:.{digits}g}") if type(x) is float else x for x in leaves(value)))


def _as_json(value: object) -> Any:
    return with_leaves(value, (float(leaf) if type(leaf) is Fraction else leaf for leaf in leaves(value)))
