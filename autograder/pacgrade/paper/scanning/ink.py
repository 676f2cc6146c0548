"""Reads filled squares and empty boxes on a straightened page, by comparing it with the page as it was printed.

It answers only where there is one reading. Lengths are in mm, and darkness runs from 0 for paper to 1 for a mark.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ...gradebook.scans import CROSSED, FILLED, TICKED, TWO_TONE, PrintedBox
from ..judging import BLANK
from ..page_marks import mark_centres
from .locating import PIXELS_PER_MM, without_soft_shadows
from .pictures import Grey
from .shapes import Darkness, Mask, is_blot, is_cross, is_plain_filling, is_tick

TRACE, INK, FIRM = 0.09, 0.16, 0.3  # darkness
SPECK = 0.5  # mm² of ink that may be dust
_SHIFT, _AROUND, _NEAR, _TAIL = 3, 5, 2, 3
_OVERSHOOT = {FILLED: 1.6, TICKED: 1.6, CROSSED: 1.1}  # a larger cross may cross its square out
_RIM, _CORNER, _FOLD = 5, 22, 45  # where a sheet's edge casts a shadow, where it is stapled, and where it is folded
_NAME_LINE = 10, 20  # its top and bottom
_FOOT = 35  # no working fits below a line that is this near the bottom edge
_UNDER = 6  # a note may stand just under a choice's lower line
_STRUCK = 0.17  # simulated clean text stays under 0.15, and a line of pencil on it gives 0.2 or more
_FIRM_STROKE = 0.24  # a scan spreads a fine pen's line, and so makes it paler
_SMUDGE = 0.04  # how much darker, on average, an empty square may be than the paper around it
_DRIFT = 0.8  # how far print may lie from its place on a straightened page
_FAINT = "a mark is faint, small or rubbed out"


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


def _without_specks(mask: Mask) -> Mask:
    _, blots, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return mask & np.isin(blots, np.flatnonzero(stats[:, cv2.CC_STAT_AREA] > SPECK * PIXELS_PER_MM**2))


class PageReading(NamedTuple):
    """The fields of a `Scan`. A box with writing in it is neither read nor in doubt."""

    tidy: bool
    read: dict[str, str]
    doubts: dict[str, str]
    styles: dict[str, str]
    writing: Sequence[float]


def read_page(
    sheet: Grey, printed: Grey, boxes: Sequence[PrintedBox], is_cover: bool, is_two_tone: bool = False
) -> PageReading:
    height, width = (side / PIXELS_PER_MM for side in sheet.shape)
    # A grey copy's black is grey.
    black = np.median([sheet[Area.of(x - 1, y - 1, 2, 2).pixels].mean() for x, y in mark_centres(width, height)])
    smooth, depth = cv2.GaussianBlur(without_soft_shadows(sheet), (3, 3), 0), float(max(255 - black, 60))
    boxes, read, doubts = [box for box in boxes if box.part], {}, {}
    styles: dict[str, str] = {}
    for box in boxes:
        inside = Area(box.x + 3, box.y + 6, box.x + box.width - 3, box.y + box.height - 3)
        if not box.squares and _amount(smooth[inside.pixels] < round(255 - FIRM * depth)) > 4:
            continue
        try:
            view = _View(smooth, depth, printed, box)
            read[box.part] = view.chosen() or view.nothing()
            styles |= {box.part: view.style} if view.style else {}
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
    # An empty box means little unless the student's pen is seen to come through.
    if is_two_tone and not styles and len(read | doubts) == len(boxes):
        doubts = dict.fromkeys(read, TWO_TONE) | doubts
    is_tidy, (_, top, _, extent) = not _amount(stray), cv2.boundingRect(stray.view(np.uint8))
    writing = () if is_tidy else (top / PIXELS_PER_MM, (top + extent) / PIXELS_PER_MM)
    return PageReading(is_tidy, {part: read[part] for part in read if part not in doubts}, doubts, styles, writing)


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


def _without_folds(dark: Mask) -> Mask:
    """What a folded corner lays bare, and its crease, run in from the very edge of the sheet."""
    dark, near = dark.copy(), slice(2 * PIXELS_PER_MM, _FOLD * PIXELS_PER_MM)
    for turns in range(4):
        corner = np.rot90(dark, turns)[near, near]
        if corner[0].any() or corner[:, 0].any():
            blots = cv2.connectedComponents(corner.astype(np.uint8))[1]
            corner[np.isin(blots, np.union1d(blots[0], blots[:, 0]))] = False
    return dark


def _stray_ink(dark: Mask, printed: Grey, expected: Sequence[Area]) -> Mask:
    """The ink that is clear of the print, and is not where ink is expected."""
    height, width = np.minimum(dark.shape, printed.shape)
    ink = _without_folds(dark)[:height, :width] & ~_spread(printed[:height, :width] < 235, _DRIFT)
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
        self.area, self.print, self.style = _area(self.box), printed < 235, ""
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
        """The letters whose squares are marked. It sets `style`."""
        squares = [Area.of(self.box.x + x, self.box.y + y, side, side) for x, y, side in self.box.squares]
        clean = [square for square in squares if self._is_clean(square)]
        marked = [square for square in squares if square not in clean]
        if not marked:
            if any(map(self._is_smudged, squares)):
                raise Doubt(_FAINT)
            return ""
        if len(marked) > 1 and not self.box.many:
            raise Doubt("more than one square is marked")
        # Some people cross what they reject, or black out a tick to take it back.
        if not clean or len(styles := {self._style(square, clean) for square in marked}) > 1:
            raise Doubt("the marks may not all mean the same")
        (self.style,) = styles
        own = [square.grown(_OVERSHOOT[self.style]) for square in marked]
        if self.style == TICKED:  # its tail runs on upwards
            own += [Area(left - _TAIL, top - _TAIL, right + _TAIL, top + 2) for left, top, right, _ in marked]
        if self._ink(self.area.grown(_AROUND), INK, 0.8, own):
            raise Doubt("there is ink outside the squares, so a mark may be crossed out")
        return "".join(chr(ord("A") + squares.index(square)) for square in marked)

    def _inner(self, square: Area) -> Darkness:
        return self.dark[square.grown(-0.9).pixels]

    def _is_clean(self, square: Area) -> bool:
        return bool((self._inner(square) > TRACE).sum() < SPECK * PIXELS_PER_MM**2)

    def _is_smudged(self, square: Area) -> bool:
        """Too pale to see in single pixels. A shadow would darken the paper on some side as well."""
        left, top, right, bottom = square
        sides = [Area.of(x, top, 0.6, bottom - top) for x in (left - 1.5, right + 0.9)]
        sides.append(Area.of(left, bottom + 0.9, right - left, 0.6))
        return bool(self._inner(square).mean() - max(self.dark[side.pixels].mean() for side in sides) > _SMUDGE)

    def _outside(self, square: Area, by: float) -> Mask:
        """Of all that is near a square, what lies more than so far outside it."""
        outside = np.ones(self.dark.shape, bool)
        outside[square.grown(by).pixels] = False
        return outside[square.grown(_NEAR).pixels]

    def _mark(self, square: Area, clean: Sequence[Area]) -> Darkness:
        """The ink in and around a square. A clean one nearby shows how its outline looks on this scan."""
        other = min(clean, key=lambda other: math.dist(other, square))
        (rows, columns), shift = square.grown(_NEAR).pixels, np.subtract(square[1::-1], other[1::-1]) * PIXELS_PER_MM
        outline = np.roll(self.dark, np.rint(shift).astype(int), (0, 1))[rows, columns]
        beyond = self._outside(square, 0.6)
        outline = np.where(beyond, 0, np.minimum(outline, 0.65))
        mark = (self.dark[rows, columns] - outline) / (1 - outline)
        mark[beyond & _spread(self.print[rows, columns], 0.4)] = 0  # the square's letter
        return mark

    def _is_shaded(self, square: Area, mark: Darkness, strokes: Mask) -> bool:
        """A pale filling under firm strokes, which may cross it out."""
        between = mark[~self._outside(square, -0.6) & ~_spread(strokes, 0.4)]
        return bool(between.size and np.median(between) > TRACE)

    def _style(self, square: Area, clean: Sequence[Area]) -> str:
        inner, mark = self._inner(square), self._mark(square, clean)
        peak, darkest = np.percentile(inner, (93, 98)).tolist()
        is_full = bool((inner > max(INK, peak / 3)).mean() > 0.9)
        is_filled = is_full or is_blot(mark > max(INK, peak / 2))
        if darkest < (FIRM if is_filled else _FIRM_STROKE) or (inner > max(INK, peak / 2)).mean() < 0.1:
            raise Doubt(_FAINT)
        ink = mark > max(INK, peak * (0.35 if is_filled else 0.5))
        # No two outlines look quite alike, so what is left of this one counts only where a stroke leads to it.
        outline = _spread(self.print[square.grown(_NEAR).pixels], 0.2)
        ink = _without_specks(ink if is_filled else ink & _spread(ink & ~outline, 0.6))
        if is_full and is_plain_filling(mark, ink | ~self._outside(square, -0.9), self._outside(square, 0.1)):
            return FILLED
        if not is_full and not self._is_shaded(square, mark, ink):
            if is_filled and is_plain_filling(mark, ink, ink):
                return FILLED
            if is_tick(ink):
                return TICKED
            if is_cross(ink, outline):
                return CROSSED
        raise Doubt("a mark is no plain tick, cross or filling, so it may be crossed out")

    def nothing(self) -> str:
        if self._ink(self.area, TRACE, 1):
            raise Doubt("there is ink outside the squares" if self.box.squares else "there is a little or faint ink")
        return BLANK
