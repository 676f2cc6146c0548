"""The sets on which a kit tries an upper bound. A kit holds no code that decides what is possible, only verdicts."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product

from ..runtime.answers import Plain
from ..runtime.certificates import MAX_POINTS, signs
from ..runtime.hypotheses import Point
from ..theory.classes import HypothesisClass
from ..theory.classes.scatter import largest
from ..theory.stream import Stream
from .course_class import ClassChoice, instance, jsonable

# Where it can, the public check stops at this many points, on which trying every labelling is still quick.
SMALL_SET = 7


@lru_cache(maxsize=64)
def public_calls(choice: ClassChoice, secret: bool) -> list[dict[str, Plain]]:
    """With a `secret` size, all sizes are treated alike, and only a constant labelling is refuted."""
    hypotheses = instance(choice)
    size = hypotheses.break_point
    if not secret and size <= SMALL_SET:
        return [_call(hypotheses, points, decided=True) for points in _few_sets(hypotheses)]
    sizes = range(2, (SMALL_SET if size <= SMALL_SET else MAX_POINTS) + 1) if secret else [size]
    return [_call(hypotheses, hypotheses.example_points(count, Stream("example")), decided=False) for count in sizes]


def _few_sets(hypotheses: HypothesisClass) -> list[Sequence[Point]]:
    """Up to six in general position, with small numbers, and three in special position."""
    stream = Stream("public sets")
    types = stream.shuffled(hypotheses.hard_sets(stream))
    candidates = islice(hypotheses.general_sets(stream), 40)
    general = [points for points in candidates if hypotheses.is_general(points) and hypotheses.suits_floats(points)]
    special = [stream.shuffled(map(hypotheses.read_point, points)) for points, degenerate in types if degenerate]
    return [*sorted(general, key=largest)[:6], *special[:3]]


def _call(hypotheses: HypothesisClass, points: Sequence[Point], decided: bool) -> dict[str, Plain]:
    """No other witnesses are given, since those of all labellings would answer the lower bound."""
    constants = {
        labels: hypotheses.realize_exact(points, labels) for labels in ((1,) * len(points), (-1,) * len(points))
    }
    labellings = product((1, -1), repeat=len(points)) if decided else ()
    form = {
        "reader": "certificates.unrefuted",
        "length": len(points),
        "given_by": {signs(labels): hypotheses.describe(found.witness) for labels, found in constants.items() if found},
        "impossible": [signs(labels) for labels in labellings if not hypotheses.can_give(points, labels)],
        "name": hypotheses.full_name,
    }
    return {"args": [jsonable([hypotheses.write_point(point) for point in points])], "form": form}
