"""Cheap looks at small copies of the frames: how has the camera moved, and what else has?"""

from __future__ import annotations

import copy
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from vision.networks import Array
from vision.profile import Profile
from vision.pyramid import Pyramid
from vision.reading import Picture

_DIE_PIXELS = 6  # along a die's edge in the small copy, and up to twice that: enough to see one roll
_DICE_ACROSS = 24  # along a picture of which nothing is known
_MOST_PIXELS = 40_000  # in the small copy, to keep a still tray cheap when the dice are tiny
_LOGS = np.log(np.arange(256) + 24).astype(np.float32)  # the offset keeps noise in the dark small

# A pixel has changed if it differs, in log brightness, by more than the sum of these allowances.
_FAINTEST = 0.07  # compression and the blotches of denoising stay below this
_NOISE = 4.0  # times the usual difference between pixels of its brightness: about three deviations
_EDGE = 0.3  # times the contrast around it, since no two frames are aligned exactly or equally sharp

_LEAST_AREA = 0.06  # in die faces. A smaller change is a speck
_DICE_SPAN = 2.5  # in die edges: the longest trace that a slow die leaves
_SHADOW = 0.25  # in log brightness: the most that the soft edge of a shadow changes the detail
_LIGHT_STEP = 0.25  # in log brightness: above flicker and an exposure's hunting
_LANDMARKS, _LEAST_LANDMARKS = 40, 4


@dataclass(frozen=True)
class Shift:
    """A move of the whole view: a place x + yj goes to `turn` × place + `by`."""

    turn: complex = 1
    by: complex = 0

    def __call__(self, place: complex) -> complex:
        return self.turn * place + self.by

    def matrix(self, zoom: float) -> Array:
        """Return it as OpenCV takes it, for a picture that is `zoom` times as large."""
        turn, by = self.turn, self.by * zoom
        return np.array([[turn.real, -turn.imag, by.real], [turn.imag, turn.real, by.imag]])


@dataclass(frozen=True)
class Movement:
    """A patch that has changed. What reaches far in from the picture's border is taken for an arm."""

    places: Array  # of its pixels in the frame, each x + yj
    cause: Literal["dice", "arm", "shadow"]


