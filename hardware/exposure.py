"""Exposure that keeps a picture as bright as it was when the tray was set up.

Automatic exposure brings every scene to middle grey, which burns out dice on dark felt. An offset from it
would not do either: on black felt, six dice alone change its choice by half a stop.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np

from hardware.light import cell_means

if TYPE_CHECKING:
    from hardware.camera import Picture

DARKEST_LEVEL = 8.0  # of 255: below this, a picture says too little about its exposure
_CELLS, _SAMPLES = 32, 4
_FLOOR_RANKS = (0.3, 0.8)  # the shares of the cells, darkest first, between which no die or shadow lies
_GAMMA = 2.2
_TOLERANCE = 0.02
_MOST_TRIES = 8


@runtime_checkable
class Exposing(Protocol):
    """What a camera adds if its exposure can be set."""

    def expose(self, level: float) -> None:
        """Lock the exposure that comes nearest to this `level_of` the picture, or raise `CameraError`."""


def level_of(picture: Picture) -> float:
    """Return the brightness of a picture's background, from 0 to 255. Dice hardly change it."""
    cells = np.sort(cell_means(picture, _CELLS, _SAMPLES).mean(axis=1))
    first, last = (round(share * len(cells)) for share in _FLOOR_RANKS)
    return float(cells[first:last].mean())


def is_near(level: float, wanted: float) -> bool:
    """Tell whether a level is as good as the wanted one."""
    return math.isclose(level, wanted, rel_tol=_TOLERANCE, abs_tol=0.5)


def seek(
    level_at: Callable[[float], float], start: float, limits: tuple[float, float], wanted: float
) -> float:
    """Try settings of a control that brightens the picture, and return the highest that is not too bright.

    `level_at` applies a setting and measures the picture. The returned one is left applied. The control
    need not be linear, since each try narrows the range.
    """
    least, most = limits
    too_dark = too_bright = None
    setting = min(max(start, least), most)
    for _ in range(_MOST_TRIES):
        level = level_at(setting)
        if is_near(level, wanted) or setting == (most if level < wanted else least):
            return setting
        too_dark, too_bright = (setting, too_bright) if level < wanted else (too_dark, setting)
        setting = min(max(setting * (wanted / max(level, 1)) ** _GAMMA, least), most)
        if too_dark and too_bright and not too_dark * 1.1 < setting < too_bright / 1.1:
            setting = math.sqrt(too_dark * too_bright)
    level_at(too_dark or setting)
    return too_dark or setting
