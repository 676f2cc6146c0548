"""Hypotheses with flat boundaries: halfspaces, stumps, their intersections and convex hulls."""

from collections.abc import Sequence

from ..answers import Plain
from ..wording import counted
from .base import Exact, Hypotheses, Point, Witness, axis_names, dot, show, show_sum, whole
from .regions import Polygon, Window, clipped, rectangle

MAX_CORNERS = 24


class Halfspaces(Hypotheses):
    def __init__(self, d: int = 2) -> None:
        self.coordinates = whole("d", d)
        self.noun = "half-plane" if d == 2 else "halfspace"
        self.witness_help = (
            "`(w1, w2, b)`, which labels `(x, y)` as +1 when `w1 * x + w2 * y + b >= 0`"
            if d == 2
            else f"`(w, b)` with {counted(d, 'number')} in w, which labels x as +1 when `w . x + b >= 0`"
        )

    def read(self, written: Plain) -> Witness:
        return self.numbers(written, self.coordinates + 1)

    def contains(self, witness: Witness, point: Point) -> bool:
        return dot(witness, point) >= -witness[-1]

    def describe(self, witness: Witness) -> str:
        return f"the {self.noun} {_inequality(witness)}"

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        return _within(window, [witness])


class HomogeneousHalfspaces(Hypotheses):
    noun = "halfspace through the origin"

    def __init__(self, d: int = 2) -> None:
        self.coordinates = whole("d", d)
        self.witness_help = f"a list w of {counted(d, 'number')}, which labels x as +1 when `w . x >= 0`"

    def read(self, written: Plain) -> Witness:
        return self.numbers(written, self.coordinates)

    def contains(self, witness: Witness, point: Point) -> bool:
        return dot(witness, point) >= 0

    def describe(self, witness: Witness) -> str:
        return f"w = {show(witness)}"

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        return _within(window, [(*witness, 0)])


class Stumps(Hypotheses):
    noun = "stump"
    witness_help = "`(j, s, t)` with j counted from 0 and s = +1 or -1, which labels x as +1 when `s * (x[j] - t) >= 0`"

    def __init__(self, d: int = 2) -> None:
        self.coordinates = whole("d", d)

    def read(self, written: Plain) -> Witness:
        axis, sign, threshold = self.ends(written, 3)
        if axis not in range(self.coordinates) or abs(sign) != 1:
            raise self.malformed(written)
        return axis, sign, threshold

    def contains(self, witness: Witness, point: Point) -> bool:
        axis, sign, threshold = witness
        return sign * (point[axis] - threshold) >= 0

    def describe(self, witness: Witness) -> str:
        axis, sign, threshold = witness
        return f"the stump {axis_names(self.coordinates)[axis]} {'>=' if sign > 0 else '<='} {show(threshold)}"

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        axis, sign, threshold = witness
        return _within(window, [(sign * (axis == 0), sign * (axis == 1), -sign * window.near(threshold))])


class Polygons(Hypotheses):
    """Intersections of at most k half-planes, which may be unbounded."""

    noun = "intersection of half-planes"
    coordinates = 2

    def __init__(self, k: int = 3) -> None:
        self.k = whole("k", k)
        self.witness_help = (
            f"a list of at most {counted(self.k, 'triple')} `(w1, w2, b)`, "
            "which labels `(x, y)` as +1 when `w1 * x + w2 * y + b >= 0` for every triple"
        )

    @property
    def full_name(self) -> str:
        return f"intersection of at most {counted(self.k, 'half-plane')}"

    def read(self, written: Plain) -> Witness:
        return [self.numbers(side, 3) for side in self.items(written, self.k)]

    def contains(self, witness: Witness, point: Point) -> bool:
        x, y = point
        return all(a * x + b * y + c >= 0 for a, b, c in witness)

    def describe(self, witness: Witness) -> str:
        return "the region where " + " and ".join(map(_inequality, witness)) if witness else "the whole plane"

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        return _within(window, witness)


class ConvexSets(Hypotheses):
    noun = "convex set"
    coordinates = 2
    witness_help = f"a list of at most {MAX_CORNERS} pairs `(x, y)`, which labels their closed convex hull as +1"

    def read(self, written: Plain) -> Witness:
        return convex_hull([self.numbers(corner, 2) for corner in self.items(written, MAX_CORNERS)])

    def contains(self, witness: Witness, point: Point) -> bool:
        if not witness or not min(witness) <= point <= max(witness):
            return False
        return all(turn(witness[index - 1], corner, point) >= 0 for index, corner in enumerate(witness))

    def describe(self, witness: Witness) -> str:
        return f"the convex hull of {self.show_points(witness)}" if witness else "the empty set"

    def region(self, witness: Witness, window: Window, points: Sequence[Point]) -> list[Polygon]:
        return [[(float(x), float(y)) for x, y in witness]] if witness else []


def turn(origin: Point, first: Point, second: Point) -> Exact:
    return (first[0] - origin[0]) * (second[1] - origin[1]) - (first[1] - origin[1]) * (second[0] - origin[0])


def convex_hull(points: Sequence[Point]) -> list[Point]:
    """The corners, anticlockwise."""
    ordered = sorted(set(points))
    return _half_hull(ordered) + _half_hull(ordered[::-1]) or ordered


def _half_hull(ordered: Sequence[Point]) -> list[Point]:
    chain: list[Point] = []
    for point in ordered:
        while len(chain) > 1 and turn(chain[-2], chain[-1], point) <= 0:
            chain.pop()
        chain.append(point)
    return chain[:-1]


def _inequality(weights: Sequence[Exact]) -> str:
    return show_sum(list(zip(weights, [*axis_names(len(weights) - 1), ""]))) + " >= 0"


def _within(window: Window, sides: Sequence[Sequence[Exact]]) -> list[Polygon]:
    """On the line a side has no weight for y."""
    return clipped(rectangle(*window), [side if len(side) == 3 else (side[0], 0, side[1]) for side in sides])
