"""How each class's hypotheses are written down and how they label points."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

from ..answers import Invalid, Plain
from . import finite, line, linear, shapes
from .base import Exact, Hypotheses, Labelling, Point, Witness, dot, read_number, show

__all__ = ["BUILT_IN", "Exact", "Hypotheses", "Invalid", "Labelling", "Point", "Witness", "dot", "show"]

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


def from_spec(spec: Mapping[str, Any]) -> Hypotheses:
    """A class as a public check names it: {"name", "params"}, with "source" if it is the course's own."""
    name = spec["name"]
    found = defined_in(spec["source"], f"classes/{name}.py", Hypotheses) if "source" in spec else BUILT_IN[name]
    return found(**{key: exact_values(value) for key, value in spec["params"].items()})


def exact_values(value: Plain) -> Any:
    """Reads nested lists from JSON, where fractions are text."""
    if isinstance(value, list):
        return [exact_values(item) for item in value]
    return read_number(value) if isinstance(value, str) else value


@lru_cache(maxsize=32)
def defined_in(source: str, filename: str, base: type[T]) -> type[T]:
    """The last subclass of `base` that a course's class file defines."""
    # In a kit this package has another name, so the file's imports from it are dropped and supplied here.
    namespace = {name: globals()[name] for name in __all__} | {"__name__": filename}
    exec(compile(source, filename, "exec"), namespace)
    classes = [value for value in namespace.values() if isinstance(value, type) and value.__module__ == filename]
    found = [value for value in classes if issubclass(value, base)]
    if not found:
        raise ValueError(f"it defines no subclass of {base.__name__}")
    return found[-1]
