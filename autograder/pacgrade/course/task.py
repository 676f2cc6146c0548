"""One student's problem, and each of its parts, with everything needed to state and judge it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any, TypeVar

from ..errors import AuthorError
from ..mistakes import Function, Mistake
from ..runtime.answers import Answer, Ask, Failure, Invalid
from ..runtime.plain import Converter
from ..theory.parameters import exact, floats
from ..theory.stream import Stream
from . import templates
from .part import Judgement, Part
from .solution import Solution, arguments_of, call_exactly, copied, optional_arguments_of

T = TypeVar("T")


class Task:
    def __init__(
        self,
        key: str,
        part_id: str,
        part: Part,
        params: Mapping[str, Any],
        seed: str,
        solution: Solution,
        earlier: Mapping[str, "Task"],
    ) -> None:
        self.id, self.name, self.part = part_id, f"{key}_{part_id}", part
        self.params, self.solution, self.earlier = params, solution, earlier
        self._seed = seed
        self._memo: dict[Any, Any] = {}

    @property
    def reference(self) -> Function:
        return self.solution.function(self.id)

    @property
    def mistakes(self) -> list[Mistake]:
        return [mistake for mistake in self.solution.all_mistakes if mistake.part == self.id]

    @property
    def key(self) -> Any:
        return self.memo("key", lambda: self.part.key_value(self))

    def memo(self, label: Any, compute: Callable[[], T]) -> T:
        if label not in self._memo:
            self._memo[label] = compute()
        return self._memo[label]

    def stream(self, purpose: str) -> Stream:
        """The same draws on every run; streams for different purposes tell nothing about each other."""
        return Stream(self._seed, self.id, purpose)

    def value(self, name: str) -> Any:
        """A parameter, or an earlier part's key."""
        if name in self.params:
            return self.params[name]
        if name in self.earlier and self.earlier[name].key is not None:
            return self.earlier[name].key
        raise AuthorError(f"{self.solution.path}: '{name}' is neither a parameter nor an earlier part with a value.")

    def float_value(self, name: str) -> Any:
        return floats(exact(self.value(name)))

    def arguments_of(self, function: Function) -> Sequence[str]:
        """What a solution's function is given. A default counts only where the problem has no value of that name."""
        if not (optional := optional_arguments_of(function)):
            return arguments_of(function)
        known = {*self.params, *self.part.provides()}
        known |= {name for name in optional if name in self.earlier and self.earlier[name].key is not None}
        return [*arguments_of(function), *(name for name in optional if name in known)]

    def call(self, function: Function, **given: Any) -> Any:
        """Call a solution's function with exact values, filled by name. Its faults become AuthorError."""
        filled = {name: given[name] if name in given else self.value(name) for name in self.arguments_of(function)}
        return self.solution.guarded(f"part '{self.id}'", lambda: call_exactly(function, filled))

    def render(self, text: str) -> str:
        """Fill in public text, which can name parameters but never keys."""
        return templates.render(text, self.params)

    @cached_property
    def worked_solution(self) -> str:
        """The reference's docstring, filled in from parameters, keys so far and the solution file's functions."""
        from ..theory.expressions import Expression

        text = inspect.getdoc(self.reference) or "" if self.solution.has(self.id) else ""
        values = dict(self.params) | {name: task.key for name, task in {**self.earlier, self.id: self}.items()}
        values = {name: value for name, value in values.items() if value is not None}

        def calc(expression: str, **extra: Any) -> Any:
            return Expression(expression).evaluate(values | extra)

        return templates.render(text, self.solution.namespace | {"calc": calc} | values)

    def judge(self, answer: Answer, earlier: Mapping[str, Any] = {}) -> Judgement:
        """The one way in which any answer gets its verdict."""
        if isinstance(answer, Failure):
            return Judgement(0, answer.message, answer.verdict)
        try:
            judgement = self.part.judge(self, answer, earlier)
        except Invalid as problem:
            return Judgement(0, str(problem), "invalid")
        credit = judgement.credit
        if not 0 <= credit <= 1:
            raise AuthorError(f"{self.solution.path}: part '{self.id}' gave the credit {credit}, outside 0 to 1.")
        verdict = judgement.verdict or ("correct" if credit == 1 else "partial" if credit else "wrong")
        return judgement._replace(verdict=verdict)

    def answer_from(self, source: str, ask: Ask | None = None) -> Answer:
        """Run the author's own code, as `Part.source` writes it, in this process. Never a student's."""
        ask = ask or self.part.ask(self)
        namespace: dict[str, Any] = {"open": self.solution.open_file}
        self.solution.guarded(f"the code for '{self.id}'", lambda: exec(_compiled(source), namespace))
        found = namespace[self.name]
        if ask.calls is None:
            return Converter().plain(found)
        return [_result_of(found, arguments, ask.arrays) for arguments in ask.calls]


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    return compile(source, "<key>", "exec")


def fresh_arguments(arguments: Sequence[Any], arrays: bool) -> list[Any]:
    """Copies for a function to change as it likes, as a student's function gets them."""
    if not arrays:
        return [copied(argument) for argument in arguments]
    import numpy

    return [numpy.array(argument) if type(argument) is list else argument for argument in arguments]


def _result_of(function: Function, arguments: Any, arrays: bool) -> Answer:
    try:
        return Converter().plain(function(*fresh_arguments(arguments, arrays)))
    except Exception as error:
        return Failure("error", f"{type(error).__name__}: {error}")
