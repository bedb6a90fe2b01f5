"""Where dice may lie, and where a hand is: the detector network's maps, turned into places."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision import networks
from vision.networks import STRIDE, Array
from vision.pips.candidate import Candidate
from vision.pyramid import Pyramid

MOST_CANDIDATES = 120  # bounds the time that a patterned cloth can take
LIKELY = 0.15  # low, since the classifier refuses what is no die but never sees what is dropped here
_MOST_LOG_SIZE = 2  # a wild size would make a crop of the whole picture
_UNSEARCHED = -20  # as a logit
_AROUND = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Detections:
    """One search's candidates, likeliest first, and a coarse map of the chance that a hand is there."""

    candidates: list[Candidate]
    hand: Array


def search(
    pyramid: Pyramid, zoom: float, least_score: float = LIKELY, within: Array | None = None
) -> Detections:
    """Look for dice whose edge, times `zoom`, is within the detector's range.

    `within` is a mask of any size over the whole picture. Only what it marks need be searched.
    """
    if within is not None and not within.any():
        return Detections([], np.zeros((1, 1), np.float32))
    columns, rows = _cells(pyramid.width * zoom), _cells(pyramid.height * zoom)
    small = pyramid.shrunk(columns * STRIDE, rows * STRIDE)
    maps = _maps(small) if within is None else _maps_within(small, within)
    chances = networks.sigmoid(maps)
    scores = np.zeros((rows + 2, columns + 2), np.float32)  # with a border, so that every cell has neighbours
    scores[1:-1, 1:-1] = chances[networks.SCORE]
    is_peak = (scores >= np.maximum(cv2.dilate(scores, _AROUND), least_score))[1:-1, 1:-1]
    peaks = [divmod(index, columns) for index in is_peak.ravel().nonzero()[0].tolist()]
    cell_width, cell_height = pyramid.width / columns, pyramid.height / rows
    candidates = []
    for row, column in sorted(peaks, key=lambda peak: -chances.item(networks.SCORE, *peak))[:MOST_CANDIDATES]:
        around = scores[row : row + 3, column : column + 3].tolist()
        x = (column + 0.5 + _off_centre(zip(*around, strict=True))) * cell_width - 0.5
        y = (row + 0.5 + _off_centre(around)) * cell_height - 0.5
        log_size = min(maps.item(networks.LOG_SIZE, row, column), _MOST_LOG_SIZE)
        size = networks.DETECTOR_EDGE * math.exp(log_size) * cell_width / STRIDE
        candidates.append(Candidate(complex(x, y), size, around[1][1]))
    return Detections(candidates, chances[networks.HAND])


def _off_centre(lines: Iterable[Sequence[float]]) -> float:
    """Return how far the centre of mass of three lines of cells is from the middle one."""
    before, middle, after = map(sum, lines)
    return (after - before) / (before + middle + after)


def _cells(pixels: float) -> int:
    """The network makes its cells 2×2 at a time."""
    return 2 * max(2, round(pixels / (2 * STRIDE)))


def _maps(small: Array) -> Array:
    rows, columns = small.shape[0] // STRIDE, small.shape[1] // STRIDE
    output = networks.run("detector", networks.detector_input(small)[None])
    blocks = output.reshape(networks.MAPS, 2, 2, rows // 2, columns // 2)
    return blocks.transpose(0, 3, 1, 4, 2).reshape(networks.MAPS, rows, columns)


def _maps_within(small: Array, within: Array) -> Array:
    """Lay the marked patches side by side, search that strip, and put its maps back where they belong."""
    rows, columns = small.shape[0] // STRIDE, small.shape[1] // STRIDE
    marked = cv2.resize(cv2.dilate(within, _AROUND), (columns, rows))
    patches = cv2.connectedComponentsWithStats(marked)[2][1:, :4].tolist()
    maps = np.full((networks.MAPS, rows, columns), _UNSEARCHED, np.float32)
    if not patches:
        return maps
    strip_rows = _even(max(height for *_, height in patches))
    boxes = [
        (_span(y, height, strip_rows, rows), _span(x, width, _even(width), columns))
        for x, y, width, height in patches
    ]
    if strip_rows * sum(across.stop - across.start for _, across in boxes) > rows * columns:
        return _maps(small)
    cells = small.reshape(rows, STRIDE, columns, STRIDE, 3)
    strip = np.concatenate([cells[down, :, across] for down, across in boxes], axis=2)
    strip_maps = _maps(strip.reshape(strip_rows * STRIDE, -1, 3))
    left = 0
    for (down, across), (_, y, _, height) in zip(boxes, patches, strict=True):
        top, right = y - down.start, left + across.stop - across.start
        found, target = strip_maps[:, top : top + height, left:right], maps[:, y : y + height, across]
        np.copyto(target, found, where=found[networks.SCORE] > target[networks.SCORE])  # patches may overlap
        left = right
    return maps


def _even(cells: int) -> int:
    return cells + cells % 2


def _span(start: int, length: int, wanted: int, limit: int) -> slice:
    """Lengthen a span evenly at both ends, but not beyond the picture."""
    first = max(0, min(start - (wanted - length) // 2, limit - wanted))
    return slice(first, first + wanted)
