"""Conditions on points, written with `&`, `|` and `^` so that they serve for numbers and for a solver's unknowns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import and_, or_, xor
from typing import Any, NamedTuple

# An exact number, or a polynomial in the solver's unknowns.
Term = Any
# A bool, or what comparing such polynomials gives.
Condition = Any
Terms = Sequence[Term]
# Gives the solver's unknown of this name.
Unknown = Callable[[str], Term]


def all_of(conditions: Iterable[Condition]) -> Condition:
    return reduce(and_, conditions, True)


def any_of(conditions: Iterable[Condition]) -> Condition:
    return reduce(or_, conditions, False)


def no(condition: Condition) -> Condition:
    return condition ^ True


def determinant(rows: Sequence[Terms]) -> Term:
    if len(rows) > 3 and type(rows[0][-1]) is int:
        from flint import fmpz_mat

        return int(fmpz_mat([list(row) for row in rows]).det())
    if len(rows) <= 1:
        return rows[0][0] if rows else 1
    return sum(row[0] * weight for row, weight in zip(rows, cofactors([row[1:] for row in rows])))


def cofactors(vectors: Sequence[Terms]) -> list[Term]:
    """The weights with which n + 1 vectors of length n sum to zero. All are zero if the vectors do not span."""
    return [(-1) ** index * determinant([*vectors[:index], *vectors[index + 1 :]]) for index in range(len(vectors))]


def axis_gaps(points: Sequence[Terms]) -> Iterator[Term]:
    return (first - second for axis in zip(*points) for first, second in combinations(axis, 2))


def volumes(points: Sequence[Terms]) -> Iterator[Term]:
    """Of each simplex of the points, up to a constant factor: zero if its corners lie in one hyperplane."""
    return map(determinant, combinations([(1, *point) for point in points], len(points[0]) + 1))


def alternates(values: Terms, labels: Sequence[Condition], starts: Iterable[bool]) -> Condition:
    """Whether equal values have opposite labels, or the labels alternate from the smallest value on."""
    pairs = list(combinations(zip(values, labels), 2))
    clash = any_of((x == y) & (first ^ second) for (x, first), (y, second) in pairs)
    distinct = all_of(x != y for (x, _), (y, _) in pairs)
    # A label, flipped once for each smaller value, must come out as the first label.
    flipped = [reduce(xor, (other < x for other in values), label) for x, label in zip(values, labels)]
    return clash | (distinct & any_of(all_of(no(label ^ start) for label in flipped) for start in starts))


class Dependence(NamedTuple):
    """Weights on some of the vectors, by index."""

    weights: dict[int, Term]
    fits: Condition  # the weighted sum is zero, no +1 has a negative weight, no -1 a positive one, and one is negative


def dependences(vectors: Sequence[Terms], labels: Sequence[Condition], affine: bool) -> Iterator[Dependence]:
    """Every minimal linear dependence that the vectors can have. By Farkas's lemma, some w has w.v >= 0 on just the
    vectors labelled +1 unless one of these fits. If `affine`, each vector starts with 1."""
    columns = range(len(vectors[0]))
    for rank in range(affine, len(columns) + 1):
        for kept in (kept for kept in combinations(columns, rank) if 0 in kept or not affine):
            for chosen in combinations(range(len(vectors)), rank + 1):
                found = cofactors([[vectors[index][column] for column in kept] for index in chosen])
                rest = (column for column in columns if column not in kept)
                holds = all_of(sum(w * vectors[i][column] for i, w in zip(chosen, found)) == 0 for column in rest)
                for sign in (1, -1):
                    weights = {index: sign * weight for index, weight in zip(chosen, found)}
                    agrees = all_of((w == 0) | (labels[index] ^ (w < 0)) for index, w in weights.items())
                    yield Dependence(weights, holds & agrees & any_of(w < 0 for w in weights.values()))
