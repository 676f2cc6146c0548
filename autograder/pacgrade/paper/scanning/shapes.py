"""Tells a plain filling, tick or cross from one with anything added, which may cross it out.

Each function is given the ink in and around one square, without the square's own outline. Lengths are in mm.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from .locating import PIXELS_PER_MM

Darkness = NDArray[np.float32]  # from 0 for paper to 1 for a printed mark
Mask = NDArray[np.bool_]

_PEN = 1.8  # no pen is as wide, and every filling is wider
_BLOT = 2.2  # nor are two strokes as wide where they meet
_SPUR, _TWO_SPURS = 0.75, 0.95  # how far one end of a stroke, or its two ends together, may stick out of a filling
_RIDGE = 0.04, 0.12  # how much darker a line is than the filling under it, if that is black and if it is white
_BEND = 0.25  # how far a stroke of a cross may leave a straight line


def _square(side: float) -> cv2.typing.MatLike:
    return np.ones((round(side * PIXELS_PER_MM) | 1,) * 2, np.uint8)


def _depths(mask: Mask) -> cv2.typing.MatLike:
    """How far each pixel is from the nearest that is not in the mask."""
    return cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE) / PIXELS_PER_MM


def _has_spurs(ink: Mask, outside: Mask) -> bool:
    """A line through a filling shows only at its ends, where they stand clear of the filling's ragged edge."""
    solid = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, _square(1.4))
    body = cv2.morphologyEx(solid, cv2.MORPH_OPEN, _square(_PEN)) > 0
    if not body.any():
        return True
    reach = _depths(~body) * (ink & outside)
    tips, lengths = (np.argwhere(reach > 0.3) - np.argwhere(body).mean(axis=0)) @ (1, 1j), reach[reach > 0.3]
    are_opposite = np.abs(np.angle(tips[:, None] * tips.conj())) > 0.8 * np.pi
    return bool(reach.max() > _SPUR or ((lengths[:, None] + lengths)[are_opposite] > _TWO_SPURS).any())


def _has_ridge(dark: Darkness, ink: Mask) -> bool:
    """A darker pen on top of a filling."""
    # This closes the gaps between the strokes of the filling itself.
    even = cv2.morphologyEx(dark, cv2.MORPH_CLOSE, _square(0.6))
    if not (inside := _depths(ink) > 0.7).any():
        return True
    under = np.maximum(cv2.morphologyEx(even, cv2.MORPH_OPEN, _square(1.4)), np.percentile(even[inside], 40))
    ridges = inside & (even - under > np.interp(1 - under, (0, 1), _RIDGE))
    return bool(ridges.sum() > 0.8 * PIXELS_PER_MM**2)


def is_blot(ink: Mask) -> bool:
    """Too wide for any strokes, though it may not reach the square's sides."""
    return bool(_depths(ink).max() > _BLOT / 2)


def is_plain_filling(dark: Darkness, ink: Mask, outside: Mask) -> bool:
    return not (_has_spurs(ink, outside) or _has_ridge(dark, ink))


def _runs(ink: Mask) -> NDArray[np.int_]:
    """For each column that has ink, how many strokes it meets."""
    return (np.diff(ink.view(np.int8), axis=0, prepend=0) > 0).sum(axis=0)[ink.any(axis=0)]


def is_tick(ink: Mask) -> bool:
    """One stroke that goes down and then up, however it curves."""
    columns = ink[:, ink.any(axis=0)]
    if not ink.any() or (_runs(ink) > 1).sum() > 1 or columns.sum(axis=0).max() > 4.5 * PIXELS_PER_MM:
        return False
    middles = np.arange(len(ink)) @ columns / columns.sum(axis=0) / PIXELS_PER_MM
    return bool(middles.max() - max(middles[0], middles[-1]) > 0.4)


def is_cross(ink: Mask, outline: Mask) -> bool:
    """Two straight, slanting strokes, each of which goes on past the other."""
    if cv2.connectedComponents(np.pad(~ink, 1, constant_values=True).view(np.uint8))[0] > 2:  # it has a hole
        return False
    for runs in (_runs(ink), _runs(ink.T)):
        if not all((half > 1).any() for half in np.array_split(runs, 2)):
            return False
    depths, left = _depths(ink), np.argwhere(ink & ~outline) / PIXELS_PER_MM
    reach = np.median(depths[ink & (depths >= cv2.dilate(depths, _square(0.6)))]) + _BEND
    for angles in np.radians([range(24, 67, 3), range(114, 157, 3)]):
        # With the angles far apart on one axis, one sorted array serves them all.
        offsets = left @ np.array([np.cos(angles), np.sin(angles)]) + sum(ink.shape) * np.arange(len(angles))
        if len(ordered := np.sort(offsets, axis=None)):
            on_line = np.searchsorted(ordered, ordered + reach) - np.searchsorted(ordered, ordered - reach)
            left = left[(np.abs(offsets - ordered[on_line.argmax()]) >= reach).all(axis=1)]
    return len(left) <= 0.2 * PIXELS_PER_MM**2
