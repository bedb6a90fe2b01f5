"""Tells a change of light, which calls for new metering, from hands and dice, which don't."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from hardware.camera import Frame, Picture

    Glance = NDArray[np.float32]

# Steps are natural logarithms of the ratio of two pixel values.
_BRIGHTNESS_STEP = 0.18  # about half a stop, after the camera's gamma
_COLOUR_STEP = 0.12
_MOVEMENT_STEP = 0.10
_MOST_OF_THE_PICTURE = 0.75
_CELLS, _SAMPLES = 12, 6


def cell_means(picture: Picture, cells: int, samples: int) -> NDArray[np.float32]:
    """Return the mean colour in each cell of a grid, from so many samples along a cell's side."""
    rows, columns = (np.linspace(0, size - 1, cells * samples).astype(int) for size in picture.shape[:2])
    sampled = picture[rows[:, None], columns].reshape(cells, samples, cells, samples, 3)
    means: NDArray[np.float32] = sampled.sum(axis=1, dtype=np.float32).sum(axis=2).reshape(-1, 3) / samples**2
    return means


def glance(picture: Picture) -> Glance:
    """Return the logarithm of the mean colour in each cell of a coarse grid."""
    means = cell_means(picture, _CELLS, _SAMPLES)
    logarithms: Glance = np.log(means + 8)  # the offset keeps noise in the dark from counting
    return logarithms


def lit_differently(one: Glance, other: Glance) -> bool:
    """Tell whether most of the picture has become brighter, darker, warmer or colder."""
    change = other - one
    brighter = change.mean(axis=1) / _BRIGHTNESS_STEP
    warmer = (change[:, 2] - change[:, 0]) / _COLOUR_STEP
    return any((steps > 1).mean() > _MOST_OF_THE_PICTURE for steps in (brighter, -brighter, warmer, -warmer))


class LightWatch:
    """A watch on the light. It compares frames with the first, so that fading daylight adds up too."""

    def __init__(self, steady_for: float) -> None:
        self._steady_for = steady_for
        self._metered: Glance | None = None
        self._resting: Glance | None = None
        self._since = 0.0
        self._looked_at = -math.inf

    def has_changed(self, frame: Frame) -> bool:
        """Tell whether the light is another by now, and nothing has moved for a while."""
        if self._resting is None and frame.at - self._looked_at < self._steady_for / 4:
            return False  # looking at every frame of an unchanged light costs 1% of a core
        now, self._looked_at = glance(frame.picture), frame.at
        if self._metered is None:
            self._metered = now
        if not lit_differently(self._metered, now):
            self._resting = None
            return False
        if self._resting is None or np.abs((now - self._resting).mean(axis=1)).max() > _MOVEMENT_STEP:
            self._resting, self._since = now, frame.at
        return frame.at - self._since >= self._steady_for
