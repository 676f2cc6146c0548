"""What the two halves of a VC proof share: the class, and the values of d, k or n that a function is tried on."""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from pydantic import Field, field_validator

from ..course.schema import Name, Text
from ..course.solution import Solution
from ..course.task import Part, Task
from ..errors import AuthorError, did_you_mean
from ..runtime.answers import Invalid
from ..theory.classes import HypothesisClass
from ..theory.expressions import CONSTANTS, Expression, ExpressionError
from .course_class import ClassChoice, choose, class_type, instance, labelling_half

T = TypeVar("T")

_expression = lru_cache(maxsize=1024)(Expression)


class Setting(NamedTuple):
    """The class for one value of the function's argument, or the only class if there is no argument."""

    given: Mapping[str, int]
    choice: ClassChoice
    hypotheses: HypothesisClass
    size: int | None  # as stated to the student

    @property
    def preamble(self) -> str:
        return "".join(f"With {name} = {value}: " for name, value in self.given.items())


class ProofPart(Part):
    class_name: str = Field(alias="class", description="A built-in hypothesis class, or one in `classes/<name>.py`.")
    class_params: dict[Name, Any] = Field({}, description="The class's parameters, as values or expressions.")
    for_each: dict[Name, list[int]] = Field(
        {},
        description="One argument, such as `d`, and the values with which the student's function is called. A class "
        "parameter of the same name gets them too.",
    )
    size: Text | None = Field(
        None, description="The number of points, as an expression. Leave it out to keep the VC dimension secret."
    )

    @field_validator("for_each")
    @classmethod
    def _one_argument(cls, for_each: dict[str, list[int]]) -> dict[str, list[int]]:
        if len(for_each) > 1 or not all(for_each.values()):
            raise ValueError("give one argument with a list of values, as in {d: [1, 2, 3]}")
        return {name: sorted(set(values)) for name, values in for_each.items()}

    def expressions(self) -> list[Any]:
        """The settings that may name parameters."""
        return [self.size, *self.class_params.values()]

    def reads(self, solution: Solution) -> set[str]:
        names = {name for text in _texts(self.expressions()) for name in _expression(text).names}
        return names - set(self.for_each) - set(CONSTANTS)

    def provides(self) -> set[str]:
        return set(self.for_each)

    def check(self, solution: Solution, known: set[str]) -> None:
        source = solution.class_source(self.class_name)
        class_type(self.class_name, source)
        if source is not None:
            labelling_half(f"classes/{self.class_name}.py", source)
        for name in sorted(self.provides() & known):
            raise ValueError(f"'{name}' is an argument of the student's function, so no parameter may have that name")
        try:
            unknown = self.reads(solution) - known
        except ExpressionError as error:
            raise ValueError(str(error)) from None
        for name in sorted(unknown):
            raise ValueError(f"unknown name '{name}'.{did_you_mean(name, known | set(self.for_each))}")

    def settings(self, task: Task) -> list[Setting]:
        givens = [{name: value} for name, values in self.for_each.items() for value in values] or [{}]
        return task.memo("settings", lambda: [self._setting(task, given) for given in givens])

    def _setting(self, task: Task, given: Mapping[str, int]) -> Setting:
        params = {name: evaluated(task, value, given) for name, value in self.class_params.items()}
        if given and task.solution.rules > 1:
            taken = _parameters(self.class_name, task.solution.class_source(self.class_name))
            params |= {name: value for name, value in given.items() if name in taken and name not in params}
        choice = choose(task.solution, self.class_name, params)
        size = evaluated(task, self.size, given)
        if size is not None and (not isinstance(size, int) or size < 1):
            raise AuthorError(f"Part '{task.id}': size must be a whole number of at least 1, not {size}.")
        return Setting(given, choice, instance(choice), size)

    def size_words(self, task: Task) -> str:
        return f"`{self.size}`" if self.for_each else str(self.settings(task)[0].size)

    def help_setting(self, task: Task) -> Setting:
        """The setting whose forms the instructions spell out."""
        settings = self.settings(task)
        return next((setting for setting in settings if 3 in setting.given.values()), settings[-1])

    def guarded(self, task: Task, action: Callable[[], T]) -> T:
        """A fault in the course's own class holds the grade; it is not the student's."""
        path = f"classes/{self.class_name}.py"
        source = task.solution.class_source(self.class_name)
        try:
            return action()
        except (Invalid, AuthorError):
            raise
        except Exception as error:
            if source is None:
                raise
            raise Solution(path, source, {}, {}).fault("using it", error) from error


@lru_cache(maxsize=64)
def _parameters(name: str, source: str | None) -> Collection[str]:
    return inspect.signature(class_type(name, source)).parameters


def evaluated(task: Task, value: object, given: Mapping[str, int]) -> Any:
    """A setting's value: text is an expression, also inside lists."""
    if isinstance(value, list):
        return [evaluated(task, item, given) for item in value]
    if not isinstance(value, str):
        return value
    try:
        return _expression(value).evaluate({**task.params, **given})
    except ExpressionError as error:
        raise AuthorError(f"Part '{task.id}': cannot work out '{value}': {error}") from None


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
