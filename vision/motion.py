"""Cheap looks at small copies of the frames: has anything moved, and has a die left its place?"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.networks import Array
from vision.profile import Profile
from vision.pyramid import shrink
from vision.reading import Picture, Reading, SeenDie

_DIE_PIXELS = 9  # at least, in the small copy: just enough to see pips change
_CHANGE = 0.16  # in log brightness: above a sensor's noise, below the contrast of pips
_LIGHT_SWITCHED = 0.5  # in log brightness: above mains flicker
_NUDGE = 0.6  # in die edges: a die that shifts less and keeps its number was only brushed
_LOGS = (np.log(np.arange(256) + 24) - math.log(24)) / math.log(279 / 24) * 255
_TONES, _PER_LOG = _LOGS.round().astype(np.uint8), 255 / math.log(279 / 24)


@dataclass(frozen=True, eq=False)
class Glance:
    """A frame, and a small copy of its tray in log brightness, where a change of light is an offset."""

    picture: Picture
    small: Array
    corner: tuple[int, int]
    step: int

    @classmethod
    def at(cls, picture: Picture, profile: Profile | None) -> Glance:
        part, corner, die_size = picture, (0, 0), max(picture.shape[:2]) / 24
        if profile is not None and profile.fits(picture):  # hands and sheets beside the tray don't matter
            die_size = profile.die_size * picture.shape[1] / profile.width
            rows, columns = profile.tray.box(picture, die_size)
            part, corner = picture[rows, columns], (columns.start, rows.start)
        step = 1 << max(0, int(math.log2(die_size / _DIE_PIXELS)))
        width, height = (max(1, side // step) for side in part.shape[1::-1])
        part = part[: height * step, : width * step]
        if step >= 8:  # a quarter of the pixels is enough to even out the noise
            part = np.asarray(cv2.resize(part, (width * step // 4, height * step // 4)), np.uint8)
        small = shrink(part, width, height)
        return cls(picture, cv2.LUT(cv2.blur(small, (2, 2)), _TONES), corner, step)

    def differs_from(self, other: Glance) -> bool:
        """Whether something has moved. Flicker brightens whole rows at once, and is taken out."""
        if self.small.shape != other.small.shape:
            return True
        change = cv2.subtract(self.small, other.small, dtype=cv2.CV_16S)
        if cv2.norm(change, cv2.NORM_INF) < _CHANGE * _PER_LOG:
            return False
        sample = np.sort(change[:, :: max(1, change.shape[1] // 24)], axis=1)
        rows = sample[:, sample.shape[1] // 2, None]
        if abs(rows.mean()) > _LIGHT_SWITCHED * _PER_LOG:
            return True
        # Dark things follow the light less than bright ones: allow from 0 to 1.5 times the row's change.
        beyond = abs(change - 0.75 * rows.astype(np.float32)) - 0.75 * abs(rows) > _CHANGE * _PER_LOG
        return int(np.count_nonzero(beyond)) >= 6

    def around(self, die: SeenDie, edges: float) -> tuple[slice, slice]:
        """Return the rows and columns of the small copy within so many edges of a die's centre."""
        x, y, reach = (
            n / self.step for n in (die.x - self.corner[0], die.y - self.corner[1], edges * die.size)
        )
        return slice(max(0, round(y - reach)), max(0, round(y + reach))), slice(
            max(0, round(x - reach)), max(0, round(x + reach))
        )


class OldThrow:
    """The dice of a recorded throw, for as long as they lie where they did."""

    def __init__(self, glance: Glance, dice: Sequence[SeenDie], profile: Profile | None) -> None:
        self._glance, self._dice = glance, list(dice)
        if profile is not None and profile.fits(glance.picture):
            empty = cv2.resize(profile.tray.empty, glance.picture.shape[1::-1])
            self._bare = Glance.at(np.asarray(empty, np.uint8), profile).small
        else:
            covered = np.zeros(glance.small.shape[:2], np.uint8)
            for die in dice:
                covered[glance.around(die, 1)] = 1
            self._bare = cv2.inpaint(glance.small, covered, 2, cv2.INPAINT_TELEA)
        self._bare = self._bare + _offset(glance.small, self._bare)

    def watch(self, glance: Glance) -> None:
        """Forget each die whose place shows bare floor: it was lifted, even if it lands there again."""
        if self._dice and glance.small.shape == self._bare.shape:
            self._dice = [die for die in self._dice if not self._is_bare(glance, die)]

    def _is_bare(self, glance: Glance, die: SeenDie) -> bool:
        place = glance.around(die, 0.5)
        if not self._bare[place].size:
            return False
        now, then = (abs(seen.small[place] - self._bare[place]).mean() for seen in (glance, self._glance))
        return bool(now < min(0.25 * then, 0.07 * _PER_LOG))

    def still_lies(self, reading: Reading) -> bool:
        """Whether any die of the reading is left over from this throw, or none has been thrown yet."""
        seen = [die for die in reading.dice if die.colour is not None] or list(reading.dice)
        return not seen or any(_same(die, old) for die in seen for old in self._dice)


def _offset(small: Array, other: Array) -> Array:
    return np.asarray(
        np.median((small[::4, ::4].astype(np.float32) - other[::4, ::4]).reshape(-1, 3), axis=0)
    )


def _same(die: SeenDie, old: SeenDie) -> bool:
    alike = (die.colour, die.value) == (old.colour, old.value) or not (die.sure and old.sure)
    return alike and math.hypot(die.x - old.x, die.y - old.y) < _NUDGE * old.size