class Glance:
    """A frame, with a small copy that shows its detail and not its light."""

    def __init__(self, picture: Picture, at: float, profile: Profile | None) -> None:
        self.picture, self.at, self.pyramid = picture, at, Pyramid(picture)
        height, width = picture.shape[:2]
        self.die_size = max(height, width) / _DICE_ACROSS
        if profile is not None and profile.fits(picture):
            self.die_size = profile.die_size * width / profile.width
        zoom = min(_DIE_PIXELS / self.die_size, math.sqrt(_MOST_PIXELS / (width * height)) / 2)
        self.small = self.pyramid.at_least(width * zoom)
        self.zoom = self.small.shape[1] / width
        self._grey = cv2.GaussianBlur(cv2.cvtColor(self.small, cv2.COLOR_BGR2GRAY), (3, 3), 0)
        self._logs = logs = cv2.LUT(self._grey, _LOGS)
        self._level = cv2.mean(logs)[0]
        # Exposure, white balance and soft shadows change wide areas alike, and drop out here.
        self.detail: Array = logs - cv2.blur(logs, (2 * round(self.die_size * self.zoom) + 1,) * 2)

    def keep(self) -> Glance:
        """Make the glance safe to look back at: a camera may refill its buffer."""
        if self.picture.flags.writeable:
            self.picture = self.picture.copy()
            self.picture.flags.writeable = False
            self.pyramid = Pyramid(self.picture)
            self.small = self.small.copy()
        return self

    def shows(self, picture: Picture) -> bool:
        """Whether this is the very picture. Only a read-only one is known not to have been refilled."""
        return picture is self.picture and not picture.flags.writeable

    def is_same(self, other: Glance) -> bool:
        return self.shows(other.picture)

    def again(self, at: float) -> Glance:
        """Return the glance at the very same picture, at a later time."""
        later = copy.copy(self)
        later.at = at
        return later

    def lit_otherwise(self, before: Glance) -> bool:
        return abs(self._level - before._level) > _LIGHT_STEP

    def shift_since(self, before: Glance, guess: Shift | None = None) -> Shift | None:
        """Return how most of the view has moved, or None where it has too few landmarks to tell."""
        marks = before._landmarks
        if len(marks) < _LEAST_LANDMARKS or self.small.shape != before.small.shape:
            return None
        start = cv2.transform(marks, (guess or Shift()).matrix(self.zoom))
        ends, found, _ = cv2.calcOpticalFlowPyrLK(
            before._relief,
            self._relief,
            marks,
            start,
            winSize=(9, 9),
            maxLevel=1,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        found = found.ravel() > 0
        if found.sum() < _LEAST_LANDMARKS:
            return None
        fit, agree = cv2.estimateAffinePartial2D(
            marks[found], ends[found], ransacReprojThreshold=0.4, maxIters=50, refineIters=3
        )
        if fit is None or agree.sum() < max(_LEAST_LANDMARKS, len(marks) / 3):
            return None
        return Shift(complex(fit[0, 0], fit[1, 0]), complex(fit[0, 2], fit[1, 2]) / self.zoom)

    def movements_since(self, before: Glance) -> list[Movement]:
        """Return what has moved, apart from the camera and the light. The frames have one size."""
        changed: Array = self.changes_since(before)
        if cv2.countNonZero(changed) >= self._least_pixels and (shift := self.shift_since(before)):
            changed = min(changed, self.changes_since(before, shift), key=cv2.countNonZero)
        if cv2.countNonZero(changed) < self._least_pixels:
            return []
        labels, long, at_border = self._patches(changed)
        light = cv2.blur(self._logs - before._logs, (5, 5))
        areas, wide, _ = self._patches(changed | (abs(light - np.median(light[::4, ::4])) > _FAINTEST / 2))
        rows, columns = np.nonzero(changed)
        owners, places = (
            np.asarray(labels[rows, columns], int),
            (columns + 0.5 + (rows + 0.5) * 1j) / self.zoom,
        )
        strength = abs(self.detail - before.detail)[rows, columns]
        in_shadow: Array = wide[areas[rows, columns]] & (strength < _SHADOW)
        movements = []
        for label in np.flatnonzero(np.bincount(owners) >= self._least_pixels):
            own: Array = owners == label
            if in_shadow[own].all():
                movements.append(Movement(places[own], "shadow"))
            else:
                movements.append(Movement(places[own], "arm" if long[label] and at_border[label] else "dice"))
        return movements

    def _patches(self, mask: Array) -> tuple[Array, Array, Array]:
        """Label the pixels, and tell of each label whether it is too long for a die, and at the border."""
        edge = self.die_size * self.zoom
        joined = cv2.dilate(mask, np.ones((round(edge / 4) * 2 + 1,) * 2, np.uint8))
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
        corners, sides = boxes[:, :2], boxes[:, 2:4]
        at_border = np.minimum(corners, mask.shape[::-1] - corners - sides).min(1) <= edge / 2
        return labels, sides.max(1) > _DICE_SPAN * edge, at_border

    def changes_since(self, before: Glance, shift: Shift | None = None) -> Array:
        """Mark the small copy's pixels that differ from an earlier one's, once that is shifted."""
        then, contrast = before.detail, before._contrast
        if shift is not None:  # what has come into view is taken as unchanged
            matrix, size = shift.matrix(self.zoom), then.shape[::-1]
            then = cv2.warpAffine(then, matrix, size, borderMode=cv2.BORDER_REPLICATE)
            contrast = cv2.warpAffine(contrast, matrix, size, borderValue=(9,))
        change = self.detail - then
        sample = change[:, ::4]
        middle = sample.shape[1] // 2
        change -= np.partition(sample, middle, axis=1)[:, middle, None]  # mains flicker comes in rows
        size_of_change = np.abs(change)
        allowed = _EDGE * cv2.min(contrast, self._contrast) if shift is None else _EDGE * contrast
        allowed += cv2.LUT(self._grey, _allowance(size_of_change[::3, ::3], self._grey[::3, ::3]))
        return np.asarray(cv2.compare(size_of_change, allowed, cv2.CMP_GT))

    @property
    def _least_pixels(self) -> float:
        return max(3, _LEAST_AREA * (self.die_size * self.zoom) ** 2)

    @cached_property
    def _contrast(self) -> Array:
        return np.asarray(cv2.morphologyEx(self.detail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))

    @cached_property
    def _relief(self) -> Array:
        """The detail in 8 bits. Strong contrast is cut off, so that a tray counts as much as its dice."""
        return np.asarray(cv2.addWeighted(self.detail, 400, self.detail, 0, 128, dtype=cv2.CV_8U))

    @cached_property
    def _landmarks(self) -> Array:
        """Corners to follow, so far apart that a die has one at most."""
        apart = 1.5 * self.die_size * self.zoom
        corners = cv2.goodFeaturesToTrack(self._relief, _LANDMARKS, 0.02, apart, blockSize=5)
        return np.zeros((0, 1, 2), np.float32) if corners is None else corners.reshape(-1, 1, 2)


def _allowance(changes: Array, tones: Array) -> Array:
    """Return the change that noise may make, for each of the 256 tones. The dark ones have more."""
    steepness = np.exp(-_LOGS)  # of the logarithm: what one step of the sensor becomes
    steps = (changes / steepness[tones]).ravel()
    usual = np.partition(steps, len(steps) // 2)[len(steps) // 2]
    return np.asarray(_FAINTEST + _NOISE * usual * steepness, np.float32)
