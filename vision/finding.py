"""Where dice may lie, and where a hand is: the finder network's maps, turned into places."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision import networks
from vision.networks import STRIDE, Array
from vision.pyramid import Pyramid

MOST_SPOTS = 120
_AROUND = np.ones((3, 3), np.uint8)
_NOTHING = -20  # as a logit


@dataclass(frozen=True)
class Spot:
    """A place that may be a top face."""

    place: complex
    size: float
    heat: float = 1

    def is_like(self, other: Spot) -> bool:
        return 0.7 < other.size / self.size < 1.43 and abs(self.place - other.place) <= 0.35 * self.size


@dataclass(frozen=True, eq=False)
class Found:
    """The spots, likeliest first, and a coarse map of the chance that a hand is there."""

    spots: list[Spot]
    hand: Array


def search(pyramid: Pyramid, zoom: float, least: float = 0.15, within: Array | None = None) -> Found:
    """Look for dice whose edge, times `zoom`, is within the finder's range.

    `within` is a mask of any size over the whole picture. Only what it marks need be searched.
    """
    columns, rows = (2 * max(2, round(side * zoom / 8)) for side in (pyramid.width, pyramid.height))
    small = pyramid.shrunk(columns * STRIDE, rows * STRIDE)
    maps = _maps(small) if within is None else _maps_within(small, within)
    heat = networks.sigmoid(maps[networks.HEAT])
    highest = cv2.compare(heat, np.maximum(cv2.dilate(heat, _AROUND), least), cv2.CMP_GE)
    peaks = [divmod(index, columns) for index in np.flatnonzero(highest).tolist()]
    padded = cv2.copyMakeBorder(heat, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    across, down, spots = pyramid.width / columns, pyramid.height / rows, []
    for row, column in sorted(peaks, key=lambda peak: -heat[peak])[:MOST_SPOTS]:
        around = cv2.moments(padded[row : row + 3, column : column + 3])
        x, y = column - 0.5 + around["m10"] / around["m00"], row - 0.5 + around["m01"] / around["m00"]
        size = networks.FINDER_EDGE * math.exp(min(maps[networks.LOG_SIZE, row, column], 2)) * across / STRIDE
        spots.append(Spot(complex(x * across - 0.5, y * down - 0.5), size, float(heat[row, column])))
    return Found(spots, networks.sigmoid(maps[networks.HAND]))


def _maps(small: Array) -> Array:
    rows, columns = small.shape[0] // 8, small.shape[1] // 8
    cells = networks.run("finder", networks.finder_input(small)[None])
    return cells.reshape(-1, 2, 2, rows, columns).transpose(0, 3, 1, 4, 2).reshape(-1, rows * 2, columns * 2)


def _maps_within(small: Array, within: Array) -> Array:
    """Lay the marked patches side by side, search that strip, and put its maps back where they belong."""
    rows, columns = small.shape[0] // STRIDE, small.shape[1] // STRIDE
    marked = cv2.resize(cv2.dilate(within, _AROUND), (columns, rows))
    patches = cv2.connectedComponentsWithStats(marked)[2][1:, :4].tolist()
    maps = np.full((networks.MAPS, rows, columns), _NOTHING, np.float32)
    if not patches:
        return maps
    tall = _even(max(height for *_, height in patches))
    boxes = [
        (_span(y, height, tall, rows), _span(x, width, _even(width), columns))
        for x, y, width, height in patches
    ]
    if tall * sum(across.stop - across.start for _, across in boxes) > rows * columns:
        return _maps(small)
    cells = small.reshape(rows, STRIDE, columns, STRIDE, 3)
    strip = np.concatenate([cells[down, :, across] for down, across in boxes], axis=2)
    found, left = _maps(strip.reshape(tall * STRIDE, -1, 3)), 0
    for (down, across), (_, y, _, height) in zip(boxes, patches, strict=True):
        right, own = left + across.stop - across.start, maps[:, y : y + height, across]
        part = found[:, y - down.start : y - down.start + height, left:right]
        np.copyto(own, part, where=part[networks.HEAT] > own[networks.HEAT])  # patches may overlap
        left = right
    return maps


def _even(cells: int) -> int:
    return cells + cells % 2


def _span(start: int, length: int, wanted: int, limit: int) -> slice:
    """Lengthen a span evenly at both ends, but not beyond the picture."""
    first = max(0, min(start - (wanted - length) // 2, limit - wanted))
    return slice(first, first + wanted)
