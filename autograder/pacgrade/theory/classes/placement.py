"""Combinatorial types of point sets, and ways of placing them in integers that keep the type."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, product

from ...runtime.hypotheses import Exact, Point, dot
from ..stream import Stream
from .base import HardSet
from .scatter import random_points, shifted, spaced

Ranks = tuple[int, ...]

# Up to this dimension every kind of linear dependence is tried; beyond it, a few of each sort.
THOROUGH_DIMENSION = 4


@cache
def sorted_ranks(count: int) -> list[Ranks]:
    """Every way for `count` sorted numbers to tie."""
    return [tuple(accumulate(steps, initial=0)) for steps in product((1, 0), repeat=count - 1)]


@cache
def planar_ranks(count: int) -> list[tuple[Point, ...]]:
    """Every pair of weak orders of `count` points, up to reordering the points."""
    orders = [ranks for ranks in product(range(count), repeat=count) if len(set(ranks)) == max(ranks) + 1]
    return sorted({tuple(sorted(zip(xs, ys))) for xs in sorted_ranks(count) for ys in orders})


def increasing(count: int, stream: Stream) -> list[int]:
    return list(accumulate((stream.integer(1, 3) for _ in range(count - 1)), initial=stream.integer(-2 * count, 2)))


def has_ties(points: Sequence[Point]) -> bool:
    return any(len(set(axis)) < len(points) for axis in zip(*points))


def line_ranks(count: int, stream: Stream) -> list[Ranks]:
    """All types on the line or, where they are too many, the one without ties and a sample of the rest."""
    if count <= 9:
        return sorted_ranks(count)
    steps = [[1] * (count - 1), *([min(1, stream.integer(0, 3)) for _ in range(count - 1)] for _ in range(20))]
    return [tuple(accumulate(row, initial=0)) for row in steps]


def order_types(count: int, d: int, stream: Stream) -> Iterator[HardSet]:
    """For classes that see only the order along each axis: all types on the line and in the plane, else a sample."""
    types: Sequence[Sequence[Point]]
    if d == 1:
        types = [[(rank,) for rank in ranks] for ranks in line_ranks(count, stream)]
    elif d == 2:
        types = planar_ranks(count)
    else:
        repeats = range(8 if d <= THOROUGH_DIMENSION else 3)
        types = [list(zip(*(stream.shuffled(range(count)) for _ in range(d)))) for _ in repeats]
        types += [random_points(count, d, 0, top, stream) for top in (1, 2) for _ in repeats]
    spacings = (increasing, increasing, spaced)
    scales = [stream.choice(spacings)(count, stream) for _ in range(min(64, d * len(types)))]
    for ranked in types:
        chosen = [stream.choice(scales) for _ in range(d)]
        placed = [tuple([scale[int(rank)] for scale, rank in zip(chosen, point)]) for point in ranked]
        yield HardSet(placed, has_ties(ranked))


def unit_vectors(d: int) -> list[Point]:
    return [tuple(int(axis == index) for axis in range(d)) for index in range(d)]


def combination(weights: Sequence[Exact], vectors: Sequence[Point], d: int) -> Point:
    return tuple(dot(weights, [vector[axis] for vector in vectors]) for axis in range(d))


def rank_of(rows: Sequence[Point]) -> int:
    from flint import fmpz_mat

    return fmpz_mat([[int(x) for x in row] for row in rows]).rank()


def random_basis(d: int, stream: Stream) -> list[Point]:
    while True:
        basis = random_points(d, d, -2, 2, stream)
        if rank_of(basis) == d:
            return basis


def moved(points: Sequence[Point], stream: Stream) -> list[Point]:
    """The same shape, with the axes swapped and flipped at random."""
    axes = [(axis, stream.choice((1, -1))) for axis in stream.shuffled(range(len(points[0])))]
    return shifted([tuple(sign * point[axis] for axis, sign in axes) for point in points], stream)


def in_a_subspace(count: int, d: int, rank: int, stream: Stream) -> list[Point]:
    basis = random_basis(d, stream)[:rank]
    return [combination([stream.integer(-2, 2) for _ in basis], basis, d) for _ in range(count)]


def splits(count: int, least: int, stream: Stream, thorough: bool) -> list[tuple[int, int]]:
    """How many coefficients of a dependence among `count` points have each sign; the rest are zero."""
    every = [(p, q) for p in range(1, count + 1) for q in range(least, min(p, count - p) + 1)]
    generic = [split for split in every if sum(split) == count]
    with_zeros = [split for split in every if sum(split) < count]
    if thorough:
        return generic + with_zeros
    return stream.shuffled(generic)[:2] + [stream.choice(with_zeros)]


def affine_types(d: int, stream: Stream) -> Iterator[HardSet]:
    """d + 2 points in R^d: each Radon partition, then sets of lower rank. Complete for d <= 2."""
    count, thorough = d + 2, d <= THOROUGH_DIMENSION
    for p, q in splits(count, 1, stream, thorough):
        basis = random_basis(d, stream)
        points = basis.copy()
        # Each side of the partition is a simplex with the origin inside.
        for side in (basis[: p - 1], basis[p - 1 : p + q - 2]):
            points.append(combination([-stream.integer(1, 3 if thorough else 2) for _ in side], side, d))
        yield HardSet(shifted(points, stream), p + q < count)
    for ranks in sorted_ranks(count) if d == 2 else ():
        direction, steps = random_basis(d, stream)[:1], increasing(count, stream)
        yield HardSet(shifted([combination([steps[rank]], direction, d) for rank in ranks], stream), True)
    for rank in range(d) if thorough else [d - 1]:
        yield HardSet(shifted(in_a_subspace(count, d, rank, stream), stream), True)


def linear_types(d: int, stream: Stream) -> Iterator[HardSet]:
    """d + 1 vectors in R^d: each sign pattern of their dependence, then sets of lower rank."""
    count, thorough = d + 1, d <= THOROUGH_DIMENSION
    for p, q in splits(count, 0, stream, thorough):
        basis = random_basis(d, stream)
        signs = [-1] * (p - 1) + [1] * q
        last = combination([sign * stream.integer(1, 2) for sign in signs], basis, d)
        yield HardSet([*basis, last], p + q < count)
    for signs_on_a_line in product((1, 0, -1), repeat=count) if d == 2 else ():
        direction = random_basis(d, stream)[:1]
        yield HardSet([combination([sign * stream.integer(1, 3)], direction, d) for sign in signs_on_a_line], True)
    for rank in range(d) if thorough else [d - 1]:
        yield HardSet(in_a_subspace(count, d, rank, stream), True)
