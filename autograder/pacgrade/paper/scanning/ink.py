"""Reads filled squares and empty boxes on a straightened page, by comparing it with the page as it was printed.

It answers only where there is one reading. Lengths are in mm, and darkness runs from 0 for paper to 1 for a mark.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ...gradebook.scans import PrintedBox
from ..judging import BLANK
from ..page_marks import mark_centres
from .locating import PIXELS_PER_MM
from .pictures import Grey

TRACE, INK, FIRM = 0.09, 0.16, 0.3  # darkness
SPECK = 0.5  # mm² of ink that may be dust
_SHIFT, _AROUND, _OVERSHOOT, _TAIL, _STROKE = 3, 5, 1.1, 3, 1.4
_RIM, _CORNER = 5, 22  # where a sheet's edge casts a shadow, and where it is stapled
_NAME_LINE = 10, 20  # its top and bottom
_FOOT = 35  # no working fits below a line that is this near the bottom edge
_UNDER = 6  # a note may stand just under a choice's lower line
_STRUCK = 0.17  # simulated clean text stays under 0.15, and a line of pencil on it gives 0.2 or more
_DRIFT = 0.8  # how far print may lie from its place on a straightened page

Darkness = NDArray[np.float32]
Mask = NDArray[np.bool_]


class Doubt(Exception):
    """Why a person must read a box."""


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, x: float, y: float, width: float, height: float) -> "Area":
        return cls(x, y, x + width, y + height)

    def grown(self, by: float) -> "Area":
        return Area(self.left - by, self.top - by, self.right + by, self.bottom + by)

    @property
    def pixels(self) -> tuple[slice, slice]:
        left, top, right, bottom = (max(0, round(edge * PIXELS_PER_MM)) for edge in self)
        return slice(top, bottom), slice(left, right)


def _area(box: PrintedBox) -> Area:
    return Area.of(box.x, box.y, box.width, box.height)


def _spread(mask: Mask, by: float) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * round(by * PIXELS_PER_MM) + 1,) * 2, np.uint8)) > 0


def _amount(mask: Mask) -> float:
    """In mm², without specks."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    if not width:
        return 0
    inked = mask[top : top + height, left : left + width].view(np.uint8)
    sizes = cv2.connectedComponentsWithStats(inked)[2][1:, cv2.CC_STAT_AREA] / PIXELS_PER_MM**2
    return float(sizes[sizes > SPECK].sum())


def _is_two_strokes(mask: Mask) -> bool:
    """Whether two straight lines cover nearly all of it."""
    angles, width = np.linspace(0, np.pi, 36, endpoint=False), _STROKE * PIXELS_PER_MM
    offsets = np.argwhere(mask) @ np.array([np.cos(angles), np.sin(angles)])
    # With the angles far apart on one axis, one sorted array serves them all.
    left = offsets + 4 * sum(mask.shape) * np.arange(len(angles))
    for _ in range(2):
        if len(left):
            ordered = np.sort(left, axis=None)
            on_line = np.searchsorted(ordered, ordered + width / 2) - np.searchsorted(ordered, ordered - width / 2)
            left = left[(np.abs(left - ordered[on_line.argmax()]) >= width / 2).all(axis=1)]
    return len(left) <= max(0.1 * len(offsets), SPECK * PIXELS_PER_MM**2)


class PageReading(NamedTuple):
    """The fields of a `Scan`. A box with writing in it is neither read nor in doubt."""

    tidy: bool
    read: dict[str, str]
    doubts: dict[str, str]


def read_page(sheet: Grey, printed: Grey, boxes: Sequence[PrintedBox], is_cover: bool) -> PageReading:
    height, width = (side / PIXELS_PER_MM for side in sheet.shape)
    # A grey copy's black is grey.
    black = np.median([sheet[Area.of(x - 1, y - 1, 2, 2).pixels].mean() for x, y in mark_centres(width, height)])
    smooth, depth = cv2.GaussianBlur(sheet, (3, 3), 0), float(max(255 - black, 60))
    boxes, read, doubts = [box for box in boxes if box.part], {}, {}
    for box in boxes:
        inside = Area(box.x + 3, box.y + 6, box.x + box.width - 3, box.y + box.height - 3)
        if not box.squares and _amount(smooth[inside.pixels] < round(255 - FIRM * depth)) > 4:
            continue
        try:
            view = _View(smooth, depth, printed, box)
            read[box.part] = view.chosen() or view.nothing()
        except Doubt as doubt:
            doubts[box.part] = str(doubt)
    # What runs over the edge of a box belongs to it, unless the box is empty.
    expected = [_area(box).grown(0 if read.get(box.part) == BLANK else 2) for box in boxes]
    expected += _name_frame(printed) if is_cover else []
    stray = _stray_ink(smooth < round(255 - INK * depth), printed, expected)
    for box in (box for box in boxes if box.squares and box.part in read):
        band = _band(box, boxes, width, height)
        if not box.band:
            doubts[box.part] = "not all of its question is marked out on this page"
        elif _amount(stray[band.pixels]) or _overwriting(smooth, depth, printed, box) > _STRUCK:
            doubts[box.part] = "there is ink on or beside the question, which may change the choice"
    return PageReading(not _amount(stray), {part: read[part] for part in read if part not in doubts}, doubts)


