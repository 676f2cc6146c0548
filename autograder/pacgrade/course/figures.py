"""Figures that a problem draws from its parameters."""

import json
import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pydantic import Field, model_validator

from ..errors import AuthorError
from ..theory.expressions import Expression
from ..theory.parameters import as_parameter, from_stored, to_stored
from . import templates
from .picture import Picture, Series, point_set
from .samplers import Rule
from .schema import Model, Name, Text, fault_at

CURVE_STEPS = 100
Trace = list[list[float] | None]


class Figure(Model):
    """Points, curves, or bars. Points and curves can share a figure. Values are expressions over the parameters."""

    alt: Text = Field(min_length=1, description="What the figure shows, for those who cannot see it.")
    points: Rule | None = Field(None, description="A list of numbers, or of pairs.")
    labels: Rule | None = Field(None, description="+1, -1 or 0 for each point.")
    names_of_points: Rule | None = Field(
        None, alias="names", description="A name for each point; by default #1, #2, ..."
    )
    curves: dict[Text, Rule] = Field({}, description="Each curve's name, and its height as a function of `variable`.")
    variable: Name = Field("x", description="What the curves call the horizontal coordinate.")
    x: tuple[Rule, Rule] | None = Field(None, description="The range over which curves are drawn.")
    bars: dict[Text, Rule] = Field({}, description="Each series' name, and its list of heights.")
    categories: Rule | None = Field(None, description="What stands under each group of bars.")
    x_label: Text = Field("", description="The horizontal axis's name, in plain text.")
    y_label: Text = Field("", description="The vertical axis's name, in plain text.")

    @model_validator(mode="after")
    def _is_one_sort_of_figure(self) -> "Figure":
        if bool(self.bars) == bool(self.points or self.curves):
            raise ValueError("a figure has `points`, `curves` or both, or else `bars`")
        if bool(self.curves) != bool(self.x):
            raise fault_at("curves" if self.curves else "x", "`curves` and their range `x: [low, high]` go together.")
        if bool(self.bars) != bool(self.categories):
            raise fault_at("bars" if self.bars else "categories", "`bars` and `categories` go together.")
        return self

    def names(self) -> set[str]:
        """The parameters that it reads."""
        rules = [self.points, self.labels, self.names_of_points, self.categories, *(self.x or ()), *self.bars.values()]
        texts = [self.alt, self.x_label, self.y_label, *self.curves, *self.bars]
        return set().union(
            *(rule.names for rule in rules if rule),
            *(rule.names - {self.variable} for rule in self.curves.values()),
            *map(templates.names_in, texts),
        )

    def picture(self, params: Mapping[str, object]) -> Picture:
        alt = " ".join(templates.render(self.alt, params).split())
        try:
            picture = self._points(params, alt) if self.points else Picture(alt=alt)
            picture.update(self._curves(params, picture) if self.curves else self._bars(params) if self.bars else {})
        except (ValueError, TypeError, OverflowError) as error:
            raise AuthorError(f"cannot draw the figure {alt[:50]!r}: {error}") from error
        picture["x_label"], picture["y_label"] = (templates.render(t, params) for t in (self.x_label, self.y_label))
        return picture

    def _points(self, params: Mapping[str, object], alt: str) -> Picture:
        points = [item if isinstance(item, list) else [item] for item in _listed(self.points, params)]
        if {len(point) for point in points} not in ({1}, {2}):
            raise ValueError("points must be all numbers or all pairs")
        labels, names = (rule and _listed(rule, params, len(points)) for rule in (self.labels, self.names_of_points))
        if not set(labels or ()) <= {1, -1, 0}:
            raise ValueError("labels must be +1, -1 or 0")
        return point_set(points, labels, alt, names and map(templates.show, names))

    def _curves(self, params: Mapping[str, object], so_far: Picture) -> Picture:
        low, high = (Fraction(float(end.evaluate(params))).limit_denominator(10**9) for end in self.x or ())
        if low >= high:
            raise ValueError("the range's lower end comes first")
        curves = [
            Series(name=templates.render(name, params), values=self._trace(rule, params, low, high))
            for name, rule in self.curves.items()
        ]
        heights = [pair[1] for curve in curves for pair in curve["values"] if pair]
        heights += [dot["y"] for dot in so_far.get("points", [])]
        return {"x": [float(low), float(high)], "y": _from_zero(heights), "square": False, "curves": curves}

    def _trace(self, rule: Expression, params: Mapping[str, object], low: Fraction, high: Fraction) -> Trace:
        values = {name: params[name] for name in sorted(rule.names - {self.variable}) if name in params}
        return _traced(rule, self.variable, low, high, json.dumps(to_stored(as_parameter(values))))

    def _bars(self, params: Mapping[str, object]) -> Picture:
        categories = [templates.show(item) for item in _listed(self.categories, params)]
        bars = [
            Series(name=templates.render(name, params), values=list(map(float, _listed(rule, params, len(categories)))))
            for name, rule in self.bars.items()
        ]
        heights = [height for series in bars for height in series["values"]]
        return {"y": _from_zero(heights), "bars": bars, "categories": categories}


@lru_cache(maxsize=1024)
def _traced(rule: Expression, variable: str, low: Fraction, high: Fraction, stored: str) -> Trace:
    """Cached, since many students share a curve. It has a gap where it is undefined, as a density can be at an end."""
    params = from_stored(json.loads(stored))
    trace: Trace = []
    problem: Exception = ValueError(f"'{rule.text}' is nowhere finite")
    for x in (low + (high - low) * step / CURVE_STEPS for step in range(CURVE_STEPS + 1)):
        try:
            height = float(rule.evaluate({**params, variable: x}))
        except (ValueError, ArithmeticError) as error:
            height, problem = math.nan, error
        trace.append([float(x), height] if math.isfinite(height) else None)
    if not any(trace):
        raise ValueError(problem)
    return trace


def _listed(rule: Any, params: Mapping[str, Any], length: int | None = None) -> list[Any]:
    value = rule.evaluate(params)
    if not isinstance(value, list) or not value or length not in (None, len(value)):
        raise ValueError(f"'{rule.text}' must give a list of {length or 'one or more'} items")
    return value


def _from_zero(heights: list[float]) -> list[float]:
    low, high = min(0, *heights), max(0, *heights)
    return [1.08 * low, 1.08 * high if high > low else 1]
