"""How each class's hypotheses are written down and how they label points."""

from functools import lru_cache
from typing import TypeVar

from ..answers import Invalid
from . import finite, line, linear, shapes
from .base import Exact, Hypotheses, Labelling, Point, Witness, dot

__all__ = ["BUILT_IN", "Exact", "Hypotheses", "Invalid", "Labelling", "Point", "Witness", "defined_in", "dot"]

T = TypeVar("T")

BUILT_IN: dict[str, type[Hypotheses]] = {
    "positive_rays": line.PositiveRays,
    "thresholds": line.Thresholds,
    "intervals": line.Intervals,
    "signed_intervals": line.SignedIntervals,
    "interval_unions": line.IntervalUnions,
    "polynomial_thresholds": line.PolynomialThresholds,
    "sines": line.Sines,
    "halfspaces": linear.Halfspaces,
    "homogeneous_halfspaces": linear.HomogeneousHalfspaces,
    "stumps": linear.Stumps,
    "polygons": linear.Polygons,
    "convex_sets": linear.ConvexSets,
    "boxes": shapes.Boxes,
    "squares": shapes.Squares,
    "discs": shapes.Discs,
    "origin_discs": shapes.OriginDiscs,
    "monotone_conjunctions": finite.MonotoneConjunctions,
    "parities": finite.Parities,
    "table": finite.Table,
}


@lru_cache(maxsize=32)
def defined_in(source: str, filename: str, base: type[T]) -> type[T]:
    """The last subclass of `base` that an instructor's class file defines."""
    # In a kit this package has another name, and the file's imports of it arrive as relative ones.
    namespace = {"__name__": filename, "__package__": __package__}
    exec(compile(source, filename, "exec"), namespace)
    classes = [value for value in namespace.values() if isinstance(value, type) and value.__module__ == filename]
    found = [value for value in classes if issubclass(value, base)]
    if not found:
        raise ValueError(f"{filename} defines no subclass of {base.__name__}")
    return found[-1]
