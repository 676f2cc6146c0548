"""Draws a picture as SVG. Shapes and dashes carry what colours do, so it survives colour blindness and grey print."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from itertools import cycle, groupby
from typing import Any

from ..runtime.hypotheses.regions import clipped

# Okabe and Ito's palette.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
INK, GRID, SHADE = "#222", "#c8c8c8", "#bfe0f5"
STROKES = [(BLUE, "none"), (VERMILION, "7 4"), (GREEN, "2 3"), (PURPLE, "9 3 2 3")]
FILLS = [BLUE, "#F5C26B", INK, "#fff"]
FONT = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
LETTER_WIDTH = 6.4
ROW = 18


class _Frame:
    """Where the data's window lies on the page."""

    def __init__(self, picture: Mapping[str, Any]) -> None:
        self.is_line = "y" not in picture
        self.x = picture.get("x") or [0, len(picture.get("categories", " "))]
        self.y = picture.get("y") or [-1, 1]
        self.y_ticks = [] if self.is_line else _ticks(*self.y)
        widest = max((len(text) for _, text in self.y_ticks), default=0)
        self.left = 14 + LETTER_WIDTH * widest + ROW * bool(picture.get("y_label"))
        self.top = 10
        self.width, self.height = (400, 56) if self.is_line else (250, 250) if picture.get("square") else (380, 200)
        self.right, self.bottom = self.left + self.width, self.top + self.height

    def across(self, x: float) -> float:
        return round(self.left + self.width * (x - self.x[0]) / (self.x[1] - self.x[0]), 1)

    def down(self, y: float) -> float:
        return round(self.bottom - self.height * (y - self.y[0]) / (self.y[1] - self.y[0]), 1)

    def path(self, pairs: Sequence[Sequence[float]]) -> str:
        return "M" + "L".join(f"{self.across(x)} {self.down(y)}" for x, y in pairs)


def svg(picture: Mapping[str, Any]) -> str:
    """One element with no ids or styles, so that a page can hold any number of them."""
    return _drawn(json.dumps(picture))


@lru_cache(maxsize=512)
def _drawn(stored: str) -> str:
    """Cached, since a kit shows a figure twice and many students share one."""
    picture = json.loads(stored)
    frame = _Frame(picture)
    below = frame.bottom + ROW * (1 + bool(picture.get("x_label")))
    legend, height = _legend(picture, frame, below + ROW)
    layers = (_regions, _axes, _bars, _curves, _points)
    body = "".join(element for layer in layers for element in layer(picture, frame))
    width, alt = round(frame.right + 20), escape(picture["alt"])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{alt}" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" font-size="12" fill="{INK}"><title>{alt}</title>'
        f'<rect width="{width}" height="{height}" fill="#fff"/>{body}{legend}</svg>'
    )


