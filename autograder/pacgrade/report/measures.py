"""The report's statistics. scipy.stats would take longer to import than a report takes to write."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence


def correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Pearson's, or None if either side does not vary."""
    return statistics.correlation(first, second) if len(set(first)) > 1 and len(set(second)) > 1 else None


def kruskal_wallis(groups: Sequence[Sequence[float]]) -> float:
    """The p-value for all groups having one distribution, corrected for ties. The values must not all be equal."""
    from scipy.special import chdtrc

    counts = Counter(value for group in groups for value in group)
    size, ranks, below = counts.total(), {}, 0
    for value in sorted(counts):
        ranks[value] = below + (counts[value] - size) / 2  # measured from the middle rank
        below += counts[value]
    between = sum(math.fsum(map(ranks.__getitem__, group)) ** 2 / len(group) for group in groups)
    variance = sum(count * ranks[value] ** 2 for value, count in counts.items()) / (size - 1)
    return float(chdtrc(len(groups) - 1, between / variance))


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, raised to allow for all of them having been looked at."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for done, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = min(1, max(highest, p_values[index] * (len(p_values) - done)))
    return adjusted
