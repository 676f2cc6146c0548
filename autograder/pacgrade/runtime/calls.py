"""What an answer's function is given, whether it is a student's, a key or a known mistake."""

from collections.abc import Sequence
from typing import Any

from .answers import Plain


def with_arrays(arguments: Sequence[Plain]) -> list[Any]:
    """Each list becomes a new NumPy array."""
    return [_as_array(argument) if type(argument) is list else argument for argument in arguments]


def _as_array(items: list[Any]) -> Any:
    import numpy

    try:
        return numpy.array(items)
    except ValueError:  # rows of different lengths
        return with_arrays(items)
