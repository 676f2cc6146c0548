"""What the page's drawing board needs to know of a shattering certificate. Every label is worked out here, exactly."""

from collections.abc import Sequence

from ..course.web_input import Echo
from ..runtime.answers import Invalid, Plain
from ..runtime.certificates import Demands, Refuted, points_alone, read_certificate, signs
from ..runtime.hypotheses.base import Hypotheses, Point, Witness, show
from ..runtime.hypotheses.regions import Window, window_around
from .proof import Setting
from .value import entries, plain_result

FAR = 10**9  # stands for infinity, which JSON lacks
# The tool of web/answering/static/shapes.js for each class and dimension. Other classes' witnesses are typed.
_TOOLS = {
    ("positive_rays", 1): "ray",
    ("thresholds", 1): "threshold",
    ("intervals", 1): "interval",
    ("boxes", 1): "interval",
    ("signed_intervals", 1): "signedInterval",
    ("interval_unions", 1): "intervals",
    ("halfspaces", 2): "halfPlane",
    ("homogeneous_halfspaces", 2): "originHalfPlane",
    ("stumps", 2): "stump",
    ("polygons", 2): "halfPlanes",
    ("boxes", 2): "rectangle",
    ("squares", 2): "square",
    ("discs", 2): "disc",
    ("origin_discs", 2): "originDisc",
}


def _tool(setting: Setting) -> str | None:
    hypotheses = setting.hypotheses
    tool = _TOOLS.get((setting.choice.name, hypotheses.coordinates)) if setting.choice.source is None else None
    return "signedOriginDisc" if tool == "originDisc" and getattr(hypotheses, "signed", False) else tool


def _floats(value: object) -> list[float]:
    return [float(max(-FAR, min(FAR, number))) for number in entries(plain_result(value)) if number is not None]


def _point(hypotheses: Hypotheses, point: Point) -> dict[str, Plain]:
    return {"at": _floats(point), "text": show(hypotheses.write_point(point), 1000)}


def board_settings(setting: Setting, demands: Demands, needs_witnesses: bool) -> dict[str, Plain]:
    hypotheses = setting.hypotheses
    return {
        "dimension": hypotheses.coordinates,
        "noun": hypotheses.noun,
        "witnesses": needs_witnesses,
        "tool": _tool(setting),
        "pieces": getattr(hypotheses, "k", 1),
        "size": demands.size,
        "pinned": [_point(hypotheses, point) for point in demands.pinned],
        "region": [_floats(ends) for ends in demands.region],
    }


def board_echo(setting: Setting, demands: Demands, value: Plain, needs_witnesses: bool) -> Echo:
    """Unlike the public check, it describes a certificate that is only half done."""
    hypotheses = setting.hypotheses
    points, witnesses, _ = read_certificate(hypotheses, value if needs_witnesses else [value["points"], []])
    try:
        points_alone(hypotheses, value, demands)
        fault = ""
    except Refuted as refuted:
        fault = str(refuted)
    shapes: list[dict[str, Plain]] = [
        {"labels": signs(hypotheses.label(witness, points)), "text": _typed(written)}
        | ({"numbers": _floats(witness)} if _tool(setting) else {})
        for witness, written in zip(witnesses, value["witnesses"])
    ]
    if shapes and not _tool(setting):
        # Tracing is slow, so the board puts the witness on show last.
        shapes[-1]["outlines"] = _outlines(hypotheses, witnesses[-1], points)
    return Echo(fault, drawing={"points": [_point(hypotheses, point) for point in points], "shapes": shapes})


def _typed(written: Plain) -> str:
    if isinstance(written, list):
        return f"[{', '.join(map(_typed, written))}]"
    return written if isinstance(written, str) else show(written, 1000)


def _outlines(hypotheses: Hypotheses, witness: Witness, points: Sequence[Point]) -> Plain:
    try:
        left, right, bottom, top = window_around(points)
        margin = right - left
        return hypotheses.region(witness, Window(left - margin, right + margin, bottom - margin, top + margin), points)
    except (Invalid, OverflowError):
        return []
