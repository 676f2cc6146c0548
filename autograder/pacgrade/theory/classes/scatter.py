"""Random point sets in many shapes and sizes, and whether honest float code can be trusted on them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, cycle, permutations, product
from math import factorial, isqrt

from ...runtime.hypotheses import Exact, Point, dot
from ..stream import Stream

# The largest coordinate where only order matters, and where code multiplies coordinates.
ORDER_REACH = 9000
REACH = 4000
# The same for points that are exactly in a row, which float code can only tell by a tolerance.
FLAT_REACH = 200
# What decides a set's type is at least this share of its scale: far above rounding and the usual tolerances.
MARGIN = Fraction(1, 5000)
# Up to this many, every order along the axes is dealt.
EVERY_ORDER = 720


def spaced(count: int, stream: Stream, reach: int = ORDER_REACH) -> list[int]:
    """Increasing integers, with even or very uneven gaps, near zero or far from it."""
    widest = min(stream.choice((3, 3, 30, 300, reach)), 2 * reach // count)
    gaps = [stream.integer(1, stream.choice((1, widest, widest))) for _ in range(count - 1)]
    room = min(reach, stream.choice((sum(gaps) // 2 + 2, 2 * sum(gaps), 2 * sum(gaps), reach)))
    return list(accumulate(gaps, initial=stream.integer(-room, room - sum(gaps))))


def placed(orders: Sequence[Sequence[int]], stream: Stream) -> list[Point]:
    """Points with these ranks along each axis."""
    scales = [spaced(len(ranks), stream) for ranks in orders]
    return list(zip(*([scale[rank] for rank in ranks] for scale, ranks in zip(scales, orders))))


def axis_orders(count: int, d: int, stream: Stream) -> Iterator[Sequence[Sequence[int]]]:
    """An order without ties for each axis, without end: all in turn if they are few."""
    if factorial(count) ** d <= EVERY_ORDER:
        yield from cycle(product(permutations(range(count)), repeat=d))
    while True:
        yield [stream.shuffled(range(count)) for _ in range(d)]


def random_points(count: int, d: int, low: int, high: int, stream: Stream) -> list[Point]:
    return [tuple(stream.integer(low, high) for _ in range(d)) for _ in range(count)]


def cloud(count: int, d: int, stream: Stream) -> list[Point]:
    """Evenly spread, or a cluster with outliers."""
    # Many coordinates need room, or two of them would tie.
    reach = max(stream.choice((5, 20, 100, 1000, 3000)), min(3000, count * count * d // 6))
    uneven = reach > 20 and count < 10 and stream.integer(0, 1)
    reaches = [reach // stream.choice((1, 4, 20)) if uneven else reach for _ in range(count)]
    return [random_points(1, d, -own, own, stream)[0] for own in reaches]


def near_a_sphere(count: int, d: int, stream: Stream, radius: int = 0) -> list[Point]:
    """About the origin: all round it, or on one arc."""
    radius = radius or stream.choice((6, 40, 300, 1500, 2500))
    slack = stream.choice((1, 1, radius // 100 + 2, radius // 10 + 2))
    bias = random_points(1, d, -150, 150, stream)[0] if stream.integer(0, 2) == 0 else (0,) * d
    points: list[Point] = []
    for step in random_points(count, d, -100, 100, stream):
        direction = [1000 * (x + towards) for x, towards in zip(step, bias)]
        length, own = isqrt(int(dot(direction, direction))) or 1, radius + stream.integer(-slack, slack)
        points.append(tuple(round(Fraction(own * x, length)) for x in direction))
    return points


def blend(points: Sequence[Point], stream: Stream, affine: bool = True) -> Point:
    """A combination of the points whose weights have either sign, and may be so small that it nearly lies on a face."""
    negative = stream.integer(0, len(points) - affine)
    sizes = [stream.integer(1, stream.choice((10, 100, 1000, 1000))) for _ in points]
    weights = stream.shuffled([-size if index < negative else size for index, size in enumerate(sizes)])
    total = (sum(weights) if affine else sum(sizes)) or 1
    return tuple(round(Fraction(dot(weights, axis), total)) for axis in zip(*points))


def stretched(points: Sequence[Point], stream: Stream) -> list[Point]:
    """Half the time, made up to 60 times longer than wide, along an axis or some other direction."""
    if stream.integer(0, 1):
        return list(points)
    d = len(points[0])
    along = random_points(1, d, -5, 5, stream)[0] if stream.integer(0, 2) else stream.shuffled([1] + [0] * (d - 1))
    factor = Fraction(stream.choice((1, 3, 10, 60)), dot(along, along) or 1)
    longer = [[x + factor * dot(point, along) * step for x, step in zip(point, along)] for point in points]
    shrink = max(Fraction(1), Fraction(largest(longer), REACH * 3 // 4))
    return [tuple(round(x / shrink) for x in point) for point in longer]


def shifted(points: Sequence[Point], stream: Stream, most: int = 4) -> list[Point]:
    shift = [stream.integer(-most, most) for _ in points[0]]
    return [tuple(x + step for x, step in zip(point, shift)) for point in points]


def off_centre(points: Sequence[Point], stream: Stream) -> list[Point]:
    size = int(largest(points))
    return shifted(points, stream, min(max(0, REACH - size), size * stream.choice((0, 1, 5))))


def nudged(points: Sequence[Point], stream: Stream) -> list[Point]:
    """Enlarged, then each point moved a little, so that a tie becomes a near-tie on one side or the other."""
    scale = min(stream.choice((10, 50, 300)), max(1, REACH // int(largest(points) + 1)))
    return [tuple(scale * x + stream.integer(-3, 3) for x in point) for point in points]


def largest(points: Sequence[Sequence[Exact]]) -> Exact:
    return max([max(x, -x) for point in points for x in point])


def clear_of_zero(values: Sequence[Exact], scale: Exact = 0) -> bool:
    """Whether each is exactly zero, or else not tiny beside the largest or beside `scale`."""
    sizes = [max(value, -value) for value in values if value]
    return not sizes or min(sizes) >= MARGIN * max([*sizes, scale])


def well_conditioned(vectors: Sequence[Sequence[Exact]], weights: Sequence[int]) -> bool:
    """Whether floats find the signs of the weights in these vectors' dependence, even by way of their Gram matrix."""
    from flint import fmpz_mat

    matrix = fmpz_mat([list(map(int, vector)) for vector in vectors])
    gram = matrix.transpose() * matrix
    inverse, diagonal = gram.inv(), range(gram.nrows())
    # The product of the traces is at least the square of the condition number.
    condition = sum(gram[i, i] for i in diagonal) * sum(inverse[i, i] for i in diagonal)
    return condition * max(map(abs, weights)) < 10**14 * min(map(abs, weights))
