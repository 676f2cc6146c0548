"""Draws a student's points and witnesses with matplotlib."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from .answers import Invalid
from .certificates import read_certificate
from .checks import Check
from .hypotheses import Hypotheses, Labelling, Point, Witness, from_spec
from .hypotheses.base import show_labels
from .hypotheses.regions import window_around
from .plain import Converter

MAX_PANELS = 64
_MARKERS = {1: ("P", "#0072B2"), -1: ("_", "#D55E00")}


def plot_answer(check: Check, answer: object, argument: int | None = None) -> Any:
    """A matplotlib figure with a panel for each labelling, missing ones first.

    `check` is the part's public check. `answer` is the certificate or, with the `argument` to call it on, the function.
    """
    form, value = _form_and_value(check, answer, argument)
    hypotheses = from_spec(form["hypotheses"])
    if not hypotheses.drawable:
        raise Invalid("Only points on a line or in the plane can be drawn.")
    points, witnesses, _ = read_certificate(hypotheses, Converter().plain(value))
    given = {hypotheses.label(witness, points): [witness] for witness in witnesses}
    shown = sorted(product((-1, 1), repeat=len(points)), key=given.__contains__)[:MAX_PANELS]
    from matplotlib import pyplot

    flat = hypotheses.coordinates == 1
    columns = min(len(shown), 2 if flat else 4)
    rows = math.ceil(len(shown) / columns)
    size = (9, 0.4 + 1.1 * rows) if flat else (2.4 * columns, 0.4 + 2.5 * rows)
    figure, panels = pyplot.subplots(rows, columns, figsize=size, squeeze=False, layout="constrained")
    figure.suptitle(f"{check['name']}: {len(given)} of {2 ** len(points)} labellings (shaded is +1)")
    for panel, labels in zip(panels.flat, shown):
        _draw(panel, hypotheses, points, labels, given.get(labels, []))
    return figure


def _form_and_value(check: Check, answer: object, argument: int | None) -> tuple[Mapping[str, Any], Any]:
    calls = check.get("calls") or [check]
    if "hypotheses" not in calls[0]["form"]:
        raise Invalid(f"{check['name']} has no points and witnesses to draw.")
    if "calls" not in check:
        return check["form"], answer
    forms = {call["args"][0]: call["form"] for call in calls}
    if argument is None:
        argument = max((key for key in forms if key <= 2), default=min(forms))
    if argument not in forms:
        raise Invalid(f"{check['name']} is called with {', '.join(map(str, forms))}, not with {argument}.")
    return forms[argument], answer(argument) if callable(answer) else answer


def _draw(
    panel: Any, hypotheses: Hypotheses, points: Sequence[Point], labels: Labelling, witnesses: Sequence[Witness]
) -> None:
    window = window_around(points)
    for witness in witnesses:
        for polygon in hypotheses.region(witness, window, points):
            panel.fill(*zip(*polygon), color="#bfe0f5", linewidth=2)
    for point, label in zip(points, labels):
        marker, colour = _MARKERS[label]
        x, y = (*map(float, point), 0)[:2]
        panel.plot(x, y, marker=marker, color=colour, markersize=10, markeredgewidth=1 if label > 0 else 3)
    title = show_labels(labels) if witnesses else f"missing: {show_labels(labels)}"
    panel.set_title(title, fontsize=9, fontweight="normal" if witnesses else "bold")
    panel.set(xlim=window[:2], ylim=window[2:])
    if hypotheses.coordinates == 1:
        panel.set_yticks([])
    else:
        panel.set_aspect("equal")
    panel.tick_params(labelsize=8)
