"""The arithmetic of a category: which scores to drop."""

from collections.abc import Mapping

Points = tuple[float, float]  # earned and possible


def total(scores: Mapping[str, Points], without: list[str]) -> Points:
    earned = possible = 0.0
    for name, (score, most) in scores.items():
        if name not in without:
            earned, possible = earned + score, possible + most
    return earned, possible


def best_to_drop(scores: Mapping[str, Points], count: int) -> list[str]:
    """Those whose removal leaves the highest share of points, which need not be those with the lowest shares.

    At least one that is worth points stays. This is Dinkelbach's method: a choice beats the share q exactly when its
    sum of earned - q * possible is positive, so dropping the least of those terms either improves on q or shows that
    nothing does."""
    worth = [(name, *points) for name, points in scores.items() if points[1]]
    count = min(count, len(worth) - 1)
    if count <= 0:
        return []
    earned, possible = total(scores, [])
    best: list[str] = []
    share = earned / possible
    while True:
        dropped = [name for _, name in sorted([(score - share * most, name) for name, score, most in worth])[:count]]
        if dropped == best:
            return best
        earned, possible = total(scores, dropped)
        if best and earned / possible <= share:
            return best
        best, share = dropped, earned / possible
