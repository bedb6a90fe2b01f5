"""Where dice may lie, and where a hand is: the finder network's maps, turned into places."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision import networks
from vision.networks import STRIDE, Array

MOST_SPOTS = 120


@dataclass(frozen=True)
class Spot:
    """A place that may be a top face."""

    x: float
    y: float
    size: float
    heat: float = 1


@dataclass(frozen=True, eq=False)
class Found:
    """The spots, likeliest first, and a coarse map of the chance that a hand is there."""

    spots: list[Spot]
    hand: Array


def shrink(picture: Array, width: int, height: int) -> Array:
    """Resize without aliasing. Halving is far quicker than OpenCV's general area filter."""
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        picture = cv2.resize(
            picture, (picture.shape[1] // 2, picture.shape[0] // 2), interpolation=cv2.INTER_LINEAR
        )
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR)


def search(picture: Array, zoom: float, least: float = 0.15) -> Found:
    """Look for dice whose edge, times `zoom`, is within the finder's range."""
    height, width = picture.shape[:2]
    columns, rows = (max(2, round(side * zoom / 8)) for side in (width, height))
    small = shrink(picture, columns * 8, rows * 8)
    cells = networks.run("finder", networks.finder_input(small)[None])
    maps = cells.reshape(-1, 2, 2, rows, columns).transpose(0, 3, 1, 4, 2).reshape(-1, rows * 2, columns * 2)
    heat = networks.sigmoid(maps[networks.HEAT])
    peaks = np.argwhere((heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > least))
    peaks = peaks[np.argsort(-heat[peaks[:, 0], peaks[:, 1]])[:MOST_SPOTS]]
    across, down, padded, spots = width / heat.shape[1], height / heat.shape[0], np.pad(heat, 1), []
    for row, column in peaks.tolist():
        around = padded[row : row + 3, column : column + 3]
        dx, dy = (float(sums[2] - sums[0]) / float(sums.sum()) for sums in (around.sum(0), around.sum(1)))
        size = networks.FINDER_EDGE * math.exp(min(maps[networks.LOG_SIZE, row, column], 2)) * across / STRIDE
        x, y = (column + dx + 0.5) * across - 0.5, (row + dy + 0.5) * down - 0.5
        spots.append(Spot(x, y, size, float(heat[row, column])))
    return Found(spots, networks.sigmoid(maps[networks.HAND]))