def _band(box: PrintedBox, boxes: Sequence[PrintedBox], width: float, height: float) -> Area:
    """Where a choice may be amended: between its lines, with the margins, and an end of the page that is next to it."""
    top, bottom = box.band or (0, height)
    is_first = all(other.y >= box.y for other in boxes)
    return Area(0, 0 if is_first else top, width, height if bottom > height - _FOOT else bottom + _UNDER)


def _name_frame(printed: Grey) -> list[Area]:
    """The first frame on the cover, in which students sign."""
    outlines = cv2.findContours((printed < 160).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    shapes = np.array([cv2.boundingRect(outline) for outline in outlines]) / PIXELS_PER_MM
    frames = [
        Area.of(x, y, width, height) for x, y, width, height in shapes.tolist() if width > 100 and 10 < height < 50
    ]
    return [min(frames, key=lambda frame: frame.top).grown(2)] if frames else []


def _stray_ink(dark: Mask, printed: Grey, expected: Sequence[Area]) -> Mask:
    """The ink that is clear of the print, and is not where ink is expected."""
    height, width = np.minimum(dark.shape, printed.shape)
    ink = dark[:height, :width] & ~_spread(printed[:height, :width] < 235, _DRIFT)
    right, bottom = width / PIXELS_PER_MM, height / PIXELS_PER_MM
    corners = (Area.of(x, y, _CORNER, _CORNER) for x in (0, right - _CORNER) for y in (0, bottom - _CORNER))
    for area in (*expected, *corners, Area(0, _NAME_LINE[0], right, _NAME_LINE[1])):
        ink[area.pixels] = False
    rim = _RIM * PIXELS_PER_MM
    ink[:rim] = ink[-rim:] = ink[:, :rim] = ink[:, -rim:] = False
    return ink


def _overwriting(smooth: Grey, depth: float, printed: Grey, box: PrintedBox) -> float:
    """The most ink on any 2 mm of a choice's text, as a share of the darkest print. Such ink is not clear of the print.

    Each word is found on the scan, and compared with its print, made as blurred and as dark as the rest."""
    text = Area(_RIM, box.band[0] + 1, printed.shape[1] / PIXELS_PER_MM - _RIM, box.band[1] - 1)
    (rows, columns), near = text.pixels, (255 - smooth[text.grown(_DRIFT).pixels]) / np.float32(depth)
    black = (255 - printed[rows, columns]) / np.float32(255)
    black[Area.of(box.x - text.left, box.y - text.top, box.width, box.height).grown(1).pixels] = 0
    versions = np.dstack([*(cv2.GaussianBlur(black, (0, 0), blur) for blur in (0.7, 1.6)), np.ones_like(black)])
    seen, found, slack = np.zeros_like(black), np.zeros(black.shape, bool), len(near) - len(black)
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(_spread(black > 0.3, 0.4).view(np.uint8))[2][1:]:
        word, within = np.s_[y : y + height, x : x + width], near[y : y + height + slack, x : x + width + slack]
        across, down = cv2.minMaxLoc(cv2.matchTemplate(within, versions[word][..., 0], cv2.TM_CCOEFF))[3]
        seen[word], found[word] = within[down : down + height, across : across + width], True
    expected = versions @ np.linalg.lstsq(versions[found], seen[found], rcond=None)[0]
    return float(cv2.blur((seen - expected) * found, (10, 3)).max() / max(expected.max(), TRACE))


class _View:
    """One box and what is near it, with the scan moved so that it lies exactly on the print there."""

    def __init__(self, smooth: Grey, depth: float, printed: Grey, box: PrintedBox) -> None:
        margin, reach = _AROUND + 2, _SHIFT * PIXELS_PER_MM
        near = _area(box).grown(margin).pixels
        printed = printed[near]
        around = smooth[tuple(slice(max(0, side.start - reach), side.stop + reach) for side in near)]
        if around.shape != (printed.shape[0] + 2 * reach, printed.shape[1] + 2 * reach):
            raise Doubt("the box is at the edge of the page")
        self.box = box._replace(x=box.x - near[1].start / PIXELS_PER_MM, y=box.y - near[0].start / PIXELS_PER_MM)
        self.area, self.print = _area(self.box), printed < 235
        rows, columns = self.area.grown(1).pixels
        dark: Darkness = (255 - around).astype(np.float32) / np.float32(depth)
        pattern = cv2.GaussianBlur(255 - printed[rows, columns], (5, 5), 0).astype(np.float32)
        within = dark[rows.start : rows.stop + 2 * reach, columns.start : columns.stop + 2 * reach]
        across, down = cv2.minMaxLoc(cv2.matchTemplate(np.minimum(within, 0.5), pattern, cv2.TM_CCOEFF))[3]
        self.dark = dark[down : down + printed.shape[0], across : across + printed.shape[1]]
        lines = printed[rows, columns] < 60
        if not lines.any() or _spread(self.dark[rows, columns] > INK, 0.4)[lines].mean() < 0.97:
            raise Doubt("part of the box is hidden or too pale")

    def _ink(self, area: Area, darkness: float, clearance: float, but: Sequence[Area] = ()) -> float:
        """The amount in an area, away from what is printed."""
        found = (self.dark > darkness) & ~_spread(self.print, clearance)
        for other in but:
            found[other.pixels] = False
        return _amount(found[area.pixels])

    def chosen(self) -> str:
        """The letters whose squares are marked."""
        squares = [Area.of(self.box.x + x, self.box.y + y, side, side) for x, y, side in self.box.squares]
        marked = {at: style for at, square in enumerate(squares) if (style := self._style(square))}
        if not marked:
            return ""
        if len(marked) > 1 and not self.box.many:
            raise Doubt("more than one square is marked")
        # Some people cross what they reject, or black out a tick to take it back.
        if len(set(marked.values())) > 1 or len(marked) == len(squares):
            raise Doubt("the marks may not all mean the same")
        own = [squares[at].grown(_OVERSHOOT) for at in marked]
        # A tick's tail runs on upwards. A high tick can pass for a cross, so that may have one too, on the right.
        for at, style in marked.items():
            left, top, right, _ = squares[at]
            if style == "ticked":
                own.append(Area(left - _TAIL, top - _TAIL, right + _TAIL, top + 2))
            elif style == "crossed":
                own.append(Area(right - 1, top - _TAIL, right + _TAIL, top))
        if self._ink(self.area.grown(_AROUND), INK, 0.8, own):
            raise Doubt("there is ink outside the squares, so a mark may be crossed out")
        return "".join(chr(ord("A") + at) for at in marked)

    def _style(self, square: Area) -> str:
        """How a square is marked, or nothing if it is clean."""
        inner = self.dark[square.grown(-0.9).pixels]
        if np.count_nonzero(inner > TRACE) < SPECK * PIXELS_PER_MM**2:
            return ""
        peak = float(np.percentile(inner, 93))
        strokes = inner > max(INK, peak / 2)
        if peak < FIRM or strokes.mean() < 0.14:
            raise Doubt("a mark is faint, small or rubbed out")
        is_filled = (inner > max(INK, peak / 3)).mean() > 0.9
        # No tick or cross runs level from side to side, and no filling runs out at both.
        across = self.dark[square.grown(-0.9).pixels[0], square.grown(0.7 if is_filled else -0.2).pixels[1]]
        level = across > max(INK, min(peak, 0.7) / 2)
        if (level[1:] | level[:-1]).all(axis=1).any():
            raise Doubt("a line runs through a mark, which may cross it out")
        if is_filled:
            return "filled"
        near = square.grown(_OVERSHOOT).pixels
        if not _is_two_strokes((self.dark[near] > max(INK, peak / 2)) & ~_spread(self.print[near], 0.4)):
            raise Doubt("a mark is no plain tick, cross or filling, so it may be crossed out")
        half = len(strokes) // 2
        quarters = [quarter.mean() for rows in np.split(strokes, [half]) for quarter in np.split(rows, [half], axis=1)]
        return "crossed" if min(quarters) > 0.3 * max(quarters) else "ticked"

    def nothing(self) -> str:
        if self._ink(self.area, TRACE, 1):
            raise Doubt("there is ink outside the squares" if self.box.squares else "there is a little or faint ink")
        return BLANK
