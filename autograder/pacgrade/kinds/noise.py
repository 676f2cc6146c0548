"""Tells what a reference means from what its floats happen to give."""

import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ..errors import AuthorError
from ..runtime.results import Comparison, first_wrong
from ..theory.parameters import floats

TINY = 1e-9
Reference = Callable[[list[Any]], Any]


def leaves(value: object) -> list[Any]:
    if type(value) is dict:
        value = [value[name] for name in sorted(value)]
    return [leaf for item in value for leaf in leaves(item)] if type(value) is list else [value]


def with_leaves(value: object, others: Iterator[object]) -> Any:
    if type(value) is dict:
        return {name: with_leaves(value[name], others) for name in sorted(value)}
    return [with_leaves(item, others) for item in value] if type(value) is list else next(others)


def _sizes(value: object) -> list[float]:
    return [abs(leaf) for leaf in leaves(value) if type(leaf) in (int, float) and 0 < abs(leaf) < 1e300]


def nudged(value: object, amount: float, integers_too: bool) -> Any:
    """Moved by a few parts in 10^11. Equal numbers move alike, so deliberate ties stay tied."""
    if type(value) is list:
        return [nudged(item, amount, integers_too) for item in value]
    if type(value) is float or (integers_too and type(value) is int):
        return value * (1 + amount * 3e-11 * (1 + math.modf(abs(value) * 618.0339887)[0]))
    return value


def _nearby(reference: Reference, arguments: list[Any], amounts: Iterable[float], integers_too: bool) -> Iterator[Any]:
    for amount in amounts:
        try:
            if (moved := nudged(arguments, amount, integers_too)) != arguments:
                yield reference(moved)
        except AuthorError:
            continue  # the nudge left the function's domain


def _is_tiny(leaf: object, limit: float = TINY) -> bool:
    return type(leaf) is float and 0 < abs(leaf) < limit


def is_steady(reference: Reference, arguments: list[Any], expected: object, comparisons: Sequence[Comparison]) -> bool:
    """Whether honest float code agrees with the reference here, however it orders its arithmetic."""
    others = _nearby(reference, arguments, (1, -1), any(map(_is_tiny, leaves(expected))))
    return all(first_wrong(other, expected, comparisons) is None for other in others)


def looks_cancelled(leaf: object) -> bool:
    """Whether it is tiny and has only a few binary digits, as what is left of 1 - 0.99999999999999 has."""
    return type(leaf) is float and 1e-18 < abs(leaf) < 1e-10 and leaf.as_integer_ratio()[0].bit_length() <= 20


def has_cancelled(reference: Reference, arguments: list[Any], expected: object) -> bool:
    """Whether an entry has lost its digits. Small moves leave it as it is, while they change a true 2^-40."""
    found = leaves(expected)
    if not any(map(looks_cancelled, found)):
        return False
    others = [other for other in map(leaves, _nearby(reference, arguments, (1, -1), True)) if len(other) == len(found)]
    return any(looks_cancelled(leaf) and {leaf} == set(rest) for leaf, *rest in zip(found, *others))


def jumps(reference: Reference, arguments: list[Any], place: int) -> bool:
    """Whether the result differs just below and just above one argument."""
    value = arguments[place]
    below, above = (
        leaves(reference([*arguments[:place], value + step * (1 + abs(value)), *arguments[place + 1 :]]))
        for step in (-TINY, TINY)
    )
    return len(below) != len(above) or not all(
        math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-6)
        if float in (type(a), type(b)) and {type(a), type(b)} <= {int, float}
        else a == b
        for a, b in zip(below, above)
    )


def without_noise(reference: Reference, arguments: list[Any], expected: Any) -> Any:
    """With 0 for each tiny entry that is only rounding error. A true 1e-30 keeps its digits when the inputs move."""
    found = leaves(expected)
    if not any(_is_tiny(leaf, 1e-4) for leaf in found):
        return expected
    size = max([1, *_sizes(expected), *_sizes(arguments)])
    if not any(_is_tiny(leaf, min(1e-4, TINY * size)) for leaf in found):
        return expected
    amounts = (1, -1, 1.7, -2.3, 3.1, -4.3, 5.9, -7.1)
    moved = [*_nearby(reference, arguments, amounts, True)] or [*_nearby(reference, arguments, amounts, False)]
    others = [other for other in map(leaves, moved) if len(other) == len(found)]

    def settled(index: int, leaf: Any) -> Any:
        if not _is_tiny(leaf, min(1e-4, TINY * size)):
            return leaf
        if not others:
            return 0.0 if abs(leaf) < 1e-14 else leaf
        kept = all(type(other[index]) is float and math.isclose(other[index], leaf, rel_tol=1e-3) for other in others)
        return leaf if kept else 0.0

    return with_leaves(expected, map(settled, range(len(found)), found))


def true_zeros(reference: Reference, arguments: list[Any], found: Sequence[Any]) -> list[bool]:
    """Which entries of a key are rounding error about 0. Where the arguments cannot be moved, none is taken to be.

    Such an entry jumps about whichever way the arguments move. A true 1e-30 stays, at least on one side of a step.
    """
    limit = min(TINY, 1e-12 * max([1, *_sizes(arguments), *_sizes(floats(list(found)))]))
    suspects = [0 < abs(entry) < limit for entry in found]
    for integers_too in (True, False) if any(suspects) else ():
        amounts = ((1, 1.7, 3.1, 5.9), (-1, -2.3, -4.3, -7.1))
        sides = [[*map(leaves, _nearby(reference, arguments, side, integers_too))] for side in amounts]
        if all(side and all(len(other) == len(found) for other in side) for side in sides):
            return [
                is_suspect and all(any(abs(other[at] - entry) > abs(entry) / 1000 for other in side) for side in sides)
                for at, (entry, is_suspect) in enumerate(zip(found, suspects))
            ]
    return [False] * len(found)


def scale_of(results: Iterable[object]) -> float:
    """The power of ten at which these results typically lie, or 0 if all are 0."""
    sizes = [size for result in results for size in _sizes(result)]
    return 10.0 ** math.floor(math.log10(statistics.median_high(sizes))) if sizes else 0
