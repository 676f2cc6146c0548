"""Hypothesis classes: exact realizability, labellings, growth functions and VC dimensions."""

from typing import Any

from ...errors import did_you_mean
from ..stream import Stream
from . import finite, line, linear, shapes
from .base import HardSet, HypothesisClass, Realized
from .placement import order_types

__all__ = ["CLASSES", "HardSet", "HypothesisClass", "Realized", "Stream", "hypothesis_class", "order_types"]

CLASSES: dict[str, type[HypothesisClass]] = {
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


def hypothesis_class(name: str, **params: Any) -> HypothesisClass:
    if name not in CLASSES:
        raise ValueError(f"There is no hypothesis class '{name}'.{did_you_mean(name, CLASSES)}")
    return CLASSES[name](**params)
