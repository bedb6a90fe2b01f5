"""Whether a picture is fit to read at all."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from vision.faces import Face
from vision.networks import Array
from vision.pyramid import Pyramid, shrink

_DARKEST = 42  # of 255: below this even the brightest thing drowns in a small sensor's noise


def reduced(picture: Array, longest: int) -> Array:
    """Return the picture with no side longer than this."""
    zoom = min(1, longest / max(picture.shape[:2]))
    return shrink(picture, *(max(1, round(side * zoom)) for side in picture.shape[1::-1]))


def is_dark(pyramid: Pyramid, margin: float = 1) -> bool:
    """Whether nothing in the picture is bright, apart from specks."""
    small = pyramid.at_least(100 * pyramid.width / max(pyramid.width, pyramid.height))
    return int(cv2.blur(small, (2, 2)).max()) < _DARKEST * margin


def is_blurred(picture: Array, faces: Sequence[Face]) -> bool:
    """Judge by the picture's sharpest edges, which smoothing hardly flattens if they are blurred already."""
    soft_pips = 2 * sum(face.pips.soft for face in faces) > len(faces)
    if not soft_pips and 2 * sum(face.sure for face in faces) > len(faces):
        return False
    longest = max(picture.shape[:2]) * 28 / median(face.size for face in faces) if soft_pips else 480
    grey = cv2.cvtColor(reduced(picture, round(longest)), cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, coarse = (_steepest(cv2.GaussianBlur(grey, (0, 0), blur)) for blur in (0.8, 2.5))
    return bool(((coarse > 1.5) & (fine < (1.65 if soft_pips else 1.5) * coarse)).any())


def _steepest(grey: Array) -> Array:
    """Return the steepest slope in each of four directions, since shaking blurs only one."""
    across, down = (cv2.Sobel(grey, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    return np.array(
        [abs(slope).max() for slope in (across, down, 0.7 * (across + down), 0.7 * (across - down))]
    )
