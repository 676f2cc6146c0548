"""How an answer's function is called, whether it is a student's, a key or a known mistake."""

from collections.abc import Callable, Sequence
from typing import Any

from .answers import Answer, Failure, Invalid, Plain
from .plain import Converter


def with_arrays(arguments: Sequence[Plain]) -> list[Any]:
    """Each list becomes a new NumPy array."""
    return [_as_array(argument) if type(argument) is list else argument for argument in arguments]


def _as_array(items: list[Any]) -> Any:
    import numpy

    try:
        return numpy.array(items)
    except ValueError:  # rows of different lengths
        return with_arrays(items)


def copied(value: object) -> Any:
    if type(value) is dict:
        return {name: copied(item) for name, item in value.items()}
    return [copied(item) for item in value] if type(value) is list else value


def fresh_arguments(arguments: Sequence[object], arrays: bool) -> list[Any]:
    """Copies for a function to change as it likes, as a student's function gets them."""
    if not arrays:
        return [copied(argument) for argument in arguments]
    return with_arrays([copied(argument) if type(argument) is dict else argument for argument in arguments])


def result_of(subject: str, function: Callable[..., Any], *arguments: object) -> Answer:
    """A call in this process. session.py has the confined one, which can quote the submission's own lines."""
    try:
        return Converter().plain(function(*arguments))
    except Invalid as problem:
        return Failure("invalid", f"{subject} {problem}.")
    except (Exception, SystemExit) as error:
        import traceback

        # The first frame is this one, so the second is the answer's.
        frames = traceback.extract_tb(error.__traceback__)[1:]
        own = [frame for frame in frames if frame.filename == frames[0].filename]
        line = f"\n    {own[-1].line}" if own and own[-1].line else ""
        return Failure("error", f"{type(error).__name__}: {error}{line}")


def results_of(function: Callable[..., object], calls: Sequence[Sequence[Plain]], arrays: bool) -> list[Answer]:
    return [result_of("The result", function, *fresh_arguments(call, arrays)) for call in calls]
