"""The decorator with which a solution file declares a known mistake."""

from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


class Mistake:
    def __init__(self, function: Function, part: str, hint: str, credit: float) -> None:
        self.function, self.part, self.hint, self.credit = function, part, hint, credit
        self.name = function.__name__

    def __call__(self, *args: object, **kwargs: object) -> Any:
        return self.function(*args, **kwargs)


def name_of(function: Function) -> str:
    return function.name if isinstance(function, Mistake) else function.__name__


def mistake(*, of: Function, hint: str, credit: float = 0) -> Callable[[Function], Mistake]:
    """Declare a wrong way to answer the part whose reference is `of`; it earns the share `credit` of the points."""
    if not 0 <= credit < 1:
        raise ValueError(f"a mistake's credit must be at least 0 and below 1, not {credit}")
    return lambda function: Mistake(function, of.__name__, hint, float(credit))
