"""Outlines of a hypothesis's +1 side. They are for pictures only, so floats will do."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

Polygon = list[tuple[float, float]]


class Window(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def near(self, value: Any) -> float:
        """A coordinate or length that can be drawn, and looks the same within the window, even if it was infinite."""
        far = 100 * max(map(abs, self))
        return float(value) if math.isfinite(value) else math.copysign(far, value)


def window_around(points: Sequence[Sequence[Any]]) -> Window:
    """A square with a margin around points in the plane, or a strip around points on the line."""
    axes = [[float(value) for value in axis] for axis in zip(*points)]
    half = 0.75 * (max(max(axis) - min(axis) for axis in axes) or 2)
    middles = [(max(axis) + min(axis)) / 2 for axis in axes]
    half = max(half, 1e-9 * max(map(abs, middles)))
    ends = [end for middle in middles for end in (middle - half, middle + half)]
    return Window(*ends) if len(axes) == 2 else Window(ends[0], ends[1], -1, 1)


def rectangle(left: float, right: float, bottom: float, top: float) -> Polygon:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def circle(x: float, y: float, radius: float) -> Polygon:
    angles = (math.tau * step / 90 for step in range(90))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def clipped(polygon: Polygon, half_planes: Iterable[Sequence[Any]]) -> list[Polygon]:
    """What is left of a convex polygon where a x + b y + c >= 0 for every (a, b, c)."""
    for a, b, c in half_planes:
        kept = []
        for (x0, y0), (x1, y1) in zip(polygon, polygon[1:] + polygon[:1]):
            start, end = a * x0 + b * y0 + c, a * x1 + b * y1 + c
            if start >= 0:
                kept.append((x0, y0))
            if (start >= 0) != (end >= 0):
                share = start / (start - end)
                kept.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
        polygon = kept
    return [polygon] if polygon else []


def sampled(
    inside: Callable[[Any, Any], bool], window: Window, points: Sequence[Sequence[Any]], coordinates: int
) -> list[Polygon]:
    """Strips found by trying a grid. The points are on it, so even a set of no width shows."""
    columns, rows = (300, 1) if coordinates == 1 else (80, 80)
    xs = [window.left + (window.right - window.left) * step / columns for step in range(columns + 1)]
    xs = sorted({point[0] for point in points}.union(xs))
    height = (window.top - window.bottom) / rows
    strips = []
    for bottom in (window.bottom + height * row for row in range(rows)):
        marked = [(x, inside(x, bottom + height / 2)) for x in xs]
        for is_inside, group in groupby(marked, key=lambda pair: pair[1]):
            if is_inside:
                run = [float(x) for x, _ in group]
                strips.append(rectangle(run[0], run[-1], bottom, bottom + height))
    return strips