def _ticks(low: float, high: float, most: int = 9) -> list[tuple[float, str]]:
    power = math.floor(math.log10((high - low) / most))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if (high - low) / (size * 10.0**power) <= most)
    values = [step * count for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    return [(value, f"{value:.12g}".replace("-", "−")) for value in values]


def _text(x: float, y: float, text: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}"{extra}>{escape(text)}</text>'


def _stroke(path: str, colour: str, width: float = 1, dashes: str = "none") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"/>'


def _axes(picture: Mapping[str, Any], frame: _Frame) -> Iterator[str]:
    left, right, top, bottom = frame.left, frame.right, frame.top, frame.bottom
    if "categories" in picture:
        x_ticks = [(index + 0.5, text) for index, text in enumerate(picture["categories"])]
    else:
        x_ticks = _ticks(frame.x[0], frame.x[1], most=16 if frame.is_line else 9)
    grid = "".join(f"M{left} {frame.down(y)}H{right}" for y, _ in frame.y_ticks)
    if "categories" not in picture:
        grid += "".join(f"M{frame.across(x)} {top}V{bottom}" for x, _ in x_ticks)
    yield _stroke(grid, GRID, 0.6)
    yield _stroke(f"M{left} {frame.down(0)}H{right}" if frame.is_line else f"M{left} {top}V{bottom}H{right}", INK)
    stride = math.ceil(sum(LETTER_WIDTH * len(text) + 8 for _, text in x_ticks) / frame.width) or 1
    yield from (_text(frame.across(x), bottom + 15, text) for x, text in x_ticks[::stride])
    yield from (_text(left - 5, frame.down(y) + 4, text, "end") for y, text in frame.y_ticks)
    if label := picture.get("x_label"):
        yield _text((left + right) / 2, bottom + 15 + ROW, label)
    if label := picture.get("y_label"):
        yield _text(-(top + bottom) / 2, 14, label, extra=' transform="rotate(-90)"')


def _regions(picture: Mapping[str, Any], frame: _Frame) -> Iterator[str]:
    (left, right), (bottom, top) = frame.x, frame.y
    window = [(1, 0, -left), (-1, 0, right), (0, 1, -bottom), (0, -1, top)]
    polygons = [piece for polygon in picture.get("regions", []) for piece in clipped(polygon, window)]
    if path := "".join(frame.path(polygon) + "Z" for polygon in polygons):
        # The fill hides the outline's inner half, and with it the seams between strips.
        yield f'<path d="{path}" fill="none" stroke="{BLUE}" stroke-width="3" stroke-linejoin="round"/>'
        yield f'<path d="{path}" fill="{SHADE}" stroke="{SHADE}" stroke-width="0.6"/>'


def _curves(picture: Mapping[str, Any], frame: _Frame) -> Iterator[str]:
    for curve, (colour, dashes) in zip(picture.get("curves", []), cycle(STROKES)):
        path = "".join(frame.path(list(run)) for defined, run in groupby(curve["values"], key=bool) if defined)
        yield _stroke(path, colour, 2, dashes)


def _bar(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{fill}" stroke="{INK}"/>'


def _bars(picture: Mapping[str, Any], frame: _Frame) -> Iterator[str]:
    bars = picture.get("bars", [])
    for place, (series, fill) in enumerate(zip(bars, cycle(FILLS))):
        for index, value in enumerate(series["values"]):
            start, end = (frame.across(index + 0.15 + 0.7 * edge / len(bars)) for edge in (place, place + 1))
            top, bottom = sorted((frame.down(value), frame.down(0)))
            yield _bar(start, top, end - start, bottom - top, fill)


def _marker(x: float, y: float, label: int) -> str:
    if label > 0:
        sign = _stroke(f"M{x - 4:g} {y:g}h8m-4 -4v8", "#fff", 2)
        return f'<circle cx="{x:g}" cy="{y:g}" r="7" fill="{BLUE}"/>{sign}'
    if label < 0:
        box = f'<path d="M{x - 6:g} {y - 6:g}h12v12h-12Z" fill="#fff" stroke="{VERMILION}" stroke-width="2"/>'
        return box + _stroke(f"M{x - 3.5:g} {y:g}h7", VERMILION, 2)
    return f'<circle cx="{x:g}" cy="{y:g}" r="4"/>'


def _points(picture: Mapping[str, Any], frame: _Frame) -> Iterator[str]:
    names: dict[tuple[float, float], list[str]] = {}
    for dot in picture.get("points", []):
        x, y = frame.across(dot["x"]), frame.down(dot["y"])
        names.setdefault((x, y), []).extend(filter(None, [dot["name"]]))
        yield _marker(x, y, dot["label"])
    taken = [(x - 6, y - 6, x + 6, y + 6) for x, y in names]
    for (x, y), here in sorted(names.items()):
        # Each name takes the first free place beside its point. With none, it is left out: the text lists the points.
        text = ", ".join(here)
        half = (LETTER_WIDTH + 0.8) * len(text) / 2
        beside = [(side * (half + 7), down) for down in (-7, 17) for side in (1, -1)]
        for across, down in [(0, -12), (0, 21), (0, -25)] if frame.is_line else [*beside, (0, -11), (0, 21)]:
            left, top, right, bottom = box = x + across - half, y + down - 10, x + across + half, y + down + 1
            if text and not any(left < r and l < right and top < b and t < bottom for l, t, r, b in taken):  # noqa: E741
                taken.append(box)
                yield _text(x + across, y + down, text, extra=' font-weight="bold"')
                break


def _legend(picture: Mapping[str, Any], frame: _Frame, top: float) -> tuple[str, float]:
    """The legend's elements, and the height of the whole picture."""
    labels = {dot["label"] for dot in picture.get("points", [])}
    entries = [(_marker(10, 0, label), text) for label, text in ((1, "+1"), (-1, "−1")) if label in labels]
    if picture.get("regions"):
        entries.append((_bar(2, -6, 18, 12, SHADE), "hypothesis says +1"))
    for curve, (colour, dashes) in zip(picture.get("curves", []), cycle(STROKES)):
        entries.append((_stroke("M0 0h21", colour, 2, dashes), curve["name"]))
    entries += [
        (_bar(2, -6, 18, 12, fill), series["name"]) for series, fill in zip(picture.get("bars", []), cycle(FILLS))
    ]
    x, y, elements = frame.left, top, []
    for symbol, text in entries:
        width = 36 + LETTER_WIDTH * len(text)
        if x > frame.left and x + width > frame.right + 30:
            x, y = frame.left, y + ROW
        elements.append(f'<g transform="translate({x:g} {y:g})">{symbol}{_text(25, 4, text, "start")}</g>')
        x += width
    return "".join(elements), y + 14 if entries else top - 10
