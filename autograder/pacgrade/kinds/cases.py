"""The calls that test a student's function, and what the reference returns for them."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..course.samplers import Sampler, holds
from ..course.task import Task, fresh_arguments
from ..errors import AuthorError
from ..mistakes import Function
from ..theory.parameters import exact, floats

MAX_ATTEMPTS = 2000


class Case(NamedTuple):
    arguments: list[Any]
    expected: Any
    edge: bool = False


def caller(
    task: Task, function: Function, inputs: Sequence[str], arrays: bool, own: Mapping[str, Any]
) -> Callable[[list[Any]], Any]:
    """`function` as the student's key file runs it: positional inputs, and floats for non-integers.

    `own` holds the student's earlier answers, in place of their keys.
    """
    wanted = task.arguments_of(function)
    fixed = {name: task.float_value(name) for name in wanted if name not in inputs}
    fixed |= {name: floats(exact(value)) for name, value in own.items()}
    names = [*inputs, *fixed]
    unused = set(inputs) - set(wanted)

    def call(arguments: list[Any]) -> Any:
        filled = dict(zip(names, fresh_arguments(arguments, arrays) + fresh_arguments(list(fixed.values()), False)))
        for name in unused:
            del filled[name]
        return function(**filled)

    return call


def drawn_arguments(
    task: Task, purpose: str, inputs: Mapping[str, Sampler], order: Sequence[str], require: Sequence[Any]
) -> Iterator[list[Any]]:
    stream, values, solution = task.stream(purpose), dict(task.params), task.solution
    steps = [(name, inputs[name].draw) for name in order]
    for _ in range(MAX_ATTEMPTS):
        try:
            for name, draw in steps:
                values[name] = draw(stream, values, solution)
        except (ValueError, TypeError) as error:
            raise AuthorError(f"cannot draw the input '{name}' of part '{task.id}': {error}") from error
        if not require or all(holds(rule, values) for rule in require):
            yield [floats(values[name]) for name in inputs]
    raise AuthorError(
        f"{MAX_ATTEMPTS:,} draws gave too few cases for part '{task.id}'. Its `require` rarely holds, or its "
        "result turns on how floats round."
    )


def nudged(value: Any, direction: int, integers_too: bool) -> Any:
    """Moved by a few parts in 10^11. Equal numbers move alike, so deliberate ties stay tied."""
    if type(value) is list:
        return [nudged(item, direction, integers_too) for item in value]
    if type(value) is float or (integers_too and type(value) is int):
        return value * (1 + direction * 3e-11 * (1 + math.modf(abs(value) * 618.0339887)[0]))
    return value


def looks_like_noise(value: Any) -> bool:
    """Whether a result might be an exact zero that floats have blurred."""
    if type(value) is list:
        return any(map(looks_like_noise, value))
    return type(value) is float and 0 < abs(value) < 1e-9
