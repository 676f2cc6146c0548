"""One call of an upper bound's function: whether it holds, and the counterexample if it does not."""

import contextlib
from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..course.picture import Picture, point_set, with_hypothesis
from ..course.task import Judgement, Task
from ..errors import AuthorError
from ..runtime.answers import Answer, Failure, Invalid
from ..runtime.certificates import labels
from ..runtime.hypotheses.base import Point, show, show_labels
from ..runtime.hypotheses.regions import rectangle
from .decks import Deck, PointSet
from .proof import ProofPart, Setting

# Longer point sets are summed up, not listed.
MAX_SHOWN = 600


class Trial(NamedTuple):
    setting: Setting
    case: PointSet
    result: Answer


class ProvablePart(ProofPart):
    """What the prover needs of a part whose answer labels sets of points."""

    @abstractmethod
    def deck(self, task: Task, setting: Setting) -> Deck:
        """The sets that grading tries."""

    @abstractmethod
    def first_failure(self, task: Task, results: Sequence[Answer]) -> Trial | None:
        """On a set in general position, if there is one."""


def holds(case: PointSet, result: Any) -> bool:
    try:
        # Nearly every result is a labelling that someone has given before.
        return case.impossible[tuple(result)]
    except (KeyError, TypeError):
        with contextlib.suppress(Invalid):
            return not isinstance(result, Failure) and case.is_impossible(labels(result, len(case.points)))
        return False


def counterexample(trial: Trial) -> Judgement:
    setting, case, result = trial
    hypotheses, points = setting.hypotheses, case.points
    listed = hypotheses.show_points(points)
    given = f"the points {listed}" if len(listed) <= MAX_SHOWN else f"a set of {len(points)} points"
    opening = f"{setting.preamble}Given {given}, your function"
    draw = _in_order if _crowded(points) else point_set
    picture = draw(points, None, f"The points {listed}.") if hypotheses.drawable else None
    if isinstance(result, Failure):
        return Judgement(0, f"{opening} failed. {result.message}", result.verdict, picture=picture)
    try:
        claimed = labels(result, len(points))
    except Invalid as problem:
        return Judgement(0, f"{opening} returned no labelling. {problem}", "invalid", picture=picture)
    found = hypotheses.realize_exact(points, claimed)
    if found is None or hypotheses.label(found.witness, points) != claimed:
        raise AuthorError(f"{setting.choice.path}: `find` gave a witness that does not label {listed} as asked.")
    witness = hypotheses.describe(found.witness) if len(listed) <= MAX_SHOWN else f"some {hypotheses.full_name}"
    message = f"{opening} returned {show_labels(claimed)}, but {witness} gives that labelling."
    if picture and "categories" in picture:
        picture = _in_order(points, claimed, message)
    elif picture:
        picture = with_hypothesis(point_set(points, claimed, message), hypotheses, found.witness, points)
    return Judgement(0, message, picture=picture)


def _crowded(points: Sequence[Point]) -> bool:
    """Whether points on a line would print over each other if they were drawn to scale."""
    values = sorted({point[0] for point in points})
    return len(points[0]) == 1 and any(16 * (high - low) < values[-1] - values[0] for low, high in pairwise(values))


def _in_order(points: Sequence[Point], claimed: Sequence[int] | None, alt: str) -> Picture:
    """Evenly spaced. The hypothesis gives the labelling, so it covers the points labelled +1."""
    values = sorted({x for (x,) in points})
    ranks = [values.index(x) for (x,) in points]
    regions = [rectangle(rank, rank + 1, -1, 1) for rank, label in zip(ranks, claimed or ()) if label > 0]
    return {
        **point_set([(rank + 0.5,) for rank in ranks], claimed, alt),
        "x": [0, len(values)],
        "categories": list(map(show, values)),
        "x_label": "in order, not to scale",
        "regions": [list(map(list, corners)) for corners in regions],
    }
