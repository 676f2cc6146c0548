"""Pictures as plain data, so that a result can store one and any page can draw it."""

from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from ..runtime.hypotheses import Hypotheses, Point, Witness
from ..runtime.hypotheses.regions import window_around


class Dot(TypedDict):
    x: float
    y: float
    label: int  # +1, -1, or 0 for none
    name: str


class Series(TypedDict):
    name: str
    values: list[Any]  # a curve's [x, y] pairs, with None for a gap; or a bar's height for each category


class Picture(TypedDict, total=False):
    """Only `alt` is required. With neither `y` nor bars, it is a number line."""

    alt: str
    x: list[float]  # the window's ends
    y: list[float]
    x_label: str
    y_label: str
    square: bool  # both axes have one scale
    points: list[Dot]
    regions: list[list[list[float]]]  # polygons that together cover where a hypothesis says +1
    curves: list[Series]
    bars: list[Series]
    categories: list[str]


def point_set(
    points: Sequence[Sequence[Any]], labels: Sequence[int] | None, alt: str, names: Iterable[str] | None = None
) -> Picture:
    """Points on the line or in the plane, named by their place in the list unless `names` is given."""
    window = window_around(points)
    names = names or (f"#{number}" for number in range(1, len(points) + 1))
    dots = [
        Dot(x=float(point[0]), y=float(point[1]) if len(point) > 1 else 0.0, label=int(label), name=name)
        for point, label, name in zip(points, labels or [0] * len(points), names)
    ]
    picture = Picture(alt=alt, x=[window.left, window.right], points=dots)
    if len(points[0]) > 1:
        picture.update({"y": [window.bottom, window.top], "square": True})
    return picture


def with_hypothesis(picture: Picture, hypotheses: Hypotheses, witness: Witness, points: Sequence[Point]) -> Picture:
    """The picture of these points, with the hypothesis's +1 side shaded."""
    polygons = hypotheses.region(witness, window_around(points), points)
    return {**picture, "regions": [[[float(x), float(y)] for x, y in polygon] for polygon in polygons]}
