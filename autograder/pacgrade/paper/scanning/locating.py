"""Finds the pages in a picture by their codes, and straightens each by its marks."""

from collections.abc import Iterator
from itertools import permutations

import cv2
import numpy as np
import zxingcpp

from ..page_marks import CODE_WIDTH, MARK_WIDTH, PageCode, code_corners, mark_centres
from .pictures import Grey

PIXELS_PER_MM = 5  # of a straightened page
# How far a mark may lie from where the others put it, in mm. A sheet on a desk is never quite flat.
_SLACK = 2.5
_FADE = 7  # the most shades that a soft shadow changes by in 0.8 mm

Points = cv2.typing.MatLike


def evened(grey: Grey, reach: int) -> Grey:
    """With white paper, whatever the light. Anything dark that is narrower than `reach` pixels stays dark."""
    small = cv2.resize(grey, [max(1, side // 4) for side in grey.shape[::-1]], interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((reach // 4 | 1,) * 2, np.uint8))
    # A wide blot is no shadow.
    paper = np.maximum(paper, max(1, int(0.3 * paper.max())))
    return cv2.divide(grey, cv2.resize(paper, grey.shape[::-1]), scale=255)


def without_soft_shadows(sheet: Grey) -> Grey:
    """Of a straightened page. A narrow shadow is left by `evened`, but it fades more slowly than any ink does."""
    small = cv2.resize(sheet, None, fx=1 / 4, fy=1 / 4, interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))  # wider than a filled square
    for _ in range(8):
        paper = np.maximum(paper, np.maximum(cv2.dilate(paper, np.ones((3, 3), np.uint8)), _FADE) - _FADE)
    return cv2.divide(sheet, cv2.resize(paper, sheet.shape[::-1]), scale=255)


def is_blank(grey: Grey) -> bool:
    """Nothing but specks on it, away from its edges."""
    height, width = grey.shape
    inner = evened(grey, max(grey.shape) // 25)[height // 20 : -height // 20, width // 20 : -width // 20]
    if not inner.size:
        return False
    blots = cv2.connectedComponentsWithStats((cv2.blur(inner, (3, 3)) < 215).view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    # One small digit makes a blot that is larger than any speck.
    return bool(blots.sum() < inner.size / 10_000 and blots.max(initial=0) < inner.size / 50_000)


def _versions(grey: Grey) -> Iterator[tuple[Grey, float]]:
    """The picture, then costlier ones in which a poor code may be read, each with its scale."""
    yield grey, 1
    even = evened(grey, max(grey.shape) // 15)
    yield cv2.GaussianBlur(even, (0, 0), 0.9), 1
    for radius, scale in ((1.5, 2.0), (2.5, 1.5)):
        sharp = cv2.addWeighted(cv2.GaussianBlur(even, (0, 0), 0.6), 3, cv2.GaussianBlur(even, (0, 0), radius), -2, 0)
        yield cv2.resize(sharp, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC), scale


def find_codes(grey: Grey) -> dict[PageCode, list[Points]]:
    """For each page's code, the corners of each copy of it, clockwise from its own top left."""
    found: dict[PageCode, list[Points]] = {}
    # Kept in a global, this makes the library complain of a leak at exit.
    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    for version, scale in _versions(grey):
        for barcode in zxingcpp.read_barcodes(
            version, formats, try_rotate=False, try_downscale=False, try_invert=False
        ):
            if code := PageCode.parse(barcode.text):
                at = barcode.position
                corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
                found.setdefault(code, []).append(np.array([(corner.x, corner.y) for corner in corners]) / scale)
        if found:
            break
    return found


def _discs(grey: Grey, pixels_per_mm: float) -> Points:
    """The centres of all blots that could be marks."""
    step = max(1, int(pixels_per_mm / 2.5))
    small = cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    width = MARK_WIDTH * pixels_per_mm / step
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((int(2 * width) | 1,) * 2, np.uint8))
    dark = (cv2.divide(small, paper, scale=255) < 175).astype(np.uint8)
    # This removes text, and any stroke of a pen that touches a mark.
    solid = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((int(0.35 * width) | 1,) * 2, np.uint8))
    centres = []
    for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        moments, radius = cv2.moments(outline), cv2.minEnclosingCircle(outline)[1]
        if 0.28 * width < radius < 0.8 * width and moments["m00"] > 0.55 * np.pi * radius**2:
            centres.append((moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]))
    return (np.array(centres).reshape(-1, 2) + 0.5) * step - 0.5


def _moved(points: Points, transform: Points) -> Points:
    return cv2.perspectiveTransform(points[None], transform)[0]


def _rough(printed: Points, seen: Points) -> Points:
    """The turn, scale and shift from mm to pixels that the codes alone give."""
    turn, shift = np.polyfit(printed @ (1, 1j), seen @ (1, 1j), 1)
    return np.array([(turn.real, -turn.imag, shift.real), (turn.imag, turn.real, shift.imag), (0, 0, 1)])


def _fit(printed: Points, seen: Points, marks: Points, discs: Points) -> Points | None:
    """The map from the picture to mm, if the codes `seen` are those `printed` and enough marks bear that out."""
    expected = _moved(marks, _rough(printed, seen))
    nearest = np.argsort(np.linalg.norm(expected[:, None] - discs, axis=2), axis=1)
    for choices in (nearest[:, :1], nearest[:, :4]):
        on_page = np.r_[np.repeat(marks, choices.shape[1], axis=0), printed.reshape(-1, 4, 2).mean(axis=1)]
        in_picture = np.r_[discs[choices.ravel()], seen.reshape(-1, 4, 2).mean(axis=1)]
        transform, agree = cv2.findHomography(in_picture, on_page, cv2.RANSAC, _SLACK, confidence=0.9999)
        # Any four points fit some view of the page, so only further ones are evidence.
        is_borne_out = transform is not None and len(np.unique(on_page[agree.ravel() > 0], axis=0)) >= 5
        if is_borne_out and np.linalg.norm(_moved(seen, transform) - printed, axis=1).max() < _SLACK:
            return transform
    return None


def straightened(grey: Grey, codes: list[Points], others: list[Points], width: float, height: float) -> Grey | None:
    """The whole sheet, upright and evenly lit. None if too few of its marks are found to be sure of that.

    `others` are the codes of other pages. If one lies on this sheet, that page covers it."""
    codes = codes[:2]
    pixels_per_mm = float(np.mean([cv2.arcLength(code.astype(np.float32), True) for code in codes])) / 4 / CODE_WIDTH
    discs, marks = _discs(grey, pixels_per_mm), np.array(mark_centres(width, height))
    if len(discs) < 3:
        return None
    square = CODE_WIDTH * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    # The two copies are alike, so either may be the upper one.
    orders = permutations([square + corner for corner in code_corners(width, height)], len(codes))
    seen = np.concatenate(codes)

    def misfit(printed: Points) -> float:
        rough = _rough(printed, seen)
        to_marks = np.linalg.norm(_moved(marks, rough)[:, None] - discs, axis=2).min(axis=1)
        return float(np.median(to_marks) + 10 * np.linalg.norm(_moved(printed, rough) - seen, axis=1).mean())

    fits = (_fit(printed, seen, marks, discs) for printed in sorted(map(np.concatenate, orders), key=misfit))
    if (transform := next((fit for fit in fits if fit is not None), None)) is None:
        return None
    centres = (_moved(other, transform).mean(axis=0) for other in others)
    if any(0 < x < width and 0 < y < height for x, y in centres):
        return None
    if pixels_per_mm > 1.5 * PIXELS_PER_MM:
        grey = cv2.GaussianBlur(grey, (3, 3), 0)
    to_pixels = np.array([(PIXELS_PER_MM, 0, -0.5), (0, PIXELS_PER_MM, -0.5), (0, 0, 1)]) @ transform
    size = [4 * round(side * PIXELS_PER_MM / 4) for side in (width, height)]
    sheet = cv2.warpPerspective(grey, to_pixels, size, borderMode=cv2.BORDER_REPLICATE)
    return evened(sheet, 12 * PIXELS_PER_MM)
