"""The report's pictures."""

import itertools
import math
from collections.abc import Sequence

from ..course.picture import Dot, Picture
from ..runtime.wording import counted
from .survey import PartStatistics

MOST_BARS = 14


def histogram(scores: Sequence[float], most: float) -> Picture:
    """Each bar is named by its lowest score; the last one holds full marks too."""
    widths = (size * 10**power for power in itertools.count() for size in (1, 2, 4, 5))
    width = next(width for width in widths if most / width <= MOST_BARS)
    counts = [0] * (math.floor(most) + 1 if width == 1 else math.ceil(most / width))
    for score in scores:
        counts[min(int(score // width), len(counts) - 1)] += 1
    names = [f"{index * width}" for index in range(len(counts))]
    return Picture(
        alt="Students by score. " + ", ".join(f"From {name}: {count}" for name, count in zip(names, counts)),
        categories=names,
        bars=[{"name": f"students, in steps of {counted(width, 'point')}", "values": counts}],
        y=[0, max(5, max(counts) * 1.08)],
        x_label="score, from",
        y_label="students",
    )


def item_map(items: Sequence[PartStatistics], hardest: Sequence[PartStatistics]) -> Picture | None:
    """Numbers the hardest parts as the page's list does, since their names would cover other dots."""
    ranks = {id(item): str(rank) for rank, item in enumerate(hardest, 1)}
    dots = [
        Dot(x=100 * item.mean, y=item.discrimination, label=0, name=ranks.get(id(item), ""))
        for item in items
        if item.mean is not None and item.discrimination is not None
    ]
    if len(dots) < 2:
        return None
    left = max(0, 10 * math.floor(min(dot["x"] for dot in dots) / 10) - 10)
    bottom = min(0, min(dot["y"] for dot in dots) - 0.1)
    return Picture(
        alt="Each part's mean score against its discrimination. The table of parts has the same figures.",
        points=dots,
        x=[left, 100],
        y=[bottom, 1],
        x_label="mean score, %",
        y_label="discrimination",
    )
