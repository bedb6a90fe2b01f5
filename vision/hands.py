"""Whether a hand is in the picture, from the finder's map of skin."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from vision.networks import FINDER_EDGE, STRIDE, Array
from vision.pyramid import Pyramid

HAND_AREA = 3.0  # in die faces: a fingertip or two
_SKIN = (0.55, 0.8)  # as chances. The second parts a hand from the shaded table beside it
_EDGE = 0.17  # a step in log brightness, within a quarter of a die. Shading is softer
_OUTLINED = 0.72  # the share of a hand's outline that runs along edges. Shaded table has them on one side
_AROUND = np.ones((3, 3), np.uint8)


def shows_a_hand(pyramid: Pyramid, skin: Array) -> bool:
    """Judge with nothing known of the table. Smooth wood or felt looks like skin, but has no outline."""
    area = 3 * HAND_AREA * (FINDER_EDGE / STRIDE) ** 2
    return any(_is_outlined(pyramid, patch) for least in _SKIN for patch in _patches(skin > least, area))


def has_patch(mask: Array, area: float) -> bool:
    """Whether one patch is larger than this, without its threads."""
    return next(_patches(mask, area), None) is not None


def _patches(mask: Array, area: float) -> Iterator[Array]:
    if np.count_nonzero(mask) > area:
        solid = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, _AROUND)
        _, labels, figures, _ = cv2.connectedComponentsWithStats(solid)
        for label in np.flatnonzero(figures[1:, cv2.CC_STAT_AREA] > area):
            yield (labels == label + 1).astype(np.uint8)


def _is_outlined(pyramid: Pyramid, patch: Array) -> bool:
    """The picture's border is no part of an outline: an arm comes in over it."""
    rows, columns = patch.shape
    logs = cv2.GaussianBlur(np.log(pyramid.shrunk(2 * columns, 2 * rows) + np.float32(12)), (3, 3), 0)
    steps = cv2.morphologyEx(logs, cv2.MORPH_GRADIENT, _AROUND).max(2)
    near_an_edge = cv2.dilate(steps, _AROUND, iterations=3)[::2, ::2] > _EDGE
    outline = patch > cv2.erode(patch, _AROUND)
    return bool(np.count_nonzero(near_an_edge & outline) > _OUTLINED * np.count_nonzero(outline))
