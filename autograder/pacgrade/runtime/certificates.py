"""Checks that a student's witnesses give every labelling of their points. The judge and the kit share it."""

import contextlib
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from . import forms
from .answers import Invalid, Plain
from .hypotheses import Exact, Hypotheses, Labelling, Point, Witness, exact_values, from_spec
from .hypotheses.base import show, show_labels
from .wording import counted

MAX_POINTS = 12
SPARE_WITNESSES = 256


class Refuted(Invalid):
    """A certificate that has the right form but does not prove what was asked."""

    verdict = "wrong"

    def __init__(self, message: str, points: Sequence[Point] = (), missed: Labelling | None = None) -> None:
        super().__init__(message)
        self.points, self.missed = points, missed


class Certificate(NamedTuple):
    points: list[Point]
    witnesses: list[Witness]
    claims: list[Labelling]  # the labelling under which each witness was filed; empty for a plain list


class Demands(NamedTuple):
    """What a problem says in public about the points."""

    size: int | None = None
    pinned: Sequence[Point] = ()
    region: Sequence[Sequence[Exact]] = ()  # (low, high) for each coordinate

    @staticmethod
    def from_json(written: list[Any]) -> "Demands":
        size, pinned, region = exact_values(written)
        return Demands(size, [tuple(point) for point in pinned], region)


def shattering(value: Plain, hypotheses: Mapping[str, object], demands: list[Any]) -> list[Point]:
    """The reader that a public check names."""
    return shattered_points(from_spec(hypotheses), value, Demands.from_json(demands))


def listing(value: Plain, hypotheses: Mapping[str, object], demands: list[Any]) -> list[Point]:
    """The same for points that need no witnesses. Whether they are shattered is for grading to say."""
    return points_alone(from_spec(hypotheses), value, Demands.from_json(demands))


def unrefuted(
    value: Plain, length: int, given_by: Mapping[str, str], impossible: Sequence[str], name: str
) -> Labelling:
    """A labelling of a public set. The check names the hypotheses that give some labellings, and may list all those
    that no `name` gives."""
    claimed = labels(value, length)
    hypothesis = given_by.get(signs(claimed)) or (impossible and signs(claimed) not in impossible and f"some {name}")
    if hypothesis:
        raise Refuted(f"It returned {show_labels(claimed)}, but {hypothesis} gives that labelling.")
    return claimed


def signs(labelling: Sequence[int]) -> str:
    return "".join("+" if label > 0 else "-" for label in labelling)


def labels(value: Plain, length: int) -> Labelling:
    """A labelling, in which True and False may stand for +1 and -1."""
    if isinstance(value, list):
        value = [(1 if label else -1) if isinstance(label, bool) else label for label in value]
    return forms.labelling(value, length)


def shattered_points(hypotheses: Hypotheses, value: Plain, demands: Demands) -> list[Point]:
    """The points of a certificate that holds."""
    certificate = read_certificate(hypotheses, value)
    points = certificate.points
    _check_points(hypotheses, points, demands)
    given = {hypotheses.label(witness, points) for witness in certificate.witnesses}
    if len(given) == 2 ** len(points):
        return points
    missing = [labelling for labelling in product((1, -1), repeat=len(points)) if labelling not in given]
    missed = min(missing, key=sum)
    message = f"No witness gives the labelling {show_labels(missed)} of your points {hypotheses.show_points(points)}."
    if missed in certificate.claims:
        witness = certificate.witnesses[certificate.claims.index(missed)]
        actual = show_labels(hypotheses.label(witness, points))
        message += f" The one you meant for it, {hypotheses.describe(witness)}, gives {actual}."
    raise Refuted(f"{message} You have {len(given)} of the {2 ** len(points)} labellings.", points, missed)


def points_alone(hypotheses: Hypotheses, value: Plain, demands: Demands) -> list[Point]:
    """A list of points, or the points of a certificate, that meet the demands."""
    listed = value.get("points") if isinstance(value, dict) else value
    if not isinstance(listed, list):
        raise Invalid(f"Expected a list of points, but got {forms.describe(value)}.")
    points = _read_points(hypotheses, listed)
    _check_points(hypotheses, points, demands)
    return points


def _read_points(hypotheses: Hypotheses, listed: list[Plain]) -> list[Point]:
    if not 1 <= len(listed) <= MAX_POINTS:
        raise Invalid(f"A certificate has from 1 to {MAX_POINTS} points, but this has {len(listed)}.")
    return [hypotheses.read_point(point) for point in listed]


def read_certificate(hypotheses: Hypotheses, value: Plain) -> Certificate:
    if isinstance(value, dict) and value.keys() == {"points", "witnesses"}:
        value = [value["points"], value["witnesses"]]
    if not isinstance(value, list) or len(value) != 2 or not isinstance(value[0], list):
        raise Invalid(f'Expected {{"points": [...], "witnesses": [...]}}, but got {forms.describe(value)}.')
    listed, written = value
    points = _read_points(hypotheses, listed)
    if not isinstance(written, list | dict):
        raise Invalid(f"Expected a list of witnesses, but got {forms.describe(written)}.")
    most = 2 ** len(points) + SPARE_WITNESSES
    if len(written) > most:
        raise Invalid(f"Give at most {most} witnesses for {counted(len(points), 'point')}; one per labelling will do.")
    claims, written = _filed(hypotheses, written, len(points))
    witnesses = []
    for number, witness in enumerate(written, start=1):
        try:
            witnesses.append(hypotheses.read(witness))
        except Invalid as problem:
            raise Invalid(f"Witness {number}: {problem}") from None
    return Certificate(points, witnesses, claims)


def _filed(hypotheses: Hypotheses, written: Plain, count: int) -> tuple[list[Labelling], list[Plain]]:
    """Separates witnesses from the labellings that they were filed under, if they were."""
    if isinstance(written, dict):
        return [labels(key, count) for key in written], list(written.values())
    # A dict whose keys are tuples arrives as a list of pairs.
    if all(isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], list | str) for entry in written):
        with contextlib.suppress(Invalid):
            claims, witnesses = [labels(key, count) for key, _ in written], [witness for _, witness in written]
            if any(_is_witness(hypotheses, witness) for witness in witnesses):
                return claims, witnesses
    return [], written


def _is_witness(hypotheses: Hypotheses, written: Plain) -> bool:
    with contextlib.suppress(Invalid):
        hypotheses.read(written)
        return True
    return False


def _check_points(hypotheses: Hypotheses, points: Sequence[Point], demands: Demands) -> None:
    if demands.size is not None and len(points) != demands.size:
        raise Refuted(f"The problem asks for {counted(demands.size, 'point')}, but you gave {len(points)}.")
    for point in demands.pinned:
        if point not in points:
            raise Refuted(f"Your points must include {hypotheses.show_points([point])}.")
    for index, point in enumerate(points):
        if point in points[:index]:
            raise Refuted(f"{hypotheses.show_points([point])} is listed twice, and copies always share a label.")
        for x, (low, high) in zip(point, demands.region):
            if not low <= x <= high:
                raise Refuted(
                    f"The point {hypotheses.show_points([point])} is outside your region: "
                    f"{show(x)} is not between {show(low)} and {show(high)}."
                )
